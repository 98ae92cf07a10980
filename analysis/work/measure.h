#pragma once

// A measure is a linear form in each function's inputs that no call within the cycle raises. A call
// that lowers it, and is made only while it is at least some number, is strict. If each way round
// the cycle has a strict call, the depth of the calls is bounded.

#include "analysis/formula/facts.h"
#include "analysis/work/summary.h"

namespace scevd {

/// A call within a cycle. Its expressions are over the caller's inputs.
struct CycleEdge {
  std::size_t from = 0;
  std::size_t to = 0;
  const RecursiveCall *call = nullptr;
  Facts facts;
};

struct Cycle {
  explicit Cycle(std::vector<Draft> drafts);

  /// A value over the callee's inputs, as the call passes them. Adds what that rests on.
  [[nodiscard]] std::optional<Expr> passed(const Expr &value, const CycleEdge &edge,
                                           Grounds &grounds) const;

  std::vector<Draft> members;
  std::vector<CycleEdge> edges;
  /// By member, the indices of its edges.
  std::vector<std::vector<std::size_t>> leaving;
};

struct Measure {
  /// By member. It is at least `least` at each strict call, and `least` is at least 1.
  std::vector<Expr> forms;
  Int least;
  /// What each strict call takes from it.
  Int step;
  /// The most calls in a row that are not strict.
  std::size_t idle = 0;
  /// By member: it is a measure only if this is not negative on entry. Empty if it is always one.
  std::vector<Expr> conditions;
  /// By edge: the callee's measure, and what holds there.
  std::vector<Expr> after;
  std::vector<Facts> facts;
  Grounds grounds;
};

/// The best first.
std::vector<Measure> measuresOf(const Cycle &cycle);

} // namespace scevd
