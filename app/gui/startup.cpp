#include "gui/startup.h"

#include "gui/web/web_profile.h"

#include <QCoreApplication>
#include <QGuiApplication>
#include <QLoggingCategory>
#include <QWebEngineUrlScheme>
#include <iostream>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace atlas::gui {
namespace {

bool isRoot() {
#if __has_include(<unistd.h>)
    return geteuid() == 0;
#else
    return false;
#endif
}

/// Without a screen Qt remarks on what it lacks, which reads as a failure.
void dropRemarksOnTheScreen(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (!message.contains("propagateSizeHints") && !message.contains("No suitable graphics backend") &&
        !message.contains("XDG_RUNTIME_DIR")) {
        std::cerr << qFormatLogMessage(type, context, message).toStdString() + "\n";
    }
}

} // namespace

void prepareForWebEngine(bool offscreen, bool rendersInSoftware) {
    QByteArray flags = "--disable-background-networking --disable-component-update --disable-sync --disable-quic "
                       "--no-first-run --disable-domain-reliability --no-pings "
                       "--no-unsandboxed-zygote"; // A process that nothing here would use.
    if (isRoot()) {
        flags += " --no-sandbox"; // Chromium refuses to start its sandbox as root.
    }
    if (offscreen) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qInstallMessageHandler(dropRemarksOnTheScreen);
    }
    if (rendersInSoftware || qgetenv("QT_QPA_PLATFORM") == "offscreen") {
        flags += " --disable-gpu";
        qputenv("QT_QUICK_BACKEND", "software");
    }
    qputenv("QTWEBENGINE_CHROMIUM_FLAGS", (flags + " " + qgetenv("QTWEBENGINE_CHROMIUM_FLAGS")).trimmed());
    QLoggingCategory::setFilterRules("qt.webenginecontext.info=false");
    QCoreApplication::setApplicationName("gpu-atlas");
    QGuiApplication::setDesktopFileName("gpu-atlas");
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);

    QWebEngineUrlScheme scheme(WebProfile::scheme);
    scheme.setSyntax(QWebEngineUrlScheme::Syntax::Host);
    scheme.setFlags(QWebEngineUrlScheme::SecureScheme | QWebEngineUrlScheme::CorsEnabled);
    QWebEngineUrlScheme::registerScheme(scheme);
}

} // namespace atlas::gui
