#include "analysis/ir/memory.h"

#include <llvm/Analysis/LoopIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace scevd {
namespace {

/// Promotes the memory of one loop.
class Promotion {
public:
  Promotion(llvm::Loop &loop, Aliasing &aliasing, MemoryNotes &notes, HopeTest mayHope)
      : loop_(loop), entry_(*loop.getLoopPreheader()->getTerminator()), aliasing_(aliasing),
        notes_(notes), mayHope_(mayHope) {
    for (llvm::BasicBlock *block : loop.blocks())
      for (llvm::Instruction &instruction : *block)
        if (instruction.mayWriteToMemory())
          writers_.push_back(&instruction);
  }

  /// Promotes the loads that `root` is computed from, operands first.
  void promoteFor(llvm::Value *root, unsigned depth = 0) {
    constexpr unsigned deepest = 48;
    auto *instruction = llvm::dyn_cast_or_null<llvm::Instruction>(root);
    if (instruction == nullptr || !loop_.contains(instruction) || depth > deepest ||
        !visited_.insert(instruction).second)
      return;
    for (unsigned index = 0; index < instruction->getNumOperands(); ++index)
      promoteFor(instruction->getOperand(index), depth + 1);
    if (auto *load = llvm::dyn_cast<llvm::LoadInst>(instruction))
      if (llvm::PHINode *counter = promote(*load))
        promoteFor(counter, depth + 1);
  }

private:
  /// Returns the header's phi, if the memory turns out to be a counter.
  llvm::PHINode *promote(llvm::LoadInst &load) {
    bool hoisted = false;
    if (!load.isSimple() || load.use_empty() || loadsUnpromotedLocal(load) ||
        !loop_.makeLoopInvariant(load.getPointerOperand(), hoisted))
      return nullptr;
    notes_.changedBy.erase(&load);
    bool usedTypes = false;
    bool stored = false;
    std::vector<Hope> hopes;
    for (llvm::Instruction *writer : writers_) {
      if (aliasing_.accessedBy(*writer, load) != nullptr) {
        stored = true;
      } else if (aliasing_.mayChange(*writer, load, usedTypes)) {
        if (!mayHope_ || !mayHope_(*writer, load)) {
          notes_.changedBy[&load] = writer;
          return nullptr;
        }
        hopes.push_back({writer, &load});
      }
    }
    llvm::append_range(notes_.hopes, hopes);
    hopedFor_ = hopes.empty() ? nullptr : &load;
    llvm::Value *onEntry = aliasing_.availableBefore(entry_, load, usedTypes);
    if (onEntry == nullptr) {
      llvm::Instruction *early = load.clone();
      early->insertBefore(entry_.getIterator());
      early->setName(load.getName() + ".early");
      notes_.addedFor[early] = &load;
      onEntry = early;
    }
    if (stored)
      return promoteCounter(load, *onEntry, usedTypes);
    notes_.fixedIn.try_emplace(&load, &loop_);
    replace(load, *onEntry, usedTypes);
    return nullptr;
  }

  llvm::PHINode *promoteCounter(llvm::LoadInst &load, llvm::Value &onEntry, bool usedTypes) {
    llvm::SmallVector<llvm::PHINode *> phis;
    llvm::SSAUpdater updater(&phis);
    updater.Initialize(load.getType(), (load.getName() + ".counter.").str());
    updater.AddAvailableValue(entry_.getParent(), &onEntry);
    // Each load of the counter, with the store that precedes it in its block.
    llvm::SmallVector<std::pair<llvm::LoadInst *, llvm::StoreInst *>> loads;
    for (llvm::BasicBlock *block : loop_.blocks()) {
      llvm::StoreInst *last = nullptr;
      for (llvm::Instruction &instruction : *block) {
        if (aliasing_.accessedBy(instruction, load) == nullptr)
          continue;
        if (auto *read = llvm::dyn_cast<llvm::LoadInst>(&instruction))
          loads.emplace_back(read, last);
        else
          last = llvm::cast<llvm::StoreInst>(&instruction);
      }
      if (last != nullptr)
        updater.AddAvailableValue(block, last->getValueOperand());
    }
    for (const auto &[read, store] : loads)
      replace(*read,
              store != nullptr ? *store->getValueOperand()
                               : *updater.GetValueInMiddleOfBlock(read->getParent()),
              usedTypes);

    llvm::PHINode *counter = nullptr;
    for (llvm::PHINode *phi : phis) {
      notes_.addedFor[phi] = &load;
      if (phi->getParent() == loop_.getHeader())
        counter = phi;
    }
    return counter;
  }

