#include "analysis/program/pointers/allocators.h"

#include "analysis/ir/trust.h"
#include "analysis/program/world.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using Role = Allocators::Role;

Role roleInLibrary(const llvm::CallBase &call) {
  if (trustIn(call) != Trust::Library || !isAllocator(*call.getCalledFunction()))
    return Role::None;
  const llvm::StringRef name = call.getCalledFunction()->getName();
  const bool takesPointer = call.arg_size() > 0 && call.getArgOperand(0)->getType()->isPointerTy();
  if (name == "free" || name.starts_with("_Zdl") || name.starts_with("_Zda"))
    return takesPointer && call.getType()->isVoidTy() ? Role::Frees : Role::None;
  if (!call.getType()->isPointerTy())
    return Role::None;
  if (name == "realloc" && takesPointer)
    return Role::Reallocates;
  return llvm::is_contained({"malloc", "calloc", "aligned_alloc"}, name) ||
                 name.starts_with("_Znw") || name.starts_with("_Zna")
             ? Role::Allocates
             : Role::None;
}

bool leavesAlone(const llvm::User &user) {
  const auto *fill = llvm::dyn_cast<llvm::MemSetInst>(&user);
  return llvm::isa<llvm::ICmpInst, llvm::ReturnInst>(user) ||
         (fill != nullptr &&
          llvm::PatternMatch::match(fill->getValue(), llvm::PatternMatch::m_Zero()));
}

} // namespace

Role Allocators::roleOf(const llvm::CallBase &call) {
  if (llvm::Function *callee = bodyOf(call))
    return call.getType()->isPointerTy() && isWrapper(*callee) ? Role::Allocates : Role::None;
  return roleInLibrary(call);
}

bool Allocators::isWrapper(llvm::Function &function) {
  constexpr unsigned deepest = 8;
  if (depth_ == deepest || !wrappers_.try_emplace(&function, false).second)
    return wrappers_.lookup(&function);
  llvm::SetVector<llvm::Value *> results;
  for (const llvm::ReturnInst *exit : returnsOf(function))
    results.insert(exit->getReturnValue());
  for (std::size_t next = 0; next < results.size(); ++next)
    if (auto *phi = llvm::dyn_cast<llvm::PHINode>(results[next]))
      results.insert_range(phi->incoming_values());
  const auto isNew = [&](llvm::Value *result) {
    if (llvm::isa<llvm::ConstantPointerNull>(result))
      return !function.nullPointerIsDefined();
    const auto *call = llvm::dyn_cast<llvm::CallBase>(result);
    return (llvm::isa<llvm::PHINode>(result) ||
            (call != nullptr && roleOf(*call) == Role::Allocates)) &&
           llvm::all_of(result->users(), [&](llvm::User *user) {
             return (llvm::isa<llvm::PHINode>(user) && results.contains(user)) ||
                    leavesAlone(*user);
           });
  };
  ++depth_;
  const bool wraps =
      llvm::any_of(results, llvm::IsaPred<llvm::CallBase>) && llvm::all_of(results, isNew);
  --depth_;
  return wrappers_[&function] = wraps;
}

} // namespace scevd
