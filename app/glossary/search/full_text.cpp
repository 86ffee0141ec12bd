#include "glossary/search/full_text.h"

#include <sqlite3.h>

namespace atlas::glossary {

/// FTS5's own, so that a word has the same stem in the table and outside it.
struct FullText::Stemmer {
    fts5_tokenizer porter{};
    Fts5Tokenizer* instance = nullptr;

    explicit Stemmer(const Database& database) {
        fts5_api* api = nullptr;
        const Database::Statement statement = database.prepare("SELECT fts5(?)");
        sqlite3_bind_pointer(statement.get(), 1, static_cast<void*>(&api), "fts5_api_ptr", nullptr);
        database.check(sqlite3_step(statement.get()));
        void* context = nullptr;
        database.check(api->xFindTokenizer(api, "porter", &context, &porter));
        const char* base = "ascii";
        database.check(porter.xCreate(context, &base, 1, &instance));
    }
    ~Stemmer() { porter.xDelete(instance); }
};

FullText::FullText() : stemmer_(std::make_unique<Stemmer>(database_)) {}

FullText::~FullText() = default;

void FullText::add(std::vector<Document> documents) {
    std::vector<Strings> rows;
    rows.reserve(documents.size());
    for (Document& document : documents) {
        rows.push_back({std::to_string(rows.size()), std::move(document.names), std::move(document.keywords),
                        std::move(document.summary), std::move(document.body)});
    }
    database_.execute(
        "CREATE VIRTUAL TABLE pages USING fts5(names, keywords, summary, body, content='', tokenize='porter ascii')");
    database_.execute(
        "INSERT INTO pages(rowid, names, keywords, summary, body) VALUES (CAST(? AS INTEGER), ?, ?, ?, ?)", rows);
    database_.execute("INSERT INTO pages(pages) VALUES ('optimize')");
}

std::vector<FullText::Match> FullText::find(const Strings& phrases) const {
    std::vector<Match> matches;
    if (phrases.empty()) {
        return matches;
    }
    // In quotes, nothing that was typed is query syntax.
    const std::string query = '"' + join(phrases, "\" OR \"") + '"';
    const auto select = database_.prepare(
        "SELECT rowid, -bm25(pages, 8, 4, 4, 1) AS score FROM pages(?) ORDER BY score DESC LIMIT 100");
    sqlite3_bind_text(select.get(), 1, query.c_str(), -1, nullptr);
    while (sqlite3_step(select.get()) == SQLITE_ROW) {
        matches.push_back(
            {static_cast<size_t>(sqlite3_column_int64(select.get(), 0)), sqlite3_column_double(select.get(), 1)});
    }
    return matches;
}

std::string FullText::stem(const std::string& word) const {
    std::string result = word;
    stemmer_->porter.xTokenize(stemmer_->instance, &result, FTS5_TOKENIZE_QUERY, word.data(),
                               static_cast<int>(word.size()),
                               [](void* to, int, const char* token, int length, int, int) {
                                   static_cast<std::string*>(to)->assign(token, length);
                                   return SQLITE_OK;
                               });
    return result;
}

} // namespace atlas::glossary
