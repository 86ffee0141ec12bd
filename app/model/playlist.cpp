#include "model/playlist.h"

#include "glossary/page.h"
#include "support/folder.h"
#include "support/limits.h"
#include "support/number_format.h"
#include "support/qt_json.h"
#include "support/toml.h"

#include <QByteArray>
#include <QJsonArray>
#include <QJsonDocument>

#include <filesystem>
#include <string>

namespace atlas::model {
namespace {

namespace fs = std::filesystem;

constexpr int playlistFormat = 1;

/// A JSON string is a TOML string too.
std::string tomlString(const std::string& text) {
    const QByteArray list = QJsonDocument(QJsonArray{qt(text)}).toJson(QJsonDocument::Compact);
    return replaced(list.sliced(1, list.size() - 2).toStdString(), "\x7F", "");
}

Playlist::Step readStep(const Toml& table, const Path& folder, const Path& root) {
    table.allowOnly({"target", "view", "device", "set", "caption", "hidden"});
    Playlist::Step step{
        .target = table["target"].text(),
        .view = static_cast<Playlist::View>(table.find("view") ? table["view"].oneOf(Playlist::viewNames) : 0),
        .device = table.text("device"),
        .caption = table.text("caption"),
        .hidesChart = table.flag("hidden"),
        .where = table["target"].where()};
    for (const Toml& setting : table.fields("set")) {
        step.settings.push_back(
            setting.key() + "=" +
            (setting.kind() == Toml::Kind::Number ? formatPlain(setting.number()) : setting.text()));
    }
    if (kindOfFile(step.target) != FileKind::None) {
        step.target = (root.empty() ? folder / step.target : fileWithin(root, folder, step.target, step.where))
                          .lexically_normal();
    }
    return step;
}

std::string stepText(const Playlist::Step& step, const Path& folder) {
    const bool isFile = kindOfFile(step.target) != FileKind::None;
    Strings settings;
    for (const std::string& setting : step.settings) {
        const size_t equals = setting.find('=');
        settings.push_back(tomlString(setting.substr(0, equals)) + " = " + tomlString(setting.substr(equals + 1)));
    }
    return "\n[[steps]]\ntarget = " +
           tomlString(isFile ? Path(step.target).lexically_proximate(folder).string() : step.target) + "\n" +
           (step.view == Playlist::View::Usual
                ? ""
                : "view = \"" + Playlist::viewNames.at(static_cast<size_t>(step.view)) + "\"\n") +
           (step.device.empty() ? "" : "device = " + tomlString(step.device) + "\n") +
           (settings.empty() ? "" : "set = { " + join(settings, ", ") + " }\n") +
           (step.caption.empty() ? "" : "caption = " + tomlString(step.caption) + "\n") +
           (step.hidesChart ? "hidden = true\n" : "");
}

} // namespace

FileKind kindOfFile(const std::string& target) {
    const std::string extension = lowered(Path(target).extension().string());
    return extension == ".cu" || extension == ".ptx" ? FileKind::Source
           : extension == ".json"                    ? FileKind::SavedRun
           : extension == ".toml"                    ? FileKind::Playlist
                                                     : FileKind::None;
}

Playlist Playlist::read(const Path& file, const Path& root) {
    const Toml table = Toml::read(file);
    table.requireFormat(playlistFormat);
    table.allowOnly({"format", "title", "steps"});
    Playlist playlist{glossary::idOfFile(file.filename()), table.text("title", file.stem().string())};
    if (table.items("steps").size() > limits::listItems) {
        table["steps"].fail("a playlist may have at most " + std::to_string(limits::listItems) + " steps");
    }
    for (const Toml& step : table.items("steps")) {
        playlist.steps.push_back(readStep(step, fs::absolute(file).parent_path(), root));
    }
    return playlist;
}

void Playlist::save(const Path& file) const {
    std::string text = "format = " + std::to_string(playlistFormat) + "\ntitle = " + tomlString(title) + "\n";
    for (const Step& step : steps) {
        text += stepText(step, fs::absolute(file).lexically_normal().parent_path());
    }
    writeFileAtomically(file, text);
}

} // namespace atlas::model
