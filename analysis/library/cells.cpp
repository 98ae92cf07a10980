#include "analysis/library/cells.h"

#include "analysis/ir/tags.h"
#include "analysis/ir/trust.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>

namespace scevd {

llvm::CallBase *asMarker(llvm::Value &value, llvm::StringRef name) {
  auto *call = llvm::dyn_cast<llvm::CallBase>(&value);
  return call != nullptr && call->getCalledOperand()->getName().split('(').first == name ? call
                                                                                         : nullptr;
}

llvm::IntegerType *ModelBuilder::sizeType() {
  return getIntPtrTy(GetInsertBlock()->getDataLayout());
}

llvm::Value *ModelBuilder::dataCell(llvm::Value &object) {
  return CreateConstInBoundsGEP1_64(getInt8Ty(), &object, sizeType()->getBitWidth() / 8);
}

void ModelBuilder::describe(llvm::Instruction &access, llvm::StringRef cell,
                            const Container &container) {
  tag(access, Tag::Cell);
  if (!hasTypes_)
    return;
  llvm::MDBuilder nodes(getContext());
  llvm::MDNode *anything =
      nodes.createTBAAScalarTypeNode("omnipotent char", nodes.createTBAARoot("Simple C++ TBAA"));
  llvm::MDNode *type = nodes.createTBAAScalarTypeNode((cell + container.type).str(), anything);
  access.setMetadata(llvm::LLVMContext::MD_tbaa, nodes.createTBAAStructTagNode(type, type, 0));
}

// No object takes more than half of the address space. Bits take less than a byte, but the
// difference of two iterators must fit all the same.
llvm::LoadInst *ModelBuilder::size(llvm::Value &object, const Container &container) {
  llvm::LoadInst *load = CreateLoad(sizeType(), &object);
  describe(*load, "size of ", container);
  const unsigned bits = sizeType()->getBitWidth();
  load->setMetadata(
      llvm::LLVMContext::MD_range,
      llvm::MDBuilder(getContext())
          .createRange(llvm::APInt::getZero(bits),
                       llvm::APInt::getSignedMaxValue(bits).udiv(container.elementBytes) + 1));
  return load;
}

void ModelBuilder::setSize(llvm::Value &object, const Container &container, llvm::Value &size) {
  describe(*CreateStore(&size, &object), "size of ", container);
}

llvm::LoadInst *ModelBuilder::data(llvm::Value &object, const Container &container) {
  llvm::LoadInst *load = CreateLoad(getPtrTy(), dataCell(object));
  describe(*load, "data of ", container);
  return load;
}

llvm::LoadInst *ModelBuilder::version(llvm::Value &object, const Container &container) {
  return container.family == ForwardList ? size(object, container) : data(object, container);
}

llvm::Value *ModelBuilder::renew(llvm::Value &object, const Container &container) {
  if (container.family == ForwardList)
    return nullptr;
  llvm::Value *fresh = any(*getPtrTy());
  describe(*CreateStore(fresh, dataCell(object)), "data of ", container);
  return fresh;
}

void ModelBuilder::forget(llvm::Value &object, const Container &container) {
  llvm::Value *size = any(*sizeType());
  llvm::cast<llvm::CallInst>(size)->addRangeRetAttr(
      {llvm::APInt::getZero(sizeType()->getBitWidth()),
       llvm::APInt::getSignedMaxValue(sizeType()->getBitWidth()).udiv(container.elementBytes) + 1});
  setSize(object, container, *size);
  renew(object, container);
}

llvm::CallInst *ModelBuilder::call(const llvm::Twine &name, llvm::Type &result,
                                   llvm::ArrayRef<llvm::Value *> arguments,
                                   llvm::MemoryEffects effects) {
  const auto types = llvm::map_to_vector(arguments, std::mem_fn(&llvm::Value::getType));
  auto *callee = llvm::cast<llvm::Function>(
      GetInsertBlock()
          ->getModule()
          ->getOrInsertFunction(name.str(), llvm::FunctionType::get(&result, types, false))
          .getCallee());
  callee->setMemoryEffects(effects);
  callee->addFnAttr(llvm::Attribute::NoCallback);
  callee->addFnAttr(Label::Model);
  llvm::CallInst *made = CreateCall(callee, arguments);
  made->setDoesNotThrow();
  made->addFnAttr(llvm::Attribute::WillReturn);
  return made;
}

llvm::CallInst *ModelBuilder::marker(llvm::StringRef name, llvm::Type &result,
                                     llvm::ArrayRef<llvm::Value *> arguments) {
  std::string full = name.str();
  llvm::raw_string_ostream out(full);
  out << '(';
  for (const llvm::Value *argument : arguments)
    out << *argument->getType() << ',';
  out << ')' << result;
  llvm::CallInst *made = call(full, result, arguments, llvm::MemoryEffects::inaccessibleMemOnly());
  made->getCalledFunction()->setDoesNotThrow();
  made->getCalledFunction()->setWillReturn();
  return made;
}

llvm::Value *ModelBuilder::any(llvm::Type &type) { return marker("scevd.arbitrary", type, {}); }

llvm::CallInst *ModelBuilder::writeTo(llvm::ArrayRef<llvm::Value *> pointers) {
  return call("scevd.write." + llvm::Twine(pointers.size()), *getVoidTy(), pointers,
              llvm::MemoryEffects::inaccessibleOrArgMemOnly());
}

void ModelBuilder::allocate(bool mayFail) {
  llvm::CallInst *made =
      call(anyAllocation, *getVoidTy(), {}, llvm::MemoryEffects::inaccessibleMemOnly());
  if (mayFail)
    made->setAttributes({});
}

} // namespace scevd
