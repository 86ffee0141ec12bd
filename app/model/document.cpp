#include "model/document.h"

#include "support/limits.h"
#include "support/problem.h"
#include "support/qt_json.h"

#include <QCryptographicHash>

namespace atlas::model {
namespace {
constexpr int draftsFormat = 1;
QString digestOf(const std::string& text) {
    return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha256).toHex();
}

} // namespace

Document::Document(const Path& draftsFile)
    : store_(draftsFile, {{"format", draftsFormat}, {"drafts", QJsonObject()}}) {}

void Document::open(const std::string& key, const Path& file) {
    keepDraft();
    store_.reload();
    const QJsonValue draft = store_.contents()["drafts"][qt(key)];
    const std::string bytes =
        draft.isString() && !std::filesystem::exists(file) ? "" : readBytes(file, limits::editedFileBytes);
    key_ = key;
    file_ = file;
    onDisk_ = decodeText(bytes);
    usesCrlf_ = contains(bytes, "\r\n");
    text_ = draft.isString() ? textOf(draft) : onDisk_;
    if (const QJsonValue base = store_.contents()["bases"][qt(key)];
        draft.isString() && base.isString() && !isBuiltIn() && base != digestOf(onDisk_)) {
        onDisk_.clear(); // So that noticeFile tells of the change.
    }
}

void Document::keepDraft() {
    const QJsonValue kept = store_.contents()["drafts"][qt(key_)];
    if (isEdited() ? kept.isString() && textOf(kept) == text_ : !kept.isString()) {
        return;
    }
    store_.update([&](QJsonObject& json) {
        for (const auto& [field, value] : {std::pair("drafts", qt(text_)), std::pair("bases", digestOf(onDisk_))}) {
            QJsonObject entries = json[field].toObject();
            isEdited() ? void(entries.insert(qt(key_), value)) : entries.remove(qt(key_));
            json[field] = entries;
        }
    });
}

void Document::revert() {
    text_ = onDisk_;
    keepDraft();
}

void Document::saveAs(const Path& file) {
    const std::string text = text_;
    writeFileAtomically(file, usesCrlf_ ? replaced(text, "\n", "\r\n") : text);
    revert();
    key_ = file_ = file;
    onDisk_ = text_ = text;
    keepDraft();
}

Document::Change Document::noticeFile() {
    std::string now;
    try {
        now = decodeText(readBytes(file_, limits::editedFileBytes));
    } catch (const InputError&) {
        return Change::None;
    } // It is being replaced, or is gone.
    if (now == onDisk_) {
        return Change::None;
    }
    const bool conflicts = isEdited() && now != text_;
    text_ = conflicts ? text_ : now;
    onDisk_ = now;
    return conflicts ? Change::Conflicts : Change::Reloaded;
}

Strings Document::drafts() const {
    Strings keys;
    for (const QString& key : store_.contents()["drafts"].toObject().keys()) {
        keys.push_back(key.toStdString());
    }
    return keys;
}

} // namespace atlas::model
