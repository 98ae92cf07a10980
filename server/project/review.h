#pragma once

#include "protocol/audit.h"

namespace scevd::auditing {

/// The loops of a file as one compile sees them.
struct Sighting {
  /// The URI of the file that was compiled, if that is another.
  std::optional<std::string> includer;
  std::vector<Loop> loops;
  std::vector<Problem> problems;
};

/// A file whose loops are audited.
struct Target {
  std::filesystem::path path;
  std::string text;
  bool isIr = false;
  std::vector<Sighting> sightings;
  std::vector<SourceComment> comments;
};

/// Adds the file, with each of its loops once: with the worst verdict over its includers and
/// instances.
void review(Target target, const Policy &policy, Outcome &outcome);

} // namespace scevd::auditing
