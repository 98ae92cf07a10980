// `p->m` may only be used where an object of p's struct lies. Two such objects are the same, lie
// apart, or one is within a member of the other. The member that is read is a scalar and holds no
// struct, so it is written only as that very member, or by a write to a member that holds its
// struct.

#include "analysis/ir/members.h"

#include "analysis/ir/tags.h"

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

bool startsWithZero(const llvm::GEPOperator &step) {
  return step.getNumIndices() == 2 &&
         llvm::PatternMatch::match(step.getOperand(1), llvm::PatternMatch::m_Zero());
}

bool mayAliasAll(const llvm::MDNode &tag) {
  const auto *scalar = llvm::dyn_cast<llvm::MDNode>(tag.getOperand(1));
  return scalar == nullptr || scalar->getOperand(0).equalsStr("omnipotent char");
}

/// One struct may have several types: as a base class, and from each file of a program.
bool mayBeOne(llvm::StructType &one, llvm::StructType &other) {
  const auto stem = [](const llvm::StructType &type) {
    return type.getName().split('.').second.split('.').first;
  };
  if (!one.hasName() || !other.hasName() || stem(one) == stem(other))
    return true;
  // The linker gives one name to types of one layout.
  return llvm::equal(one.elements(), other.elements(), [](llvm::Type *a, llvm::Type *b) {
    return a == b || (a->isAggregateType() && b->isAggregateType());
  });
}

bool mayHold(llvm::Type &type, llvm::StructType &record, const llvm::DataLayout &layout) {
  if (!type.isAggregateType())
    return false;
  if (isUnion(type) || (type.isArrayTy() && type.getArrayElementType()->isIntegerTy(8)))
    return layout.getTypeAllocSize(&type) >= layout.getTypeAllocSize(&record);
  auto *own = llvm::dyn_cast<llvm::StructType>(&type);
  return (own != nullptr && mayBeOne(*own, record)) ||
         llvm::any_of(type.subtypes(),
                      [&](llvm::Type *part) { return mayHold(*part, record, layout); });
}

/// The member that the address is of, or is an element of.
const llvm::GEPOperator *memberAt(const llvm::Value &address) {
  const llvm::GEPOperator *element = asSubscript(address);
  if (element == nullptr)
    return asMember(address);
  return staysInMember(*element) ? asMember(*element->getPointerOperand()) : nullptr;
}

llvm::StructType &structOf(const llvm::GEPOperator &member) {
  return *llvm::cast<llvm::StructType>(member.getSourceElementType());
}

bool fitsIn(llvm::Type &type, const llvm::GEPOperator &member, const llvm::DataLayout &layout) {
  return !type.isScalableTy() && !member.getSourceElementType()->isScalableTy() &&
         layout.getTypeStoreSize(&type) <= layout.getTypeAllocSize(member.getResultElementType());
}

bool isFromSource(const llvm::Instruction &instruction) {
  return instruction.getFunction()->hasFnAttribute(Label::Source);
}

/// The local struct that is assigned to as what it is declared to be, whole or by one member.
const llvm::AllocaInst *localAssignedBy(const llvm::Instruction &writer) {
  if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&writer)) {
    const llvm::GEPOperator *member = asMember(*store->getPointerOperand());
    const auto *local =
        member != nullptr ? llvm::dyn_cast<llvm::AllocaInst>(member->getPointerOperand()) : nullptr;
    return local != nullptr && local->getAllocatedType() == &structOf(*member) ? local : nullptr;
  }
  const auto *copy = llvm::dyn_cast<llvm::MemCpyInst>(&writer);
  if (copy == nullptr || !copy->hasMetadata(llvm::LLVMContext::MD_tbaa_struct))
    return nullptr;
  const auto *local = llvm::dyn_cast<llvm::AllocaInst>(copy->getRawDest());
  const auto *length = llvm::dyn_cast<llvm::ConstantInt>(copy->getLength());
  return local != nullptr && length != nullptr && local->getAllocatedType()->isStructTy() &&
                 length->equalsInt(
                     writer.getDataLayout().getTypeAllocSize(local->getAllocatedType()))
             ? local
             : nullptr;
}

} // namespace

