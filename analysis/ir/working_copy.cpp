#include "analysis/ir/working_copy.h"

#include "analysis/ir/declared.h"
#include "analysis/ir/optimised_shapes.h"
#include "analysis/ir/rows.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/versions.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace scevd {
namespace {

llvm::Function *cloneFunction(llvm::Function &written, llvm::ValueToValueMapTy &copies,
                              WorkingCopy::Names names) {
  llvm::LLVMContext &context = written.getContext();
  const bool discarded = context.shouldDiscardValueNames();
  context.setDiscardValueNames(discarded || names == WorkingCopy::Names::Dropped);
  llvm::Function *copy = llvm::CloneFunction(&written, copies);
  context.setDiscardValueNames(discarded);
  return copy;
}

void foldConstantLoads(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    const bool mayBeConstant =
        llvm::isa<llvm::LoadInst, llvm::GetElementPtrInst, llvm::CastInst>(instruction) &&
        llvm::isa<llvm::Constant>(instruction.getOperand(0));
    if (!mayBeConstant)
      continue;
    llvm::Constant *folded = llvm::ConstantFoldInstruction(&instruction, function.getDataLayout());
    if (folded != nullptr && !llvm::isa<llvm::UndefValue>(folded))
      instruction.replaceAllUsesWith(folded);
  }
}

/// LoopSimplify would do this too, but it also splits a loop with two latches into a nest.
void giveOneEntryAndLatch(llvm::Loop &loop, Analyses &analyses) {
  if (loop.getLoopPreheader() == nullptr)
    llvm::InsertPreheaderForLoop(&loop, &analyses.dominators, &analyses.loops, nullptr, false);
  llvm::SmallVector<llvm::BasicBlock *> latches;
  loop.getLoopLatches(latches);
  const bool splittable = llvm::none_of(latches, [](const llvm::BasicBlock *latch) {
    return llvm::isa<llvm::IndirectBrInst>(latch->getTerminator());
  });
  if (latches.size() > 1 && splittable && !loop.getHeader()->isEHPad())
    llvm::SplitBlockPredecessors(loop.getHeader(), latches, ".latch", &analyses.dominators,
                                 &analyses.loops);
}

} // namespace

WorkingCopy::WorkingCopy(llvm::Function &written, const llvm::Value *focus,
                         llvm::ArrayRef<Fact> facts, Trust given, Names names, Outlook outlook)
    : written_(written), outlook_(outlook), function_(cloneFunction(written, copies_, names)),
      analyses_(*function_), aliasing_(*function_, analyses_) {
  originals_.reserve(copies_.size());
  for (const auto &[original, copy] : copies_) {
    originals_[copy] = original;
    if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(copy))
      loads_[original] = load;
  }
  learn(written, facts, given);
  weighCalls(given);
  forgetProgress(*function_);
  foldConstantLoads(*function_);
  for (llvm::Loop *loop : analyses_.loops.getLoopsInPreorder())
    giveOneEntryAndLatch(*loop, analyses_);
  believesFacts_ = any(given & Trust::Declared) && !factMarksIn(*function_).empty();
  if (believesFacts_)
    believeFacts(analyses_, aliasing_, *function_);
  breakLongRows(analyses_);
  const auto mayHope = [&](const llvm::Instruction &writer, const llvm::LoadInst &load) {
    return hopes(writer, load);
  };
  promoteMemory(analyses_, aliasing_, focus != nullptr ? copyOf(*focus) : nullptr,
                isHopeful() ? HopeTest(mayHope) : nullptr, memory_);
  if (function_->hasFnAttribute(Label::Source))
    liftVersionGuards(*function_, memory_);
  else
    undisguise(*function_, analyses_);
}

void WorkingCopy::weighCalls(Trust given) {
  for (llvm::Instruction &instruction : llvm::instructions(*function_)) {
    auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr || call->getCalledFunction() == nullptr)
      continue;
    if (llvm::isa<llvm::MemIntrinsic>(call) && call->hasFnAttr(Label::Defined)) {
      forgetCallee(*call);
    } else if (isInSight(*call->getCalledFunction())) {
      // LLVM knows the library's functions by their names alone.
      call->removeFnAttr(llvm::Attribute::Builtin);
      call->addFnAttr(llvm::Attribute::NoBuiltin);
    } else if (const Trust needed = trustIn(*call); needed != Trust::None) {
      const bool trusts = any(needed & given);
      (trusts ? trust : distrust)(*call);
      restsOnTrust_ |= trusts;
    }
  }
}

