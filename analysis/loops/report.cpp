#include "analysis/loops/report.h"

#include "analysis/formula/operations.h"
#include "analysis/formula/text.h"
#include "analysis/loops/reasons.h"

namespace scevd {
namespace {

Int multipleOf(LoopModel &model, const Derived &exact) {
  const Int divisor = std::max(knownDivisor(exact.value), Int(1));
  const llvm::Loop &loop = model.loop();
  if (exact.value.isConstant() || &model.function().words.bodyOf(loop) != loop.getHeader())
    return divisor;
  // ScalarEvolution also knows what the guards say of remainders.
  return lcm(divisor, Int(tripMultipleOf(loop, model.function().copy.analyses().evolution)));
}

} // namespace

TripCount tripCountOf(LoopModel &model) {
  const Vocabulary &words = model.function().words;
  const Count &count = countRuns(model, words.bodyOf(model.loop()));
  TripCount trips;
  trips.exact = claim(count.exact, "exact", words, trips.assumptions);
  trips.max = claim(count.max, "max", words, trips.assumptions);
  if (const auto ceiling = claim(count.ceiling, "constantMax", words, trips.assumptions))
    trips.constantMax = ceiling->constant;
  if (trips.exact && count.exact) {
    trips.kind = CountKind::Exact;
    trips.multiple = decimal(multipleOf(model, *count.exact));
    return trips;
  }
  trips.kind = trips.max ? CountKind::Bounded : CountKind::Unknown;
  trips.reasons = explainCount(model, count);
  if (count.endless) {
    trips.kind = CountKind::Endless;
    Premises premises = *count.endless;
    if (const llvm::Instruction *call = model.callThatMayNotReturn())
      premises.add({Premise::Kind::CallsReturn, call});
    listAssumptions(premises, words, "", trips.assumptions);
  }
  return trips;
}

std::vector<std::pair<const llvm::BasicBlock *, ExitCount>> exitCountsOf(LoopModel &model) {
  const Vocabulary &words = model.function().words;
  std::vector<std::pair<const llvm::BasicBlock *, ExitCount>> counts;
  for (const Exit &exit : model.exits()) {
    const llvm::BasicBlock *block = exit.test.block;
    if (!counts.empty() && counts.back().first == block)
      continue;
    const Count &count = countRuns(model, words.bodyOf(model.loop()), block);
    ExitCount listed{.range = words.rangeOf(*block->getTerminator())};
    listed.exact = claim(count.exact, "exact", words, listed.assumptions);
    listed.max = claim(count.max, "max", words, listed.assumptions);
    counts.emplace_back(block, std::move(listed));
  }
  return counts;
}

} // namespace scevd
