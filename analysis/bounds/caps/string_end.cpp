// A walk along a string that cannot go on once it reads the final 0.
//
// On trip strlen(s), the walk's loads give 0. If the branches that this decides leave no path back
// to the header, no more than strlen(s) trips go round. A test of the byte against 0 alone passes
// just that often.

#include "analysis/bounds/caps/string_walk.h"
#include "analysis/bounds/rules/rules.h"
#include "analysis/ir/known_trip.h"

namespace scevd {

std::vector<Cap> capsByStringEnd(const LoopFacts &given) {
  std::vector<Cap> caps;
  for (const StringWalk &walk : stringWalksOf(given))
    if (const KnownTrip last =
            tripWithZeros(given.loop, walk.loads, given.lifter.copy().analyses());
        !last.goesRound)
      caps.push_back({walk.length.value, walk.length.premises,
                      [reached = last.reached](const llvm::BasicBlock &block) {
                        return reached.contains(&block);
                      }});
  return caps;
}

std::optional<Limit> limitByStringEnd(const TestFacts &test) {
  const Comparison &stay = *test.test.stay;
  llvm::Value *byte = stay.left;
  while (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(byte))
    byte = llvm::cast<llvm::CastInst>(byte)->getOperand(0);
  const auto *zero = llvm::dyn_cast<llvm::ConstantInt>(stay.right);
  if (stay.predicate != llvm::CmpInst::ICMP_NE || zero == nullptr || !zero->isZero() ||
      !llvm::isa<llvm::LoadInst>(byte) || !byte->getType()->isIntegerTy(8) || !test.test.everyTrip)
    return std::nullopt;
  for (const StringWalk &walk : stringWalksOf({test.loop, test.lifter, test.recurrences}))
    if (walk.loads.contains(byte))
      return Limit{Limit::Kind::Exactly, walk.length.value, walk.length.premises};
  return std::nullopt;
}

} // namespace scevd
