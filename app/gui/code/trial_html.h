#pragma once

#include "lab/trial.h"
#include "support/palette.h"

namespace atlas::gui {

/// What a run showed, as Qt's rich text. Links are `finding:N`, `launch:N`, `page:TARGET` and `curve:`.
std::string htmlOf(const lab::TrialResult& result, lab::Trial::Kind kind, size_t shownLaunch, const Strings& hints,
                   const Palette& colours);

} // namespace atlas::gui
