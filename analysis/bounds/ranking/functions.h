#pragma once

// The search for one ranking function. ranking.h has the method.

#include "analysis/bounds/ranking/ranking.h"

#include <set>

namespace scevd {

/// Transitions, by their index in the system.
using Transitions = std::set<std::size_t>;

class RankingSearch {
public:
  RankingSearch(const System &system, const Nest &region, Budget &budget);

  /// A function that each of `ranked` lowers, and none of `kept` raises. Any other of `earlier`
  /// may, if `isBounded` accepts it. Its `bound` is not filled in.
  std::optional<Ranking> linear(const Transitions &ranked, const Transitions &kept,
                                const Transitions &earlier,
                                llvm::function_ref<bool(std::size_t)> isBounded);
  /// Whether any function ranks the edge. If none does, none ranks a group that has it.
  bool canBeRanked(std::size_t edge);
  /// For all transitions, of a region with one place.
  std::optional<Ranking> twoPhases();
  /// Those from which a run within the region can come to one of `goals`, with the goals.
  Transitions leadingTo(const Transitions &goals);
  /// Those of `among` that share a cycle within it with one of `goals`, with the goals.
  [[nodiscard]] Transitions inCycleWith(const Transitions &goals, const Transitions &among) const;

  /// All transitions within the region.
  Transitions all;

private:
  const Polyhedron &contextOf(std::size_t transition);
  [[nodiscard]] std::vector<Expr> symbolsAt(std::size_t place) const;
  std::optional<Ranking> synthesize(const Transitions &ranked, const Transitions &kept);
  bool measure(Ranking &ranking, const Transitions &kept);
  bool addRise(Ranking &ranking, std::size_t index);
  bool mayFollow(std::size_t first, std::size_t second);

  const System &system_;
  Budget &budget_;
  /// The variables that the region does not change.
  std::vector<Expr> fixed_;
  std::map<std::size_t, Polyhedron> contexts_;
  std::map<std::pair<std::size_t, std::size_t>, bool> follows_;
  std::map<std::size_t, bool> canBeRanked_;
};

} // namespace scevd
