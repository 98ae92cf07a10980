// The work of a function is that of the longest path through it, where a loop counts as one step. A
// loop's work is its own trips and the totals of the calls and loops in it.

#include "analysis/work/reckoning.h"

#include "analysis/program/world.h"
#include "analysis/work/longest_path.h"
#include "analysis/work/quadratic.h"
#include "analysis/work/report.h"
#include "analysis/work/scans.h"
#include "analysis/work/writes.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace scevd {
namespace {

/// In instructions. A larger function seldom returns something that can be bounded.
constexpr unsigned largestWithResult = 400;

/// A call, or a loop with all that it holds.
struct Item {
  const llvm::BasicBlock *block = nullptr;
  Part part;
  /// For one run, if that is the same on every trip around it.
  std::optional<Amount> each;
};

/// The facts go by position, and loads have been added since.
std::vector<Fact> renumbered(std::vector<Fact> facts, llvm::ArrayRef<llvm::Value *> before,
                             llvm::Function &function) {
  llvm::DenseMap<const llvm::Value *, std::uint32_t> positions;
  for (const auto [position, value] : llvm::enumerate(valuesOf(function)))
    positions[value] = position;
  std::erase_if(facts, [](const Fact &fact) {
    return fact.kind == Fact::Kind::Size || fact.kind == Fact::Kind::TrustBroken;
  });
  for (Fact &fact : facts) {
    fact.subject = positions.at(before[fact.subject]);
    if (llvm::is_contained({Fact::Kind::Spares, Fact::Kind::SparesByType, Fact::Kind::Changes},
                           fact.kind))
      fact.first = positions.at(before[fact.first]);
  }
  return facts;
}

class Reckoning {
public:
  Reckoning(llvm::Function &function, WorkContext &context, Draft &draft, std::vector<Fact> facts,
            std::vector<Site> sites)
      : function_(function), context_(context), draft_(draft), sites_(std::move(sites)),
        trips_(context, function, std::move(facts), sites_), bench_(trips_.certain),
        analyses_(bench_.copy.analyses()) {}

  void run() {
    for (const Call &call : context_.calls.all())
      if (const llvm::BasicBlock *block = blockOf(call);
          analyses_.dominators.isReachableFromEntry(block))
        calls_[analyses_.loops.getLoopFor(block)].push_back(&call);
    std::vector<Item> items = itemsOf(nullptr, analyses_.loops.getTopLevelLoops());
    draft_.work = analyses_.hasOnlyLoops()
                      ? along(bench_.copy.function().getEntryBlock(), nullptr, items,
                              [](const Item &each) { return &each.part.amount; })
                      : withOpenCycle(items);
    for (Item &item : items)
      draft_.parts.push_back(std::move(item.part));
    addUnrepeatedLoops();
    if (draft_.work.isExact &&
        llvm::any_of(llvm::instructions(function_),
                     [](const llvm::Instruction &each) {
                       return llvm::isa<llvm::InvokeInst, llvm::UnreachableInst>(each) ||
                              (llvm::isa<llvm::CallBase>(each) &&
                               !llvm::isGuaranteedToTransferExecutionToSuccessor(&each));
                     }) &&
        !draft_.work.value.is(0))
      draft_.work.grounds.assume(Code::CallsReturn,
                                 "The exact number assumes that the calls return.");
    describeCycle();
    boundResult();
  }

  [[nodiscard]] bool restsOnTrust() const {
    return bench_.copy.believesFacts() || (bench_.copy.restsOnTrust() && !analyses_.loops.empty());
  }

private:
  [[nodiscard]] const llvm::BasicBlock *blockOf(const Call &call) const {
    return &bench_.blockOf(*call.instruction->getParent());
  }

