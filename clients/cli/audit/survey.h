#pragma once

#include "clients/cli/audit/plan.h"

namespace scevd::cli {

/// The loops of a file in one of its views.
struct Sighting {
  std::optional<std::string> includer;
  std::vector<Loop> loops;
  std::vector<Problem> problems;
};

/// What the daemon says of one target.
struct Survey {
  std::string text;
  /// By the view's index. There are none for a header that no source file turns out to include.
  std::map<std::size_t, Sighting> sightings;
};

/// Asks about the plan's targets on all cores, with a progress bar. Gives a survey for each.
std::vector<Survey> survey(const Plan &plan, const Options &options);

} // namespace scevd::cli
