#include "analysis/input/source/lowering/packing.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace scevd {
namespace {

using namespace llvm::PatternMatch;

/// The value that fills just these bits of `word`; null if there is none.
llvm::Value *fillerOf(llvm::Value &word, unsigned first, llvm::IntegerType &type) {
  const unsigned width = word.getType()->getIntegerBitWidth();
  const unsigned end = first + type.getBitWidth();
  if (end > width)
    return nullptr;
  if (word.getType() == &type)
    return &word;
  if (const auto *number = llvm::dyn_cast<llvm::ConstantInt>(&word))
    return llvm::ConstantInt::get(&type, number->getValue().extractBits(type.getBitWidth(), first));
  const llvm::APInt bits = llvm::APInt::getBitsSet(width, first, end);
  llvm::Value *one = nullptr;
  llvm::Value *other = nullptr;
  const llvm::APInt *amount = nullptr;
  if (match(&word, m_CombineOr(m_ZExt(m_Value(one)), m_Trunc(m_Value(one)))) ||
      (match(&word, m_And(m_Value(one), m_APInt(amount))) && bits.isSubsetOf(*amount)))
    return fillerOf(*one, first, type);
  // A shift that can overflow is the user's own.
  if (match(&word, m_Shl(m_Value(one), m_APInt(amount))) && amount->ule(first) &&
      !llvm::cast<llvm::Operator>(word).hasPoisonGeneratingFlags())
    return fillerOf(*one, first - amount->getZExtValue(), type);
  if (match(&word, m_LShr(m_Value(one), m_APInt(amount))) && amount->ult(width))
    return fillerOf(*one, first + amount->getZExtValue(), type);
  if (!match(&word, m_Or(m_Value(one), m_Value(other))))
    return nullptr;
  const llvm::DataLayout &layout = llvm::cast<llvm::Instruction>(word).getDataLayout();
  if (llvm::MaskedValueIsZero(one, bits, layout))
    return fillerOf(*other, first, type);
  return llvm::MaskedValueIsZero(other, bits, layout) ? fillerOf(*one, first, type) : nullptr;
}

llvm::Value *memberIn(llvm::Instruction &taken) {
  if (auto *part = llvm::dyn_cast<llvm::ExtractValueInst>(&taken))
    return llvm::FindInsertedValue(part->getAggregateOperand(), part->getIndices());
  auto *type = llvm::dyn_cast<llvm::IntegerType>(taken.getType());
  return type != nullptr && llvm::isa<llvm::TruncInst>(taken) && taken.getName().contains("extract")
             ? fillerOf(*taken.getOperand(0), 0, *type)
             : nullptr;
}

} // namespace

bool unpackMembers(llvm::Function &function) {
  llvm::SmallVector<llvm::WeakTrackingVH> unused;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (llvm::Value *member = memberIn(instruction); member != nullptr && member != &instruction) {
      instruction.replaceAllUsesWith(member);
      unused.emplace_back(&instruction);
    }
  return llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
}

} // namespace scevd
