#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace scevd::cli {

enum class Format : std::uint8_t { Text, Json, Sarif, Gitlab, Html };

/// What the commands that may fail a build have in common.
struct GateSettings {
  std::optional<std::string> baseline;
  /// Empty if the option names no file.
  std::optional<std::string> baselineToWrite;
  Format format = Format::Text;

  /// A baseline that is written is also the one to compare with. Throws if two are named.
  void settle(bool wantsJson, const std::string &usualBaseline);
};

} // namespace scevd::cli
