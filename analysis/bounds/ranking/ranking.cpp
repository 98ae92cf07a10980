// Ranks a region's back edges one group after another, and adds up their bounds.

#include "analysis/bounds/ranking/functions.h"
#include "analysis/formula/operations.h"

#include <llvm/Analysis/LoopInfo.h>

namespace scevd {
namespace {

class Ranker {
public:
  Ranker(const System &system, const RankedRegion &region, Budget &budget)
      : system_(system), region_(region), budget_(budget), search_(system, region.nest, budget) {}

  std::optional<RankedBound> rank(const llvm::Loop &loop, bool needsEntries) {
    while (!backEdgesOf(loop) || (needsEntries && !entriesOf(loop)))
      if (budget_.isSpent() || !rankSome(loop))
        return std::nullopt;
    return RankedBound{*backEdgesOf(loop), entriesOf(loop), std::move(proof_)};
  }

private:
  [[nodiscard]] const llvm::Loop &loopAt(std::size_t place) const {
    return *system_.places[place].loop;
  }

  [[nodiscard]] bool isGiven(std::size_t index) const {
    return usesGiven_ && &loopAt(system_.transitions[index].to) == region_.nest.loop;
  }

  [[nodiscard]] Transitions unrankedOf(const llvm::Loop &loop) const {
    Transitions edges;
    for (const std::size_t index : search_.all)
      if (const System::Transition &each = system_.transitions[index];
          each.isBackEdge && &loopAt(each.to) == &loop && !rankings_.contains(index) &&
          !isGiven(index))
        edges.insert(index);
    return edges;
  }

  [[nodiscard]] std::optional<Expr> backEdgesOf(const llvm::Loop &loop) const {
    if (usesGiven_ && &loop == region_.nest.loop)
      return region_.trips;
    if (!unrankedOf(loop).empty())
      return std::nullopt;
    std::set<std::size_t> groups;
    for (const auto &[index, group] : rankings_)
      if (&loopAt(system_.transitions[index].to) == &loop)
        groups.insert(group);
    Expr sum;
    for (const std::size_t group : groups)
      sum = sum + proof_[group].bound;
    return sum;
  }

  /// A loop is entered at most once on each trip of the loop around it.
  [[nodiscard]] std::optional<Expr> entriesOf(const llvm::Loop &loop) const {
    if (&loop == region_.nest.loop || &loop == region_.nest.tail)
      return 1;
    const llvm::Loop &around = *loop.getParentLoop();
    const std::optional<Expr> rounds = backEdgesOf(around);
    const std::optional<Expr> last =
        usesGiven_ && &around == region_.nest.loop ? 0 : entriesOf(around);
    return rounds && last ? std::optional(*rounds + *last) : std::nullopt;
  }

  /// How often it is taken, together with all others that have the same key.
  [[nodiscard]] std::optional<std::pair<std::size_t, Expr>> countOf(std::size_t index) const {
    const System::Transition &transition = system_.transitions[index];
    if (const auto ranked = rankings_.find(index); ranked != rankings_.end() && !isGiven(index))
      return std::pair(system_.places.size() + ranked->second, proof_[ranked->second].bound);
    if (transition.isBackEdge)
      return isGiven(index) ? std::optional(std::pair(std::size_t{0}, *region_.trips))
                            : std::nullopt;
    const std::optional<Expr> entries = entriesOf(loopAt(transition.to));
    return entries ? std::optional(std::pair(transition.to, *entries)) : std::nullopt;
  }

  /// The loop's own edges go first, and then those of the other loops, the outermost first.
  bool rankSome(const llvm::Loop &loop) {
    const Transitions own = unrankedOf(loop);
    if (rankSomeOf(own))
      return true;
    // Bounds on the other edges would not help.
    if (!canBeRanked(own))
      return rankInPhases(loop);
    if (region_.trips && !usesGiven_ && !unrankedOf(*region_.nest.loop).empty())
      return usesGiven_ = true;
    for (const System::Place &place : llvm::drop_begin(system_.places))
      if (place.loop != &loop && region_.nest.contains(place.loop) &&
          rankSomeOf(unrankedOf(*place.loop)))
        return true;
    return rankInPhases(loop);
  }

  /// Edges that were ranked alone may be part of a phase, so this starts afresh.
  bool rankInPhases(const llvm::Loop &loop) {
    std::optional<Ranking> phases = &loop == region_.nest.loop ? search_.twoPhases() : std::nullopt;
    return phases && adopt(std::move(*phases));
  }

