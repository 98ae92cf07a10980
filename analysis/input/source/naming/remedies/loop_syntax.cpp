#include "analysis/input/source/naming/remedies/loop_syntax.h"

#include <clang/Lex/Lexer.h>

namespace scevd {
namespace {

using namespace clang;

void addComparisons(const Expr &condition, std::vector<const BinaryOperator *> &into) {
  const auto *binary = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
  if (binary != nullptr && binary->getOpcode() == BO_LAnd) {
    addComparisons(*binary->getLHS(), into);
    addComparisons(*binary->getRHS(), into);
    return;
  }
  const bool compares = binary != nullptr && binary->getOperatorLoc().isFileID() &&
                        (binary->isRelationalOp() || binary->getOpcode() == BO_NE);
  into.push_back(compares ? binary : nullptr);
}

} // namespace

std::optional<TextEdit> LoopSyntax::insertBefore(clang::SourceLocation token,
                                                 std::string added) const {
  const std::optional<Range> range = token.isFileID() ? text.rangeOf(token) : std::nullopt;
  if (!range)
    return std::nullopt;
  return TextEdit{{range->start, range->start}, std::move(added)};
}

std::optional<TextEdit> LoopSyntax::replace(SourceRange tokens, std::string with) const {
  const CharSourceRange whole = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(tokens), context.getSourceManager(), context.getLangOpts());
  const std::optional<Range> range =
      whole.isValid()
          ? text.rangeOf(context.getSourceManager().getExpansionRange(tokens).getAsRange())
          : std::nullopt;
  if (!range)
    return std::nullopt;
  return TextEdit{*range, std::move(with)};
}

std::string LoopSyntax::declare(QualType type, llvm::StringRef name) const {
  // A member such as `size_type` means nothing here, but the `size_t` behind it does.
  const auto *alias = type->getAs<TypedefType>();
  while (alias != nullptr && (!alias->getDecl()->getDeclContext()->isFileContext() ||
                              alias->getDecl()->getName().starts_with("__") ||
                              written.locals.contains(alias->getDecl()->getName())))
    alias = alias->desugar()->getAs<TypedefType>();
  const std::string qualifier = type.isConstQualified() ? "const " : "";
  if (alias != nullptr)
    return qualifier + alias->getDecl()->getQualifiedNameAsString() +
           (name.empty() ? "" : " " + name.str());
  std::string declaration;
  llvm::raw_string_ostream out(declaration);
  (type->isPointerType() ? type : type.getCanonicalType())
      .print(out, context.getPrintingPolicy(), name);
  return declaration;
}

std::vector<const BinaryOperator *> LoopSyntax::comparisons() const {
  std::vector<const BinaryOperator *> found;
  addComparisons(condition, found);
  return found;
}

bool anyPart(const Stmt *statement, llvm::function_ref<bool(const Stmt &)> test) {
  llvm::SmallVector<const Stmt *, 32> pending{statement};
  while (!pending.empty()) {
    const Stmt *part = pending.pop_back_val();
    if (part != nullptr && test(*part))
      return true;
    if (part != nullptr)
      llvm::append_range(pending, part->children());
  }
  return false;
}

const Expr *exposedBy(const Stmt &statement) {
  if (const auto *unary = dyn_cast<UnaryOperator>(&statement))
    return unary->isIncrementDecrementOp() || unary->getOpcode() == UO_AddrOf
               ? unary->getSubExpr()->IgnoreParens()
               : nullptr;
  const auto *binary = dyn_cast<BinaryOperator>(&statement);
  return binary != nullptr && binary->isAssignmentOp() ? binary->getLHS()->IgnoreParens() : nullptr;
}

const VarDecl *variableIn(const Expr *expression) {
  const auto *name =
      expression != nullptr ? dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts()) : nullptr;
  return name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

bool mentions(const Stmt *statement, const VarDecl &variable) {
  return anyPart(statement, [&](const Stmt &part) {
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    return name != nullptr && name->getDecl() == &variable;
  });
}

} // namespace scevd
