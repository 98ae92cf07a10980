#include "analysis/input/source/naming/remedies/loop_syntax.h"

namespace scevd {
namespace {

using namespace clang;

const Expr *conditionOf(const Stmt &loop) {
  if (const auto *counted = dyn_cast<ForStmt>(&loop))
    return counted->getCond();
  if (const auto *tested = dyn_cast<WhileStmt>(&loop))
    return tested->getCond();
  const auto *repeated = dyn_cast<DoStmt>(&loop);
  return repeated != nullptr ? repeated->getCond() : nullptr;
}

/// Only on a parameter does `restrict` tell the compiler anything. Those of the test come first.
std::vector<Remedy> addRestrict(const LoopSyntax &loop) {
  constexpr std::size_t mostParameters = 3;
  const std::string keyword = loop.context.getLangOpts().C99 ? "restrict" : "__restrict";
  std::vector<Remedy> remedies;
  for (const bool inTest : {true, false})
    for (const ParmVarDecl *parameter : loop.survey.function->parameters()) {
      const QualType type = parameter->getOriginalType();
      if (remedies.size() == mostParameters || !type->isPointerOrReferenceType() ||
          type->isFunctionPointerType() || type.isRestrictQualified() ||
          !loop.written.mentioned.contains(parameter) ||
          mentions(&loop.condition, *parameter) != inTest)
        continue;
      const std::string name = parameter->getNameAsString();
      if (const auto edit = loop.insertBefore(parameter->getLocation(), keyword + " "))
        remedies.push_back({Code::Restrict,
                            std::string("Declare ").append(name).append(" ").append(keyword),
                            "nothing else reaches the memory that " + name + " does",
                            {*edit}});
    }
  return remedies;
}

} // namespace

std::vector<Remedy> remediesFor(const Survey &survey, const WrittenLoop &loop,
                                const SourceText &text, Preprocessor &preprocessor) {
  const Expr *condition = conditionOf(*loop.statement);
  if (condition == nullptr || !loop.range.getBegin().isFileID())
    return {};
  const LoopSyntax syntax{survey,       loop,      text, survey.function->getASTContext(),
                          preprocessor, *condition};
  std::vector<Remedy> remedies = widenCounter(syntax);
  for (const auto make : {rangeFor, copyBound, copyBases})
    if (std::optional<Remedy> remedy = make(syntax))
      remedies.push_back(std::move(*remedy));
  llvm::append_range(remedies, addRestrict(syntax));
  return remedies;
}

} // namespace scevd
