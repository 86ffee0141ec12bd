#include "gui/contents_tree.h"

#include "gui/theme.h"
#include "support/qt_json.h"

#include <QKeyEvent>

#include <utility>

namespace atlas::gui {
namespace {

using PageKind = glossary::Page::Kind;
constexpr int targetRole = Qt::UserRole;
constexpr QSize entryMargins(42, 10); // Padding, and the scroll bar.

} // namespace

ContentsTree::ContentsTree(const model::Content& content, const ViewState& view) : view_(view) {
    setAccessibleName("Contents");
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setIndentation(0);
    setWordWrap(true);
    setExpandsOnDoubleClick(false);
    setVerticalScrollMode(ScrollPerPixel);
    setMinimumWidth(150);

    fill(content);
    connect(&view, &ViewState::contentChanged, this, [this, &content] { fill(content); });
    connect(this, &QTreeWidget::itemClicked, this, &ContentsTree::choose);
    connect(&view, &ViewState::lookChanged, this, &ContentsTree::styleItems);
    connect(this, &QTreeWidget::itemExpanded, this, [this](QTreeWidgetItem* opened) {
        for (int index = 0; index < topLevelItemCount(); ++index) {
            topLevelItem(index)->setExpanded(topLevelItem(index) == opened);
        }
        styleItems();
    });
}

void ContentsTree::fill(const model::Content& content) {
    entries_.clear();
    clear();
    std::string group = "Learn";
    addGroup(group);
    addEntry(content.titleOf(model::startPage), model::startPage);
    for (const glossary::Page& page : content.glossary().pages()) {
        if (const std::string title = content.groupOf(page); std::exchange(group, title) != title) {
            addGroup(title);
        }
        if (page.id != model::startPage) {
            addEntry(page.kind == PageKind::Section ? "Overview" : page.title, page.id);
        }
    }
    addGroup("Find");
    for (const std::string& target : model::generatedPages) {
        addEntry(content.titleOf(target), target);
    }
    styleItems();
}

void ContentsTree::addGroup(const std::string& title) {
    auto* group = new QTreeWidgetItem(this, {qt(title).toUpper()});
    group->setFlags(Qt::ItemIsEnabled);
}

void ContentsTree::addEntry(const std::string& title, const std::string& target) {
    auto* entry = entries_[target] = new QTreeWidgetItem(topLevelItem(topLevelItemCount() - 1), {qt(title)});
    entry->setData(0, targetRole, qt(target));
}

void ContentsTree::styleItems() {
    for (int index = 0; index < topLevelItemCount(); ++index) {
        QTreeWidgetItem* group = topLevelItem(index);
        group->setFont(0, fontOf(view_, 11, true));
        group->setForeground(0, QColor(view_.palette().muted));
        group->setSizeHint(0, {0, static_cast<int>(34 * view_.zoom())});
    }
    // A tree wraps an entry's text, but does not make room for it.
    const QFontMetrics metrics(fontOf(view_, 13));
    for (const auto& [target, entry] : entries_) {
        if (!entry->parent()->isExpanded()) {
            continue;
        }
        const QRect text =
            metrics.boundingRect(0, 0, width() - entryMargins.width(), 0, Qt::TextWordWrap, entry->text(0));
        entry->setSizeHint(0, {0, text.height() + entryMargins.height()});
    }
}

void ContentsTree::resizeEvent(QResizeEvent* event) {
    QTreeWidget::resizeEvent(event);
    styleItems();
}

void ContentsTree::showCurrent(const std::string& target) {
    const auto entry = entries_.find(target);
    setCurrentItem(entry == entries_.end() ? nullptr : entry->second);
    if (currentItem()) {
        scrollToItem(currentItem());
    }
}

void ContentsTree::choose(QTreeWidgetItem* item) {
    if (item->parent()) {
        Q_EMIT targetChosen(item->data(0, targetRole).toString().toStdString());
    } else {
        item->setExpanded(!item->isExpanded());
    }
}

void ContentsTree::keyPressEvent(QKeyEvent* event) {
    const bool chooses =
        event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space;
    if (chooses && currentItem()) {
        choose(currentItem());
    } else {
        QTreeWidget::keyPressEvent(event);
    }
}

} // namespace atlas::gui
