#include "analysis/ir/trust.h"

#include "analysis/ir/analyses.h"
#include "analysis/ir/libc.h"
#include "analysis/ir/tags.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace scevd {
namespace {

constexpr llvm::StringLiteral standInSuffix = ".replaceable";

bool isStandIn(const llvm::CallBase &call) {
  const llvm::Function *callee = call.getCalledFunction();
  return callee != nullptr && callee->hasFnAttribute(Label::StandIn);
}

llvm::Function &standInFor(llvm::Function &callee, llvm::ArrayRef<llvm::Value *> operands) {
  llvm::Module &module = *callee.getParent();
  const std::string name = (callee.getName() + standInSuffix).str();
  if (llvm::Function *known = module.getFunction(name))
    return *known;
  auto *type = llvm::FunctionType::get(
      callee.getReturnType(), llvm::map_to_vector(operands, std::mem_fn(&llvm::Value::getType)),
      false);
  llvm::Function &made = *llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage,
                                                 callee.getAddressSpace(), name, &module);
  made.addFnAttr(Label::StandIn);
  made.setDoesNotAccessMemory();
  made.setDoesNotThrow();
  made.setWillReturn();
  for (llvm::Argument &parameter : made.args())
    if (parameter.getArgNo() == 0 && !type->getReturnType()->isVoidTy())
      parameter.addAttr(llvm::Attribute::Returned);
    else
      parameter.addAttr(
          llvm::Attribute::getWithCaptureInfo(module.getContext(), llvm::CaptureInfo::none()));
  return made;
}

/// Leaves of the call only what its own attributes say.
void hideCallee(llvm::CallBase &call) {
  if (returnsTwice(call))
    call.addFnAttr(llvm::Attribute::ReturnsTwice);
  call.setCalledOperand(llvm::PoisonValue::get(call.getCalledOperand()->getType()));
}

} // namespace

Trust trustIn(const llvm::CallBase &call) {
  if (isStandIn(call))
    return Trust::NoInterposition;
  const llvm::Function *callee = call.getCalledFunction();
  return callee != nullptr && !call.isNoBuiltin() && !isInSight(*callee) && hasLibraryName(*callee)
             ? Trust::Library
             : Trust::None;
}

bool mayWriteIfReplaced(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return instruction.mayWriteToMemory() ||
         (call != nullptr && !call->getAttributes().getMemoryEffects().onlyReadsMemory() &&
          trustIn(*call) == Trust::Library);
}

llvm::StringRef trustedName(const llvm::Function &callee) {
  llvm::StringRef name = callee.getName();
  name.consume_back(standInSuffix);
  return name;
}

void trust(llvm::CallBase &call) {
  if (isStandIn(call) && !call.getType()->isVoidTy())
    call.replaceAllUsesWith(call.getArgOperand(0));
  else if (trustIn(call) == Trust::Library)
    describeTrusted(call);
}

void forgetCallee(llvm::CallBase &call) {
  for (const auto kind :
       {llvm::Attribute::Memory, llvm::Attribute::NoUnwind, llvm::Attribute::WillReturn})
    call.removeFnAttr(kind);
  hideCallee(call);
}

void distrust(llvm::CallBase &call) {
  for (const auto kind : {llvm::Attribute::NoUnwind, llvm::Attribute::WillReturn})
    if (call.hasFnAttr(kind))
      call.addFnAttr(kind);
  hideCallee(call);
}

bool mayBeReplaced(const llvm::GlobalObject &global) {
  const auto *function = llvm::dyn_cast<llvm::Function>(&global);
  if (global.isDeclaration() ||
      (function != nullptr && function->hasFnAttribute(llvm::Attribute::AlwaysInline)))
    return false;
  if (global.hasAvailableExternallyLinkage())
    return function != nullptr && function->hasFnAttribute(Label::InlineOnly);
  return global.hasExternalLinkage() && !global.isDSOLocal() &&
         global.getParent()->getTargetTriple().isOSBinFormatELF();
}

