#include "analysis/input/source/lowering/lowered_function.h"

#include "analysis/input/source/facts/marking.h"
#include "analysis/input/source/lowering/coroutines.h"
#include "analysis/input/source/lowering/flags/threads.h"
#include "analysis/input/source/lowering/subscripts.h"
#include "analysis/input/source/lowering/volatiles.h"
#include "analysis/input/source/naming/places.h"
#include "analysis/input/source/naming/remedies/remedies.h"
#include "analysis/input/source/naming/spellings.h"
#include "analysis/library/positions.h"

#include <clang/AST/ASTLambda.h>
#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

SourceVariable describe(const Variables::Entry &entry, const Survey &survey, const SourceText &text,
                        const Paths &paths, bool inBytes) {
  const clang::VarDecl &declaration = *entry.declaration;
  // The `this` that a lambda's body writes is a capture, and not the pointer to its closure.
  const bool isClosure = llvm::isa<clang::ImplicitParamDecl>(declaration) &&
                         clang::isLambdaCallOperator(survey.function);
  SourceVariable variable{
      .wording = paths.wordingOf(entry.path, inBytes),
      .type = entry.path.type.getAsString(survey.function->getASTContext().getPrintingPolicy()),
      .isParameter = llvm::isa<clang::ParmVarDecl>(declaration),
      .isValue = entry.type != nullptr && !entry.path.type->isReferenceType() && !isClosure &&
                 !entry.path.isPosition};
  const auto *occurrences = survey.variables.find(&declaration);
  if (occurrences != survey.variables.end() && !declaration.isImplicit())
    for (const clang::SourceLocation place : occurrences->second)
      if (const std::optional<Range> range = text.rangeOf(place))
        variable.places.push_back(*range);
  return variable;
}

/// `p.len` for `p->len`, so that LLVM's notation is easier to follow than with a number.
std::string irNameFor(llvm::StringRef text) {
  const auto isInName = [](char c) { return llvm::isAlpha(c) || c == '_'; };
  llvm::SmallVector<llvm::StringRef> words;
  for (text = text.drop_until(isInName); !text.empty() && words.size() < 3;
       text = text.drop_while(isInName).drop_until(isInName))
    words.push_back(text.take_while(isInName));
  return words.empty() ? "value" : llvm::join(words, ".");
}

} // namespace

LoweredFunction lower(const Survey &survey, const SourceText &text, llvm::Function &function,
                      Preparation &preparation, clang::Preprocessor &preprocessor,
                      const llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> &globals,
                      const PointingIterators &pointing, bool forWork) {
  if (function.isPresplitCoroutine())
    straightenCoroutine(function, *survey.function);
  std::vector<LocatedLoop> loops = locateLoops(survey, text, function);
  llvm::SmallPtrSet<const LocatedLoop *, 4> underDirective;
  for (LocatedLoop &loop : loops)
    if (const auto *header = llvm::cast_or_null<llvm::BasicBlock>(loop.header)) {
      loop.notes.isReplicated = isRunByEachThread(*header);
      if (isUnderDirective(*header))
        underDirective.insert(&loop);
    }
  tagSubscripts(survey, function);
  settleVolatiles(loops, function);
  const Scopes scopes(survey, preprocessor);
  const Paths paths(survey, text, scopes, pointing);
  Variables variables(survey, paths, loops, function, globals);
  do
    preparation.prepare(function);
  while (unpinVariables(function));
  variables.collect();
  removePins(function);
  compareByPosition(function);
  finishThreads(function);
  settleLoops(loops, function);
  tieFacts(loops, function);

  const Numbering numbering(function);
  const bool inBytes = usesAddresses(function);
  LoweredFunction lowered;
  SourceNotes &notes = lowered.notes;
  for (const auto [position, loop] : llvm::enumerate(loops)) {
    variables.describe(position, loop, numbering);
    lowered.open.push_back(underDirective.contains(&loop) ? nullptr : loop.written);
    notes.loops.push_back(std::move(loop.notes));
  }
  for (const Variables::Entry &entry : variables.entries())
    notes.variables.push_back(describe(entry, survey, text, paths, inBytes));
  spell(notes, variables, paths, numbering, inBytes, globals, forWork);
  notes.places = placesOf(survey, text, variables, numbering);
  for (const auto [value, place] : llvm::zip(numbering.values(), notes.places))
    if (!value->hasName() && !value->getType()->isVoidTy())
      value->setName(irNameFor(place.text));
  return lowered;
}

SourceNotes withRemedies(LoweredFunction lowered, const Survey &survey, const SourceText &text,
                         clang::Preprocessor &preprocessor) {
  for (const auto [loop, written] : llvm::zip(lowered.notes.loops, lowered.open))
    if (written != nullptr)
      loop.remedies = remediesFor(survey, *written, text, preprocessor);
  return std::move(lowered.notes);
}

} // namespace scevd
