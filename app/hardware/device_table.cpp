#include "hardware/device_table.h"

#include "hardware/device_fields.h"
#include "support/number_format.h"
#include "support/suggestions.h"
#include "support/toml.h"

#include <algorithm>

namespace atlas::hardware {
namespace {

constexpr int deviceFormat = 1;

Figure figureOf(const Toml& value, DeviceField::Kind kind) {
    if (kind == DeviceField::Kind::Text) {
        return value.text();
    }
    if (kind == DeviceField::Kind::Flag) {
        return static_cast<double>(value.flag());
    }
    if (kind == DeviceField::Kind::Counts) {
        Strings items;
        for (const Toml& item : value.items()) {
            items.push_back(formatPlain(item.number()));
        }
        return join(items, ", ");
    }
    return value.number();
}

Figures figuresOf(const Toml& table) {
    Strings names{"format"};
    for (const DeviceField& field : deviceFields()) {
        names.emplace_back(field.name);
    }
    table.allowOnly(names);

    Figures figures;
    for (const DeviceField& field : deviceFields()) {
        if (const Toml* value = table.find(field.name)) {
            const Figure& figure = figures[field.name] = figureOf(*value, field.kind);
            if (const std::string objection = field.objection(figure); !objection.empty()) {
                value->fail(objection);
            }
        }
    }
    return figures;
}

} // namespace

DeviceTable::DeviceTable(const Path& resources) {
    const Toml architectures = Toml::read(resources / "architectures.toml");
    architectures.requireFormat(deviceFormat);
    common_ = figuresOf(architectures["all"]);
    for (const Toml& table : architectures.fields()) {
        if (const auto capability = parseCapability(table.key())) {
            architectures_[*capability] = figuresOf(table);
        }
    }
    for (const Path& file : filesUnder(resources / "devices", ".toml")) {
        devices_.push_back(read(file));
    }
    std::ranges::stable_sort(devices_, {}, &Device::capability);
}

void DeviceTable::add(const Path& file) {
    Device device = read(file);
    if (std::ranges::any_of(devices_, [&](const Device& one) { return lowered(one.id()) == lowered(device.id()); })) {
        throw InputError({file.string(), 1}, "duplicate id: there is already a device '" + device.id() + "'");
    }
    devices_.push_back(std::move(device));
}

Device DeviceTable::find(const std::string& idOrPath) const {
    Strings ids;
    for (const Device& device : devices_) {
        if (lowered(device.id()) == lowered(idOrPath)) {
            return device;
        }
        ids.push_back(device.id());
    }
    std::error_code ignored;
    if (contains(idOrPath, "/") || idOrPath.ends_with(".toml") || std::filesystem::is_regular_file(idOrPath, ignored)) {
        return read(idOrPath);
    }
    throw InputError(unknownName("device", idOrPath, ids));
}

Device DeviceTable::describe(const std::string& id, Figures own) const {
    const auto* written = std::get_if<std::string>(&own["compute_capability"]);
    const int capability = parseCapability(written ? *written : "").value_or(0);
    auto nearest = architectures_.upper_bound(capability);
    if (nearest != architectures_.begin()) {
        --nearest;
    }
    own.insert(nearest->second.begin(), nearest->second.end());
    own.insert(common_.begin(), common_.end());
    return {id, std::move(own)};
}

Device DeviceTable::read(const Path& file) const {
    const Toml table = Toml::read(file);
    table.requireFormat(deviceFormat);
    Figures own = figuresOf(table);
    const Toml& capability = table["compute_capability"];
    if (parseCapability(capability.text()).value_or(0) < architectures_.begin()->first) {
        capability.fail(R"('compute_capability' must be "7.5" or later, written like "8.6")");
    }
    try {
        return describe(file.stem().string(), std::move(own));
    } catch (const InputError& error) {
        table.fail(error.what());
    }
}

} // namespace atlas::hardware
