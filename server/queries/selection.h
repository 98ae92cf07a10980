#pragma once

// Which functions and which loop a query is about. Positions count bytes.

#include "analysis/input/outline/outline.h"
#include "analysis/source.h"

#include <span>

namespace scevd {

struct Selection {
  std::optional<std::string> function;
  std::optional<Position> position;
  /// A value's name: in IR, with its sigil.
  std::optional<std::string> name;

  /// The functions that touch these lines, with all their loops.
  std::optional<Range> lines;
  /// Of source: the included file whose functions are wanted, and not the compiled one's.
  std::string file;

  [[nodiscard]] bool isWholeFile() const { return !function && !position && !name && !lines; }
};

/// The sections of the functions to ask, in text order. Throws BadQuestion if the function or the
/// name is nowhere.
std::vector<std::size_t> selectFunctions(const Outline &outline, const Selection &selection);

/// The indexes of the functions to ask. Throws BadQuestion if the function is not defined.
std::vector<std::size_t> selectFunctions(const CompiledSource &source, const Selection &selection);

/// `sum` for the linkage name of `ns::Table<int>::sum(int)`.
std::string plainName(const std::string &linkageName);

/// Like namesFunction(), and the scopes in front may be left out too, as may all template
/// arguments.
bool namesSourceFunction(std::string_view wanted, const std::string &linkageName);

/// Whether `wanted` is the IR name, or the demangled one with or without its parameters.
bool namesFunction(std::string_view wanted, std::string_view irName);

/// The deepest loop that holds the position's line. The character only decides between loops that
/// start on that line.
const Loop *loopAt(const std::vector<Loop> &loops, Position position);

/// Keeps what concerns the innermost loop at the position, over all the functions that answered.
/// Each instance of a template keeps its own.
void narrowToLoop(std::span<Answer> answers, Position position);

/// Of several variables of one name, keeps those of the loop at the position, if it has any.
void narrowToValuesOfLoop(std::span<Answer> answers, Position position);

/// The error for a name that none of the selected functions has.
BadQuestion unknownName(const Selection &selection);

} // namespace scevd
