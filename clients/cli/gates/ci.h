#pragma once

// What CI systems need in order to show a finding beside its line.

#include "analysis/model/range.h"
#include "protocol/json.h"

#include <filesystem>
#include <optional>

namespace scevd::cli {

/// The top of the Git checkout that holds the working folder; else that folder.
const std::filesystem::path &repositoryRoot();

/// 32 hexadecimal digits, which are the same in every release.
std::string digestOf(std::string_view identity);

struct QualityIssue {
  std::string rule;
  bool isFinding = true;
  std::string text;
  std::filesystem::path file;
  std::optional<Range> range;
  /// Tells it from the file's other issues of that rule, wherever its lines move.
  std::string identity;
};

/// GitLab's Code Quality report.
Json codeQuality(const std::vector<QualityIssue> &issues);

} // namespace scevd::cli