bool isUnion(const llvm::Type &type) {
  const auto *record = llvm::dyn_cast<llvm::StructType>(&type);
  return record != nullptr && record->hasName() && record->getName().starts_with("union.");
}

const llvm::GEPOperator *asMember(const llvm::Value &step) {
  const auto *member = llvm::dyn_cast<llvm::GEPOperator>(&step);
  return member != nullptr && member->getSourceElementType()->isStructTy() &&
                 !isUnion(*member->getSourceElementType()) && startsWithZero(*member) &&
                 member->getType()->isPointerTy()
             ? member
             : nullptr;
}

const llvm::GEPOperator *asSubscript(const llvm::Value &step) {
  const auto *element = llvm::dyn_cast<llvm::GEPOperator>(&step);
  return element != nullptr && element->getSourceElementType()->isArrayTy() &&
                 startsWithZero(*element)
             ? element
             : nullptr;
}

bool staysInMember(const llvm::GEPOperator &subscript) {
  const llvm::GEPOperator *member = asMember(*subscript.getPointerOperand());
  llvm::Type *array = subscript.getSourceElementType();
  if (member == nullptr || member->getResultElementType() != array ||
      array->getArrayNumElements() < 2)
    return false;
  const llvm::ArrayRef<llvm::Type *> later =
      llvm::cast<llvm::StructType>(member->getSourceElementType())
          ->elements()
          .drop_front(llvm::cast<llvm::ConstantInt>(member->getOperand(2))->getZExtValue() + 1);
  // Bytes at the end may be padding.
  return llvm::any_of(later, [](const llvm::Type *type) {
    return !(type->isArrayTy() ? type->getArrayElementType() : type)->isIntegerTy(8);
  });
}

bool areDistinctMembers(const llvm::StoreInst &store, const llvm::LoadInst &load) {
  const llvm::DataLayout &layout = load.getDataLayout();
  const llvm::MDNode *readTag = load.getMetadata(llvm::LLVMContext::MD_tbaa);
  const llvm::GEPOperator *read = asMember(*load.getPointerOperand());
  const llvm::GEPOperator *written = memberAt(*store.getPointerOperand());
  llvm::Type *stored = store.getValueOperand()->getType();
  if (readTag == nullptr || read == nullptr || written == nullptr || !isFromSource(load) ||
      !isFromSource(store) || !fitsIn(*stored, *written, layout) ||
      !fitsIn(*load.getType(), *read, layout))
    return false;
  // What is read through a union may be anything but another member of the same struct.
  if (isUnion(*read->getResultElementType())
          ? &structOf(*written) != &structOf(*read)
          : mayAliasAll(*readTag) || read->getResultElementType() != load.getType())
    return false;
  const llvm::MDNode *tag = store.getMetadata(llvm::LLVMContext::MD_tbaa);
  // A store with no tag may be from a file that is compiled without strict aliasing.
  if (tag == nullptr && store.getFunction() != load.getFunction() &&
      !llvm::any_of(*store.getParent(), [](const llvm::Instruction &each) {
        return each.hasMetadata(llvm::LLVMContext::MD_tbaa);
      }))
    return false;
  // Through a union, the write is to the whole of the member that holds the union.
  bool isInUnion = isUnion(*written->getResultElementType());
  if ((tag == nullptr || mayAliasAll(*tag)) && &structOf(*written) != &structOf(*read))
    while (const llvm::GEPOperator *outer = memberAt(*written->getPointerOperand())) {
      written = outer;
      isInUnion |= isUnion(*written->getResultElementType());
    }
  if (mayHold(*written->getResultElementType(), structOf(*read), layout))
    return false;
  if (mayBeOne(structOf(*written), structOf(*read)))
    return &structOf(*written) == &structOf(*read) && written->getOperand(2) != read->getOperand(2);
  // A `char` may be a byte of anything, and so may what is `may_alias`.
  return tag == nullptr || !mayAliasAll(*tag) || (isInUnion && !stored->isIntegerTy(8));
}