  std::vector<Item> itemsOf(const llvm::Loop *loop, llvm::ArrayRef<llvm::Loop *> inner) {
    std::vector<Item> items;
    std::vector<const llvm::Loop *> inOrder(inner.begin(), inner.end());
    if (loop == nullptr) // LLVM lists these from the last.
      std::ranges::reverse(inOrder);
    items.reserve(inOrder.size());
    for (const llvm::Loop *each : inOrder)
      items.push_back(itemOf(*each));
    for (const Call *call : calls_[loop]) {
      CallWork work = workOf(*call, trips_, context_);
      if (const std::optional<WorkWarning> warning =
              hiddenQuadraticOf(*call, work, trips_, context_);
          warning && std::ranges::count(draft_.warnings, warning->range, &WorkWarning::range) == 0)
        draft_.warnings.push_back(*warning);
      noteScansOf(*call, work, trips_, draft_);
      const bool isDirect = !call->charge && call->targets.size() == 1;
      items.push_back(
          {blockOf(*call),
           {call->charge ? PartKind::Routine : PartKind::Call, work.label,
            isDirect ? std::optional(call->targets[0].linkageName) : std::nullopt,
            context_.origin.rangeOf(*call->instruction), std::move(work.total), work.text},
           work.isUniform ? std::optional(work.each) : std::nullopt});
    }
    return items;
  }

  /// Whether the loop only spins, and its author says that this is meant. Like `abort`, it then
  /// ends the program.
  [[nodiscard]] bool isHalt(const llvm::Loop &loop, const Site *site) const {
    return site != nullptr && loop.hasNoExitBlocks() && loop.isInnermost() &&
           !calls_.contains(&loop) && !llvm::all_of(site->loop.facts, [](const DeclaredFact &each) {
             return takesExpression(each.kind);
           });
  }

  // Where each trip of a loop has the same choices at the same cost, it takes the dearest.
  Item itemOf(const llvm::Loop &loop) {
    const Site *site = trips_.siteOf(loop);
    if (isHalt(loop, site)) {
      Amount none{0, false};
      none.grounds.assume(Code::Declared,
                          "Assumes that no loop which is declared to halt is reached.");
      return {loop.getHeader(),
              {PartKind::Loop, site->loop.label, std::nullopt, site->loop.head, none}};
    }
    const llvm::BasicBlock &body = bench_.words.bodyOf(loop);
    const LoopTrips::Trips trips = trips_.of(loop);
    noteScansOf(loop, trips_, draft_);
    std::vector<Item> inner = itemsOf(&loop, loop.getSubLoops());
    const auto eachOf = [&](const Item &item) {
      return item.each && analyses_.hasOnlyLoops() &&
                     analyses_.dominators.dominates(&body, item.block)
                 ? &*item.each
                 : nullptr;
    };
    const Amount own{site != nullptr || context_.origin.countsUnlistedLoops() ? 1 : 0};
    Amount summed = trips.total * own;
    Amount ofOthers{0};
    for (const Item &item : inner) {
      summed = summed + item.part.amount;
      if (eachOf(item) == nullptr)
        ofOthers = ofOthers + item.part.amount;
    }
    Amount perTrip = own + along(body, &loop, inner, eachOf);
    Amount total = trips.total * perTrip + ofOthers;
    if (total.value == summed.value || summed.isExact)
      total = summed;
    total.grounds.add({.unseen = summed.grounds.unseen});
    Item item{loop.getHeader(),
              {PartKind::Loop, site != nullptr ? site->loop.label : "a loop of the compiler's",
               std::nullopt, site != nullptr ? site->loop.head : std::nullopt, total}};
    if (trips.each && trips.each->isExact && ofOthers.value.is(0))
      item.each = *trips.each * perTrip;
    for (Item &each : inner)
      item.part.parts.push_back(std::move(each.part));
    return item;
  }