  void replace(llvm::LoadInst &load, llvm::Value &with, bool usedTypes) {
    llvm::SmallVector<const llvm::User *> tainted;
    if (usedTypes)
      llvm::append_range(tainted, load.users());
    while (!tainted.empty()) {
      const llvm::User *user = tainted.pop_back_val();
      if (notes_.restsOnTypes.try_emplace(user, &load).second)
        llvm::append_range(tainted, user->users());
    }
    if (hopedFor_ != nullptr)
      llvm::append_range(tainted, load.users());
    while (!tainted.empty()) {
      const llvm::User *user = tainted.pop_back_val();
      if (auto &readers = notes_.restsOnHopes[user]; !llvm::is_contained(readers, hopedFor_)) {
        readers.push_back(hopedFor_);
        llvm::append_range(tainted, user->users());
      }
    }
    if (&with != &load)
      aliasing_.replace(load, with, usedTypes);
  }

  llvm::Loop &loop_;
  llvm::Instruction &entry_;
  Aliasing &aliasing_;
  MemoryNotes &notes_;
  HopeTest mayHope_;
  /// The load that is being promoted, if that takes a hope.
  const llvm::LoadInst *hopedFor_ = nullptr;
  llvm::SmallVector<llvm::Instruction *> writers_;
  llvm::SmallPtrSet<const llvm::Instruction *, 32> visited_;
};

void addRootsOf(const llvm::Loop &loop, llvm::SmallVectorImpl<llvm::Value *> &roots) {
  llvm::SmallVector<llvm::BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  for (llvm::BasicBlock *block : exiting)
    if (!llvm::isa<llvm::CallBase>(block->getTerminator()))
      roots.push_back(block->getTerminator());
  for (llvm::PHINode &phi : loop.getHeader()->phis())
    roots.push_back(&phi);
}

/// What the counts of a loop and of the loops in it are computed from.
llvm::SmallVector<llvm::Value *> rootsOf(const llvm::Loop &outer) {
  llvm::SmallVector<llvm::Value *> roots;
  for (const llvm::Loop *loop : outer.getLoopsInPreorder())
    addRootsOf(*loop, roots);
  return roots;
}

/// A call between two entries into an inner loop may well be there to set its bound, so no hope
/// passes over it. Inner loops come first, lest their loads be taken for the outer one's.
void promoteHopefully(llvm::Loop &outer, const llvm::LoopInfo &loops, Aliasing &aliasing,
                      HopeTest mayHope, MemoryNotes &notes) {
  const llvm::Loop *counted = nullptr;
  const auto hopes = [&](const llvm::Instruction &writer, const llvm::LoadInst &load) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&writer);
    return (call == nullptr || call->onlyAccessesInaccessibleMemOrArgMem() ||
            (counted->contains(call) && loops.getLoopFor(load.getParent())->contains(call))) &&
           mayHope(writer, load);
  };
  Promotion promotion(outer, aliasing, notes, hopes);
  const auto nest = outer.getLoopsInPreorder();
  for (const llvm::Loop *loop : llvm::reverse(nest)) {
    counted = loop;
    llvm::SmallVector<llvm::Value *> roots;
    addRootsOf(*loop, roots);
    for (llvm::Value *root : roots)
      promotion.promoteFor(root);
  }
}

/// Makes one value of the reads before a loop that must give the same, so that a guard on the first
/// says something of the last.
void mergeEarlierReads(Analyses &analyses, Aliasing &aliasing) {
  constexpr std::size_t mostBlocks = 24;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> done;
  for (const llvm::Loop *loop : analyses.loops.getLoopsInPreorder()) {
    llvm::SmallVector<llvm::BasicBlock *> above;
    for (const llvm::DomTreeNode *node = analyses.dominators[loop->getHeader()]->getIDom();
         node != nullptr && above.size() < mostBlocks && done.insert(node->getBlock()).second;
         node = node->getIDom())
      above.push_back(node->getBlock());
    for (llvm::BasicBlock *block : llvm::reverse(above))
      for (llvm::Instruction &instruction : *block) {
        auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
        if (load == nullptr || !load->isSimple() || load->use_empty() ||
            loadsUnpromotedLocal(*load))
          continue;
        bool usedTypes = false;
        if (llvm::Value *earlier = aliasing.availableBefore(*load, *load, usedTypes);
            earlier != nullptr && !usedTypes)
          aliasing.replace(*load, *earlier, false);
      }
  }
}

