#pragma once

#include "analysis/engine.h"
#include "analysis/input/outline/dependencies.h"

#include <span>

namespace scevd {

/// A small module cut out of an outline, with the way back. Valid until the outline changes.
struct UnitText {
  /// Lines of the unit that came from one entity.
  struct Piece {
    std::uint32_t unitLine = 0;
    std::size_t section = 0;
    std::string_view origin;
  };

  IrUnitText source;
  std::vector<Piece> pieces;
  /// Sorted. It includes symbols that were looked for and not found.
  std::vector<Dependency> dependencies;

  [[nodiscard]] Range toDocument(const Outline &outline, Range range) const;

  /// Where a problem belongs. When an entity stops short, the parser complains at the start of
  /// the next, which in the document may be anywhere; this gives the end of the one at fault.
  [[nodiscard]] Range placeProblem(const Outline &outline, Range range,
                                   std::string_view text) const;
};

/// A named function and all that it refers to, without debug info. Other functions keep only
/// their headers. The text does not depend on where in the document any of this lies.
UnitText functionUnit(const Outline &outline, std::size_t section);

/// Several functions, only to be checked for errors. What they share is then parsed once.
UnitText groupUnit(const Outline &outline, std::span<const std::size_t> sections);

/// Everything but function bodies and debug info, to find errors that no function sees.
UnitText restUnit(const Outline &outline);

} // namespace scevd
