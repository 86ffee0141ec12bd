#include "lab/json_field.h"

namespace atlas::lab {

namespace {

size_t endOfString(std::string_view json, size_t at) {
    for (++at; at < json.size() && json[at] != '"';) {
        at += json[at] == '\\' ? 2 : 1;
    }
    return at;
}

bool isWithin(std::string_view field, std::string_view outer) {
    return field.starts_with(outer) && (field.size() == outer.size() || contains(".[", field.substr(outer.size(), 1)));
}

} // namespace

// Qt's parser keeps no positions, so the text is walked again.
int JsonFieldError::lineIn(std::string_view json) const {
    struct Container {
        std::string name;
        int items = 0; ///< Begun so far, in a list; -1 in an object.
    };
    std::vector<Container> open;
    std::string name;
    bool beginsMember = false;
    size_t found = 0;
    for (size_t at = 0; at < json.size(); ++at) {
        const char c = json[at];
        if (c == ']' || c == '}') {
            open.pop_back();
        } else if (beginsMember && c > ' ') {
            Container& parent = open.back();
            name = parent.items >= 0 ? parent.name + "[" + std::to_string(parent.items++) + "]"
                                     : parent.name + (parent.name.empty() ? "" : ".") +
                                           std::string(json.substr(at + 1, endOfString(json, at) - at - 1));
            found = isWithin(field_, name) ? at : found;
        }
        beginsMember = c > ' ' ? c == '[' || c == '{' || c == ',' : beginsMember;
        if (c == '[' || c == '{') {
            open.push_back({name, c == '[' ? 0 : -1});
        } else if (c == '"') {
            at = endOfString(json, at);
        }
    }
    return countLineBreaks(json.substr(0, found)) + 1;
}

} // namespace atlas::lab
