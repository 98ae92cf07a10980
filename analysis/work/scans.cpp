#include "analysis/work/scans.h"

#include "analysis/ir/tags.h"
#include "analysis/ir/word_list.h"
#include "analysis/program/ranges.h"
#include "analysis/work/growth.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

constexpr std::size_t mostScans = 6;

/// Whether the function returns from there with next to nothing done.
bool leavesAtOnce(const llvm::BasicBlock *block) {
  constexpr int mostBlocks = 4;
  for (int left = mostBlocks; left > 0 && block != nullptr;
       --left, block = block->getSingleSuccessor()) {
    if (llvm::isa<llvm::UnreachableInst>(block->getTerminator()))
      return true;
    if (llvm::any_of(*block, [](const llvm::Instruction &each) {
          return !llvm::isa<llvm::IntrinsicInst>(each) && each.mayWriteToMemory();
        }))
      return false;
    if (llvm::isa<llvm::ReturnInst>(block->getTerminator()))
      return true;
  }
  return false;
}

/// Whether only guards, and the tests of loops, keep a call from getting there.
bool isUsual(const llvm::BasicBlock &block, const Analyses &analyses) {
  const llvm::DominatorTree &tree = analyses.dominators;
  for (const llvm::DomTreeNode *node = tree.getNode(&block); node->getIDom() != nullptr;
       node = node->getIDom()) {
    const llvm::BasicBlock *below = node->getBlock();
    const llvm::BasicBlock *above = node->getIDom()->getBlock();
    const llvm::Loop *loop = analyses.loops.getLoopFor(above);
    if (below->getUniquePredecessor() != above || (loop != nullptr && loop->isLoopExiting(above)))
      continue;
    for (const llvm::BasicBlock *other : llvm::successors(above))
      if (other != below && !other->isEHPad() && !leavesAtOnce(other))
        return false;
  }
  return true;
}

void addScans(const Expr &trips, Summary &summary,
              llvm::function_ref<bool(const Input &)> isAppended) {
  const Growth growth(trips, summary.inputs);
  for (const Input *input : summary.inputs.in(trips))
    if (input->kind <= Input::Kind::List &&
        (input->kind != Input::Kind::Value || !input->route.offsets.empty()) &&
        summary.scans.size() < mostScans && growth.growsWith(input->symbol) &&
        !llvm::is_contained(summary.scans, input->symbol)) {
      summary.scans.push_back(input->symbol);
      if (input->kind == Input::Kind::List && isAppended(*input))
        summary.appends.push_back(input->symbol);
    }
}

/// Whether it reads a node at the offset at which the loop does. Storing that takes a node out.
bool isLink(llvm::Value &load, const llvm::Loop &loop) {
  const Trail own = trailOf(*llvm::cast<llvm::LoadInst>(load).getPointerOperand());
  return llvm::any_of(loop.getHeader()->phis(), [&](llvm::PHINode &cursor) {
    llvm::Value *next = cursor.getIncomingValueForBlock(loop.getLoopLatch());
    if (auto *read = llvm::dyn_cast<llvm::LoadInst>(next))
      next = read->getPointerOperand();
    return next->getType()->isPointerTy() && trailOf(*next).offsets.back() == own.offsets.back();
  });
}

/// Whether something that is not null is stored behind the loop's cursor, once it has stopped.
bool linksAfter(const llvm::Loop &loop) {
  return llvm::any_of(
      llvm::instructions(*loop.getHeader()->getParent()), [&](llvm::Instruction &each) {
        auto *store = llvm::dyn_cast<llvm::StoreInst>(&each);
        if (store == nullptr || loop.contains(store) ||
            !store->getValueOperand()->getType()->isPointerTy() ||
            llvm::isa<llvm::ConstantPointerNull>(store->getValueOperand()) ||
            (llvm::isa<llvm::LoadInst>(store->getValueOperand()) &&
             isLink(*store->getValueOperand(), loop)))
          return false;
        const auto *cursor =
            llvm::dyn_cast<llvm::PHINode>(trailOf(*store->getPointerOperand()).root);
        if (cursor != nullptr && cursor->getNumIncomingValues() == 1)
          cursor = llvm::dyn_cast<llvm::PHINode>(cursor->getIncomingValue(0));
        return cursor != nullptr && cursor->getParent() == loop.getHeader();
      });
}

} // namespace

bool isSize(const llvm::Value *value) {
  return llvm::isa<llvm::LoadInst>(value) && value->getType()->isIntegerTy();
}

std::vector<Pass> passesOf(const Call &call) {
  std::vector<Pass> scans;
  if (!call.charge) {
    for (const Target &target : call.targets)
      for (const Expr &symbol : target.summary != nullptr && !target.link->isInCycle
                                    ? target.summary->scans
                                    : std::vector<Expr>())
        if (const auto value = target.values.find(symbol.soleAtom()->symbol->id);
            value != target.values.end()) {
          const Input &input = *target.summary->inputs.find(*symbol.soleAtom());
          scans.push_back(
              {input.kind, value->second, llvm::is_contained(target.summary->appends, symbol)});
        }
    return scans;
  }
  const Charge &charge = *call.charge;
  if (llvm::is_contained({Complexity::Free, Complexity::One, Complexity::Logarithmic},
                         charge.complexity) ||
      charge.sizes.empty())
    return scans;
  // These stop at the first difference or the first match, or take their size from the caller.
  if (isListed(charge.routine, "strlen strrchr strdup strcat strncat"))
    scans.push_back({Input::Kind::String, charge.sizes[0]});
  else if (isChargeMarker(*call.instruction) &&
           !isListed(charge.routine, "compare operator== operator< operator<=> substr resize equal "
                                     "starts_with ends_with replace") &&
           !charge.routine.starts_with("deque::") &&
           !(charge.complexity == Complexity::Product &&
             charge.routine.find("find") != std::string::npos))
    for (llvm::Value *part : sliceOf(charge.sizes[0], largestSlice, false))
      if (isSize(part) && hasTag(*part, Tag::Cell))
        scans.push_back({Input::Kind::Value, part});
  return scans;
}

bool goesFar(const Charge &charge, WorkBench &bench) {
  llvm::Value *size = charge.sizes.empty() ? nullptr : bench.copy.copyOf(*charge.sizes[0]);
  return size != nullptr && (size->getType()->isPointerTy() ||
                             !bench.values.lift(*size, Sign::Signed).value.isConstant());
}

void noteScansOf(const llvm::Loop &loop, LoopTrips &trips, Summary &summary) {
  const LoopTrips::Trips &own = trips.of(loop);
  if (isUsual(*loop.getHeader(), trips.certain.copy.analyses()))
    addScans(own.each.value_or(own.total).value, summary, [&](const Input &) {
      return loop.getExitingBlock() != nullptr && loop.getLoopLatch() != nullptr &&
             linksAfter(loop);
    });
}

// A `memcpy` of the whole is mostly that of an array which doubles, and so is rare.
void noteScansOf(const Call &call, const CallWork &work, LoopTrips &trips, Summary &summary) {
  WorkBench &bench = trips.certain;
  const std::vector<Pass> passes = passesOf(call);
  if ((!passes.empty() || (call.charge && call.charge->routine == "memmove")) &&
      isUsual(bench.blockOf(*call.instruction->getParent()), bench.copy.analyses()))
    addScans(work.each.value, summary,
             [&](const Input &) { return llvm::any_of(passes, std::mem_fn(&Pass::isAppended)); });
}

} // namespace scevd
