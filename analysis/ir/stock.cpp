#include "analysis/ir/stock.h"

#include "analysis/ir/notation.h"
#include "analysis/ir/rows.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>

namespace scevd {
namespace {

using Kind = llvm::ScalarEvolution::ExitCountKind;
using Predicates = llvm::SmallVector<const llvm::SCEVPredicate *, 4>;

/// Asks one loop's questions. The printer also asks for counts that we do not show; they are
/// asked all the same, because they shape the later answers.
class Questions {
public:
  Questions(llvm::ScalarEvolution &evolution, const llvm::Loop &loop, LlvmCounts &counts)
      : evolution_(evolution), loop_(loop), counts_(counts) {
    loop.getExitingBlocks(exiting);
    counts.exits.resize(exiting.size());
  }

  const llvm::SCEV *ask(Kind kind, std::optional<std::string> &answer) {
    const llvm::SCEV *count = evolution_.getBackedgeTakenCount(&loop_, kind);
    answer = notation(count);
    return count;
  }

  void askExits(Kind kind, std::optional<std::string> LlvmExit::*field) {
    for (auto [block, exit] : llvm::zip(exiting, counts_.exits)) {
      exit.*field = notation(evolution_.getExitCount(&loop_, block, kind));
      if (exit.*field || exiting.size() == 1 || kind == Kind::ConstantMaximum)
        continue;
      Predicates predicates;
      const llvm::SCEV *count = evolution_.getPredicatedExitCount(&loop_, block, &predicates, kind);
      if (kind == Kind::Exact)
        keep(count, predicates, exit.predicatedExitCount, exit.predicates);
    }
  }

  void askPredicated() {
    Predicates predicates;
    const llvm::SCEV *count = evolution_.getPredicatedBackedgeTakenCount(&loop_, predicates);
    if (!counts_.backedgeTakenCount)
      keep(count, predicates, counts_.predicatedBackedgeTakenCount, counts_.predicates);
    evolution_.getPredicatedConstantMaxBackedgeTakenCount(&loop_, predicates);
    evolution_.getPredicatedSymbolicMaxBackedgeTakenCount(&loop_, predicates);
    if (exiting.size() == 1) {
      counts_.exits[0].predicatedExitCount = counts_.predicatedBackedgeTakenCount;
      counts_.exits[0].predicates = counts_.predicates;
    }
  }

  llvm::SmallVector<llvm::BasicBlock *, 8> exiting;

private:
  /// Most answers are the same expression, and printing a numbered value scans the function.
  std::optional<std::string> notation(const llvm::SCEV *count) {
    const auto [entry, isNew] = printed_.try_emplace(count);
    if (isNew)
      entry->second = llvmNotation(count, counts_.truncated);
    return entry->second;
  }

  void keep(const llvm::SCEV *count, const Predicates &predicates, std::optional<std::string> &text,
            std::vector<std::string> &predicateTexts) {
    text = notation(count);
    if (text)
      for (const llvm::SCEVPredicate *predicate : predicates)
        predicateTexts.push_back(llvmNotation(*predicate, counts_.truncated));
  }

  llvm::ScalarEvolution &evolution_;
  const llvm::Loop &loop_;
  LlvmCounts &counts_;
  llvm::SmallDenseMap<const llvm::SCEV *, std::optional<std::string>> printed_;
};

} // namespace

StockEvolution::StockEvolution(llvm::Function &function, llvm::ModuleSlotTracker &slots)
    : function_(function), analyses_(function) {
  constexpr unsigned longestRow = 200;
  for (const auto &[loop, place] : placesInRow(analyses_))
    if (place >= longestRow)
      unasked_.insert(loop);
  for (const llvm::Loop *loop : analyses_.loops)
    askCounts(*loop, slots);
}

void StockEvolution::askCounts(const llvm::Loop &loop, llvm::ModuleSlotTracker &slots) {
  for (const llvm::Loop *inner : loop)
    askCounts(*inner, slots);
  if (unasked_.contains(&loop))
    return;

  LlvmCounts counts{.header = operandName(*loop.getHeader(), slots)};
  Questions questions(analyses_.evolution, loop, counts);
  for (auto [block, exit] : llvm::zip(questions.exiting, counts.exits))
    exit.block = operandName(*block, slots);
  questions.ask(Kind::Exact, counts.backedgeTakenCount);
  questions.askExits(Kind::Exact, &LlvmExit::exitCount);
  if (const auto *most = llvm::dyn_cast<llvm::SCEVConstant>(
          questions.ask(Kind::ConstantMaximum, counts.constantMaxBackedgeTakenCount)))
    constantMax_[&loop] = most->getAPInt();
  questions.askExits(Kind::ConstantMaximum, &LlvmExit::constantMaxExitCount);
  questions.ask(Kind::SymbolicMaximum, counts.symbolicMaxBackedgeTakenCount);
  questions.askExits(Kind::SymbolicMaximum, &LlvmExit::symbolicMaxExitCount);
  questions.askPredicated();
  if (counts.backedgeTakenCount)
    counts.tripMultiple = tripMultipleOf(loop, analyses_.evolution);
  counts_[&loop] = std::move(counts);
}

std::optional<LlvmCounts> StockEvolution::countsOf(const llvm::Loop &loop) const {
  return unasked_.contains(&loop) ? std::nullopt : std::optional(counts_.at(&loop));
}

std::optional<llvm::APInt> StockEvolution::constantMaxOf(const llvm::Loop &loop) const {
  const auto found = constantMax_.find(&loop);
  return found == constantMax_.end() ? std::nullopt : std::optional(found->second);
}

void StockEvolution::askValue(llvm::Value &value, const llvm::Loop *innermost) {
  llvm::ScalarEvolution &evolution = analyses_.evolution;
  if (!evolution.isSCEVable(value.getType()) || unasked_.contains(innermost))
    return;
  Expressions &expressions = values_[&value];
  expressions.own = evolution.getSCEV(&value);
  for (const llvm::Loop *loop = innermost; loop != nullptr; loop = loop->getParentLoop()) {
    const llvm::SCEV *after = evolution.getSCEVAtScope(expressions.own, loop->getParentLoop());
    if (evolution.isLoopInvariant(after, loop))
      expressions.afterLoops.emplace_back(loop, after);
  }
}

const StockEvolution::Expressions &StockEvolution::expressionsOf(const llvm::Value &value) {
  if (values_.empty()) {
    for (llvm::Argument &argument : function_.args())
      askValue(argument, nullptr);
    for (llvm::Instruction &instruction : llvm::instructions(function_))
      askValue(instruction, analyses_.loops.getLoopFor(instruction.getParent()));
  }
  return values_[&value];
}

} // namespace scevd
