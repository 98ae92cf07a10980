#include "analysis/input/source/naming/remedies/effects.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>

namespace scevd {
namespace {

using namespace clang;

/// What an assignment, `++` or `--` sets.
const Expr *setBy(const Stmt &statement) {
  const auto *unary = dyn_cast<UnaryOperator>(&statement);
  return unary != nullptr && unary->getOpcode() == UO_AddrOf ? nullptr : exposedBy(statement);
}

/// The variable, if the expression names one that lives in the call's own frame.
const VarDecl *localIn(const Expr &expression) {
  const auto *name = dyn_cast<DeclRefExpr>(&expression);
  const VarDecl *variable = variableIn(name);
  return variable != nullptr && variable->hasLocalStorage() &&
                 !variable->getType()->isReferenceType() &&
                 !name->refersToEnclosingVariableOrCapture()
             ? variable
             : nullptr;
}

/// Whether a pointer, a reference or a closure may come to reach the variable.
bool escapes(const VarDecl &variable, const Survey &survey) {
  llvm::SmallPtrSet<const Expr *, 16> readOrSet;
  for (const Expr *expression : survey.expressions) {
    const auto *read = dyn_cast<ImplicitCastExpr>(expression);
    if (read != nullptr && read->getCastKind() == CK_LValueToRValue)
      readOrSet.insert(read->getSubExpr()->IgnoreParens());
    else if (const Expr *target = setBy(*expression))
      readOrSet.insert(target);
    else if (isa<DeclRefExpr>(expression) && variableIn(expression) == &variable &&
             !readOrSet.contains(expression))
      return true;
  }
  return false;
}

bool isDeclaredPure(const FunctionDecl &callee) {
  return callee.hasAttr<PureAttr>() || callee.hasAttr<ConstAttr>() ||
         callee.getBuiltinID() == Builtin::BIstrlen;
}

bool mayLeave(const Stmt &part) {
  const auto *downcast = dyn_cast<CXXDynamicCastExpr>(&part);
  return isa<CXXThrowExpr, StmtExpr, CoroutineSuspendExpr, CXXTypeidExpr>(part) ||
         (downcast != nullptr && downcast->isGLValue());
}

bool touchesMore(const Stmt &part) {
  const auto *value = dyn_cast<Expr>(&part);
  return isa<CXXNewExpr, CXXDeleteExpr, CXXBindTemporaryExpr, AtomicExpr, VAArgExpr, AsmStmt,
             PseudoObjectExpr>(part) ||
         (value != nullptr &&
          (value->getType().isVolatileQualified() || value->getType()->isAtomicType()));
}

bool runsCodeAtItsEnd(const Decl *declared) {
  const auto *variable = dyn_cast<VarDecl>(declared);
  return variable != nullptr && (variable->hasAttr<CleanupAttr>() ||
                                 variable->getType().isDestructedType() != QualType::DK_none);
}

/// Follows calls into the bodies that are in sight.
class Walk {
public:
  explicit Walk(const LoopSyntax &loop) : loop_(loop) {}

  Effect of(const Stmt *code) {
    Effect most = Effect::None;
    anyPart(code, [&](const Stmt &part) {
      most = std::max(most, ofPart(part));
      return most == Effect::Some;
    });
    return most;
  }

private:
  Effect ofPart(const Stmt &part) {
    const bool isOwn = open_.empty();
    if (const auto *call = dyn_cast<CallExpr>(&part))
      return isOwn && !onlyReads(*call) ? Effect::Some : ofCallee(call->getDirectCallee());
    if (const auto *made = dyn_cast<CXXConstructExpr>(&part))
      return ofCallee(made->getConstructor());
    if (const auto *omitted = dyn_cast<CXXDefaultArgExpr>(&part))
      return of(omitted->getExpr());
    if (const auto *omitted = dyn_cast<CXXDefaultInitExpr>(&part))
      return of(omitted->getExpr());
    if (const auto *declaration = dyn_cast<DeclStmt>(&part))
      return llvm::any_of(declaration->decls(), runsCodeAtItsEnd) ? Effect::Some : Effect::None;
    if (const Expr *target = setBy(part)) {
      const VarDecl *local = localIn(*target);
      return local == nullptr || (isOwn && escapes(*local, loop_.survey)) ? Effect::Some
                                                                          : Effect::None;
    }
    if (mayLeave(part))
      return isOwn ? Effect::Some : Effect::Unseen;
    return touchesMore(part) ? Effect::Some : Effect::None;
  }

  Effect ofCallee(const FunctionDecl *callee) {
    constexpr unsigned mostCallees = 64;
    if (callee == nullptr)
      return Effect::Unseen;
    const auto *method = dyn_cast<CXXMethodDecl>(callee);
    const FunctionDecl *definition = nullptr;
    const Stmt *body = callee->getBody(definition);
    if (callee->isTrivial() && isa<CXXConstructorDecl>(callee))
      return Effect::None;
    if (callee->isTrivial())
      return Effect::Some; // An assignment.
    if (body == nullptr || (method != nullptr && method->isVirtual()) ||
        llvm::is_contained(open_, definition) || ++followed_ > mostCallees)
      return isDeclaredPure(*callee) ? Effect::None : Effect::Unseen;
    open_.push_back(definition);
    Effect effect = of(body);
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        effect = std::max(effect, of(initializer->getInit()));
    open_.pop_back();
    // What the library calls in a function that cannot throw is a check against undefined
    // behaviour.
    const auto *type = callee->getType()->getAs<FunctionProtoType>();
    const bool isChecked = type != nullptr && type->isNothrow() &&
                           loop_.context.getSourceManager().isInSystemHeader(callee->getLocation());
    return effect == Effect::Unseen && isChecked ? Effect::None : effect;
  }

  const LoopSyntax &loop_;
  llvm::SmallVector<const FunctionDecl *> open_;
  unsigned followed_ = 0;
};

} // namespace

Effect effectOf(const Stmt *code, const LoopSyntax &loop) { return Walk(loop).of(code); }

bool onlyReads(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee))
    return method->isConst() || method->getOverloadedOperator() == OO_Subscript ||
           llvm::is_contained({"at", "begin", "end", "data", "front", "back"},
                              method->getNameAsString());
  return callee != nullptr && isDeclaredPure(*callee);
}

} // namespace scevd
