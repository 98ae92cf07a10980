// A name can reach a function by its text, by the macros that this uses, or by pasting and
// `#include`. Only the syntax tree shows the last two; only the tokens show what a template drops.

#include "analysis/input/source/naming/remedies/free_name.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SetVector.h>

namespace scevd {
namespace {

using namespace clang;

using Identifiers = llvm::SetVector<const IdentifierInfo *>;

void addWritten(const LoopSyntax &loop, Identifiers &used) {
  const SourceManager &sources = loop.context.getSourceManager();
  llvm::StringRef text =
      Lexer::getSourceText(sources.getExpansionRange(loop.survey.function->getSourceRange()),
                           sources, loop.context.getLangOpts());
  const auto isInName = [](char c) { return isAsciiIdentifierContinue(c); };
  for (text = text.drop_until(isInName); !text.empty();
       text = text.drop_while(isInName).drop_until(isInName))
    used.insert(loop.preprocessor.getIdentifierInfo(text.take_while(isInName)));
}

void addMacroBodies(const Preprocessor &preprocessor, Identifiers &used) {
  for (std::size_t next = 0; next < used.size(); ++next)
    for (const MacroDirective *directive = preprocessor.getLocalMacroDirectiveHistory(used[next]);
         directive != nullptr; directive = directive->getPrevious())
      if (const auto *definition = dyn_cast<DefMacroDirective>(directive))
        for (const Token &token : definition->getInfo()->tokens())
          if (token.is(tok::identifier))
            used.insert(token.getIdentifierInfo());
}

class NamesInTree final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit NamesInTree(Identifiers &used) : used_(used) {}

  bool VisitNamedDecl(const NamedDecl *declared) override { return add(declared->getDeclName()); }
  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    return add(name->getNameInfo().getName());
  }
  bool VisitOverloadExpr(const OverloadExpr *name) override { return add(name->getName()); }
  bool VisitMemberExpr(const MemberExpr *member) override {
    return add(member->getMemberNameInfo().getName());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override {
    return add(type.getDecl()->getDeclName());
  }
  bool VisitTagTypeLoc(TagTypeLoc type) override { return add(type.getDecl()->getDeclName()); }

private:
  bool add(DeclarationName name) {
    if (const IdentifierInfo *identifier = name.getAsIdentifierInfo())
      used_.insert(identifier);
    return true;
  }

  Identifiers &used_;
};

} // namespace

std::string freeName(const LoopSyntax &loop, const std::string &stem) {
  Identifiers used;
  addWritten(loop, used);
  addMacroBodies(loop.preprocessor, used);
  NamesInTree(used).TraverseStmt(loop.survey.function->getBody());
  for (unsigned number = 1;; ++number) {
    std::string name = stem + (number == 1 ? "" : std::to_string(number));
    const IdentifierInfo *identifier = loop.preprocessor.getIdentifierInfo(name);
    if (!used.contains(identifier) && !identifier->hadMacroDefinition())
      return name;
  }
}

} // namespace scevd
