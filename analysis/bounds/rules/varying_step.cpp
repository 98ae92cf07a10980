// A gap that closes by at least s >= 1 on every way round the loop that leaves some room.
//
// After k such trips the room is at most r - s k, so the test passes at most
// max(ceil((r + 1) / s), 0) times. It passes just so often if each move closes the gap by s, or
// closes one that is less than s altogether: a length consumed in chunks.

#include "analysis/bounds/rules/gap_rules.h"
#include "analysis/formula/operations.h"

namespace scevd {
namespace {

std::optional<Limit> limitOf(const TestFacts &test, const Motion &motion) {
  const Expr &room = motion.gap.room;
  std::vector<Expr> speeds;
  std::vector<const Motion::Move *> last;
  for (const Motion::Move &move : motion.moves) {
    const Facts goesOn = move.facts.with(move.roomAfter);
    if (goesOn.contradictory()) {
      last.push_back(&move);
      continue;
    }
    const Expr closed = goesOn.simplify(room - move.roomAfter);
    speeds.push_back(test.lifter.isFixed(closed) ? closed : goesOn.least(closed));
    if (speeds.back().isConstant() && speeds.back().offset() < 1)
      return std::nullopt;
  }
  if (speeds.empty())
    return std::nullopt;
  const Expr speed = test.facts().simplify(apply(Op::Min, speeds));
  if (test.facts().refutes(speed - 1))
    return std::nullopt;
  const bool isExact =
      motion.gap.isExact && llvm::all_of(motion.moves, [&](const Motion::Move &move) {
        return llvm::is_contained(last, &move) ? move.facts.proves(speed - 1 - room)
                                               : room - move.roomAfter == speed;
      });
  Premises premises = motion.premises;
  premises.add({Premise::Kind::Condition, &test.subject, speed - 1, "does not near its bound"});
  const Expr first = motion.atStart(room) - (motion.gap.isOfNext ? speed : 0);
  return Limit{isExact ? Limit::Kind::Exactly : Limit::Kind::AtMost,
               maxOf(ceilOf(first + 1, speed), 0), premises};
}

/// What keeps a rising counter from wrapping: that its bound leaves room for the longest step.
std::optional<Expr> headroom(const TestFacts &test, const Motion &motion) {
  constexpr unsigned longestStepBits = 17;
  const Meaning &counter = *motion.states.front();
  const Expr bound = motion.gap.room + counter.symbol;
  if (!test.lifter.isFixed(bound) || motion.gap.isOfNext)
    return std::nullopt;
  const Interval range = counter.symbol.range();
  Int longest(0);
  for (const Motion::Move &move : motion.moves)
    longest = std::max(longest, move.facts.greatest(reducedModulo(move.next[0] - counter.symbol,
                                                                  range.hi - range.lo + 1)));
  if (longest == 0 || longest > powerOfTwo(longestStepBits))
    return std::nullopt;
  return range.hi - longest - bound;
}

} // namespace

std::optional<Limit> limitByVaryingStep(const TestFacts &test, const Motion &motion) {
  if (std::optional<Limit> limit = limitOf(test, motion))
    return limit;
  const std::optional<Expr> given = headroom(test, motion);
  if (!given || test.facts().proves(*given) || test.facts().refutes(*given))
    return std::nullopt;
  const std::optional<Motion> unwrapped = motionOf(test, motion.gap, Detail::Start, *given);
  std::optional<Limit> limit = unwrapped ? limitOf(test, *unwrapped) : std::nullopt;
  if (limit)
    limit->premises.add({Premise::Kind::Condition, &test.subject, given, "may wrap around"});
  return limit;
}

} // namespace scevd