  bool canBeRanked(const Transitions &edges) {
    return llvm::all_of(edges, [&](std::size_t edge) { return search_.canBeRanked(edge); });
  }

  bool rankSomeOf(const Transitions &edges) {
    if (edges.empty())
      return false;
    if (tryToRank(edges, search_.all, false))
      return true;
    // A loop has a bound only if each of its edges has.
    if (!canBeRanked(edges))
      return false;
    std::vector<Transitions> groups{edges};
    if (edges.size() > 1)
      for (const std::size_t edge : edges)
        groups.push_back({edge});
    for (const bool refines : {false, true})
      for (const bool allowsRises : {false, true})
        for (const Transitions &group : groups)
          if (tryToRank(group, refines ? search_.leadingTo(group) : search_.all, allowsRises))
            return true;
    return false;
  }

  bool tryToRank(const Transitions &group, const Transitions &earlier, bool allowsRises) {
    const auto isBounded = [&](std::size_t index) { return countOf(index).has_value(); };
    Transitions kept = earlier;
    if (allowsRises) {
      std::erase_if(kept, isBounded);
      kept = search_.inCycleWith(group, kept);
    }
    const auto bounded = kept == earlier ? 0 : llvm::count_if(earlier, isBounded);
    if (!tried_.emplace(group, kept, earlier, bounded).second)
      return false;
    std::optional<Ranking> ranking = search_.linear(group, kept, earlier, isBounded);
    return ranking && adopt(std::move(*ranking));
  }

  /// Before trip k, the first phase is at most f - k, so the function is at most
  /// g + k (f - (k + 1) / 2). That is negative once k exceeds both 2 f and g.
  [[nodiscard]] Expr boundOf(const Ranking &ranking) const {
    const auto tripsFrom = [&](const Expr &value) { return maxOf(ceilOf(value, ranking.step), 0); };
    const auto start = ranking.function.find(*system_.placeOf(*region_.nest.loop));
    if (ranking.firstPhase)
      return maxOf(maxOf(*ranking.firstPhase * 2, start->second), 0) + 1;
    std::map<std::size_t, std::pair<Expr, Expr>> countAndRise;
    for (const Ranking::Rise &rise : ranking.rises) {
      const auto [key, count] = *countOf(rise.transition);
      countAndRise[key] = {count, maxOf(countAndRise[key].second, tripsFrom(rise.amount))};
    }
    Expr bound = start != ranking.function.end() ? tripsFrom(start->second) : 0;
    for (const auto &[count, rise] : llvm::make_second_range(countAndRise))
      bound = bound + count * rise;
    return bound;
  }

  bool adopt(Ranking ranking) {
    ranking.bound = boundOf(ranking);
    // It may rank all that was ranked before, and need none of those bounds.
    const auto isCovered = [&](const auto &each) {
      return llvm::is_contained(ranking.ranked, each.first);
    };
    if (ranking.firstPhase || (ranking.rises.empty() && llvm::all_of(rankings_, isCovered))) {
      rankings_.clear();
      proof_.clear();
    }
    for (const std::size_t index : ranking.ranked)
      rankings_.try_emplace(index, proof_.size());
    proof_.push_back(std::move(ranking));
    return true;
  }

  const System &system_;
  const RankedRegion &region_;
  Budget &budget_;
  RankingSearch search_;
  std::vector<Ranking> proof_;
  /// For each back edge that is ranked, by which of those.
  std::map<std::size_t, std::size_t> rankings_;
  bool usesGiven_ = false;
  std::set<std::tuple<Transitions, Transitions, Transitions, std::ptrdiff_t>> tried_;
};

} // namespace

std::optional<RankedBound> rankLoop(const System &system, const RankedRegion &region,
                                    const llvm::Loop &loop, bool needsEntries, Budget &budget) {
  // A tail must be reached from the nest alone, with no other place on the way.
  const auto entersUnseen = [&](const System::Transition &each) {
    return system.places[each.to].loop == region.nest.tail &&
           !region.nest.contains(system.places[each.from].loop);
  };
  if (!system.placeOf(*region.nest.loop) || llvm::any_of(system.transitions, entersUnseen))
    return std::nullopt;
  return Ranker(system, region, budget).rank(loop, needsEntries);
}

} // namespace scevd