void WorkingCopy::learn(llvm::Function &written, llvm::ArrayRef<Fact> facts, Trust given) {
  if (facts.empty())
    return;
  const std::vector<llvm::Value *> values = valuesOf(written);
  for (const Fact &fact : facts) {
    if (fact.kind == Fact::Kind::TrustBroken || any(fact.trust & ~given))
      continue;
    restsOnTrust_ |= fact.trust != Trust::None;
    llvm::Value &subject = *copyOf(*values[fact.subject]);
    if (fact.kind == Fact::Kind::Replaced)
      forgetCallee(llvm::cast<llvm::CallBase>(subject));
    else if (fact.kind == Fact::Kind::Passed)
      subject.replaceAllUsesWith(llvm::ConstantInt::get(subject.getType(), fact.first));
    else if (fact.kind == Fact::Kind::Range)
      narrow(subject, rangeIn(fact, subject));
    else if (fact.isDifference())
      assumeDifference(fact, *function_);
    else if (fact.kind == Fact::Kind::String || fact.kind == Fact::Kind::ObjectSize)
      markPointer(subject, fact);
    else if (fact.kind == Fact::Kind::OnlyReads)
      llvm::cast<llvm::CallBase>(subject).setOnlyReadsMemory();
    else if (fact.kind == Fact::Kind::Returns)
      llvm::cast<llvm::CallBase>(subject).addFnAttr(llvm::Attribute::WillReturn);
    else if (fact.kind == Fact::Kind::DoesNotThrow)
      llvm::cast<llvm::CallBase>(subject).setDoesNotThrow();
    else if (fact.kind != Fact::Kind::Spares && fact.kind != Fact::Kind::SparesByType)
      factsOfWrites_.push_back(fact);
    else
      aliasing_.spare(subject, *copyOf(*values[fact.first]), fact.kind == Fact::Kind::SparesByType);
  }
}

Evidence &WorkingCopy::evidence() {
  return evidence_ ? *evidence_ : evidence_.emplace(written_, factsOfWrites_);
}

bool WorkingCopy::ask(Verdict verdict, const llvm::Instruction &writer,
                      const llvm::Instruction &reader) {
  const auto *write = llvm::cast_or_null<llvm::Instruction>(writtenOf(writer));
  const auto *read = llvm::cast_or_null<llvm::Instruction>(writtenOf(reader));
  return write != nullptr && read != nullptr &&
         (evidence().*verdict)(*write, *read, analyses_.dominators.dominates(&reader, &writer));
}

bool WorkingCopy::hopes(const llvm::Instruction &writer, const llvm::Instruction &reader) {
  return isHopeful() && ask(&Evidence::isOnlyPossible, writer, reader);
}

bool WorkingCopy::isShown(const llvm::Instruction &writer, const llvm::Instruction &reader) {
  return ask(&Evidence::isShown, writer, reader);
}

bool WorkingCopy::isInterrupted(const llvm::Instruction &reader) {
  const auto *read = llvm::cast_or_null<llvm::Instruction>(writtenOf(reader));
  return read != nullptr && evidence().isInterrupted(*read);
}

bool WorkingCopy::mayChange(const llvm::Instruction &writer, const llvm::LoadInst &load) {
  bool usedTypes = false;
  return aliasing_.mayChange(writer, load, usedTypes);
}

bool WorkingCopy::mayChange(const llvm::Instruction &writer, const llvm::LoadInst &load,
                            bool &usedTypes) {
  return aliasing_.mayChange(writer, load, usedTypes) &&
         (!memory_.addedFor.contains(&load) ||
          !aliasing_.isSpared(writer, *memory_.addedFor.lookup(&load)));
}

llvm::Value *WorkingCopy::copyOf(const llvm::Value &written) const {
  if (llvm::isa<llvm::Constant>(written))
    return const_cast<llvm::Value *>(&written); // Both functions share it.
  return copies_.lookup(&written);
}

bool WorkingCopy::holdsOnEntry(const llvm::LoadInst &written, const llvm::Value &value,
                               const llvm::Loop &loop, bool &usedTypes) {
  const llvm::LoadInst &load = cloneOf(written);
  // What was read before a loop for that loop's sake holds throughout it.
  if (const auto *early = llvm::dyn_cast<llvm::LoadInst>(&value);
      memory_.addedFor.contains(early) && aliasing_.isSameAccess(*early, load))
    for (const llvm::Loop *around = &loop; around != nullptr; around = around->getParentLoop())
      if (around->getLoopPreheader() == early->getParent())
        return true;
  llvm::BasicBlock *preheader = loop.getLoopPreheader();
  if (preheader != nullptr &&
      aliasing_.availableBefore(*preheader->getTerminator(), load, usedTypes) == &value)
    return true;
  // A counter in memory starts at what the memory holds, whichever loop it was promoted for.
  for (const llvm::PHINode &counter : loop.getHeader()->phis())
    if (const llvm::LoadInst *cell = memory_.addedFor.lookup(&counter);
        cell != nullptr && preheader != nullptr && aliasing_.isSameAccess(*cell, load) &&
        counter.getIncomingValueForBlock(preheader) == &value)
      return true;
  // A read on a way out of the loop.
  if (const auto *later = llvm::dyn_cast<llvm::LoadInst>(&value);
      later != nullptr && preheader != nullptr && !loop.contains(later) &&
      analyses_.dominators.dominates(loop.getHeader(), later->getParent()))
    return aliasing_.isSameAccess(*later, load) &&
           aliasing_.isUnchangedSince(*preheader->getTerminator(), *later, usedTypes);
  // That search is short, and a loop around this one may be long.
  const llvm::Loop *around = memory_.fixedIn.lookup(&load);
  return around != nullptr && around->contains(&loop) &&
         aliasing_.wasReplacedBy(load, value, usedTypes);
}

llvm::Value *WorkingCopy::earlierValueOf(llvm::LoadInst &load, bool &usedTypes) {
  return load.isSimple() ? aliasing_.availableBefore(load, load, usedTypes) : nullptr;
}

const llvm::Value *WorkingCopy::writtenOf(const llvm::Value &copy) const {
  const llvm::Value *standsFor = memory_.addedFor.lookup(&copy);
  if (standsFor != nullptr)
    return writtenOf(*standsFor);
  return originals_.lookup(&copy);
}

} // namespace scevd
