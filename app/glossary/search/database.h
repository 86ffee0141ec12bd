#pragma once

#include "support/text.h"

#include <memory>

struct sqlite3;
struct sqlite3_stmt;

namespace atlas::glossary {

/// A SQLite database in memory. Every failure throws.
class Database {
public:
    using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

    Database();

    void execute(const char* sql) const;
    /// Runs it once for each row of values.
    void execute(const char* sql, const std::vector<Strings>& rows) const;
    Statement prepare(const char* sql) const;
    void check(int code) const;

    /// As a file would hold it.
    std::string bytes() const;
    /// Takes the place of what it held, for reading only.
    void restore(std::string bytes);

private:
    std::string restored_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

} // namespace atlas::glossary
