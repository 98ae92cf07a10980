#pragma once

// Bounds on how often transitions are taken within one entry into a loop.
//
// A ranking function has a value at each place. Some back edges lower it by a step, and it is at
// least 1 when they are taken. If no transition raises it, those edges are taken at most
// ceil(start / step) times. As its places may be those of several loops, that gives amortised
// totals too: what an inner loop pops, the outer must have pushed.
//
// A transition whose own count is bounded may raise the function or set it anew, and then adds its
// count times that amount. So bounds on trips and on sizes are found in turns, which ranks
// lexicographically. A loop with one place may also have two phases, of which the first raises what
// the second lowers.

#include "analysis/ir/nest.h"
#include "analysis/system/system.h"

namespace scevd {

/// One ranking function, with all that a check of it needs.
struct Ranking {
  /// What a transition that is not ranked does to the function, where it does more than keep it.
  struct Rise {
    std::size_t transition;
    /// It ends at `amount` at most, or else grows by that at most.
    bool resets;
    /// Over the variables that the region does not change.
    Expr amount;
  };

  /// By place. It is not needed at the others.
  std::map<std::size_t, Expr> function;
  /// The back edges that lower it.
  std::vector<std::size_t> ranked;
  Int step{1};
  std::vector<Rise> rises;
  /// The transitions that can come before a ranked one.
  std::vector<std::size_t> earlier;
  /// If set, `function` is at least 0, and grows by less than this, which falls on every trip.
  std::optional<Expr> firstPhase;
  /// How often the ranked edges are taken together, over the variables on entry to the region.
  Expr bound;
};

/// The nest on one entry into which transitions are counted.
struct RankedRegion {
  Nest nest;
  /// A symbol for a bound that is known by other means, on the trips that go round or reach a loop
  /// within it.
  std::optional<Expr> trips;
};

struct RankedBound {
  /// On the back edges of the loop that was asked about.
  Expr backEdges;
  /// On its entries, if they have a bound.
  std::optional<Expr> entries;
  /// Each may rest on those before it.
  std::vector<Ranking> proof;
};

/// For a loop of the region.
std::optional<RankedBound> rankLoop(const System &system, const RankedRegion &region,
                                    const llvm::Loop &loop, bool needsEntries, Budget &budget);

} // namespace scevd
