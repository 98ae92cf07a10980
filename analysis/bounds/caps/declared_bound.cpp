// The author says that the body is entered at most b times. No trip goes round without entering it,
// and the trip after those stays out of it.

#include "analysis/bounds/caps/caps.h"
#include "analysis/formula/operations.h"
#include "analysis/ir/declared.h"

namespace scevd {

std::vector<Cap> capsByDeclaration(const LoopFacts &given) {
  std::vector<Cap> caps;
  WorkingCopy &copy = given.lifter.copy();
  const llvm::DominatorTree &tree = copy.analyses().dominators;
  const llvm::BasicBlock &body = given.lifter.words().bodyOf(given.loop);
  if (!copy.believesFacts() || !tree.dominates(&body, given.loop.getLoopLatch()))
    return caps;
  for (const llvm::CallBase *call : factMarksOf(given.loop, tree)) {
    const FactMark mark = factMarkOf(*call).value();
    llvm::Value &value = *call->getArgOperand(0);
    if (mark.fact.kind != FactKind::Bound || !given.lifter.canLift(value))
      continue;
    Cap &cap = caps.emplace_back();
    cap.rounds = maxOf(
        given.lifter.lift(value, mark.isSigned ? Sign::Signed : Sign::Unsigned, cap.premises), 0);
    cap.reachesLast = [&tree, &body](const llvm::BasicBlock &block) {
      return !tree.dominates(&body, &block);
    };
  }
  return caps;
}

} // namespace scevd
