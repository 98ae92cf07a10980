// A model has the type of the function that it replaces, and does three things in turn.
//
// 1. It reads the cells that it needs.
// 2. It does whatever else the real function may do. If that reaches out to the user's code, the
//    real function is called, on unknown objects in place of the containers, and is never inlined.
// 3. It writes the cells and gives its result.

#include "analysis/library/models.h"

#include "analysis/ir/tags.h"
#include "analysis/library/charges.h"
#include "analysis/library/table.h"

#include <llvm/IR/Module.h>

namespace scevd {
namespace {

llvm::Function &declareLike(llvm::Function &real) {
  llvm::Function &model = *llvm::Function::Create(
      real.getFunctionType(),
      real.hasLocalLinkage() ? real.getLinkage() : llvm::GlobalValue::LinkOnceODRLinkage,
      real.getAddressSpace(), real.getName() + ".model", real.getParent());
  model.setCallingConv(real.getCallingConv());
  model.setAttributes(real.getAttributes().removeFnAttributes(real.getContext()));
  model.setDSOLocal(true);
  model.addFnAttr(Label::Model);
  if (real.doesNotThrow())
    model.setDoesNotThrow();
  return model;
}

class Model {
public:
  Model(const Routine &routine, llvm::Function &model, bool hasTypes)
      : routine_(routine), owner_(routine.owner), model_(model),
        b_(*llvm::BasicBlock::Create(model.getContext(), "", &model), hasTypes),
        object_(own(routine.object)) {}

  void writeCharge() {
    for (const Charge &charge :
         chargesOf(routine_, b_, [&](const llvm::Argument *real) { return own(real); }))
      markCharge(b_, charge);
  }

  void writeForContainer() {
    const Contract contract = contractOf(routine_);
    if (contract.change == Change::None && contract.result != Result::Unknown) {
      if (llvm::is_contained({Result::Found, Result::IndexFrom, Result::IndexUpTo},
                             contract.result))
        doTheRest();
      giveObservation(contract.result);
      return;
    }
    if (routine_.name == "constructor")
      b_.marker(ModelMarker::Pin, *b_.getVoidTy(), object_);
    llvm::Value *size = sizeAfter(contract.change);
    llvm::Value *sizeBefore = contract.change == Change::Swap ? b_.size(*object_, owner_) : nullptr;
    llvm::Value *versionBefore =
        contract.result == Result::Successor ? b_.version(*object_, owner_) : nullptr;
    if (contract.overwrites)
      overwriteElements();
    // One that fails halfway may leave any size, unless it adds or takes just one element
    // and assigns to none.
    if (contract.change != Change::None && routine_.conduct.mayFail &&
        !llvm::is_contained({Change::OneMore, Change::OneLess, Change::Unknown}, contract.change))
      b_.forget(*object_, owner_);
    else if (contract.overwrites && routine_.conduct.mayFail && routine_.conduct.reachesOut)
      b_.setSize(*object_, owner_, *b_.any(*b_.sizeType()));
    forgetChanged(contract.change);
    letEscape();
    llvm::Value *result = doTheRest();

    llvm::Value *version = nullptr;
    if (size != nullptr) {
      b_.setSize(*object_, owner_, *size);
      if (contract.change != Change::OneLess || (owner_.family & contiguous) == 0)
        version = b_.renew(*object_, owner_);
    }
    if (sizeBefore != nullptr)
      b_.setSize(*argument(0), owner_, *sizeBefore);
    if (contract.result == Result::Successor && routine_.resultBytes != 0 &&
        isOneWord(*routine_.parameters[0].argument))
      giveSuccessor(versionBefore, version);
    else
      give(result);
  }

