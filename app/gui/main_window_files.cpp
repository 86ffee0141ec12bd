// How the window shows what comes from files: code, saved runs, playlists' steps and course packs.

#include "gui/main_window.h"

#include "gui/code/code_panel.h"
#include "gui/code/trial_panel.h"
#include "gui/diagram/diagram_stage.h"
#include "gui/lab/lab_panel.h"
#include "gui/teaching/presenter.h"
#include "gui/top_bar.h"
#include "lab/saved_run.h"
#include "model/check.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace atlas::gui {
namespace {

namespace fs = std::filesystem;
using model::FileKind;
using model::Playlist;
using model::Tab;
using View = Playlist::View;

bool isFromPack(const model::Content& content, const hardware::Device& device) {
    return std::ranges::any_of(content.packs(), [&](const model::Pack& pack) {
        return std::ranges::count(pack.devices, Path(device.id()), &Path::stem) > 0;
    });
}

Strings changesFromDefaults(const Parameters& parameters, const Settings& settings) {
    Strings changes;
    for (const Parameter& parameter : parameters.all()) {
        if (const double value = settings.at(parameter.name); value != parameter.initial) {
            changes.push_back(parameter.name + "=" + parameter.print(value));
        }
    }
    return changes;
}

} // namespace

void MainWindow::openFile(const Path& file) {
    finishStarting();
    const Path whole = fs::absolute(file).lexically_normal();
    const FileKind kind = model::kindOfFile(whole);
    try {
        if (std::error_code ignored; fs::is_directory(whole, ignored)) {
            std::vector<Path> folders = content_.packFolders();
            folders.push_back(whole);
            loadPacks(folders);
            view_.rememberPacks(content_.packFolders());
            const model::Pack* pack = content_.packHolding(fs::canonical(whole, ignored) / "");
            const std::vector<glossary::Page>& pages = content_.glossary().pages();
            if (const auto first = std::ranges::find_if(
                    pages, [&](const glossary::Page& page) { return pack && pack->holds(page.where.file); });
                first != pages.end()) {
                open(first->id);
            }
        } else if (kind == FileKind::Playlist) {
            const model::Pack* pack = content_.packHolding(whole);
            presenter_->start(Playlist::read(whole, pack ? pack->folder : Path()));
        } else if (kind != FileKind::Source) {
            openRun(whole);
        } else if (code_->present(whole)) {
            navigator_.stage().code = whole;
            navigator_.stage().tab = Tab::Code;
            showPlace();
        }
    } catch (const InputError& error) {
        notify({error.what()});
    }
}

void MainWindow::openRun(const Path& file) {
    lab::LabResult run = lab::readRun(file, content_.devices());
    const lab::Lab* lab = content_.findLab(run.lab->id);
    navigator_.open(lab ? "lab/" + lab->id : "guide/teaching", view_.device());
    navigator_.stage().lab = lab ? lab->id : "";
    navigator_.stage().tab = Tab::Lab;
    arrive();
    runFile_ = file;
    lab_->presentSaved(std::move(run), lab);
}

void MainWindow::loadPacks(const std::vector<Path>& folders) {
    finishStarting();
    topBar_->search().forgetIndex();
    const lab::Lab* labsBefore = content_.labs().data();
    try {
        if (content_.loadPacks(folders)) {
            notice_->hide();
            Q_EMIT view_.contentChanged();
            if (const hardware::Device* device = content_.findDevice(view_.device().id());
                device && content_.labs().data() != labsBefore && isFromPack(content_, *device)) {
                lab_->reset();
                view_.setDevice(*device);
            }
            showPlace();
            for (const Problem& problem : content_.problems()) {
                notify({problem.text()});
            }
        }
    } catch (const InputError& error) {
        notify({error.what()});
    }
    packWatcher_.watch();
}

View MainWindow::view() const {
    return presentsPage_                   ? View::Page
           : place().tab == Tab::Diagram   ? View::Diagram
           : place().tab == Tab::Lab       ? View::Lab
           : code_->trial().showsStepper() ? View::Stepper
                                           : View::Code;
}

void MainWindow::showView(View view) {
    presentsPage_ = view == View::Page;
    showPanes();
    if (view > View::Page) {
        showTab(view == View::Diagram ? Tab::Diagram : view == View::Lab ? Tab::Lab : Tab::Code);
    }
    if (view >= View::Code) {
        code_->showStepper(view == View::Stepper);
    }
    presenter_->follow();
}

void MainWindow::showStep(const Playlist::Step& step) {
    notice_->hide();
    try {
        model::checkStep(content_, step);
    } catch (const InputError& error) {
        notify({error.what()});
        return;
    }
    lab_->reset(); // Or another device would run it again.
    if (!step.device.empty()) {
        view_.setDevice(*content_.findDevice(step.device));
    }
    const bool isFile = model::kindOfFile(step.target) != FileKind::None;
    const std::string target = isFile ? step.target : content_.resolve(step.target);
    isFile ? openFile(target) : open(target);
    const lab::Lab* lab = content_.findLab(model::idWithin("lab", target));
    if (lab) {
        lab_->reset(lab->parameters.settings(step.settings));
    } else if (const diagram::Diagram* diagram = content_.findDiagram(model::idWithin("diagram", target))) {
        diagrams_->setSettings(diagram->parameters.settings(step.settings));
    } else if (model::kindOfFile(target) == FileKind::Source) {
        code_->setLaunch(step.settings);
    }
    const glossary::Page* page = content_.glossary().find(target);
    const bool hasStage = !page || lab || page->kind == glossary::Page::Kind::Exercise;
    showView(step.view != View::Usual ? step.view
             : hasStage               ? View::Usual
             : page->kind == glossary::Page::Kind::Calculator || content_.diagramsOf(*page, view_.device()).empty()
                 ? View::Page
                 : View::Diagram);
    lab_->hideSeries(step.hidesChart);
    if (lab && view() == View::Lab) {
        lab_->run();
    }
}

Playlist::Step MainWindow::currentStep() const {
    const model::Place& here = place();
    Playlist::Step step{.target = here.page,
                        .view = view(),
                        .device = content_.findDevice(view_.device().id()) ? view_.device().id() : ""};
    const lab::Lab* lab = content_.findLab(here.lab);
    const diagram::Diagram* diagram = content_.findDiagram(here.diagram);
    if (step.view == View::Lab && lab_->result().saved) {
        step.target = runFile_;
        step.device.clear(); // The run has its own.
    } else if (step.view >= View::Code && !here.code.empty()) {
        step.target = here.code;
        step.settings = code_->launch();
    } else if (step.view >= View::Lab && lab) {
        step.target = "lab/" + lab->id;
        step.settings = changesFromDefaults(lab->parameters, lab_->settings());
    } else if (step.view == View::Diagram && diagram) {
        step.settings = changesFromDefaults(diagram->parameters, diagrams_->settings());
        const glossary::Page* page = content_.glossary().find(here.page);
        const Strings own = page ? content_.diagramsOf(*page, view_.device()) : Strings();
        const bool followsPage = here.marksPart && step.settings.empty() && !own.empty() && own.front() == diagram->id;
        step.target = followsPage ? here.page : "diagram/" + diagram->id;
    }
    return step;
}

} // namespace atlas::gui
