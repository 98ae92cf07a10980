#pragma once

#include "analysis/bounds/motion/steps.h"
#include "analysis/bounds/rules/rules.h"

namespace scevd {

/// An exit test as room that is left: whenever the test passes, `room >= 0`.
struct Gap {
  Expr room;
  /// Whether the test also passes whenever there is room.
  bool isExact = true;
  /// Whether it is the next trip's states that `room` is about, as after `do { … } while`.
  bool isOfNext = false;
  /// For `x != 0` read as `x > 0`: that `x >= 0`, which must hold on entry and stay so.
  std::optional<Expr> side;
  Premises premises;
};

/// The ways to see the test so.
std::vector<Gap> gapsOf(const TestFacts &test);

/// How a gap changes from trip to trip.
struct Motion {
  /// A way round that can be taken.
  struct Move {
    /// With all that holds on every trip.
    Facts facts;
    /// What each state becomes, and the room.
    std::vector<Expr> next;
    Expr roomAfter;
  };

  Gap gap;
  std::vector<const Meaning *> states;
  std::vector<Expr> starts;
  std::vector<Move> moves;
  /// What holds at the start of every trip.
  Facts invariants;
  Premises premises;

  /// An expression over the states, on the first trip.
  [[nodiscard]] Expr atStart(const Expr &value) const;
  /// Whether `value >= 0` on every move.
  [[nodiscard]] bool always(llvm::function_ref<Expr(const Move &)> value) const;
};

/// What the invariants may say of a state: its sign, or also on which side of its start it stays.
enum class Detail : std::uint8_t { Sign, Start };

/// `given` is a condition on entry, as `given >= 0`, that the caller will state.
std::optional<Motion> motionOf(const TestFacts &test, const Gap &gap, Detail detail = Detail::Start,
                               const Expr &given = 0);

} // namespace scevd