  void writeForIterator() {
    llvm::Type &word = *b_.getPtrTy();
    const llvm::StringRef name = routine_.name;
    if (name == "operator==" || name == "operator!=") {
      llvm::Value *left = b_.CreateLoad(&word, object_ != nullptr ? object_ : argument(0));
      llvm::Value *right = b_.CreateLoad(&word, argument(routine_.parameters.size() - 1));
      llvm::Value *areEqual = b_.marker(ModelMarker::Equal, *b_.getInt1Ty(), {left, right});
      b_.CreateRet(name == "operator==" ? areEqual : b_.CreateNot(areEqual));
      return;
    }
    if (name == "operator*" || name == "operator->") {
      b_.CreateRet(b_.CreateLoad(&word, object_));
      return;
    }
    llvm::Value *distance = name.ends_with("=") ? argument(0) : number(1);
    llvm::Value *before = b_.CreateLoad(&word, object_);
    if (name.contains('-'))
      distance = b_.CreateNeg(distance);
    fill(*object_, *b_.marker(ModelMarker::Step, word, {before, distance}), owner_.iteratorBytes);
    if (routine_.returnsObject)
      give(nullptr);
    else
      giveIterator(*before);
  }

private:
  [[nodiscard]] llvm::Argument *own(const llvm::Argument *real) const {
    return real != nullptr ? model_.getArg(real->getArgNo()) : nullptr;
  }

  [[nodiscard]] llvm::Argument *argument(std::size_t parameter) const {
    return own(routine_.parameters[parameter].argument);
  }

  [[nodiscard]] llvm::Argument *resultPlace() const {
    llvm::Argument *found =
        llvm::find_if(model_.args(), std::mem_fn(&llvm::Argument::hasStructRetAttr));
    return found != model_.arg_end() ? found : nullptr;
  }

  llvm::Value *number(std::uint64_t value) { return llvm::ConstantInt::get(b_.sizeType(), value); }

  std::uint64_t wordBytes() { return b_.sizeType()->getBitWidth() / 8; }

  bool isOneWord(const llvm::Argument &iterator) {
    return owner_.iteratorBytes == wordBytes() && iterator.getType()->isIntOrPtrTy() &&
           !iterator.hasByValAttr();
  }

  /// Null if it is unknown or unchanged.
  llvm::Value *sizeAfter(Change change) {
    switch (change) {
    case Change::None:
    case Change::Unknown:
      return nullptr;
    case Change::ToZero:
      return number(0);
    case Change::OneMore:
      return b_.CreateNUWAdd(b_.size(*object_, owner_), number(1));
    case Change::AtMostOneMore:
      return b_.CreateNUWAdd(b_.size(*object_, owner_),
                             b_.CreateZExt(b_.any(*b_.getInt1Ty()), b_.sizeType()));
    case Change::OneLess:
      return b_.CreateNUWSub(b_.size(*object_, owner_), number(1));
    case Change::Relocation:
      return b_.size(*object_, owner_);
    case Change::ToArgument:
      return argument(routine_.parameters[0].kind == Parameter::Other ? 1 : 0);
    case Change::ToPeer:
      return peerSize();
    case Change::Swap:
      return b_.size(*argument(0), owner_);
    }
    return nullptr;
  }

  /// What is moved into itself may be left with any size.
  llvm::Value *peerSize() {
    const bool mayBeItself = routine_.parameters[0].isWritable && routine_.name != "constructor";
    return mayBeItself ? b_.CreateSelect(b_.CreateICmpEQ(object_, argument(0)),
                                         b_.any(*b_.sizeType()), b_.size(*argument(0), owner_))
                       : b_.size(*argument(0), owner_);
  }

  void forgetChanged(Change change) {
    if (change == Change::Unknown)
      b_.forget(*object_, owner_);
    for (const Parameter &parameter : routine_.parameters)
      if (parameter.container && parameter.isWritable && parameter.argument != nullptr)
        b_.forget(*own(parameter.argument), *parameter.container);
  }

  /// The containers among the arguments, which an element may point at from now on.
  void letEscape() {
    for (const Parameter &parameter : routine_.parameters)
      if (parameter.container && parameter.argument != nullptr &&
          (parameter.isKept || (parameter.isConverted && routine_.conduct.reachesOut)))
        b_.writeTo(own(parameter.argument))->addParamAttr(0, llvm::Attribute::ReadOnly);
  }

  void overwriteElements() {
    llvm::Value *elements =
        (owner_.family & indexed) != 0 ? b_.data(*object_, owner_) : b_.any(*b_.getPtrTy());
    llvm::CallInst *write = b_.writeTo(elements);
    tag(*write, owner_.isFlat ? Tag::SparesCells : Tag::WritesElements);
  }

  [[nodiscard]] const Parameter *parameterOf(const llvm::Argument &passed) const {
    const auto found = llvm::find_if(
        routine_.parameters, [&](const Parameter &each) { return own(each.argument) == &passed; });
    return found != routine_.parameters.end() ? &*found : nullptr;
  }

