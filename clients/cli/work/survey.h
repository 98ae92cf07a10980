#pragma once

#include "clients/cli/options.h"

#include <set>

namespace scevd::cli {

/// A function that fails `--max` or `--baseline`.
struct WorkFinding {
  enum class Rule : std::uint8_t { OrderRose, NumberGrew, BoundLost, OverMax };

  Rule rule{};
  const FunctionWork *function = nullptr;
  /// With the work before and after.
  std::string text;
  std::optional<std::string> before;
  /// The loop or call that caused it, if one can be told.
  const WorkPart *cause = nullptr;

  [[nodiscard]] std::optional<Range> range() const {
    return cause != nullptr ? cause->range : function->head;
  }
};

/// By `WorkFinding::Rule`: its id, and what it means.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 4> workRules{
    {{"order-rose", "A function's work has a higher order than in the baseline."},
     {"work-grew", "A function's work has grown by more than the share that is allowed."},
     {"work-unknown", "A function's work had a bound in the baseline, and has none now."},
     {"over-max", "An entry point's work is not proved to be within the limit."}}};

/// The answers for all the files.
struct WorkSurvey {
  /// The heaviest first, and then those whose work is unknown.
  WorkResult result;
  /// What to call each file, by its URI.
  std::map<std::string, std::string> names;
  /// The URIs of the files of which every function is listed.
  std::set<std::string> whole;

  [[nodiscard]] std::string placeOf(const std::string &uri,
                                    const std::optional<Range> &range) const;
};

/// A header's function is listed once for each answer that its includers give.
WorkSurvey surveyWork(const Options &options);

/// `O(n²), ≤ n * n`.
std::string describeWork(const Work &work);

/// Nothing if the work is proved to be at most `max`, whatever the function is given.
std::optional<WorkFinding> checkAgainst(const auditing::Count &max, const FunctionWork &function);

} // namespace scevd::cli
