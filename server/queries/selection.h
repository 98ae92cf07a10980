#pragma once

// Which functions and which loop a query is about. Positions count bytes.

#include "analysis/input/outline/outline.h"
#include "analysis/model/answer.h"

namespace scevd {

struct Selection {
  std::optional<std::string> function;
  std::optional<Position> position;
  /// A value's name, with its sigil.
  std::optional<std::string> name;

  /// The functions that touch these lines, with all their loops.
  std::optional<Range> lines;

  [[nodiscard]] bool isWholeFile() const { return !function && !position && !name && !lines; }
};

/// The sections of the functions to ask, in text order. Throws BadQuestion if the function or the
/// name is nowhere.
std::vector<std::size_t> selectFunctions(const Outline &outline, const Selection &selection);

/// Whether `wanted` is the IR name, or the demangled one with or without its parameters.
bool namesFunction(std::string_view wanted, std::string_view irName);

/// The deepest loop that holds the position's line. The character only decides between loops that
/// start on that line.
const Loop *loopAt(const std::vector<Loop> &loops, Position position);

/// Keeps what concerns loopAt() alone.
void narrowToLoop(Answer &answer, Position position);

/// The error for a name that none of the selected functions has.
BadQuestion unknownName(const Selection &selection);

} // namespace scevd