/// Whether the two are the same arithmetic on the same values.
bool areComputedAlike(const llvm::Value &one, const llvm::Value &other, unsigned depth = 0) {
  constexpr unsigned deepest = 6;
  if (&one == &other)
    return true;
  const auto *first = llvm::dyn_cast<llvm::Instruction>(&one);
  const auto *second = llvm::dyn_cast<llvm::Instruction>(&other);
  return first != nullptr && second != nullptr && depth < deepest &&
         llvm::isa<llvm::GetElementPtrInst, llvm::CastInst, llvm::BinaryOperator>(first) &&
         first->isSameOperationAs(second) && first->hasSameSubclassOptionalData(second) &&
         llvm::all_of(
             llvm::zip(first->operand_values(), second->operand_values()),
             [&](const auto &pair) {
               return areComputedAlike(*std::get<0>(pair), *std::get<1>(pair), depth + 1);
             });
}

/// Makes `load` give what `earlier` read from the same address, if nothing between may change that.
bool reuse(llvm::LoadInst &earlier, llvm::LoadInst &load, Aliasing &aliasing) {
  llvm::Use &address = load.getOperandUse(llvm::LoadInst::getPointerOperandIndex());
  llvm::Value *own = address.get();
  address.set(earlier.getPointerOperand());
  bool usedTypes = false;
  const bool isSame = aliasing.availableBefore(load, load, usedTypes) == &earlier && !usedTypes;
  address.set(own);
  if (isSame)
    aliasing.replace(load, earlier, false);
  return isSame;
}

/// Does the same for the reads that stay in a loop, so that a test of `b[i]` says something of the
/// next `b[i]`. What the first address is computed from cannot change on the way to the second.
void mergeReadsIn(llvm::Loop &loop, Analyses &analyses, Aliasing &aliasing,
                  const MemoryNotes &notes) {
  constexpr std::size_t mostEarlier = 24;
  llvm::LoopBlocksRPO order(&loop);
  order.perform(&analyses.loops);
  llvm::SmallVector<llvm::LoadInst *> seen;
  for (llvm::BasicBlock *block : order)
    for (llvm::Instruction &instruction : *block) {
      auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (load == nullptr || !load->isSimple() || load->use_empty() ||
          !load->getType()->isIntOrPtrTy() || loadsUnpromotedLocal(*load) ||
          notes.addedFor.contains(load) || notes.restsOnTypes.contains(load))
        continue;
      const auto recent = llvm::reverse(llvm::ArrayRef(seen).take_back(mostEarlier));
      const auto same = llvm::find_if(recent, [&](const llvm::LoadInst *earlier) {
        return earlier->getType() == load->getType() &&
               areComputedAlike(*earlier->getPointerOperand(), *load->getPointerOperand()) &&
               analyses.loops.getLoopFor(earlier->getParent())->contains(load) &&
               analyses.dominators.dominates(earlier, load);
      });
      if (same == recent.end() || !reuse(**same, *load, aliasing))
        seen.push_back(load);
    }
}

} // namespace

bool loadsUnpromotedLocal(const llvm::LoadInst &load) {
  const auto *local = llvm::dyn_cast<llvm::AllocaInst>(load.getPointerOperand());
  return local != nullptr && llvm::isAllocaPromotable(local);
}

void promoteMemory(Analyses &analyses, Aliasing &aliasing, llvm::Value *focus, HopeTest mayHope,
                   MemoryNotes &notes) {
  mergeEarlierReads(analyses, aliasing);
  for (llvm::Loop *loop : analyses.loops.getLoopsInPreorder()) {
    if (loop->getLoopPreheader() == nullptr)
      continue;
    Promotion promotion(*loop, aliasing, notes, nullptr);
    for (llvm::Value *root : rootsOf(*loop))
      promotion.promoteFor(root);
    promotion.promoteFor(focus);
  }
  if (mayHope)
    for (llvm::Loop *loop : analyses.loops.getLoopsInPreorder())
      if (loop->getLoopPreheader() != nullptr)
        promoteHopefully(*loop, analyses.loops, aliasing, mayHope, notes);
  for (llvm::Loop *nest : analyses.loops)
    mergeReadsIn(*nest, analyses, aliasing, notes);
}

} // namespace scevd
