#pragma once

#include "analysis/model/loop.h"

namespace scevd {

/// Work that only a write which nothing shows, or a list that is a cycle, could exceed.
struct LikelyWork {
  std::optional<Formula> exact;
  Formula max;
  std::optional<std::string> constantMax;
  std::vector<Doubt> unless;
  std::string order;
  std::optional<double> degree;
  std::uint32_t logs = 0;
};

/// The most trips that one call makes. Names mean their values on entry to the function.
struct Work {
  /// Never `Endless`.
  CountKind kind = CountKind::Unknown;
  std::optional<Formula> exact;
  std::optional<Formula> max;
  std::optional<std::string> constantMax;
  std::optional<LikelyWork> likely;
  std::vector<Assumption> assumptions;
  std::vector<Reason> reasons;
  /// How the proved bound grows: `n * log(n)`. Bindings do not change it.
  std::optional<std::string> order;
  /// Of its polynomial, logarithms aside. Absent if it is exponential.
  std::optional<double> degree;
  /// How many logarithms multiply the terms of that degree.
  std::uint32_t logs = 0;
  /// The formula, with `trips(file:line)` or `work(file:line)` for what has no answer.
  std::string shape;
};

enum class PartKind : std::uint8_t { Loop, Call, Routine };

/// A loop with all that it holds, or a call. Its work is that of one call of the whole function.
struct WorkPart {
  PartKind kind = PartKind::Loop;
  std::string label;
  /// The linkage name of the function that is called, if there is just one and it has a body.
  std::optional<std::string> callee;
  std::string uri;
  std::optional<Range> range;
  Work work;
  /// For a call: the most that it does once, in the names at the call.
  std::optional<std::string> each;
  /// The heaviest first.
  std::vector<WorkPart> parts;
};

/// A function that has no body and no model.
struct UnseenCall {
  std::string name;
  /// The call that leads to it.
  std::optional<Range> range;
};

/// A call that makes its loop's work a degree higher than the text shows.
struct WorkWarning {
  Code code{};
  std::string text;
  std::string cure;
  std::optional<Range> range;
  std::optional<Range> loop;
};

struct FunctionWork {
  std::string function;
  std::string displayName;
  std::string uri;
  std::optional<Range> range;
  /// Its name in the text.
  std::optional<Range> head;
  Work work;
  /// The heaviest first.
  std::vector<WorkPart> parts;
  std::vector<UnseenCall> unseen;
  std::vector<WorkWarning> warnings;
};

} // namespace scevd
