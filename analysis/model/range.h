#pragma once

#include <compare>
#include <cstdint>

namespace scevd {

/// A place in a text, 0-based. Inside `analysis/`, `character` counts bytes.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t character = 0;

  auto operator<=>(const Position &) const = default;
};

/// A half-open stretch of text.
struct Range {
  Position start;
  Position end;

  bool operator==(const Range &) const = default;
  [[nodiscard]] bool contains(Position position) const {
    return start <= position && position < end;
  }
};

} // namespace scevd