bool assignsOtherStruct(const llvm::Instruction &writer, const llvm::LoadInst &load) {
  const llvm::AllocaInst *local = localAssignedBy(writer);
  const llvm::MDNode *readTag = load.getMetadata(llvm::LLVMContext::MD_tbaa);
  const llvm::GEPOperator *read = asMember(*load.getPointerOperand());
  return local != nullptr && readTag != nullptr && read != nullptr && isFromSource(load) &&
         (!mayAliasAll(*readTag) || (isUnion(*read->getResultElementType()) &&
                                     !load.getFunction()->hasFnAttribute(Label::Punning))) &&
         llvm::getUnderlyingObject(read) != local &&
         !mayHold(*local->getAllocatedType(), structOf(*read), load.getDataLayout());
}

bool assignsOtherMember(const llvm::Instruction &writer, const llvm::LoadInst &load) {
  const auto *copy = llvm::dyn_cast<llvm::MemCpyInst>(&writer);
  const auto written = copy != nullptr                      ? llvm::MemoryLocation::getForDest(copy)
                       : llvm::isa<llvm::StoreInst>(writer) ? llvm::MemoryLocation::get(&writer)
                                                            : llvm::MemoryLocation();
  if (written.Ptr == nullptr || !written.Size.isPrecise() || written.Size.isScalable() ||
      !isFromSource(load) || !load.hasMetadata(llvm::LLVMContext::MD_tbaa) ||
      load.getType()->isScalableTy())
    return false;
  const llvm::DataLayout &layout = load.getDataLayout();
  std::int64_t within = 0;
  const llvm::GEPOperator *element =
      asSubscript(*llvm::GetPointerBaseWithConstantOffset(written.Ptr, within, layout));
  if (element == nullptr || !element->getResultElementType()->isStructTy() ||
      !staysInMember(*element) || within < 0 ||
      within + written.Size.getValue() > layout.getTypeAllocSize(element->getResultElementType()))
    return false;
  std::int64_t start = 0;
  std::int64_t read = 0;
  const llvm::Value *object =
      llvm::GetPointerBaseWithConstantOffset(element->getPointerOperand(), start, layout);
  return llvm::isa<llvm::Argument, llvm::GlobalVariable, llvm::AllocaInst>(object) &&
         object == llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), read, layout) &&
         (read + static_cast<std::int64_t>(layout.getTypeStoreSize(load.getType())) <= start ||
          read >= start + static_cast<std::int64_t>(
                              layout.getTypeAllocSize(element->getSourceElementType())));
}

bool fillsLaterArray(const llvm::Instruction &writer, const llvm::LoadInst &load) {
  const auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&writer);
  const llvm::GEPOperator *element = bulk != nullptr ? asSubscript(*bulk->getRawDest()) : nullptr;
  const llvm::GEPOperator *array =
      element != nullptr ? asMember(*element->getPointerOperand()) : nullptr;
  if (array == nullptr || !isFromSource(load) || load.getType()->isScalableTy())
    return false;
  const llvm::DataLayout &layout = load.getDataLayout();
  std::int64_t start = 0;
  std::int64_t read = 0;
  const llvm::Value *object = llvm::GetPointerBaseWithConstantOffset(array, start, layout);
  // In a loop, a pointer that it computes may differ between the two.
  return llvm::isa<llvm::Argument, llvm::GlobalVariable, llvm::AllocaInst>(object) &&
         object == llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), read, layout) &&
         read + static_cast<std::int64_t>(layout.getTypeStoreSize(load.getType())) <= start;
}

} // namespace scevd
