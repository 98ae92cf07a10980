#pragma once

// The parts of a SARIF 2.1.0 log.

#include "analysis/model/range.h"
#include "protocol/json.h"

#include <filesystem>
#include <optional>

namespace scevd::cli::sarif {

/// Any text stays text.
Json message(std::string_view text);
Json locationOf(const std::filesystem::path &file, const std::optional<Range> &range);
Json notification(const char *level, std::string_view text, Json location);
void addRule(Json &run, std::string_view id, std::string_view description, std::string_view help);
/// A result's `partialFingerprints`.
Json fingerprints(const char *name, const std::string &identity);
/// Adds what every run has.
Json logOf(Json run);

} // namespace scevd::cli::sarif
