#include "analysis/bounds/motion/gap.h"

#include "analysis/formula/inequality.h"

namespace scevd {
namespace {

void addGap(Gap gap, std::vector<Gap> &gaps) {
  const std::vector<Expr> parts = splitInequality(gap.room);
  gap.isExact = gap.isExact && parts.size() == 1;
  for (const Expr &part : parts) {
    gap.room = part;
    gaps.push_back(gap);
  }
}

void addGapsOf(const Relation &stay, const Gap &like, const Facts &facts, std::vector<Gap> &gaps) {
  const auto add = [&](const Expr &room, std::optional<Expr> side = {}) {
    addGap({room, like.isExact, like.isOfNext, std::move(side), like.premises}, gaps);
  };
  if (stay.kind == Relation::Kind::NonNegative) {
    add(stay.difference);
    // An unsigned `hi - lo` does not wrap for as long as lo <= hi.
    for (const auto &[factor, atom] : stay.difference.terms())
      if (atom->op == Op::Mod && factor > 0 && !like.isOfNext &&
          facts.proves(atom->args[1] - 1 - atom->args[0]))
        add(stay.difference.replace(Expr(atom), atom->args[0]), atom->args[0]);
    return;
  }
  for (const Expr &distance : {stay.difference, -stay.difference})
    if (facts.proves(distance)) {
      add(stay.kind == Relation::Kind::Zero ? -distance : distance - 1);
      return;
    }
  if (stay.kind == Relation::Kind::NonZero && !like.isOfNext)
    for (const Expr &distance : {stay.difference, -stay.difference})
      add(distance - 1, distance);
}

/// The difference over the next trip's states, if it tests just what one of them becomes.
std::optional<Expr> overNextState(const Expr &difference, const TestFacts &test) {
  constexpr unsigned mostPhis = 12;
  const llvm::BasicBlock *latch = test.loop.getLoopLatch();
  const llvm::DominatorTree &tree = test.lifter.copy().analyses().dominators;
  // Each time that the test passes, the trip must go round.
  if (llvm::any_of(test.loop.blocks(), [&](const llvm::BasicBlock *later) {
        return tree.properlyDominates(test.test.block, later) && test.loop.isLoopExiting(later);
      }))
    return std::nullopt;
  for (const auto [index, phi] : llvm::enumerate(test.loop.getHeader()->phis()))
    for (const Sign sign : {Sign::Signed, Sign::Unsigned}) {
      if (index >= mostPhis || !test.lifter.canLift(phi))
        continue;
      Premises ofTest;
      const Expr next = test.lifter.lift(*phi.getIncomingValueForBlock(latch), sign, ofTest);
      for (const std::int64_t factor : {1, -1})
        if (test.lifter.isFixed(difference - next * factor))
          return difference + (test.lifter.lift(phi, sign, ofTest) - next) * factor;
    }
  return std::nullopt;
}

} // namespace

std::vector<Gap> gapsOf(const TestFacts &test) {
  std::vector<Gap> gaps;
  Gap like;
  for (const Relation &stay : test.lifter.readingsOf(*test.test.stay, like.premises)) {
    if (test.lifter.isFixed(stay.difference))
      continue;
    like.isOfNext = false;
    like.isExact = true;
    addGapsOf(stay, like, test.facts(), gaps);
    like.isOfNext = true;
    // Before the latch, the test is a guard, and hides the moves that fail it.
    like.isExact =
        test.test.block == test.loop.getLoopLatch() && test.loop.isLoopExiting(test.test.block);
    if (const std::optional<Expr> later = overNextState(stay.difference, test))
      addGapsOf({stay.kind, *later}, like, test.facts(), gaps);
  }
  // In a merge, each trip narrows one gap or the other, and so their sum.
  const std::optional<Gap> own =
      gaps.empty() || gaps[0].side ? std::nullopt : std::optional(gaps[0]);
  for (const Comparison &earlier : guardsOf(
           *test.test.block, test.lifter.copy().analyses().dominators, test.loop.getHeader())) {
    if (!own || own->isOfNext || !test.lifter.canLift(*earlier.left))
      continue;
    Gap sum{.isExact = false, .premises = own->premises};
    const Relation passed = test.lifter.lift(earlier, sum.premises);
    sum.room = own->room + passed.difference;
    if (passed.kind == Relation::Kind::NonNegative &&
        !test.lifter.mentions(sum.room, Role::Varying) &&
        symbolsIn(sum.room, Role::State, test.lifter).size() >
            symbolsIn(own->room, Role::State, test.lifter).size())
      gaps.push_back(sum);
  }
  return gaps;
}

Expr Motion::atStart(const Expr &value) const { return Steps{states}.after(value, {starts}); }

bool Motion::always(llvm::function_ref<Expr(const Move &)> value) const {
  return llvm::all_of(moves, [&](const Move &move) { return move.facts.proves(value(move)); });
}

namespace {

Premises withFixedTestsOnly(const Premises &premises, const Lifter &lifter) {
  Premises kept;
  for (const Premise &premise : premises)
    kept.add(premise.holds && lifter.isFixed(*premise.holds) ? premise : premise.untested());
  return kept;
}

/// A gap that `!=` tests is no less than a number which divides its start and all its moves.
Int grainOf(const Motion &motion, const Steps &steps, const Facts &facts) {
  const Expr &side = *motion.gap.side;
  Int grain = facts.divisorOf(motion.atStart(side));
  for (const Step &way : steps.ways)
    if (grain > 1)
      grain = gcd(grain, abs(facts.divisorOf(steps.after(side, way) - side)));
  return motion.gap.room == side - 1 ? std::max(grain, Int(1)) : Int(1);
}

} // namespace

// Invariants are found by elimination: assume all candidates that hold on entry, drop each that
// some move does not keep, and repeat. What is left holds on every trip, by induction.
std::optional<Motion> motionOf(const TestFacts &test, const Gap &gap, Detail detail,
                               const Expr &given) {
  const std::optional<Steps> steps = stepsOf(gap.room, test.loop, test.lifter, test.recurrences);
  if (!steps)
    return std::nullopt;
  Motion motion{.gap = gap, .states = steps->states};
  Premises used = gap.premises;
  used.add(steps->premises);
  std::vector<Expr> kept;
  for (const Meaning *state : motion.states) {
    const Expr &start = motion.starts.emplace_back(test.recurrences.startOf(*state, used));
    if (detail == Detail::Start)
      kept.insert(kept.end(), {state->symbol - start, start - state->symbol});
    if (state->sign == Sign::Signed && test.facts().proves(start))
      kept.push_back(state->symbol);
  }
  motion.premises = withFixedTestsOnly(used, test.lifter);
  if (gap.side) {
    if (!test.lifter.isFixed(motion.atStart(*gap.side)))
      return std::nullopt;
    kept.push_back(*gap.side);
    motion.premises.add({Premise::Kind::Condition, &test.subject, motion.atStart(*gap.side),
                         "starts beyond its bound"});
    motion.gap.room = gap.room + 1 - grainOf(motion, *steps, test.facts());
  }

  for (std::size_t before = kept.size() + 1; kept.size() < before;) {
    before = kept.size();
    motion.invariants = test.facts().with(given);
    for (const Expr &invariant : kept)
      motion.invariants.add(invariant);
    motion.moves.clear();
    const Facts passed = gap.isOfNext ? motion.invariants : motion.invariants.with(motion.gap.room);
    for (const Step &way : steps->ways) {
      Facts facts = way.factsOn(passed);
      if (facts.contradictory())
        continue;
      Step plain;
      for (const Expr &value : way.next)
        plain.next.push_back(facts.simplify(value));
      std::erase_if(kept, [&](const Expr &invariant) {
        return !facts.proves(facts.simplify(steps->after(invariant, plain)));
      });
      if (kept.size() < before)
        break;
      motion.moves.push_back({std::move(facts), std::move(plain.next)});
    }
    if (gap.side && !llvm::is_contained(kept, *gap.side))
      return std::nullopt;
  }
  for (Motion::Move &move : motion.moves)
    move.roomAfter = move.facts.simplify(steps->after(motion.gap.room, {move.next}));
  return motion;
}

} // namespace scevd