void addStandIn(llvm::CallBase &call) {
  llvm::Function &callee = *call.getCalledFunction();
  llvm::SmallVector<llvm::Value *> operands;
  if (!call.getType()->isVoidTy())
    operands.push_back(&call);
  for (const llvm::Argument &parameter : callee.args())
    if (parameter.getType()->isPointerTy())
      operands.push_back(call.getArgOperand(parameter.getArgNo()));
  llvm::Instruction *after = call.getNextNode();
  if (auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(&call))
    after = llvm::SplitBlockPredecessors(invoke->getNormalDest(), invoke->getParent(), "")
                ->getTerminator();
  llvm::IRBuilder<> builder(after);
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  llvm::CallInst *standIn = builder.CreateCall(&standInFor(callee, operands), operands);
  tag(*standIn, Tag::Inlined);
  call.replaceUsesWithIf(standIn, [&](const llvm::Use &use) { return use.getUser() != standIn; });
}

bool isInSight(const llvm::Function &function) {
  return !function.isDeclarationForLinker() || function.hasFnAttribute(Label::Defined);
}

bool hasLibraryName(const llvm::Function &function) {
  // The rules on strings know these, and LLVM does not.
  static const llvm::StringSet<> ofCharacters{
      "isalnum", "isalpha", "isblank",  "isgraph", "islower", "isprint",      "ispunct",
      "isspace", "isupper", "isxdigit", "tolower", "toupper", "__ctype_b_loc"};
  llvm::LibFunc known{};
  return !function.isIntrinsic() &&
         (ofCharacters.contains(function.getName()) || function.getName() == anyAllocation ||
          libraryInfoFor(function).getLibFunc(function.getName(), known));
}

bool isAllocator(const llvm::GlobalValue &function) {
  static const llvm::StringSet<> names{"malloc", "calloc",        "realloc",      "reallocf",
                                       "free",   "aligned_alloc", "reallocarray", "memalign",
                                       "valloc", "pvalloc",       "strdup",       "strndup",
                                       "sbrk",   "_sbrk",         "__strdup",     "__strndup"};
  const llvm::StringRef name = function.getName();
  const auto isOperator = [&](llvm::StringRef start) { return name.starts_with(start); };
  // The placement forms are inline, and take the memory that they are given.
  return names.contains(name) || name == anyAllocation ||
         (!function.hasLinkOnceLinkage() &&
          llvm::any_of(std::array{"_Znw", "_Zna", "_Zdl", "_Zda", "??2@", "??3@", "??_U@", "??_V@"},
                       isOperator));
}

bool replacesAllocator(const llvm::Module &module) {
  return llvm::any_of(module.global_values(), [](const llvm::GlobalValue &global) {
    return global.getName().starts_with("_ZSt15set_new_handler") ||
           global.getName().starts_with("?set_new_handler@std@") ||
           (!global.isDeclarationForLinker() && !global.hasLocalLinkage() && isAllocator(global));
  });
}

bool isReplacedCopy(const llvm::CallBase &call) {
  const auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&call);
  if (bulk == nullptr)
    return false;
  const char *copier = llvm::isa<llvm::MemMoveInst>(bulk) ? "memmove" : "memcpy";
  const llvm::Function *own =
      call.getModule()->getFunction(llvm::isa<llvm::MemSetInst>(bulk) ? "memset" : copier);
  return own != nullptr && !own->isDeclarationForLinker() &&
         llvm::any_of(llvm::instructions(*own), [](const llvm::Instruction &each) {
           const auto *store = llvm::dyn_cast<llvm::StoreInst>(&each);
           return store != nullptr ? llvm::isa<llvm::GlobalValue>(
                                         llvm::getUnderlyingObject(store->getPointerOperand()))
                                   : each.mayWriteToMemory() &&
                                         !llvm::isa<llvm::IntrinsicInst, llvm::LoadInst>(each);
         });
}

bool maySetErrno(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && call->getCalledFunction() != nullptr &&
         (isAllocator(*call->getCalledFunction()) || call->hasFnAttr(setsErrnoAttribute));
}

bool mayBeErrno(const llvm::LoadInst &load) {
  const llvm::Value *object = llvm::getUnderlyingObject(load.getPointerOperand());
  if (llvm::isIdentifiedObject(object))
    return llvm::isa<llvm::GlobalVariable>(object) && object->getName() == "errno";
  const auto *call = llvm::dyn_cast<llvm::CallBase>(object);
  if (call != nullptr && call->getCalledOperand()->getName().contains("errno"))
    return true;
  // It is an `int`, and no member of anything.
  const auto *member = llvm::dyn_cast<llvm::GEPOperator>(load.getPointerOperand());
  return load.getType()->isIntegerTy(libraryInfoFor(*load.getFunction()).getIntSize()) &&
         (member == nullptr || !member->getSourceElementType()->isStructTy());
}

} // namespace scevd
