#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace scevd::cli {

/// A number of trips, of any size.
struct Count {
  /// Without leading zeros.
  std::string digits;

  static std::optional<Count> parse(std::string_view text) {
    if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos)
      return std::nullopt;
    return Count{std::string(text.substr(std::min(text.find_first_not_of('0'), text.size() - 1)))};
  }

  [[nodiscard]] bool exceeds(const Count &other) const {
    return digits.size() == other.digits.size() ? digits > other.digits
                                                : digits.size() > other.digits.size();
  }
};

/// What is demanded of a loop, beyond having a bound.
struct Policy {
  std::optional<Count> max;
  bool strict = false;
};

/// Counts from 1.
struct Shard {
  std::uint32_t index = 1;
  std::uint32_t count = 1;
};

enum class AuditFormat : std::uint8_t { Text, Json, Sarif };

struct AuditSettings {
  Policy policy;
  std::vector<std::string> excluded;
  Shard shard;
  std::optional<std::string> baseline;
  /// Empty if the option names no file.
  std::optional<std::string> baselineToWrite;
  AuditFormat format = AuditFormat::Text;
  bool listsAll = false;
};

} // namespace scevd::cli
