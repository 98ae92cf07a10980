#include "analysis/input/source/lowering/loop_blocks.h"

#include "analysis/input/source/ast/marks.h"
#include "analysis/input/source/lowering/prepare.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <map>

namespace scevd {
namespace {

using State = SourceLoop::State;

/// By index in the survey. Each `notes.parent` is such an index, listed or not.
using Listed = std::map<std::size_t, LocatedLoop>;

LocatedLoop *list(Listed &listed, const Survey &survey, std::size_t index, const SourceText &text,
                  State state) {
  const WrittenLoop &written = survey.loops[index];
  const std::optional<Range> head = text.rangeOf(written.head);
  if (!head)
    return nullptr;
  std::string label = text.textAt(written.head) + (written.isLabel() ? ":" : "");
  if (const auto *loop = llvm::dyn_cast<clang::DoStmt>(written.statement);
      loop != nullptr && label == "do")
    label += " … " + text.textAt({loop->getWhileLoc(), loop->getRParenLoc()});
  SourceLoop notes{.state = state,
                   .label = label,
                   .range = text.rangeOf(written.range).value_or(*head),
                   .head = *head,
                   .parent = written.parent};
  llvm::append_range(notes.facts, llvm::make_first_range(written.facts));
  return &listed.emplace(index, LocatedLoop{&written, notes}).first->second;
}

std::vector<LocatedLoop> nested(Listed listed, const Survey &survey) {
  std::multimap<std::optional<std::size_t>, std::size_t> children;
  for (const auto &[index, loop] : listed) {
    std::optional<std::size_t> parent = loop.notes.parent;
    while (parent && !listed.contains(*parent))
      parent = survey.loops[*parent].parent;
    children.emplace(parent, index);
  }
  std::vector<LocatedLoop> loops;
  const std::function<void(std::optional<std::size_t>, std::optional<std::uint32_t>)> append =
      [&](std::optional<std::size_t> parent, std::optional<std::uint32_t> position) {
        for (const auto &[_, index] : llvm::make_range(children.equal_range(parent))) {
          loops.emplace_back(std::move(listed.at(index))).notes.parent = position;
          append(index, loops.size() - 1);
        }
      };
  append(std::nullopt, std::nullopt);
  return loops;
}

bool leadsStraightTo(const llvm::BasicBlock *from, const llvm::BasicBlock *to) {
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> seen;
  while (from != nullptr && from != to && seen.insert(from).second)
    from = from->getSingleSuccessor();
  return from == to;
}

class Locator {
public:
  Locator(const Survey &survey, const SourceText &text, llvm::Function &function)
      : survey_(survey), text_(text), function_(function) {
    for (const auto [index, written] : llvm::enumerate(survey.loops))
      if (!written.isLabel())
        list(listed_, survey, index, text,
             blockOf(written, Mark::Entry) != nullptr ? State::Unreachable
                                                      : State::NotInstantiated);
    removeDeadEnds(function);
    tree_.recalculate(function);
    loops_.analyze(tree_);
  }

  std::vector<LocatedLoop> locate() {
    for (auto &[_, loop] : listed_)
      locateStatement(loop);
    if (llvm::any_of(survey_.loops, std::mem_fn(&WrittenLoop::jumpedBackTo)))
      locateJumps();
    for (auto &[_, loop] : listed_)
      if (auto *header = llvm::cast_or_null<llvm::BasicBlock>(loop.header))
        if (llvm::Loop *natural = loops_.getLoopFor(header); natural->getLoopPreheader() == nullptr)
          llvm::InsertPreheaderForLoop(natural, &tree_, &loops_, nullptr, false);
    return nested(std::move(listed_), survey_);
  }

private:
  [[nodiscard]] llvm::BasicBlock *blockOf(const WrittenLoop &loop, Mark mark) const {
    return markedBlock(function_, loop, mark);
  }

  void locateStatement(LocatedLoop &loop) {
    const WrittenLoop &written = *loop.written;
    llvm::BasicBlock *entry = blockOf(written, Mark::Entry);
    llvm::BasicBlock *body = blockOf(written, Mark::Body);
    if (written.jumpInto != nullptr && loop.notes.state != State::NotInstantiated) {
      loop.notes.state = State::Irreducible;
      loop.notes.cause = text_.rangeOf(written.jumpInto->getBeginLoc());
    }
    if (written.jumpInto != nullptr || body == nullptr)
      return;
    const llvm::Loop *natural = loops_.getLoopFor(body);
    if (natural == nullptr || natural->contains(entry)) {
      loop.notes.state = leadsStraightTo(entry, body) ? State::Once : State::AtMostOnce;
      return;
    }
    loop.notes.state = State::Natural;
    loop.header = natural->getHeader();
    loop.body = body;
    loop.end = endOf(written);
  }

  /// The statement after a loop may have labels, and then jumps out of the loop reach it as well.
  [[nodiscard]] llvm::BasicBlock *endOf(const WrittenLoop &written) const {
    llvm::BasicBlock *end = blockOf(written, Mark::End);
    for (const std::size_t label : written.followedBy)
      if (end != nullptr && llvm::is_contained(written.jumpsOutTo, label) &&
          !survey_.loops[label].jumpedBackTo)
        end = blockOf(survey_.loops[label], Mark::Body);
    llvm::SmallPtrSet<const llvm::BasicBlock *, 8> passed;
    for (llvm::BasicBlock *at = end;
         at != nullptr && at->size() == 1 && passed.insert(at).second;) {
      at = at->getSingleSuccessor();
      for (const std::size_t label : written.jumpsOutTo)
        if (at != nullptr && at == blockOf(survey_.loops[label], Mark::Body) &&
            !survey_.loops[label].jumpedBackTo)
          end = at;
    }
    return end;
  }

