#pragma once

#include "support/limits.h"
#include "support/problem.h"
#include "support/qt_json.h"

#include <QJsonObject>

#include <QJsonArray>
#include <QJsonValue>
#include <QString>
#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace atlas::lab {

class JsonFieldError : public InputError {
public:
    JsonFieldError(std::string field, const std::string& fault)
        : InputError("'" + field + "' " + fault), field_(std::move(field)) {}

    /// The line of valid JSON on which the field is, or else the nearest that would hold it.
    int lineIn(std::string_view json) const;

private:
    std::string field_; ///< "series[0].name"
};

/// A value in a JSON file that a person may have edited. Asking for the wrong type throws an InputError with its name.
class JsonField {
public:
    JsonField(QJsonValue value, std::string name) : value_(std::move(value)), name_(std::move(name)) {}

    JsonField operator[](const std::string& key) const {
        require(isAbsent() || value_.isObject(), "an object");
        return {value_[qt(key)], name_.empty() ? key : name_ + "." + key};
    }

    const QJsonValue& raw() const { return value_; }
    bool isAbsent() const { return value_.isUndefined(); }

    std::string text() const {
        require(value_.isString(), "text");
        return textOf(value_);
    }
    std::string text(const std::string& otherwise) const { return isAbsent() ? otherwise : text(); }

    /// JSON writes an unknown one as null.
    double number() const {
        require(value_.isNull() || (value_.isDouble() && std::abs(value_.toDouble()) < 1e30), "a number");
        return value_.toDouble(NAN);
    }
    double number(double otherwise) const { return isAbsent() ? otherwise : number(); }

    bool flag(bool otherwise = false) const {
        require(isAbsent() || value_.isBool(), "true or false");
        return value_.toBool(otherwise);
    }

    size_t oneOf(const Strings& choices) const {
        require(contains(choices, text()), listInWords(choices, "or"));
        return std::ranges::find(choices, text()) - choices.begin();
    }

    /// None where it is absent.
    std::vector<JsonField> items() const {
        const QJsonArray array = value_.toArray();
        require(isAbsent() || (value_.isArray() && std::cmp_less_equal(array.size(), limits::listItems)),
                "a list of at most " + std::to_string(limits::listItems));
        std::vector<JsonField> all;
        for (const QJsonValue item : array) {
            all.emplace_back(item, name_ + "[" + std::to_string(all.size()) + "]");
        }
        return all;
    }

    Strings keys() const {
        require(isAbsent() || value_.isObject(), "an object");
        Strings all;
        for (const QString& key : value_.toObject().keys()) {
            all.push_back(key.toStdString());
        }
        return all;
    }

    void require(bool holds, const std::string& description) const {
        if (!holds) {
            throw JsonFieldError(name_, isAbsent() ? "is missing" : "must be " + description);
        }
    }

private:
    QJsonValue value_;
    std::string name_;
};

} // namespace atlas::lab
