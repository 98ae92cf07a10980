#include "analysis/work/loop_trips.h"

#include "analysis/bounds/sums/choice.h"
#include "analysis/causes/doubts.h"
#include "analysis/causes/hangs.h"
#include "analysis/causes/reasons.h"
#include "analysis/formula/operations.h"
#include "analysis/system/slice.h"
#include "analysis/work/growth.h"

namespace scevd {
namespace {

/// A large factor mostly comes from the range of a type, and stands for a size.
double hiddenDegreeOf(const Expr &value) {
  constexpr std::int64_t usualSize = 256;
  Int largest = value.offset();
  for (const Term &term : value.terms())
    largest = std::max(largest, term.factor);
  return largest > usualSize ? floorLog(largest, Int(2)) / 8.0 : 0;
}

/// Greater is better.
auto meritOf(const Amount &amount, const Inputs &inputs) {
  const bool isConditional = llvm::any_of(amount.grounds.conditions, [](const Condition &each) {
    return !failsOnlyNearLimit(each.holds);
  });
  return std::tuple(!inputs.mentions(amount.value, Input::Kind::Open),
                    amount.grounds.doubts.empty(), amount.isExact, !isConditional,
                    -Growth(amount.value, inputs).rank() - hiddenDegreeOf(amount.value));
}

} // namespace

LoopTrips::LoopTrips(WorkContext &context, llvm::Function &function, std::vector<Fact> facts,
                     const std::vector<Site> &sites)
    : certain(context, function, facts, WorkingCopy::Outlook::Certain), context_(context),
      function_(function), facts_(std::move(facts)) {
  for (const Site &site : sites)
    sites_[site.header] = &site;
  context.runsOf = [this](const llvm::BasicBlock &written) -> std::optional<Amount> {
    const llvm::BasicBlock &block = certain.blockOf(written);
    const llvm::Loop *loop = certain.copy.analyses().loops.getLoopFor(&block);
    for (const llvm::Loop *around = loop; around != nullptr; around = around->getParentLoop())
      if (const auto known = trips_.find(around); known != trips_.end() && !known->second)
        return std::nullopt;
    const std::optional<Cause> obstacle = obstacle_;
    Amount runs = runsOf(block, loop);
    obstacle_ = obstacle;
    return context_.inputs.mentions(runs.value, Input::Kind::Open) ? std::nullopt
                                                                   : std::optional(runs);
  };
}

const Site *LoopTrips::siteOf(const llvm::Loop &loop) const {
  const llvm::Value *header = certain.copy.writtenOf(*loop.getHeader());
  const auto site = header != nullptr ? sites_.find(header) : sites_.end();
  return site != sites_.end() ? site->second : nullptr;
}

std::string LoopTrips::placeOf(const std::optional<Range> &range) const {
  return placeStart + context_.task.id + placeMiddle +
         (range ? std::to_string(range->start.line) : "") + placeEnd;
}

const LoopTrips::Trips &LoopTrips::of(const llvm::Loop &loop) {
  if (!trips_.contains(&loop) && loop.getParentLoop() != nullptr)
    of(*loop.getParentLoop()); // Its count may ask for this one's.
  const auto [known, isNew] = trips_.try_emplace(&loop);
  if (isNew)
    known->second = find(loop);
  return known->second.value();
}

// Each run of the header leads into the body, or else ends one entry.
Amount LoopTrips::runsOf(const llvm::BasicBlock &block, const llvm::Loop *loop) {
  if (loop == nullptr)
    return {1};
  const llvm::DominatorTree &tree = certain.copy.analyses().dominators;
  const llvm::BasicBlock &body = certain.words.bodyOf(*loop);
  Amount runs = of(*loop).total;
  if (!tree.dominates(&body, &block)) {
    runs = runs + runsOf(*loop->getHeader(), loop->getParentLoop());
    runs.isExact =
        runs.isExact && &block == loop->getHeader() && loop->getExitingBlock() != nullptr;
  } else if (runs.isExact && &block != &body) {
    LoopModel &model = certain.rules.of(*loop);
    const std::optional<Derived> &own = countRuns(model, block).exact;
    const std::optional<Derived> &ofBody = countRuns(model, body).exact;
    runs.isExact = own && ofBody && own->value == ofBody->value;
  }
  return runs;
}

LoopTrips::Trips LoopTrips::find(const llvm::Loop &loop) {
  const Amount entries = runsOf(*loop.getHeader(), loop.getParentLoop());
  obstacle_.reset();
  const Site *site = siteOf(loop);
  const llvm::BasicBlock *latch = loop.getLoopLatch();
  if (latch == nullptr || (site != nullptr && site->isReplicated) ||
      !certain.copy.analyses().dominators.dominates(&certain.words.bodyOf(loop), latch))
    return unknown(loop, entries);
  std::optional<Trips> best = findIn(certain, certain.rules, loop, entries);
  const auto consider = [&](std::optional<Trips> other) {
    if (other &&
        (!best || meritOf(other->total, context_.inputs) > meritOf(best->total, context_.inputs)))
      best = std::move(other);
  };
  const bool isSettled =
      best && (best->total.value.isConstant() || (best->total.grounds.conditions.empty() &&
                                                  (best->total.isExact || loop.isOutermost() ||
                                                   !dependsOnNest(loop, certain.copy.analyses()))));
  if (!isSettled && context_.task.question.seesFile() &&
      (certain.general.mayRank(loop) || dependsOnOtherLoop(loop, certain.copy.analyses().loops)))
    consider(findIn(certain, certain.informed, loop, entries));
  const llvm::Value *header = certain.copy.writtenOf(*loop.getHeader());
  if (!best && header != nullptr &&
      !countRuns(certain.rules.of(loop), certain.words.bodyOf(loop)).max) {
    if (!hopeful_)
      hopeful_.emplace(context_, function_, facts_, WorkingCopy::Outlook::Hopeful);
    consider(findIn(*hopeful_, hopeful_->rules,
                    *hopeful_->copy.analyses().loops.getLoopFor(&hopeful_->blockOf(*header)),
                    entries));
  }
  return best ? *best : unknown(loop, entries);
}

std::optional<LoopTrips::Trips> LoopTrips::findIn(WorkBench &bench, FunctionModel &model,
                                                  const llvm::Loop &loop, const Amount &entries) {
  LoopModel &own = model.of(loop);
  const Belief belief = bench.copy.isHopeful() ? beliefIn(own) : Belief::Exact;
  std::optional<Amount> each = belief != Belief::None
                                   ? amountOf(bench, countRuns(own, bench.words.bodyOf(loop)), own)
                                   : std::nullopt;
  if (each && bench.copy.isHopeful()) {
    Doubts doubts(model);
    doubts.addExitsOf(loop);
    each->grounds.add({.doubts = doubts.list()});
    each->isExact = each->isExact && belief == Belief::Exact;
    if (each->grounds.doubts.empty())
      return std::nullopt;
  }
  std::optional<Trips> best;
  if (each)
    best = {entries * *each, each};
  if (loop.isOutermost() || bench.copy.isHopeful() || (best && best->total.isExact))
    return best;
  // A sum over the nest is less where the count changes from one entry to the next.
  const llvm::Loop &outermost = *loop.getOutermostLoop();
  const std::optional<Amount> total =
      amountOf(bench, bestTotal(model, loop, {&outermost}).count, model.of(outermost));
  const bool isRepeat = total && best && total->value == best->total.value;
  if (total && (!best || meritOf(*total, context_.inputs) >= meritOf(best->total, context_.inputs)))
    best = {*total, isRepeat ? each : std::nullopt};
  return best;
}

std::optional<Amount> LoopTrips::amountOf(WorkBench &bench, const Count &count, LoopModel &model) {
  // An exact count keeps its formula beside a declared number. For a whole call, the number counts.
  if (count.ceiling && count.max && bench.copy.believesFacts() && !count.max->value.isConstant() &&
      isTelling(count.ceiling->value.offset()))
    if (std::optional<Amount> uncapped = amountOf(bench, {count.exact, count.max}, model);
        uncapped && !count.ceiling->premises.hasCondition()) {
      uncapped->value = minOf(uncapped->value, count.ceiling->value);
      return uncapped;
    }
  for (const std::optional<Derived> *claim : {&count.exact, &count.max}) {
    // An exact count with a condition gives way to a bound without one.
    if (!*claim || (claim == &count.exact && count.max && (*claim)->premises.hasCondition() &&
                    !count.max->premises.hasCondition()))
      continue;
    if (const std::optional<Claim> most = bench.values.bound(
            bench.values.fromLoop(**claim, model), Side::Above, *model.loop().getHeader()))
      return Amount{atLeastZero(most->value), claim == &count.exact && most->isExact,
                    most->grounds};
    obstacle_ = bench.values.obstacle();
  }
  if (!count.ceiling || !isTelling(count.ceiling->value.offset()))
    return std::nullopt;
  const std::optional<Claim> most = bench.values.bound(bench.values.fromLoop(*count.ceiling, model),
                                                       Side::Above, *model.loop().getHeader());
  return most ? std::optional(Amount{atLeastZero(most->value), false, most->grounds})
              : std::nullopt;
}

LoopTrips::Trips LoopTrips::unknown(const llvm::Loop &loop, const Amount &entries) {
  const Site *site = siteOf(loop);
  const std::optional<Range> range = site != nullptr ? site->loop.head : std::nullopt;
  const std::string subject = "The loop " + std::string(range ? "at " : "in ") + placeOf(range);
  Cause cause{.code = Code::UnsolvedTest, .text = subject + " has no known bound.", .range = range};
  if (site != nullptr && site->isReplicated) {
    cause = {.code = Code::UnsupportedFlag,
             .text = subject + " is run by each of several threads.",
             .range = range};
  } else if (obstacle_) {
    cause = {.code = obstacle_->code,
             .text = subject + " has a count, but " + obstacle_->text + ".",
             .range = range};
  } else if (site != nullptr) {
    LoopModel &model = certain.rules.of(loop);
    const Count &count = countRuns(model, certain.words.bodyOf(loop));
    const bool isEndless = proveEndless(model, count).has_value();
    if (const std::vector<Reason> reasons = explainCount(model, count, isEndless); !reasons.empty())
      cause = {.code = reasons[0].code,
               .text = subject + (isEndless ? " never ends. " : " has no known bound. ") +
                       reasons[0].text,
               .range = range};
  }
  const Amount each{
      context_.inputs.open("trips(" + placeOf(range) + ")"), false, {.causes = {cause}}};
  return {entries * each, each};
}

} // namespace scevd
