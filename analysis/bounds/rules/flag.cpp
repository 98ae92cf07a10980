// A test of a flag that a branch in the loop sets: `while (!done) if (++i >= n) done = true;`.
//
// If every trip takes that branch, and the flag fails the test after each trip on which the branch
// goes one way, then the branch going the other way is an exit test that takes effect a trip late.

#include "analysis/bounds/motion/steps.h"
#include "analysis/bounds/rules/rules.h"

namespace scevd {
namespace {

class Flag {
public:
  Flag(const TestFacts &test, const Meaning &state)
      : test_(test), state_(state), analyses_(test.lifter.copy().analyses()) {}

  /// Whether the value, as the flag's next, fails the test whenever `goesOn` was false.
  bool failsUnless(llvm::Value &value, const Comparison &goesOn, unsigned depth = 0) const {
    constexpr unsigned deepest = 6;
    if (const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(&value))
      return failsAt(toInt(constant->getValue(), state_.sign));
    if (const auto *widened = llvm::dyn_cast<llvm::ZExtInst>(&value))
      return widened->getOperand(0) == goesOn.condition && failsAt(Int(goesOn.truth ? 0 : 1));
    auto *join = llvm::dyn_cast<llvm::PHINode>(&value);
    if (join == nullptr || depth == deepest || !isOwn(*join) ||
        join->getParent() == test_.loop.getHeader())
      return false;
    return llvm::all_of(join->blocks(), [&](llvm::BasicBlock *from) {
      return llvm::any_of(guardsOfEdge(*from, *join->getParent(), analyses_.dominators,
                                       test_.loop.getHeader()),
                          [&](const Comparison &guard) {
                            return guard.condition == goesOn.condition &&
                                   guard.truth == goesOn.truth;
                          }) ||
             failsUnless(*join->getIncomingValueForBlock(from), goesOn, depth + 1);
    });
  }

  [[nodiscard]] bool isOwn(const llvm::Instruction &instruction) const {
    return analyses_.loops.getLoopFor(instruction.getParent()) == &test_.loop;
  }

private:
  [[nodiscard]] bool failsAt(const Int &value) const {
    const Relation stay{test_.stay.kind, test_.stay.difference.replace(state_.symbol, value)};
    return stay.decidedBy(test_.facts()) == false;
  }

  const TestFacts &test_;
  const Meaning &state_;
  const Analyses &analyses_;
};

} // namespace

std::vector<ExitTest> testsBehindFlag(const TestFacts &test) {
  const std::vector<const Meaning *> states =
      symbolsIn(test.stay.difference, Role::State, test.lifter);
  const llvm::BasicBlock *latch = test.loop.getLoopLatch();
  if (states.size() != 1 || !test.test.everyTrip || !states[0]->value->getType()->isIntegerTy())
    return {};
  const Flag flag(test, *states.front());
  llvm::Value &next = *llvm::cast<llvm::PHINode>(states[0]->value)->getIncomingValueForBlock(latch);
  std::vector<ExitTest> tests;
  for (llvm::BasicBlock *block : test.loop.blocks())
    for (llvm::Instruction &instruction : *block)
      if (llvm::isa<llvm::ICmpInst>(instruction) && flag.isOwn(instruction) &&
          test.lifter.copy().analyses().dominators.dominates(block, latch))
        for (const bool truth : {true, false})
          for (const Comparison &goesOn : conjunctsOf(instruction, truth))
            if (goesOn.condition == &instruction && flag.failsUnless(next, goesOn))
              tests.push_back({block, goesOn, true, false});
  return tests;
}

} // namespace scevd
