// Only the first comparison of a `for` or `while` is changed. It is evaluated on every entry, so
// reading its bound just before cannot fault where the old code did not, provided that nothing
// that ran in between could change the bound or leave.

#include "analysis/input/source/naming/remedies/copying.h"

#include <clang/AST/ExprCXX.h>

namespace scevd {

using namespace clang;

const Expr *boundToCopy(const LoopSyntax &loop) {
  const BinaryOperator *test = loop.comparisons().front();
  // A jump into the loop would pass the copy.
  if (test == nullptr || isa<DoStmt>(loop.written.statement) || loop.written.jumpInto != nullptr ||
      !canPassStart(loop))
    return nullptr;
  for (const auto &[side, other] :
       {std::pair(test->getRHS(), test->getLHS()), std::pair(test->getLHS(), test->getRHS())}) {
    // Parentheses stay, since they may be the ends of a macro.
    const Expr &bound = *side->IgnoreImpCasts();
    const QualType type = bound.getType();
    // The text of a conversion is that of the object, which is not what to copy.
    const auto *call = dyn_cast<CXXMemberCallExpr>(&bound);
    if (!(type->isIntegralOrEnumerationType() || type->isPointerType()) ||
        (call != nullptr && isa_and_nonnull<CXXConversionDecl>(call->getDirectCallee())) ||
        !mayLieInMemory(loop, bound) || changesInLoop(loop, bound))
      continue;
    if (effectOf(&bound, loop) != Effect::Some && effectOf(other, loop) == Effect::None)
      return &bound;
  }
  return nullptr;
}

std::optional<Remedy> copyBound(const LoopSyntax &loop) {
  const Expr *bound = boundToCopy(loop);
  return bound != nullptr ? copyToLocals(loop, Code::CopyBound, {{"bound", {bound}}})
                          : std::nullopt;
}

} // namespace scevd
