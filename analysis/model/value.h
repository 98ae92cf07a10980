#pragma once

#include "analysis/model/formula.h"

namespace scevd {

/// What a value is when its loop is left.
struct ExitValue {
  std::string loop;
  std::string name;
  std::optional<Range> range;
  /// Absent when there is no closed form; `reasons` then says why.
  std::optional<Formula> value;
  /// Whether code after the loop uses it.
  bool usedAfterLoop = false;
  std::vector<Assumption> assumptions;
  std::vector<Reason> reasons;
  /// Stock ScalarEvolution's exit value.
  std::optional<std::string> llvm;
  /// The range of one that has no closed form.
  std::optional<Formula> min;
  std::optional<Formula> max;
};

enum class EvolutionKind : std::uint8_t { Unknown, Invariant, Linear, Polynomial };

/// The least and the greatest value, both included.
struct ValueBounds {
  std::string min;
  std::string max;
};

/// How far an element's address moves on each trip of one loop, with the loops inside that one at
/// their first trips.
struct Stride {
  std::string loop;
  std::string label;
  /// Absent if that is not the same on every trip.
  std::optional<Formula> bytes;
  std::optional<Formula> elements;
};

/// How one value changes from trip to trip of the innermost loop that holds it.
struct ValueEvolution {
  std::string function;
  std::string name;
  std::string type;
  std::optional<Range> range;
  std::optional<std::string> loop;
  EvolutionKind kind = EvolutionKind::Unknown;
  /// The value on the first trip, or the one value of an invariant.
  std::optional<Formula> start;
  /// What each trip adds. For a polynomial it holds `trip`, the 0-based iteration.
  std::optional<Formula> step;
  /// The step of an address, in bytes.
  std::optional<Formula> strideBytes;
  /// Out of `nsw`, `nuw` and `nw`, as ScalarEvolution proves them.
  std::vector<std::string> noWrap;
  std::optional<ValueBounds> bounds;
  /// The value at the iteration asked for.
  std::optional<Formula> atIteration;
  std::optional<Formula> exitValue;
  std::vector<Assumption> assumptions;
  std::vector<Reason> reasons;
  /// Stock ScalarEvolution's expression.
  std::optional<std::string> llvm;
  /// Whether an expression was too large to give whole.
  bool truncated = false;
  /// For an element in source. The innermost loop comes first.
  std::vector<Stride> strides;
};

} // namespace scevd
