// A gap that at least halves on every way round the loop: bisection.
//
// Let g = room + 1, which is at least 1 whenever the test passes. If 2 g' <= g on each move, then
// g <= g0 / 2^k after k trips, so the test passes at most ceil(log(g0 + 1, 2)) times.

#include "analysis/bounds/rules/gap_rules.h"
#include "analysis/formula/operations.h"

namespace scevd {

std::optional<Limit> limitByHalving(const TestFacts & /*test*/, const Motion &motion) {
  const Expr &room = motion.gap.room;
  if (motion.moves.empty() ||
      !motion.always([&](const Motion::Move &move) { return room - move.roomAfter * 2 - 1; }))
    return std::nullopt;
  return Limit{Limit::Kind::AtMost, logOf(maxOf(motion.atStart(room) + 2, 1), 2), motion.premises};
}

} // namespace scevd
