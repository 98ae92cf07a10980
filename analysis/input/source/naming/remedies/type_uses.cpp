// Each use is followed outwards for as long as the expression's type comes from the variable's, up
// to a place that has a type of its own. Any place that is not known to be one counts against it.

#include "analysis/input/source/naming/remedies/type_uses.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ParentMap.h>

namespace scevd {
namespace {

using namespace clang;

/// Whether the function takes a value of a fixed type there, and so does each of its overloads.
bool takesFixedType(const CallExpr &call, const Expr &argument) {
  const FunctionDecl *callee = call.getDirectCallee();
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  // The object of a member operator comes first among the arguments.
  const std::size_t position = llvm::find(call.arguments(), &argument) - call.arg_begin() -
                               (method != nullptr && isa<CXXOperatorCallExpr>(call) ? 1 : 0);
  if (callee == nullptr || !callee->hasPrototype() || position >= callee->getNumParams() ||
      callee->getPrimaryTemplate() != nullptr)
    return false;
  const auto typeIn = [&](const FunctionDecl &function) {
    return function.getParamDecl(position)->getType().getNonReferenceType();
  };
  if (method == nullptr || method->getOverloadedOperator() == OO_LessLess) {
    const auto *name = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
    return name != nullptr && !name->hadMultipleCandidates();
  }
  return llvm::all_of(method->getParent()->lookup(method->getDeclName()), [&](const Decl *each) {
    const auto *overload = dyn_cast<FunctionDecl>(each);
    return overload != nullptr &&
           (position >= overload->getNumParams() ||
            callee->getASTContext().hasSameUnqualifiedType(typeIn(*overload), typeIn(*callee)));
  });
}

class Uses final : public ConstDynamicRecursiveASTVisitor {
public:
  Uses(const VarDecl &variable, const FunctionDecl &function)
      : variable_(variable), function_(function), parents_(function.getBody()) {}

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    return name->getDecl() != &variable_ ||
           (name->isNonOdrUse() != NOUR_Unevaluated && isSafe(*name));
  }

private:
  [[nodiscard]] bool isSafe(const Expr &use) const {
    // A use within a type, as in `decltype(i)`, has no parent.
    const Stmt *parent = parents_.getParent(&use);
    if (parent == nullptr)
      return false;
    const auto *outer = dyn_cast<Expr>(parent);
    if (outer == nullptr)
      return isSafeIn(*parent, use);
    if (const auto *cast = dyn_cast<ExplicitCastExpr>(outer))
      return !cast->isGLValue() && !isa<BuiltinBitCastExpr>(cast);
    if (const auto *binary = dyn_cast<BinaryOperator>(outer))
      return binary->isComparisonOp() || binary->isLogicalOp() ||
             (binary->isAssignmentOp() && binary->getRHS() == &use) ||
             !binary->getType()->isIntegerType() || isSafe(*outer);
    if (const auto *unary = dyn_cast<UnaryOperator>(outer))
      return unary->getOpcode() != UO_AddrOf && isSafe(*outer);
    if (const auto *choice = dyn_cast<ConditionalOperator>(outer))
      return choice->getCond() == &use || isSafe(*outer);
    if (const auto *call = dyn_cast<CallExpr>(outer))
      return (use.isPRValue() || isa<MaterializeTemporaryExpr>(use)) && takesFixedType(*call, use);
    // In C++, braces forbid a conversion to a narrower type.
    if (isa<InitListExpr, DesignatedInitExpr>(outer))
      return !function_.getLangOpts().CPlusPlus && use.isPRValue() && isSafe(*outer);
    return isa<ArraySubscriptExpr, CompoundLiteralExpr>(outer) ||
           (isa<ParenExpr, ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr>(outer) &&
            isSafe(*outer));
  }

  [[nodiscard]] bool isSafeIn(const Stmt &statement, const Expr &use) const {
    if (const auto *declaration = dyn_cast<DeclStmt>(&statement))
      return use.isPRValue() && llvm::none_of(declaration->decls(), [](const Decl *declared) {
               const auto *variable = dyn_cast<VarDecl>(declared);
               return variable != nullptr &&
                      variable->getType()->getContainedDeducedType() != nullptr;
             });
    if (!isa<ReturnStmt>(statement))
      return !isa<AsmStmt>(statement);
    for (const Stmt *around = &statement; around != nullptr; around = parents_.getParent(around))
      if (isa<LambdaExpr>(around))
        return false;
    return function_.getDeclaredReturnType()->getContainedDeducedType() == nullptr;
  }

  const VarDecl &variable_;
  const FunctionDecl &function_;
  ParentMap parents_;
};

} // namespace

bool onlyValueMatters(const VarDecl &variable, const FunctionDecl &function) {
  return Uses(variable, function).TraverseStmt(function.getBody());
}

} // namespace scevd
