// The pointers in memory that the loop subscripts are copied along with its bound.
//
// Unlike the bound, a base is not read by a loop that makes no trip. So it must be a global, a
// member of `this`, or a member of what the bound is read from.

#include "analysis/input/source/naming/remedies/copying.h"

#include <clang/AST/ExprCXX.h>

namespace scevd {
namespace {

using namespace clang;

bool alwaysReadsThrough(const Stmt *test, const VarDecl &pointer) {
  const auto mayBeSkipped = [](const Stmt &part) {
    const auto *binary = dyn_cast<BinaryOperator>(&part);
    return isa<AbstractConditionalOperator, UnaryExprOrTypeTraitExpr, GenericSelectionExpr,
               ChooseExpr, StmtExpr>(part) ||
           exposedBy(part) != nullptr || (binary != nullptr && binary->isLogicalOp());
  };
  return !anyPart(test, mayBeSkipped) && anyPart(test, [&](const Stmt &part) {
    const auto *read = dyn_cast<MemberExpr>(&part);
    return read != nullptr && isa<FieldDecl>(read->getMemberDecl()) &&
           variableIn(read->getBase()) == &pointer;
  });
}

bool isSafeToRead(const LoopSyntax &loop, const Expr &base) {
  const auto *member = dyn_cast<MemberExpr>(&base);
  if (member == nullptr)
    return variableIn(&base) != nullptr && variableIn(&base)->hasGlobalStorage();
  const Expr &owner = *member->getBase()->IgnoreParenImpCasts();
  const VarDecl *variable = variableIn(&owner);
  const BinaryOperator *test = loop.comparisons().front();
  return isa<CXXThisExpr>(owner) ||
         (variable != nullptr && (!member->isArrow() || alwaysReadsThrough(test, *variable)));
}

} // namespace

std::optional<Remedy> copyBases(const LoopSyntax &loop) {
  constexpr std::size_t mostBases = 3;
  const auto *counted = dyn_cast<ForStmt>(loop.written.statement);
  if (counted == nullptr || loop.written.jumpInto != nullptr || !canPassStart(loop))
    return std::nullopt;
  std::map<std::string, std::vector<const Expr *>> bases;
  anyPart(counted->getBody(), [&](const Stmt &part) {
    const auto *element = dyn_cast<ArraySubscriptExpr>(&part);
    const Expr *base = element != nullptr ? element->getBase()->IgnoreParenImpCasts() : nullptr;
    if (base != nullptr && base->getType()->isPointerType() &&
        !base->getType().isVolatileQualified() && isSafeToRead(loop, *base) &&
        !changesInLoop(loop, *base))
      bases[loop.text.textOf(*base)].push_back(base);
    return false;
  });
  if (bases.empty() || bases.size() > mostBases)
    return std::nullopt;
  std::vector<Copied> values;
  if (const Expr *bound = boundToCopy(loop))
    values.push_back({"bound", {bound}});
  for (char letter = 'a'; auto &[text, uses] : bases)
    values.push_back(
        {bases.size() == 1 ? "base" : std::string("base_") + letter++, std::move(uses)});
  return copyToLocals(loop, Code::CopyBase, values);
}

} // namespace scevd