  /// Gives the real function's result, if that is called.
  llvm::Value *doTheRest() {
    if (routine_.conduct.reachesOut)
      return callReal();
    if (routine_.conduct.allocates)
      b_.allocate(routine_.conduct.mayFail);
    llvm::SmallVector<llvm::Value *> pointers;
    llvm::SmallVector<unsigned> onlyRead;
    for (llvm::Argument &passed : model_.args()) {
      const Parameter *parameter = parameterOf(passed);
      if (&passed == object_ || &passed == own(routine_.allocator) ||
          !passed.getType()->isPointerTy() ||
          (parameter != nullptr &&
           (parameter->container || parameter->kind == Parameter::Iterator ||
            (parameter->isCopied && !parameter->isPointer))))
        continue;
      if (parameter != nullptr ? !parameter->isWritable : isInitializerList(passed))
        onlyRead.push_back(pointers.size());
      // What is passed on escapes, as it would into the container.
      pointers.push_back(parameter != nullptr && parameter->isCopied
                             ? static_cast<llvm::Value *>(b_.CreateLoad(b_.getPtrTy(), &passed))
                             : &passed);
    }
    const bool failsHere = routine_.conduct.mayFail && !routine_.conduct.allocates;
    if (pointers.empty() && !failsHere)
      return nullptr;
    llvm::CallInst *write = b_.writeTo(pointers);
    if (failsHere)
      write->setAttributes({});
    for (const unsigned index : onlyRead)
      write->addParamAttr(index, llvm::Attribute::ReadOnly);
    return nullptr;
  }

  /// Whether it is the pointer of a list that is passed in two parts.
  [[nodiscard]] bool isInitializerList(const llvm::Argument &passed) const {
    const Parameter *next = passed.getArgNo() + 1 < model_.arg_size()
                                ? parameterOf(*model_.getArg(passed.getArgNo() + 1))
                                : nullptr;
    return next != nullptr && next->kind == Parameter::InitializerList;
  }

  llvm::Value *callReal() {
    llvm::SmallVector<llvm::Value *> arguments;
    for (llvm::Argument &passed : model_.args()) {
      const Parameter *parameter = parameterOf(passed);
      const bool hasCells = &passed == object_ || (parameter != nullptr && parameter->container);
      arguments.push_back(hasCells ? b_.any(*passed.getType()) : &passed);
    }
    llvm::Function &real = *routine_.function;
    real.addFnAttr(Label::Modelled);
    llvm::CallInst *call = b_.CreateCall(&real, arguments);
    call->setCallingConv(real.getCallingConv());
    call->setAttributes(real.getAttributes().removeFnAttributes(real.getContext()));
    return call;
  }

  llvm::Value *element(llvm::Value &index) {
    llvm::Type *type = llvm::ArrayType::get(b_.getInt8Ty(), owner_.elementBytes);
    return b_.CreateGEP(type, b_.data(*object_, owner_), &index, "",
                        llvm::GEPNoWrapFlags::inBounds() | llvm::GEPNoWrapFlags::noUnsignedWrap());
  }

  llvm::Value &end() {
    auto &address = *llvm::cast<llvm::Instruction>(element(*b_.size(*object_, owner_)));
    tag(address, Tag::InObject);
    return address;
  }

  void failUnless(llvm::Value &holds) {
    auto *passed = llvm::BasicBlock::Create(model_.getContext(), "", &model_);
    auto *failed = llvm::BasicBlock::Create(model_.getContext(), "", &model_);
    b_.CreateCondBr(&holds, passed, failed);
    b_.SetInsertPoint(failed);
    llvm::CallInst *thrown = b_.writeTo({});
    thrown->setAttributes({});
    thrown->setDoesNotReturn();
    b_.CreateUnreachable();
    b_.SetInsertPoint(passed);
  }

  /// `npos`, or an index on that side of `start`. An empty string is found at the very end too.
  void giveIndex(llvm::Value &start, bool isForward) {
    llvm::Value *size = b_.size(*object_, owner_);
    llvm::Value *index = b_.CreateBinaryIntrinsic(
        isForward ? llvm::Intrinsic::umax : llvm::Intrinsic::umin, b_.any(*b_.sizeType()), &start);
    llvm::Value *isFound = b_.CreateICmpULE(index, size);
    b_.CreateRet(b_.CreateSelect(b_.CreateAnd(isFound, b_.any(*b_.getInt1Ty())), index,
                                 llvm::ConstantInt::getAllOnesValue(b_.sizeType())));
  }

