#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scevd {

enum class FactKind : std::uint8_t { Accept, Bound, Assume, Stable, Forever };

/// By FactKind, as users write them.
inline constexpr std::string_view factVerbs[] = {"accept", "bound", "assume", "stable", "forever"};

constexpr bool takesExpression(FactKind kind) {
  return kind != FactKind::Accept && kind != FactKind::Forever;
}

/// What an author says of a loop, or of the values on the way to it.
struct DeclaredFact {
  FactKind kind = FactKind::Accept;
  std::string expression;
  std::string reason;
  /// `comment`, `annotation`, or a line of the project's file: `scevd.toml:12`.
  std::string source;
  /// Of a bound that is a number. In decimal.
  std::optional<std::string> constant;
  /// Only if the question asks for checks: why it is false.
  std::optional<std::string> refuted;

  /// `bound 87 (one byte at 115200 baud)`.
  [[nodiscard]] std::string text() const {
    return std::string(factVerbs[static_cast<std::size_t>(kind)]) +
           (expression.empty() ? "" : " ") + expression +
           (reason.empty() ? "" : " (" + reason + ")");
  }
};

} // namespace scevd
