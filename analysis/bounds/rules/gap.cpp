// Tries each rule on each way to see the test as a gap, and keeps the most telling limit.

#include "analysis/bounds/count.h"
#include "analysis/bounds/motion/steps.h"
#include "analysis/bounds/rules/gap_rules.h"

namespace scevd {
namespace {

/// A value that the loop reads afresh may be taken at the end of its range that leaves most room.
std::optional<Gap> overStatesAlone(Gap gap, const Lifter &lifter) {
  constexpr unsigned tellingBits = 24;
  for (const Term &term : llvm::SmallVector<Term>(gap.room.terms())) {
    const Expr part(term.atom);
    if (!lifter.mentions(part, Role::Varying))
      continue;
    const Int most = term.factor > 0 ? term.atom->range.hi : term.atom->range.lo;
    if (abs(most) > powerOfTwo(tellingBits) || gap.side)
      return std::nullopt;
    gap.room = gap.room + (most - part) * term.factor;
    gap.isExact = false;
  }
  return lifter.mentions(gap.room, Role::State) ? std::optional(gap) : std::nullopt;
}

/// Of the values that each trip computes, the rules follow only shifts.
bool holdsShift(const Gap &gap, const Lifter &lifter) {
  return llvm::any_of(symbolsIn(gap.room, Role::Varying, lifter), [](const Meaning *symbol) {
    const auto *instruction = llvm::dyn_cast_or_null<llvm::Instruction>(symbol->value);
    return instruction != nullptr && instruction->isShift();
  });
}

/// Lower is better.
int rankOf(const Limit &limit, const Facts &facts) {
  const bool conditional = limit.premises.hasOpenCondition(facts);
  const bool refuted = llvm::any_of(limit.premises, [&](const Premise &premise) {
    return premise.holds && facts.refutes(*premise.holds);
  });
  return (refuted ? 4 : 0) + (limit.kind == Limit::Kind::Exactly ? 0 : 2) + (conditional ? 1 : 0);
}

struct GapRule {
  std::optional<Limit> (*find)(const TestFacts &, const Motion &);
  RuleName name;
  /// Whether the gap may hold a value that each trip computes, such as a shift by a counter.
  bool takesVarying = false;
};

constexpr GapRule gapRules[] = {
    {limitByDivision, {"division", "each trip divides the value"}, true},
    {limitByGrowth, {"growth", "each trip at least doubles the value"}, true},
    {limitByLowestBit, {"lowest-bit", "each trip clears or doubles the lowest set bit"}},
    {limitByShiftingOut, {"shifting-out", "each trip shifts bits out of the value"}},
    {limitByHalving, {"halving", "each trip at least halves the gap between its sides"}},
    {limitByVaryingStep,
     {"varying-step", "every way round the loop narrows the gap between its sides"}}};

std::optional<Limit> firstLimit(const TestFacts &test, const Motion &motion) {
  const bool isOfStates = !test.lifter.mentions(motion.gap.room, Role::Varying);
  for (const GapRule &rule : gapRules)
    if (std::optional<Limit> limit =
            isOfStates || rule.takesVarying ? rule.find(test, motion) : std::nullopt) {
      limit->rule = rule.name;
      return limit;
    }
  return std::nullopt;
}

} // namespace

std::optional<Limit> limitByGap(const TestFacts &test) {
  std::optional<Limit> best;
  if (!test.test.everyTrip)
    return best;
  for (const Gap &given : gapsOf(test)) {
    const std::optional<Gap> gap = overStatesAlone(given, test.lifter);
    if (!gap && !holdsShift(given, test.lifter))
      continue;
    for (const Detail detail : {Detail::Start, Detail::Sign}) {
      const std::optional<Motion> motion = motionOf(test, gap.value_or(given), detail);
      const std::optional<Limit> limit = motion ? firstLimit(test, *motion) : std::nullopt;
      if (limit && (!best || rankOf(*limit, test.facts()) < rankOf(*best, test.facts())))
        best = limit;
      if (best && rankOf(*best, test.facts()) == 0)
        return best;
      // Near a known start, the moves may fold so far that their pattern is lost.
      if (!motion || llvm::none_of(motion->starts, std::mem_fn(&Expr::isConstant)))
        break;
    }
  }
  return best;
}

} // namespace scevd
