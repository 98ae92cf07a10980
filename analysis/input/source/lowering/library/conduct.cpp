#include "analysis/input/source/lowering/library/conduct.h"

#include "analysis/input/source/ast/standard.h"
#include "analysis/ir/trust.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

/// Whether the user wrote no code for it. The compiler's own members only call those of the parts.
bool isNotUsers(const clang::FunctionDecl &function) {
  return function.isDefaulted() || function.isReservedGlobalPlacementOperator() ||
         isLibrarys(function);
}

bool isException(const clang::CXXRecordDecl &record) {
  return isStandard(&record, "exception") || llvm::any_of(record.bases(), [](const auto &base) {
           return isException(*base.getType()->getAsCXXRecordDecl());
         });
}

bool isVariable(const llvm::Value *operand) {
  const auto *global =
      llvm::isa<llvm::Constant>(operand) && operand->getType()->isPointerTy()
          ? llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(operand))
          : nullptr;
  return global != nullptr && !global->isConstant();
}

} // namespace

/// The parts of a container that are compiled into the library have names that are reserved.
Conduct Conducts::withoutBody(const llvm::Function &function) const {
  if (isAllocator(function))
    return {.allocates = true, .mayFail = !function.doesNotThrow()};
  if (function.isIntrinsic() || function.doesNotReturn())
    return {.mayFail = function.doesNotReturn()};
  const clang::FunctionDecl *declaration = declarations_.lookup(&function);
  if (declaration == nullptr || !isLibrarys(*declaration)) {
    const bool supportsExceptions = declaration == nullptr && function.getName().starts_with("_");
    return {.reachesOut = !supportsExceptions &&
                          !llvm::is_contained({"memchr", "memcmp", "strlen", "wcslen", "wmemchr",
                                               "wmemcmp", "wmemcpy", "wmemmove", "wmemset"},
                                              function.getName())};
  }
  const auto *owner = llvm::dyn_cast<clang::CXXRecordDecl>(declaration->getDeclContext());
  const bool isPart =
      isReserved(*declaration) || (owner != nullptr && (isReserved(*owner) || isException(*owner)));
  const bool isOfContainer = familyOf(owner) || isStandard(owner, "allocator");
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(declaration);
  return {.reachesOut = !isPart && !isOfContainer,
          .allocates =
              isOfContainer && !(method != nullptr && method->isConst() && function.doesNotThrow()),
          .mayFail = !function.doesNotThrow()};
}

const Conducts::Own &Conducts::ownOf(const llvm::Function &function) {
  const auto [known, isNew] = own_.try_emplace(&function);
  Own &own = known->second;
  if (!isNew)
    return own;
  const clang::FunctionDecl *declaration = declarations_.lookup(&function);
  if (function.isDeclaration())
    own.conduct = withoutBody(function);
  else
    own.conduct.reachesOut = declaration != nullptr && !isNotUsers(*declaration);
  if (own.conduct.reachesOut)
    return own;
  for (const llvm::Instruction &instruction : llvm::instructions(function)) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call != nullptr && call->getCalledFunction() != nullptr && !isReplacedCopy(*call))
      own.callees.push_back(call->getCalledFunction());
    else if (call != nullptr || instruction.isAtomic())
      own.conduct.reachesOut = true;
    own.conduct.reachesOut |= llvm::any_of(instruction.operand_values(), isVariable);
  }
  return own;
}

Conduct Conducts::of(const llvm::Function &function) {
  Conduct all;
  llvm::SmallSetVector<const llvm::Function *, 32> reached;
  reached.insert(&function);
  for (std::size_t next = 0; next < reached.size() && !all.reachesOut; ++next) {
    const Own &own = ownOf(*reached[next]);
    all.reachesOut |= own.conduct.reachesOut;
    all.allocates |= own.conduct.allocates;
    all.mayFail |= own.conduct.mayFail;
    reached.insert_range(own.callees);
  }
  all.mayFail = (all.mayFail || all.reachesOut) && !function.doesNotThrow();
  return all;
}

} // namespace scevd
