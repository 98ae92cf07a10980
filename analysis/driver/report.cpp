#include "analysis/driver/report.h"

#include "analysis/bounds/general.h"
#include "analysis/bounds/plain.h"
#include "analysis/bounds/sums/choice.h"
#include "analysis/causes/hangs.h"
#include "analysis/causes/reasons.h"
#include "analysis/formula/text.h"

namespace scevd {
namespace {

Int multipleOf(LoopModel &model, const Derived &exact) {
  const Int divisor = exact.premises.assumedIn(model.facts()).divisorOf(exact.value);
  const llvm::Loop &loop = model.loop();
  if (exact.value.isConstant() || &model.function().words.bodyOf(loop) != loop.getHeader())
    return divisor;
  // ScalarEvolution also knows what the guards say of remainders.
  return lcm(divisor, Int(tripMultipleOf(loop, model.function().copy.analyses().evolution)));
}

/// Says the input in a condition that it breaks, or else in the first reason.
void noteHangingInput(LoopModel &model, const Count &count, TripCount &trips) {
  const FunctionModel &function = model.function();
  const std::optional<Hang> hang = function.bindings.empty() && !function.copy.restsOnTrust()
                                       ? findHangingInput(model, count)
                                       : std::nullopt;
  if (!hang)
    return;
  trips.hangsFor.emplace();
  for (const auto &[name, value] : hang->input)
    trips.hangsFor->emplace(name, decimal(value));
  listAssumptions(hang->premises, function.words, "hangsFor", trips.assumptions);
  const std::string sentence = " It never ends for " + bindingsText(*trips.hangsFor) + ".";
  const auto condition = llvm::find_if(trips.assumptions, [&](const Assumption &each) {
    return hang->broken && each.code == Code::Condition &&
           each.condition == inequalityText(*hang->broken);
  });
  if (condition != trips.assumptions.end())
    condition->text += sentence;
  else if (!trips.reasons.empty())
    trips.reasons.front().text += sentence;
}

} // namespace

TripCount tripCountOf(LoopModel &model) {
  const Vocabulary &words = model.function().words;
  const Count &count = countRuns(model, words.bodyOf(model.loop()));
  const Count plain = inPlainWords(count, model);
  TripCount trips;
  trips.exact = claim(plain.exact, "exact", words, trips.assumptions);
  trips.max = claim(plain.max, "max", words, trips.assumptions);
  if (const auto ceiling = claim(count.ceiling, "constantMax", words, trips.assumptions))
    trips.constantMax = ceiling->constant;
  trips.proof = trips.max ? count.proof : std::vector<ProofStep>();
  if (const GeneralMethods *general = model.function().general;
      general != nullptr && trips.max && model.function().explains)
    if (const std::optional<ProofStep> given = general->stepFor(model.loop()))
      trips.proof->insert(trips.proof->begin(), *given);
  if (trips.exact && count.exact) {
    trips.kind = CountKind::Exact;
    trips.multiple = decimal(multipleOf(model, *count.exact));
    noteHangingInput(model, count, trips);
    return trips;
  }
  std::optional<Premises> endless = proveEndless(model, count);
  trips.reasons = explainCount(model, count, endless.has_value());
  if (endless) {
    trips.kind = CountKind::Endless;
    if (const llvm::Instruction *call = model.callThatMayNotReturn())
      endless->add({Premise::Kind::CallsReturn, call});
    listAssumptions(*endless, words, "", trips.assumptions);
    return trips;
  }
  trips.kind = trips.max ? CountKind::Bounded : CountKind::Unknown;
  noteHangingInput(model, count, trips);
  return trips;
}

FoundTotal totalOf(FunctionModel &function, const llvm::Loop &loop, const Nest &nest) {
  auto [raw, isRanked] = bestTotal(function, loop, nest);
  Count count = inPlainWords(std::move(raw), function.of(*nest.loop));
  FoundTotal found{{.proof = std::move(count.proof)}, isRanked};
  Total &total = found.total;
  total.exact = claim(count.exact, "exact", function.words, total.assumptions);
  total.max = claim(count.max, "max", function.words, total.assumptions);
  if (const auto ceiling = claim(count.ceiling, "constantMax", function.words, total.assumptions))
    total.constantMax = ceiling->constant;
  return found;
}

std::vector<std::pair<const llvm::BasicBlock *, ExitCount>> exitCountsOf(LoopModel &model) {
  const Vocabulary &words = model.function().words;
  std::vector<std::pair<const llvm::BasicBlock *, ExitCount>> counts;
  for (const Exit &exit : model.exits()) {
    const llvm::BasicBlock *block = exit.test.block;
    if (llvm::is_contained(llvm::make_first_range(counts), block))
      continue;
    const Count count = inPlainWords(countRuns(model, words.bodyOf(model.loop()), block), model);
    ExitCount listed{.range = words.rangeOf(exit.test.jump != nullptr ? *exit.test.jump
                                                                      : *block->getTerminator())};
    listed.exact = claim(count.exact, "exact", words, listed.assumptions);
    listed.max = claim(count.max, "max", words, listed.assumptions);
    counts.emplace_back(block, std::move(listed));
  }
  return counts;
}

} // namespace scevd
