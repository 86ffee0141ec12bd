#include "gui/view_state.h"

#include "support/qt_json.h"

#include <QByteArray>
#include <QJsonArray>
#include <QJsonDocument>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace atlas::gui {
namespace {

constexpr int settingsFormat = 1;

QJsonObject defaults() {
    return {{"format", settingsFormat},
            {"device", ""},
            {"theme", ""},
            {"zoom", 1},
            {"backend", "auto"},
            {"packs", QJsonArray()},
            {"connections", QJsonArray()}};
}

double allowedZoom(double zoom) {
    return std::clamp(std::round(zoom * 10) / 10, 0.7, 2.0);
}

hardware::Device rememberedDevice(const hardware::DeviceTable& table, const QJsonValue& id) {
    const auto found = std::ranges::find(table.devices(), textOf(id), &hardware::Device::id);
    return found == table.devices().end() ? table.find(hardware::DeviceTable::defaultId) : *found;
}

template <typename Enum, typename Names>
Enum remembered(const Names& names, const QJsonValue& name, Enum otherwise) {
    const auto found = std::ranges::find(names, textOf(name));
    return found == names.end() ? otherwise : static_cast<Enum>(found - names.begin());
}

} // namespace

ViewState::ViewState(const hardware::DeviceTable& devices, const Path& file, Theme firstTheme,
                     const Overrides& overrides)
    : store_(file, defaults()),
      device_(overrides.device.value_or(rememberedDevice(devices, store_.contents()["device"]))),
      theme_(overrides.theme.value_or(remembered(themeNames, store_.contents()["theme"], firstTheme))),
      zoom_(allowedZoom(store_.contents()["zoom"].toDouble())),
      backend_(overrides.backend.value_or(
          remembered(lab::backendNames, store_.contents()["backend"], lab::BackendChoice::Auto))),
      connection_{overrides.via, overrides.via} {}

ViewState::ViewState(hardware::Device device)
    : store_({}, defaults()), device_(std::move(device)), theme_(Theme::Light), zoom_(1),
      backend_(lab::BackendChoice::Auto) {}

std::vector<Path> ViewState::rememberedPacks(const Path& file) {
    std::vector<Problem> toldByTheStore;
    std::vector<Path> folders;
    collectProblems(toldByTheStore, [&] {
        for (const QJsonValue folder :
             QJsonDocument::fromJson(QByteArray::fromStdString(readTextFile(file)))["packs"].toArray()) {
            folders.emplace_back(textOf(folder));
        }
    });
    return folders;
}

void ViewState::rememberPacks(const std::vector<Path>& folders) {
    remember("packs", jsonArray(folders, [](const Path& folder) { return qt(folder.string()); }));
}

std::vector<ViewState::Connection> ViewState::connections() const {
    std::vector<Connection> all;
    for (const QJsonValue one : store_.contents()["connections"].toArray()) {
        all.push_back({textOf(one["name"]), textOf(one["command"])});
    }
    return all;
}

void ViewState::setConnections(const std::vector<Connection>& connections) {
    remember("connections", jsonArray(connections, [](const Connection& one) {
                 return QJsonObject{{"name", qt(one.name)}, {"command", qt(one.command)}};
             }));
}

void ViewState::useConnection(Connection connection) {
    connection_ = std::move(connection);
    backend_ = backend_ == lab::BackendChoice::Sim ? lab::BackendChoice::Auto : backend_;
    Q_EMIT backendChanged();
}

void ViewState::presentAt(double zoom) {
    if (std::exchange(presentingZoom_, zoom) != zoom) {
        Q_EMIT lookChanged();
    }
}

void ViewState::setDevice(const hardware::Device& device) {
    device_ = device;
    remember("device", qt(device.id()));
    Q_EMIT deviceChanged();
}

void ViewState::setTheme(Theme theme) {
    theme_ = theme;
    remember("theme", themeNames.at(static_cast<size_t>(theme)));
    Q_EMIT lookChanged();
}

void ViewState::zoomBy(int steps) {
    if (isPresenting()) {
        presentAt(std::clamp(presentingZoom_ + steps / 10.0, 1.0, 4.0));
        return;
    }
    zoom_ = steps == 0 ? 1 : allowedZoom(zoom_ + steps / 10.0);
    remember("zoom", zoom_);
    Q_EMIT lookChanged();
}

void ViewState::setBackend(lab::BackendChoice backend) {
    backend_ = backend;
    connection_ = {};
    remember("backend", lab::backendNames.at(static_cast<size_t>(backend)));
    Q_EMIT backendChanged();
}

void ViewState::remember(const char* name, const QJsonValue& value) {
    store_.update([&](QJsonObject& json) { json[name] = value; });
}

} // namespace atlas::gui