  /// Whether a loop statement's own back edge makes the cycle.
  [[nodiscard]] bool isOfStatement(const llvm::Cycle &cycle, const llvm::CycleInfo &cycles) const {
    return llvm::any_of(survey_.loops, [&](const WrittenLoop &written) {
      return !written.isLabel() && cycles.getCycle(blockOf(written, Mark::Body)) == &cycle &&
             !cycle.contains(blockOf(written, Mark::Entry));
    });
  }

  using Labels = llvm::MapVector<const llvm::Cycle *, std::size_t>;

  /// The label that stands for each cycle that jumps make. It may be one that only forward jumps
  /// reach, where the label that closes the cycle starts an inner one.
  [[nodiscard]] Labels labelsOf(const llvm::CycleInfo &cycles) const {
    Labels labels;
    for (const bool backward : {true, false})
      for (const auto [index, written] : llvm::enumerate(survey_.loops)) {
        const llvm::BasicBlock *block = blockOf(written, Mark::Body);
        const bool isTried = written.isLabel() && written.jumpedBackTo == backward;
        const llvm::Cycle *cycle = isTried ? cycles.getCycle(block) : nullptr;
        if (cycle != nullptr && !isOfStatement(*cycle, cycles) &&
            (!labels.contains(cycle) || (backward && block == cycle->getHeader())))
          labels[cycle] = index;
      }
    return labels;
  }

  /// Whether a cycle that no label stands for lies around this one. That has no line of its own, so
  /// this one must not look bounded.
  [[nodiscard]] bool liesInUnlisted(const llvm::Cycle &cycle, const Labels &labels,
                                    const llvm::CycleInfo &cycles) const {
    const llvm::Cycle *around = cycle.getParentCycle();
    return around != nullptr && !labels.contains(around) && !isOfStatement(*around, cycles);
  }

  void locateJumps() {
    llvm::CycleInfo cycles;
    cycles.compute(function_);
    const Labels labels = labelsOf(cycles);
    for (const auto &[cycle, index] : labels) {
      llvm::BasicBlock *block = blockOf(survey_.loops[index], Mark::Body);
      const bool natural = cycle->isReducible() && cycle->getHeader() == block &&
                           !liesInUnlisted(*cycle, labels, cycles);
      LocatedLoop *loop =
          list(listed_, survey_, index, text_, natural ? State::Natural : State::Irreducible);
      if (loop != nullptr && natural)
        loop->header = loop->body = block;
    }
    for (auto &[index, loop] : listed_) {
      const WrittenLoop &written = *loop.written;
      const llvm::Cycle *around =
          cycles.getCycle(blockOf(written, written.isLabel() ? Mark::Body : Mark::Entry));
      for (; around != nullptr; around = around->getParentCycle())
        if (const auto *label = labels.find(around);
            label != labels.end() && label->second != index) {
          if (survey_.loops[label->second].parent == written.parent)
            loop.notes.parent = label->second;
          break;
        }
    }
  }

  const Survey &survey_;
  const SourceText &text_;
  llvm::Function &function_;
  llvm::DominatorTree tree_;
  llvm::LoopInfo loops_;
  Listed listed_;
};

} // namespace

std::vector<SourceLoop> listLoops(const Survey &survey, const SourceText &text, State state,
                                  llvm::function_ref<bool(const WrittenLoop &)> wanted) {
  Listed listed;
  for (const auto [index, written] : llvm::enumerate(survey.loops))
    if ((!written.isLabel() || written.jumpedBackTo) && wanted(written))
      list(listed, survey, index, text, state);
  std::vector<SourceLoop> loops;
  for (LocatedLoop &loop : nested(std::move(listed), survey))
    loops.push_back(std::move(loop.notes));
  return loops;
}

std::vector<LocatedLoop> locateLoops(const Survey &survey, const SourceText &text,
                                     llvm::Function &function) {
  return Locator(survey, text, function).locate();
}

void settleLoops(llvm::MutableArrayRef<LocatedLoop> loops, llvm::Function &function) {
  // The marks' numbers run through the file, so they must not stay in a unit's text.
  for (llvm::BasicBlock &block : llvm::make_early_inc_range(function)) {
    if (!block.getName().starts_with("mark."))
      continue;
    block.setName("label");
    llvm::MergeBlockIntoPredecessor(&block);
  }
  llvm::DenseMap<const llvm::Value *, std::uint32_t> positions;
  for (const auto [position, block] : llvm::enumerate(function))
    positions[&block] = position;
  const llvm::DominatorTree tree(function);
  const llvm::LoopInfo natural(tree);
  for (LocatedLoop &loop : loops) {
    if (loop.notes.state != State::Natural)
      continue;
    // An inlined callee that never returns can cut a loop off, or cut it short.
    const auto *body = llvm::cast_or_null<llvm::BasicBlock>(loop.body);
    const llvm::Loop *found = natural.getLoopFor(body);
    if (found == nullptr || found->getHeader() != loop.header)
      loop.notes.state = body != nullptr ? State::AtMostOnce : State::Unreachable;
    loop.notes.header = positions.lookup(loop.header);
    loop.notes.body = positions.lookup(body);
  }
}

} // namespace scevd
