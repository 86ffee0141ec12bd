#pragma once

#include "support/text.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QStringList>

// For the libraries that link QtCore.
namespace atlas {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text);
}

inline QStringList qtList(const Strings& texts) {
    QStringList list;
    for (const std::string& text : texts) {
        list.append(qt(text));
    }
    return list;
}

inline std::string textOf(const QJsonValue& value) {
    return value.toString().toStdString();
}

template <typename Items, typename Convert>
QJsonArray jsonArray(const Items& items, Convert convert) {
    QJsonArray array;
    for (const auto& item : items) {
        array.append(convert(item));
    }
    return array;
}

inline QJsonArray jsonArray(const Strings& texts) {
    return jsonArray(texts, qt);
}

} // namespace atlas