  /// Over the items for which `amountOf` gives something.
  Amount along(const llvm::BasicBlock &start, const llvm::Loop *loop,
               const std::vector<Item> &items,
               llvm::function_ref<const Amount *(const Item &)> amountOf) const {
    Amount all{0};
    Weights weights;
    for (const Item &item : items)
      if (const Amount *amount = amountOf(item)) {
        all = all + Amount{0, amount->isExact, amount->grounds};
        if (!amount->value.is(0))
          weights[item.block] = weights[item.block] + amount->value;
      }
    const LongestPath path = longestPath(start, loop, analyses_.loops, weights);
    return {path.most, all.isExact && path.isEvery, all.grounds};
  }

  Amount withOpenCycle(const std::vector<Item> &items) {
    const auto site = llvm::find_if(sites_, [](const Site &each) {
      return each.header == nullptr && !each.loop.tripCount.max;
    });
    const std::optional<Range> range = site != sites_.end() ? site->loop.head : std::nullopt;
    const bool jumps = !analyses_.setjmps().empty();
    Amount once{1};
    for (const Item &item : items)
      once = once + item.part.amount;
    const Cause cause{.code = jumps ? Code::Longjmp : Code::Irreducible,
                      .text = jumps ? "A longjmp may go back to a setjmp in " +
                                          trips_.placeOf(std::nullopt) + " any number of times."
                                    : "The cycle " + std::string(range ? "at " : "in ") +
                                          trips_.placeOf(range) + " has more than one entry.",
                      .range = range};
    return Amount{context_.inputs.open("trips(" + trips_.placeOf(range) + ")"),
                  false,
                  {.causes = {cause}}} *
           once;
  }

  /// A loop that always leaves on its first trip makes one for each time that it is reached.
  void addUnrepeatedLoops() {
    std::map<std::string, Amount> totals;
    for (const Site &site : sites_) {
      const Amount entries = site.loop.parent ? totals[*site.loop.parent] : Amount{1};
      const std::optional<Formula> &most = site.loop.tripCount.max;
      if (const llvm::Loop *loop = site.header != nullptr
                                       ? analyses_.loops.getLoopFor(&bench_.blockOf(*site.header))
                                       : nullptr) {
        totals[site.loop.id] = trips_.runsOf(*loop->getHeader(), loop);
      } else if (most && most->constant != "0") {
        Amount &own = totals[site.loop.id] = entries;
        own.isExact = false;
        draft_.work = draft_.work + own;
        draft_.parts.push_back(
            {PartKind::Loop, site.loop.label, std::nullopt, site.loop.head, own});
      }
    }
  }

  void describeCycle() {
    std::vector<const llvm::Instruction *> places;
    Weights weights;
    bool isCounted = analyses_.hasOnlyLoops();
    for (const Call &call : context_.calls.all()) {
      const llvm::Loop *loop = analyses_.loops.getLoopFor(blockOf(call));
      if (!call.isRecursive() || !analyses_.dominators.isReachableFromEntry(blockOf(call)))
        continue;
      const Amount runs = trips_.runsOf(*blockOf(call), loop);
      isCounted =
          isCounted && runs.value.isConstant() && !call.charge && runs.grounds.conditions.empty();
      Expr &weight =
          weights[loop != nullptr ? loop->getOutermostLoop()->getHeader() : blockOf(call)];
      weight = weight + (runs.value.isConstant() ? runs.value : 0);
      for (const Target &target : call.targets)
        if (target.link->isInCycle) {
          draft_.calls.push_back(describeRecursion(call, target, bench_));
          draft_.calls.back().grounds.add(runs.grounds);
          places.push_back(llvm::cast<llvm::Instruction>(bench_.copy.copyOf(*call.instruction)));
        }
    }
    constexpr std::size_t mostCompared = 12;
    constexpr std::int64_t mostCalls = 1000;
    for (const auto [from, call] : llvm::zip(places, draft_.calls))
      for (const auto [index, to] : llvm::enumerate(places))
        if (places.size() > mostCompared ||
            (from == to ? analyses_.loops.getLoopFor(from->getParent()) != nullptr
                        : llvm::isPotentiallyReachable(from, to, nullptr, &analyses_.dominators)))
          call.before.push_back(index);
    if (const Expr most = isCounted ? longestPath(bench_.copy.function().getEntryBlock(), nullptr,
                                                  analyses_.loops, weights)
                                          .most
                                    : 0;
        isCounted && most.offset() <= mostCalls)
      draft_.branching = static_cast<std::int64_t>(most.offset());
  }