  void giveObservation(Result result) {
    const auto size = [&] { return b_.size(*object_, owner_); };
    if (result == Result::CheckedSubscript)
      failUnless(*b_.CreateICmpULT(argument(0), size()));
    if (result == Result::Size)
      b_.CreateRet(b_.CreateZExtOrTrunc(size(), model_.getReturnType()));
    else if (result == Result::IndexFrom || result == Result::IndexUpTo)
      giveIndex(*argument(1), result == Result::IndexFrom);
    else if (result == Result::IsEmpty)
      b_.CreateRet(b_.CreateIsNull(size()));
    else if (result == Result::Data || result == Result::First)
      b_.CreateRet(b_.data(*object_, owner_));
    else if (result == Result::Last)
      b_.CreateRet(element(*b_.CreateNUWSub(size(), number(1))));
    else if (result == Result::Subscript || result == Result::CheckedSubscript)
      b_.CreateRet(element(*argument(0)));
    else if ((owner_.family & contiguous) != 0)
      giveIterator(result == Result::End ? end() : *b_.data(*object_, owner_));
    else
      giveIterator(*b_.marker(ModelMarker::Origin, *b_.getPtrTy(),
                              {b_.version(*object_, owner_), positionOf(result)}));
  }

  llvm::Value *positionOf(Result iterator) {
    if (iterator == Result::Begin)
      return number(0);
    llvm::Value *size = b_.size(*object_, owner_);
    return iterator == Result::End
               ? size
               : b_.CreateNUWSub(size, b_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, size,
                                                                b_.any(*b_.sizeType())));
  }

  void giveSuccessor(llvm::Value *versionBefore, llvm::Value *version) {
    llvm::Value *erased = b_.CreateBitOrPointerCast(argument(0), b_.getPtrTy());
    giveIterator(
        (owner_.family & contiguous) != 0
            ? *erased
            : *b_.marker(ModelMarker::Successor, *b_.getPtrTy(), {erased, versionBefore, version}));
  }

  /// Only an iterator's first word has a meaning. A reverse iterator may hold two iterators.
  void fill(llvm::Value &place, llvm::Value &word, std::uint64_t bytes) {
    for (std::uint64_t at = 0; at + wordBytes() <= bytes; at += wordBytes())
      b_.CreateStore(at % owner_.iteratorBytes == 0 ? &word : b_.any(*word.getType()),
                     b_.CreateConstInBoundsGEP1_64(b_.getInt8Ty(), &place, at));
  }

  void giveIterator(llvm::Value &word) {
    if (llvm::Argument *place = resultPlace()) {
      fill(*place, word, routine_.resultBytes);
      give(nullptr);
      return;
    }
    llvm::IRBuilder<> entry(&model_.getEntryBlock(), model_.getEntryBlock().begin());
    llvm::Value *place = entry.CreateAlloca(
        llvm::ArrayType::get(word.getType(), llvm::divideCeil(routine_.resultBytes, wordBytes())));
    fill(*place, word, routine_.resultBytes);
    b_.CreateRet(b_.CreateLoad(model_.getReturnType(), place));
  }

  void give(llvm::Value *ofReal) {
    llvm::Type &type = *model_.getReturnType();
    if (type.isVoidTy())
      b_.CreateRetVoid();
    else if (resultPlace() != nullptr)
      b_.CreateRet(resultPlace());
    else if (routine_.returnsObject)
      b_.CreateRet(object_);
    else
      b_.CreateRet(ofReal != nullptr ? ofReal : b_.any(type));
  }

  const Routine &routine_;
  const Container &owner_;
  llvm::Function &model_;
  ModelBuilder b_;
  llvm::Argument *object_;
};

} // namespace

void replaceByModels(llvm::ArrayRef<Routine> routines, bool hasTypes, bool areCharged) {
  for (const Routine &routine : routines) {
    llvm::Function &function = declareLike(*routine.function);
    routine.function->replaceAllUsesWith(&function);
    Model model(routine, function, hasTypes);
    if (areCharged && !routine.isOfIterator)
      model.writeCharge();
    if (routine.isOfIterator)
      model.writeForIterator();
    else
      model.writeForContainer();
  }
}

} // namespace scevd
