#include "analysis/input/source/facts/hoisting.h"

#include <clang/Basic/Builtins.h>

namespace scevd {
namespace {

using namespace clang;

/// Null unless it is an injected one.
CallExpr *annotationIn(Stmt *code) {
  auto *guard = dyn_cast_or_null<IfStmt>(code);
  auto *then = guard != nullptr ? dyn_cast<clang::Expr>(guard->getThen()) : nullptr;
  auto *call = then != nullptr ? dyn_cast<CallExpr>(then->IgnoreImplicit()) : nullptr;
  const auto *text = call != nullptr && call->getNumArgs() == 2
                         ? dyn_cast<StringLiteral>(call->getArg(1)->IgnoreImplicit())
                         : nullptr;
  return text != nullptr && text->isOrdinary() && text->getString().starts_with(annotationPrefix) &&
                 call->getBuiltinCallee() == Builtin::BI__builtin_annotation
             ? call
             : nullptr;
}

bool onlyReads(const Stmt *code, const ASTContext &context, unsigned depth);

/// The library's `const` members are taken at their word. The user's own code is looked into.
bool onlyReads(const FunctionDecl *callee, const ASTContext &context, unsigned depth) {
  constexpr unsigned deepest = 4;
  if (callee == nullptr)
    return false;
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  if (callee->hasAttr<PureAttr>() || callee->hasAttr<ConstAttr>() ||
      callee->getBuiltinID() == Builtin::BIstrlen ||
      (method != nullptr && method->isConst() &&
       context.getSourceManager().isInSystemHeader(method->getLocation())))
    return true;
  return depth < deepest && callee->hasBody() && !callee->isDefaulted() &&
         !isa<CXXConstructorDecl>(callee) && (method == nullptr || !method->isVirtual()) &&
         onlyReads(callee->getBody(), context, depth + 1);
}

bool onlyReads(const Stmt *code, const ASTContext &context, unsigned depth) {
  const auto *call = dyn_cast_or_null<CallExpr>(code);
  if (code == nullptr || isa<UnaryExprOrTypeTraitExpr>(code) ||
      (call != nullptr && context.getLangOpts().CPlusPlus && call->isCXX11ConstantExpr(context)))
    return true;
  const auto *binary = dyn_cast<BinaryOperator>(code);
  const auto *unary = dyn_cast<UnaryOperator>(code);
  const auto *making = dyn_cast<CXXConstructExpr>(code);
  if ((binary != nullptr && binary->isAssignmentOp()) ||
      (unary != nullptr && unary->isIncrementDecrementOp()) ||
      (making != nullptr && !making->getConstructor()->isTrivial()) ||
      isa<StmtExpr, CXXNewExpr, CXXDeleteExpr, CXXThrowExpr, AtomicExpr, VAArgExpr, AsmStmt,
          CoroutineSuspendExpr, CXXBindTemporaryExpr, ForStmt, WhileStmt, DoStmt, GotoStmt>(code))
    return false;
  if (const auto *given = dyn_cast<CXXDefaultArgExpr>(code))
    return onlyReads(given->getExpr(), context, depth);
  if (call != nullptr && !onlyReads(call->getDirectCallee(), context, depth))
    return false;
  return llvm::all_of(code->children(),
                      [&](const Stmt *part) { return onlyReads(part, context, depth); });
}

/// The annotation's text also comes to say what the IR cannot: `scevd.3 signed 0`.
void hoist(FactBook &book, Stmt *&slot, CallExpr &call, ASTContext &context) {
  auto &guard = *cast<IfStmt>(slot);
  auto &text = *cast<StringLiteral>(call.getArg(1)->IgnoreImplicit());
  std::size_t index = 0;
  if (text.getString().drop_front(annotationPrefix.size()).getAsInteger(10, index) ||
      index >= book.injections.size())
    return;
  const clang::Expr &value = *call.getArg(0);
  llvm::SmallVector<Stmt *, 2> parts;
  if (onlyReads(&value, context, 0))
    parts.push_back(guard.getThen());
  else
    book.injections[index].error = "it may change something";
  if (guard.getElse() != nullptr)
    parts.push_back(guard.getElse());
  const auto *address = dyn_cast<UnaryOperator>(value.IgnoreParenCasts());
  const QualType object = address != nullptr && address->getOpcode() == UO_AddrOf
                              ? address->getSubExpr()->getType()
                              : QualType();
  const std::int64_t bytes =
      object.isNull() || object->isIncompleteType() || !object->isConstantSizeType()
          ? 0
          : context.getTypeSizeInChars(object).getQuantity();
  const std::string said = text.getString().str() +
                           (value.getType()->isSignedIntegerType() ? " signed " : " unsigned ") +
                           std::to_string(bytes);
  auto *copy = CallExpr::Create(
      context, call.getCallee(),
      {call.getArg(0),
       StringLiteral::Create(context, said, StringLiteralKind::Ordinary, false,
                             context.getStringLiteralArrayType(context.CharTy, said.size()),
                             text.getBeginLoc())},
      call.getType(), VK_PRValue, call.getRParenLoc(), {});
  if (auto *cleanups = parts.empty() ? nullptr : dyn_cast<ExprWithCleanups>(parts[0]);
      cleanups != nullptr && parts[0] == guard.getThen())
    cleanups->setSubExpr(copy);
  else if (!parts.empty() && parts[0] == guard.getThen())
    parts[0] = copy;
  slot = CompoundStmt::Create(context, parts, {}, guard.getBeginLoc(), guard.getEndLoc());
}

void hoistIn(FactBook &book, Stmt &code, ASTContext &context) {
  for (Stmt *&part : code.children()) {
    if (CallExpr *call = annotationIn(part))
      hoist(book, part, *call, context);
    if (part != nullptr)
      hoistIn(book, *part, context);
  }
}

} // namespace

void hoistFacts(FactBook &book, const FunctionDecl &function) {
  if (!function.isDependentContext())
    hoistIn(book, *function.getBody(), function.getASTContext());
}

} // namespace scevd
