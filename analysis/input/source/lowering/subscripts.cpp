#include "analysis/input/source/lowering/subscripts.h"

#include "analysis/ir/tags.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <map>

namespace scevd {
namespace {

using namespace clang;

/// Real code overruns a struct's last member on purpose, and reads a whole matrix as `m[0][i]`.
bool keepsToItsSize(const Expr &array, const ASTContext &context) {
  if (const auto *row = dyn_cast<ArraySubscriptExpr>(&array))
    return !row->getIdx()->isIntegerConstantExpr(context);
  // The linker may put a longer one in its place, or more of its kind behind it.
  if (const auto *reference = dyn_cast<DeclRefExpr>(&array))
    return !reference->getDecl()->isWeak() &&
           llvm::none_of(
               reference->getDecl()->attrs(),
               llvm::IsaPred<SectionAttr, PragmaClangBSSSectionAttr, PragmaClangDataSectionAttr,
                             PragmaClangRodataSectionAttr, PragmaClangRelroSectionAttr>);
  return isa<MemberExpr>(array) &&
         !array.isFlexibleArrayMemberLike(context, LangOptions::StrictFlexArraysLevelKind::Default);
}

} // namespace

void tagSubscripts(const Survey &survey, llvm::Function &function) {
  const ASTContext &context = survey.function->getASTContext();
  const SourceManager &sources = context.getSourceManager();
  // By line, column and size. In a macro, several subscripts may have the same.
  std::map<std::tuple<unsigned, unsigned, std::uint64_t>, bool> reliable;
  for (const Expr *expression : survey.expressions) {
    const auto *subscript = dyn_cast<ArraySubscriptExpr>(expression);
    const Expr *array =
        subscript != nullptr ? subscript->getBase()->IgnoreParenImpCasts() : nullptr;
    const ConstantArrayType *type =
        array != nullptr ? context.getAsConstantArrayType(array->getType()) : nullptr;
    if (type == nullptr || type->getZExtSize() < 2)
      continue;
    for (const PresumedLoc place : debugPlacesOf(*subscript, sources))
      reliable.try_emplace({place.getLine(), place.getColumn(), type->getZExtSize()}, true)
          .first->second &= keepsToItsSize(*array, context);
  }
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    const auto *gep = dyn_cast<llvm::GetElementPtrInst>(&instruction);
    const llvm::DebugLoc &place = instruction.getDebugLoc();
    if (gep != nullptr && place && gep->getNumIndices() == 2 &&
        gep->getSourceElementType()->isArrayTy() &&
        reliable[{place.getLine(), place.getCol(),
                  gep->getSourceElementType()->getArrayNumElements()}])
      tag(instruction, Tag::Subscript);
  }
}

} // namespace scevd
