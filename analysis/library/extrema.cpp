#include "analysis/library/extrema.h"

#include "analysis/ir/tags.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace scevd {
namespace {

llvm::LoadInst *readAtOnce(llvm::CallBase &call) {
  auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(&call);
  auto *load = llvm::dyn_cast<llvm::LoadInst>(invoke != nullptr ? &invoke->getNormalDest()->front()
                                                                : call.getNextNode());
  return load != nullptr && call.hasOneUse() && load->getPointerOperand() == &call &&
                 load->isSimple() && load->getType()->isIntegerTy()
             ? load
             : nullptr;
}

} // namespace

void replaceExtrema(llvm::Function &function, llvm::StringRef name, unsigned bits, bool isSigned) {
  if (!llvm::is_contained({"min", "max", "clamp"}, name) ||
      function.arg_size() != (name == "clamp" ? 3 : 2))
    return;
  const auto least = isSigned ? llvm::Intrinsic::smin : llvm::Intrinsic::umin;
  const auto greatest = isSigned ? llvm::Intrinsic::smax : llvm::Intrinsic::umax;
  for (llvm::User *user : llvm::make_early_inc_range(function.users())) {
    auto *call = llvm::dyn_cast<llvm::CallBase>(user);
    llvm::LoadInst *read =
        call != nullptr && call->getCalledFunction() == &function ? readAtOnce(*call) : nullptr;
    if (read == nullptr || !read->getType()->isIntegerTy(bits))
      continue;
    llvm::IRBuilder<> builder(read);
    const auto operand = [&](unsigned index) {
      llvm::Instruction *load = builder.Insert(read->clone());
      load->setOperand(0, call->getArgOperand(index));
      return load;
    };
    llvm::Value *first = operand(0);
    llvm::Value *value =
        builder.CreateBinaryIntrinsic(name == "min" ? least : greatest, first, operand(1));
    if (name == "clamp")
      value = builder.CreateBinaryIntrinsic(least, value, operand(2));
    read->replaceAllUsesWith(value);
    read->eraseFromParent();
    if (auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(call))
      call = llvm::changeToCall(invoke);
    call->eraseFromParent();
  }
}

void replaceBoundedAdvance(llvm::Function &function, std::uint64_t elementBytes) {
  if (function.arg_size() != 4 || !function.getArg(3)->getType()->isPointerTy() ||
      function.getReturnType() != function.getArg(2)->getType())
    return;
  const auto linkage = function.getLinkage();
  function.deleteBody();
  function.setLinkage(linkage);
  llvm::IRBuilder<> b(llvm::BasicBlock::Create(function.getContext(), "", &function));
  llvm::Value *place = function.getArg(1);
  llvm::Value *wanted = function.getArg(2);
  llvm::Value *start = b.CreateLoad(b.getPtrTy(), place);
  llvm::Type *element = llvm::ArrayType::get(b.getInt8Ty(), elementBytes);
  llvm::Type *number = wanted->getType();
  auto *bytes = llvm::cast<llvm::Instruction>(
      b.CreateSub(b.CreatePtrToInt(function.getArg(3), number), b.CreatePtrToInt(start, number)));
  tag(*bytes, Tag::PointerDifference);
  llvm::Value *room = b.CreateExactSDiv(bytes, llvm::ConstantInt::get(number, elementBytes));
  const auto within = [&](llvm::Intrinsic::ID side) {
    return b.CreateBinaryIntrinsic(side, room, llvm::ConstantInt::get(number, 0));
  };
  llvm::Value *step = b.CreateBinaryIntrinsic(
      llvm::Intrinsic::smax,
      b.CreateBinaryIntrinsic(llvm::Intrinsic::smin, wanted, within(llvm::Intrinsic::smax)),
      within(llvm::Intrinsic::smin));
  b.CreateStore(b.CreateInBoundsGEP(element, start, step), place);
  b.CreateRet(b.CreateNSWSub(wanted, step));
}

} // namespace scevd
