// `p->m` may only be used where an object of p's struct lies. Two such objects are the same, lie
// apart, or one is within a member of the other. The member that is read is a scalar and holds no
// struct, so it is written only as that very member, or by a write to a member that holds its
// struct.

#include "analysis/program/pointers/members.h"

#include "analysis/ir/tags.h"
#include "analysis/program/pointers/places.h"

#include <llvm/IR/Operator.h>

namespace scevd {
namespace {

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

Extent extentOf(const llvm::GEPOperator &member, const llvm::DataLayout &layout) {
  const auto index = llvm::cast<llvm::ConstantInt>(member.getOperand(2))->getZExtValue();
  const auto at =
      static_cast<std::int64_t>(layout.getStructLayout(&structOf(member))->getElementOffset(index));
  return {{at, at}, layout.getTypeAllocSize(member.getResultElementType())};
}

bool fitsIn(llvm::Type &type, const llvm::GEPOperator &member, const llvm::DataLayout &layout) {
  return !type.isScalableTy() && !member.getSourceElementType()->isScalableTy() &&
         layout.getTypeStoreSize(&type) <= layout.getTypeAllocSize(member.getResultElementType());
}

bool isFromSource(const llvm::Instruction &instruction) {
  return instruction.getFunction()->hasFnAttribute(Label::Source);
}

} // namespace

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
    return &structOf(*written) == &structOf(*read) &&
           !extentOf(*written, layout).overlaps(extentOf(*read, layout));
  // A `char` may be a byte of anything, and so may what is `may_alias`.
  return tag == nullptr || !mayAliasAll(*tag) || (isInUnion && !stored->isIntegerTy(8));
}

} // namespace scevd
