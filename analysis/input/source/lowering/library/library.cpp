#include "analysis/input/source/lowering/library/library.h"

#include "analysis/input/source/ast/standard.h"
#include "analysis/input/source/lowering/generator.h"
#include "analysis/input/source/lowering/library/routines.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/trust.h"
#include "analysis/library/cells.h"
#include "analysis/library/extrema.h"
#include "analysis/library/models.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

bool hasConstantContainer(const clang::Stmt *code) {
  const auto *constant = llvm::dyn_cast_or_null<clang::ConstantExpr>(code);
  return (constant != nullptr && holdsContainer(constant->getType())) ||
         (code != nullptr && llvm::any_of(code->children(), hasConstantContainer));
}

/// A temporary has no declaration, and only a string can be both constant and not empty.
bool mayBeBuiltByCompiler(const llvm::AllocaInst &local, const Declarations &declarations) {
  // The parameters of a helper that Clang makes were declared on its stack, and are gone.
  const clang::Decl *declared =
      declarations.contains(local.getFunction()) ? declarationOf(local) : nullptr;
  if (const auto *variable = llvm::dyn_cast_or_null<clang::VarDecl>(declared))
    return holdsContainer(variable->getType()) &&
           (variable->isConstexpr() || hasConstantContainer(variable->getInit()));
  const auto *type = llvm::dyn_cast<llvm::StructType>(local.getAllocatedType());
  return type != nullptr && type->hasName() &&
         type->getName().rtrim(".0123456789").ends_with("::basic_string");
}

/// A container that the compiler builds has the library's layout, so its cells are unknown. An
/// empty one that is all zeros has the same in both.
void hideConstantContainers(llvm::Module &module, const Declarations &declarations) {
  for (const auto &[value, declaration] : globalsOf(module)) {
    auto &global = *const_cast<llvm::GlobalVariable *>(llvm::cast<llvm::GlobalVariable>(value));
    if (global.hasInitializer() && !global.getInitializer()->isNullValue() &&
        holdsContainer(declaration->getType())) {
      global.setExternallyInitialized(true);
      global.setConstant(false);
    }
  }
  for (llvm::Function &function : module) {
    llvm::SmallPtrSet<const llvm::Value *, 4> locals;
    for (llvm::Instruction &each : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (const auto *local = llvm::dyn_cast<llvm::AllocaInst>(&each);
          local != nullptr && mayBeBuiltByCompiler(*local, declarations))
        locals.insert(local);
      else if (!locals.empty() && llvm::isa<llvm::StoreInst, llvm::MemIntrinsic>(each))
        if (llvm::Value *written = llvm::getUnderlyingObject(
                each.getOperand(llvm::isa<llvm::StoreInst>(each) ? 1 : 0));
            locals.contains(written))
          ModelBuilder(*each.getNextNode()).writeTo(written);
    }
  }
}

/// What only the replaced functions called.
void deleteUnused(llvm::Module &module, const Declarations &declarations) {
  for (bool deleted = true; std::exchange(deleted, false);)
    for (llvm::Function &function : llvm::make_early_inc_range(module))
      if (const clang::FunctionDecl *declaration = declarations.lookup(&function);
          function.use_empty() && function.isDiscardableIfUnused() && declaration != nullptr &&
          isLibrarys(*declaration)) {
        function.eraseFromParent();
        deleted = true;
      }
}

void modelExtrema(const Declarations &declarations, llvm::Module &module) {
  for (llvm::Function &function : module) {
    const clang::FunctionDecl *declaration = declarations.lookup(&function);
    if (declaration == nullptr || declaration->getIdentifier() == nullptr ||
        !declaration->isInStdNamespace() || !declaration->getReturnType()->isReferenceType())
      continue;
    const clang::QualType type = declaration->getReturnType().getNonReferenceType();
    if (type->isIntegerType() && !type->isEnumeralType() && !type.isVolatileQualified() &&
        function.arg_size() == declaration->getNumParams() && isLibrarys(*declaration))
      replaceExtrema(function, declaration->getName(),
                     declaration->getASTContext().getTypeSize(type), type->isSignedIntegerType());
  }
}

/// libstdc++ moves on by a bounded distance in five branches, as `views::drop` does.
void modelBoundedAdvances(const Declarations &declarations, llvm::Module &module) {
  for (llvm::Function &function : module) {
    const auto *call = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(declarations.lookup(&function));
    if (call == nullptr || call->getNumParams() != 3 ||
        call->getParent()->getName() != "__advance_fn" || !isLibrarys(*call))
      continue;
    const clang::ASTContext &context = call->getASTContext();
    const clang::QualType iterator = call->getParamDecl(2)->getType();
    if (!context.hasSameType(iterator, call->getParamDecl(0)->getType().getNonReferenceType()))
      continue;
    if (const clang::QualType element = pointeeOfIterator(iterator); !element.isNull())
      replaceBoundedAdvance(function, context.getTypeSizeInChars(element).getQuantity());
  }
}

} // namespace

PointingIterators modelLibrary(llvm::Module &module, llvm::ArrayRef<Survey> subjects, bool hasTypes,
                               bool areCharged) {
  if (llvm::any_of(subjects, [](const Survey &each) { return isLibrarys(*each.function); }))
    return {};
  const Declarations declarations = functionDeclarationsOf(module);
  modelExtrema(declarations, module);
  modelBoundedAdvances(declarations, module);
  PointingIterators pointing;
  std::vector<Routine> routines = findRoutines(module, declarations, pointing);
  if (routines.empty())
    return {};
  if (replacesAllocator(module))
    for (Routine &routine : routines)
      routine.conduct.reachesOut |= routine.conduct.allocates;
  hideConstantContainers(module, declarations);
  replaceByModels(routines, hasTypes, areCharged);
  deleteUnused(module, declarations);
  return pointing;
}

} // namespace scevd
