// `for (T i = 0; i < v.size(); ++i)` with `i` used only in `v[i]` becomes a loop over the elements,
// which reads the container's pointers once.

#include "analysis/input/source/naming/remedies/copying.h"
#include "analysis/input/source/naming/remedies/free_name.h"

#include <clang/AST/ExprCXX.h>

namespace scevd {
namespace {

using namespace clang;

/// Null unless the loop declares it as 0, and steps it by 1.
const VarDecl *indexOf(const ForStmt &loop, const ASTContext &context) {
  const auto *start = dyn_cast_or_null<DeclStmt>(loop.getInit());
  const auto *index = start != nullptr && start->isSingleDecl()
                          ? dyn_cast<VarDecl>(start->getSingleDecl())
                          : nullptr;
  const auto *step = dyn_cast_or_null<UnaryOperator>(loop.getInc());
  Expr::EvalResult first;
  return index != nullptr && index->hasInit() && index->getInit()->EvaluateAsInt(first, context) &&
                 first.Val.getInt().isZero() &&
                 context.getTypeSize(index->getType()) >= context.getTypeSize(context.IntTy) &&
                 step != nullptr && step->isIncrementOp() && variableIn(step->getSubExpr()) == index
             ? index
             : nullptr;
}

/// The library's sequence whose `size()` this is; else null.
const Expr *containerOf(const Expr &bound) {
  const auto *call = dyn_cast<CXXMemberCallExpr>(bound.IgnoreParenImpCasts());
  const CXXMethodDecl *method = call != nullptr ? call->getMethodDecl() : nullptr;
  if (method == nullptr || method->getNameAsString() != "size" ||
      !method->getParent()->isInStdNamespace() ||
      !llvm::is_contained({"vector", "basic_string", "array", "span", "deque"},
                          method->getParent()->getName()))
    return nullptr;
  return call->getImplicitObjectArgument()->IgnoreParenImpCasts();
}

} // namespace

std::optional<Remedy> rangeFor(const LoopSyntax &loop) {
  const auto *counted = dyn_cast<ForStmt>(loop.written.statement);
  const auto *test = dyn_cast<BinaryOperator>(loop.condition.IgnoreParenImpCasts());
  const VarDecl *index = counted != nullptr ? indexOf(*counted, loop.context) : nullptr;
  if (index == nullptr || test == nullptr || !loop.context.getLangOpts().CPlusPlus11 ||
      loop.written.jumpInto != nullptr || loop.survey.function->isTemplateInstantiation() ||
      (test->getOpcode() != BO_LT && test->getOpcode() != BO_NE) ||
      variableIn(test->getLHS()) != index)
    return std::nullopt;
  const Expr *container = containerOf(*test->getRHS());
  if (container == nullptr || effectOf(container, loop) != Effect::None ||
      mentions(container, *index) || changesInLoop(loop, *container))
    return std::nullopt;

  const std::string shown = loop.text.textOf(*container);
  const std::string name = freeName(loop, "element");
  const bool isPointer = container->getType()->isPointerType();
  std::vector<std::optional<TextEdit>> edits{
      loop.replace({counted->getInit()->getBeginLoc(), counted->getInc()->getEndLoc()},
                   "auto &&" + name + " : " + (isPointer ? "*" : "") + shown)};
  // Any other use of the index needs it, and any other of the container may resize it.
  std::size_t indexUses = 0;
  std::size_t containerUses = 0;
  anyPart(counted->getBody(), [&](const Stmt &part) {
    const auto *value = dyn_cast<Expr>(&part);
    const auto *call = dyn_cast<CXXOperatorCallExpr>(&part);
    if (isa<DeclRefExpr>(part) && variableIn(value) == index)
      ++indexUses;
    if (value != nullptr && value == value->IgnoreParenImpCasts() &&
        loop.text.textOf(*value) == shown)
      ++containerUses;
    if (call != nullptr && call->getOperator() == OO_Subscript && call->getNumArgs() == 2 &&
        variableIn(call->getArg(1)) == index &&
        loop.text.textOf(*call->getArg(0)->IgnoreParenImpCasts()) == shown)
      edits.push_back(loop.replace(call->getSourceRange(), name));
    return false;
  });
  const bool isShadowed = llvm::any_of(
      loop.written.declared, [&](const VarDecl *each) { return shown == each->getName(); });
  if (edits.size() == 1 || indexUses != edits.size() - 1 || containerUses != indexUses ||
      isShadowed || shown.find("…") != std::string::npos ||
      llvm::any_of(edits, [](const auto &edit) { return !edit; }))
    return std::nullopt;
  Remedy remedy{Code::RangeFor, "Loop over the elements of " + shown,
                "the loop does not resize " + shown};
  for (const std::optional<TextEdit> &edit : edits)
    remedy.edits.push_back(edit.value());
  std::ranges::sort(remedy.edits, {}, [](const TextEdit &edit) { return edit.range.start; });
  return remedy;
}

} // namespace scevd