  void boundResult() {
    const auto returns = returnsOf(bench_.copy.function());
    if (!function_.getReturnType()->isIntegerTy() || function_.getReturnType()->isIntegerTy(1) ||
        returns.size() != 1 || !draft_.calls.empty() ||
        function_.getInstructionCount() > largestWithResult)
      return;
    const Claim result = bench_.values.lift(*returns[0]->getReturnValue(), Sign::Signed);
    for (const Side side : {Side::Below, Side::Above})
      if (const std::optional<Claim> end =
              bench_.values.bound(result, side, *returns[0]->getParent());
          end && end->grounds.conditions.empty() && end->grounds.doubts.empty() &&
          !context_.inputs.mentions(end->value, Input::Kind::Open)) {
        (side == Side::Above ? draft_.most : draft_.least) = end->value;
        draft_.ofResult.add(end->grounds);
      }
  }

  llvm::Function &function_;
  WorkContext &context_;
  Draft &draft_;
  std::vector<Site> sites_;
  LoopTrips trips_;
  WorkBench &bench_;
  const Analyses &analyses_;
  std::map<const llvm::Loop *, std::vector<const Call *>> calls_;
};

WorkReply replyFor(Draft draft, const WorkTask &task) {
  const bool isInCycle =
      llvm::any_of(task.callees, [](const auto &each) { return each.second.isInCycle; });
  if (!isInCycle)
    return finish(std::move(draft), task.question.bindings);
  const bool readsMemory = llvm::any_of(
      draft.inputs.byId, [](const auto &each) { return !each.second.route.offsets.empty(); });
  return {.summary = encodeDraft(draft), .readsMemory = readsMemory};
}

} // namespace

WorkReply reckonWork(llvm::Function &function, const Origin &origin, const WorkTask &task,
                     std::vector<Fact> facts, const std::vector<Assumption> &assumptions) {
  // A summary is in terms of the arguments, whatever the callers in sight pass.
  std::erase_if(facts, [&](const Fact &fact) {
    const bool isOfArgument = fact.subject < function.arg_size();
    return fact.isDifference() ||
           (llvm::is_contained({Fact::Kind::Range, Fact::Kind::String, Fact::Kind::ObjectSize},
                               fact.kind) &&
            (task.ignoresRanges || (isOfArgument && fact.kind == Fact::Kind::Range)));
  });
  const std::vector<llvm::Value *> values = valuesOf(function);
  std::vector<Site> sites = origin.sites(llvm::LoopInfo(llvm::DominatorTree(function)));
  const Calls calls(function, origin, task);
  Draft draft{{.name = task.displayName}, task.id};
  WorkContext context{origin, task, calls, draft.inputs};
  Reckoning reckoning(function, context, draft, renumbered(std::move(facts), values, function),
                      std::move(sites));
  reckoning.run();
  if (reckoning.restsOnTrust() || !task.question.programFacts.empty())
    draft.work.grounds.add({.assumptions = assumptions});
  if (function.hasFnAttribute(Label::PrivateVolatile))
    draft.work.grounds.assume(Code::PrivateVolatile, "Assumes that only " + task.displayName +
                                                         " changes its volatile locals.");
  draft.writes = writesOf(function, calls, task.file);
  return replyFor(std::move(draft), task);
}

WorkReply unknownWork(const WorkTask &task, const Reason &reason) {
  Draft draft{{.name = task.displayName, .writes = {.anything = true}}, task.id};
  draft.work = {draft.inputs.open("work(" + task.displayName + ")"),
                false,
                {.causes = {{.code = reason.code, .text = reason.text, .range = reason.range}}}};
  return replyFor(std::move(draft), task);
}

} // namespace scevd
