#include "analysis/driver/report.h"

#include "analysis/bounds/general.h"
#include "analysis/bounds/sums/totals.h"
#include "analysis/causes/hangs.h"
#include "analysis/causes/reasons.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/text.h"
#include "analysis/system/slice.h"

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

/// Of the polynomial that it grows as.
unsigned degreeOf(const Expr &value) {
  unsigned most = 0;
  for (const Term &term : value.terms()) {
    unsigned degree = term.atom->op == Op::Symbol ? 1 : 0;
    for (const Expr &arg : term.atom->args)
      degree =
          term.atom->op == Op::Product ? degree + degreeOf(arg) : std::max(degree, degreeOf(arg));
    most = std::max(most, degree);
  }
  return most;
}

bool isBetter(const Derived &bound, const Derived &other, const Facts &facts) {
  if (!isShowable(other.value) || bound.premises.hasCondition() != other.premises.hasCondition())
    return !isShowable(other.value) || other.premises.hasCondition();
  const Expr saved = other.value - bound.value;
  if (saved.isConstant())
    return saved.offset() > 0;
  // A lower degree is no gain if the range of a type has just taken the place of a name.
  return degreeOf(bound.value) < degreeOf(other.value) &&
         facts.greatest(bound.value) * 2 <= facts.greatest(other.value);
}

Total totalFrom(const Count &count, std::vector<ProofStep> proof, LoopModel &outermost) {
  const Vocabulary &words = outermost.function().words;
  Total total{.proof = std::move(proof)};
  total.exact = claim(count.exact, "exact", words, total.assumptions);
  total.max = claim(count.max, "max", words, total.assumptions);
  if (!count.max)
    return total;
  const Derived ceiling =
      count.ceiling
          ? *count.ceiling
          : Derived{count.max->premises.assumedIn(outermost.facts()).greatest(count.max->value),
                    count.max->premises};
  total.constantMax = claim(ceiling, "constantMax", words, total.assumptions)->constant;
  return total;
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

FoundTotal totalOf(FunctionModel &function, const llvm::Loop &loop) {
  bool isRanked = false;
  Count count = sumOverNest(function, loop);
  std::vector<ProofStep> proof;
  if (count.max && !loop.isOutermost())
    proof = {{"sum", "Its count is summed over the trips of the loops around it."}};
  if (function.general != nullptr && !loop.isOutermost() && !count.exact &&
      (!count.max || dependsOnNest(loop, function.copy.analyses())))
    if (std::optional<Proved> ranked = function.general->totalOf(function, loop);
        ranked && isShowable(ranked->bound.value) &&
        (!count.max ||
         isBetter(ranked->bound, *count.max, function.of(*loop.getOutermostLoop()).facts()))) {
      // A number is better for large inputs only.
      if (count.max && ranked->bound.value.isConstant() && isShowable(count.max->value) &&
          !count.max->premises.hasCondition()) {
        ranked->bound.value = minOf(ranked->bound.value, count.max->value);
        ranked->bound.premises.add(count.max->premises);
      }
      count.max = ranked->bound;
      proof = std::move(ranked->proof);
      isRanked = true;
    }
  if (!loop.isOutermost())
    count.ceiling.reset();
  return {totalFrom(count, std::move(proof), function.of(*loop.getOutermostLoop())), isRanked};
}

Total totalOf(FunctionModel &function, const llvm::Loop &loop, const llvm::Loop &left) {
  const std::optional<Derived> most = totalOnWayOut(function, loop, left);
  if (!most)
    return {};
  return totalFrom(
      {.max = most},
      {{"once", "The loop around it never goes on after it, so it is entered once at most."}},
      function.of(left));
}

std::vector<std::pair<const llvm::BasicBlock *, ExitCount>> exitCountsOf(LoopModel &model) {
  const Vocabulary &words = model.function().words;
  std::vector<std::pair<const llvm::BasicBlock *, ExitCount>> counts;
  for (const Exit &exit : model.exits()) {
    const llvm::BasicBlock *block = exit.test.block;
    if (llvm::is_contained(llvm::make_first_range(counts), block))
      continue;
    const Count &count = countRuns(model, words.bodyOf(model.loop()), block);
    ExitCount listed{.range = words.rangeOf(exit.test.jump != nullptr ? *exit.test.jump
                                                                      : *block->getTerminator())};
    listed.exact = claim(count.exact, "exact", words, listed.assumptions);
    listed.max = claim(count.max, "max", words, listed.assumptions);
    counts.emplace_back(block, std::move(listed));
  }
  return counts;
}

} // namespace scevd
