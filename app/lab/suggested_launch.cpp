#include "lab/suggested_launch.h"

#include "support/suggestions.h"

#include <array>

namespace atlas::lab {
namespace {

constexpr int threads = 1024;
constexpr std::array fieldNames{"kernel", "grid", "block", "shared", "arguments"};
constexpr std::array fields{&LaunchForm::kernel, &LaunchForm::grid, &LaunchForm::block, &LaunchForm::sharedBytes,
                            &LaunchForm::arguments};

/// A C++ type as so many of one of `launch`'s.
std::optional<std::pair<std::string, int>> elementsOf(std::string type) {
    static const std::map<std::string, std::string> names{{"float", "f32"},
                                                          {"double", "f64"},
                                                          {"__half", "f16"},
                                                          {"__nv_bfloat16", "bf16"},
                                                          {"bool", "u8"},
                                                          {"char", "i8"},
                                                          {"signed char", "i8"},
                                                          {"unsigned char", "u8"},
                                                          {"uchar", "u8"},
                                                          {"short", "i16"},
                                                          {"unsigned short", "u16"},
                                                          {"ushort", "u16"},
                                                          {"int", "i32"},
                                                          {"unsigned int", "u32"},
                                                          {"uint", "u32"},
                                                          {"long", "i64"},
                                                          {"long long", "i64"},
                                                          {"unsigned long", "u64"},
                                                          {"unsigned long long", "u64"}};
    int count = 1;
    if (!names.contains(type) && !type.empty() && type.back() >= '2' && type.back() <= '4') {
        count = type.back() - '0';
        type.pop_back();
    }
    return names.contains(type) ? std::optional(std::pair(names.at(type), count)) : std::nullopt;
}

std::string argumentFor(const std::string& type, const ptx::Variable& parameter) {
    const auto elements = elementsOf(std::string(trimmed(replaced(replaced(type, "*", ""), " const", ""))));
    if (contains(type, "*")) {
        const auto [name, count] = elements.value_or(std::pair("f32", type == "*" ? 1 : 16)); // Room for a structure.
        return name + "[" + std::to_string(count * threads) + "]:iota";
    }
    const std::string name =
        elements && elements->second == 1
            ? elements->first
            : (isFloat(parameter.type) ? "f" : "i") + std::to_string(8 * std::min<uint64_t>(parameter.bytes, 8));
    return name + ":" +
           (contains(name, "f")                                   ? "2"
            : parameter.bytes == 1 || !(elements || type.empty()) ? "1"
                                                                  : std::to_string(threads));
}

} // namespace

Strings LaunchForm::settings() const {
    Strings all;
    for (size_t index = 0; index < fields.size(); ++index) {
        all.push_back(fieldNames[index] + ("=" + this->*fields[index]));
    }
    return all;
}

LaunchForm LaunchForm::from(const Strings& settings) {
    LaunchForm form;
    for (const std::string& setting : settings) {
        const size_t equals = setting.find('=');
        form.*fields[oneOf("setting", setting.substr(0, equals), fieldNames)] = setting.substr(equals + 1);
    }
    if (contains(form.arguments, "@")) {
        throw InputError("a step's arguments cannot come from a file");
    }
    return form;
}

LaunchForm suggestLaunch(const ptx::Module& module, const ptx::Function& kernel) {
    const Strings written = ptx::parameterTypes(kernel.name);
    Strings arguments;
    for (size_t index = 0; index < kernel.parameters.size(); ++index) {
        const ptx::Variable& parameter = module.variables[kernel.parameters[index]];
        const bool looksLikePointer = parameter.bytes == 8 && !isFloat(parameter.type);
        arguments.push_back(argumentFor(written.size() == kernel.parameters.size() ? written[index]
                                        : looksLikePointer                         ? "*"
                                                                                   : "",
                                        parameter));
    }
    return {.kernel = ptx::sourceName(kernel.name), .arguments = join(arguments, " ")};
}

} // namespace atlas::lab
