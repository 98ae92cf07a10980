#pragma once

#include "analysis/library/routine.h"

namespace scevd {

/// What a routine does to its container's size.
enum class Change : std::uint8_t {
  /// It changes nothing of the container.
  None,
  Unknown,
  ToZero,
  OneMore,
  AtMostOneMore,
  OneLess,
  /// The size stays, and the elements move.
  Relocation,
  /// To the first parameter that is a size or an initializer list.
  ToArgument,
  /// To the size of the first parameter, which is a container.
  ToPeer,
  Swap,
};

enum class Result : std::uint8_t {
  Unknown,
  Size,
  IsEmpty,
  Data,
  /// The address of an element.
  Subscript,
  CheckedSubscript,
  First,
  Last,
  /// `npos`, or an index that is at least, or at most, the second parameter.
  IndexFrom,
  IndexUpTo,
  /// An iterator.
  Begin,
  End,
  /// One at any position.
  Found,
  /// The iterator that takes the place of the first parameter.
  Successor,
};

struct Contract {
  Change change = Change::None;
  Result result = Result::Unknown;
  /// Whether it may assign to elements that were there before.
  bool overwrites = false;
};

/// A letter for each parameter, `?` for one that is not passed as one argument, or `-` for none.
std::string shapeOf(const Routine &routine);

/// What the standard says of a container's routine. One that has no row may do anything to the
/// container, unless it is `const`.
Contract contractOf(const Routine &routine);

} // namespace scevd
