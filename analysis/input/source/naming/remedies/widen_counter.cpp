#include "analysis/input/source/naming/remedies/loop_syntax.h"
#include "analysis/input/source/naming/remedies/type_uses.h"

#include <clang/AST/TypeLoc.h>

namespace scevd {
namespace {

using namespace clang;

/// Whether a new type for the variable would change it alone.
bool canRetype(const LoopSyntax &loop, const VarDecl &variable) {
  const QualType type = variable.getType();
  if (!variable.hasLocalStorage() || isa<ParmVarDecl>(variable) || !type->isIntegerType() ||
      type->isEnumeralType() || type->isBooleanType() || type.hasQualifiers() ||
      variable.getTypeSourceInfo() == nullptr ||
      type->getAs<SubstTemplateTypeParmType>() != nullptr)
    return false;
  const bool sharesType = llvm::any_of(loop.survey.variables, [&](const auto &other) {
    return other.first != &variable && other.first->getBeginLoc() == variable.getBeginLoc();
  });
  return !sharesType;
}

/// The bound's own type if that is wider, and the next that holds one more than the bound.
std::vector<QualType> widerTypes(const ASTContext &context, QualType counter, QualType bound) {
  std::vector<QualType> types;
  std::uint64_t bits = context.getIntWidth(counter);
  if (bound->isIntegerType() && !bound->isEnumeralType() && context.getIntWidth(bound) > bits) {
    types.push_back(bound.getUnqualifiedType());
    bits = context.getIntWidth(bound);
  }
  if (bits < context.getIntWidth(context.IntTy))
    types.push_back(context.IntTy);
  else if (bits < context.getIntWidth(context.LongLongTy) && counter->isUnsignedIntegerType())
    types.push_back(context.LongLongTy);
  return types;
}

} // namespace

std::vector<Remedy> widenCounter(const LoopSyntax &loop) {
  std::vector<Remedy> remedies;
  for (const BinaryOperator *test : loop.comparisons()) {
    if (test == nullptr)
      continue;
    for (const auto &[side, bound] :
         {std::pair(test->getLHS(), test->getRHS()), std::pair(test->getRHS(), test->getLHS())}) {
      const VarDecl *counter = variableIn(side);
      if (counter == nullptr || !canRetype(loop, *counter))
        continue;
      const std::vector<QualType> types =
          widerTypes(loop.context, counter->getType(), bound->IgnoreParenImpCasts()->getType());
      const auto steps = [&](const Stmt &part) { return variableIn(exposedBy(part)) == counter; };
      if (types.empty() || !anyPart(loop.written.statement, steps) ||
          !onlyValueMatters(*counter, *loop.survey.function))
        continue;
      const std::string name = counter->getNameAsString();
      for (const QualType type : types) {
        const std::string wider = loop.declare(type, "");
        if (const auto edit =
                loop.replace(counter->getTypeSourceInfo()->getTypeLoc().getSourceRange(), wider))
          remedies.push_back({Code::WidenCounter,
                              std::string("Widen ").append(name).append(" to ").append(wider),
                              "nothing relies on the old type of " + name + ", or on its wrap",
                              {*edit}});
      }
    }
  }
  return remedies;
}

} // namespace scevd
