#include "analysis/input/source/naming/remedies/copying.h"

#include "analysis/input/source/naming/remedies/free_name.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace scevd {

using namespace clang;

namespace {

/// Whether a declaration can stand right before the loop. C that declares only at the top of its
/// blocks is kept so.
bool takesDeclaration(const LoopSyntax &loop) {
  const CompoundStmt *block = nullptr;
  anyPart(loop.survey.function->getBody(), [&](const Stmt &part) {
    const auto *each = dyn_cast<CompoundStmt>(&part);
    if (each != nullptr && !each->body_empty() &&
        std::less_equal()(each->body_begin(), loop.written.slot) &&
        std::less()(loop.written.slot, each->body_end()))
      block = each;
    return block != nullptr;
  });
  if (block == nullptr)
    return false;
  const LangOptions &language = loop.context.getLangOpts();
  const auto *counted = dyn_cast<ForStmt>(loop.written.statement);
  const auto isDeclaration = llvm::IsaPred<DeclStmt>;
  const auto *const firstStatement = llvm::find_if_not(block->body(), isDeclaration);
  return language.CPlusPlus || firstStatement == loop.written.slot ||
         (language.C99 && ((counted != nullptr && isa_and_nonnull<DeclStmt>(counted->getInit())) ||
                           std::any_of(firstStatement, block->body_end(), isDeclaration)));
}

/// Writes a declaration before the loop, in the layout that the loop has.
class Placement {
public:
  explicit Placement(const LoopSyntax &loop)
      : loop_(loop), sources_(loop.context.getSourceManager()),
        start_(loop.written.range.getBegin()),
        file_(sources_.getBufferData(sources_.getFileID(start_))),
        offset_(sources_.getFileOffset(start_)) {
    const std::size_t lineStart = file_.rfind('\n', offset_) + 1;
    indent_ = indentAt(lineStart);
    startsLine_ = lineStart + indent_.size() == offset_;
    newline_ = file_.drop_front(offset_).split('\n').first.ends_with('\r') ? "\r\n" : "\n";
    const llvm::StringRef above = file_.take_front(lineStart).rtrim();
    followsPragma_ = above.drop_front(above.rfind('\n') + 1).ltrim().starts_with("#pragma");
  }

  [[nodiscard]] std::vector<TextEdit> editsFor(const std::string &declaration) const {
    const std::optional<TextEdit> before = loop_.insertBefore(start_, "");
    if (!before || followsPragma_)
      return {};
    if (takesDeclaration(loop_))
      return {{before->range, declaration + (startsLine_ ? newline_ + indent_ : " ")}};
    return inBraces(before->range, declaration);
  }

private:
  [[nodiscard]] std::string indentAt(std::size_t lineStart) const {
    return file_.drop_front(lineStart)
        .take_while([](char c) { return c == ' ' || c == '\t'; })
        .str();
  }

  /// A statement's range leaves out its semicolon.
  [[nodiscard]] clang::SourceLocation lastToken() const {
    const clang::SourceLocation last =
        sources_.getExpansionRange(loop_.written.range.getEnd()).getEnd();
    const std::optional<Token> next =
        Lexer::findNextToken(last, sources_, loop_.context.getLangOpts());
    return next && next->is(tok::semi) ? next->getLocation() : last;
  }

  [[nodiscard]] std::vector<TextEdit> inBraces(Range before, const std::string &declaration) const {
    const clang::SourceLocation last = lastToken();
    const std::optional<Range> closing = loop_.text.rangeOf(last);
    // A macro that ends the loop may hold further statements, which the braces would take in.
    const clang::SourceLocation end = loop_.written.range.getEnd();
    if (!closing || (end.isMacroID() &&
                     !Lexer::isAtEndOfMacroExpansion(end, sources_, loop_.context.getLangOpts())))
      return {};
    const Range after{closing->end, closing->end};
    const llvm::StringRef text = file_.slice(offset_, sources_.getFileOffset(last) + 1);
    // Indenting could change a string or a directive that spans lines.
    if (!startsLine_ || text.contains("\\" + newline_) || text.contains("R\"") ||
        text.contains('#'))
      return {{before, "{ " + declaration + " "}, {after, " }"}};

    const llvm::StringRef rest = text.split('\n').second;
    const std::string second = rest.empty() ? "" : indentAt(rest.data() - file_.data());
    const std::string step = second.size() > indent_.size() ? second.substr(indent_.size())
                             : indent_.ends_with('\t')      ? "\t"
                                                            : "  ";
    const std::string inner = newline_ + indent_ + step;
    std::vector<TextEdit> edits{{before, "{" + inner + declaration + inner}};
    Position place{before.start.line, 0};
    for (const llvm::StringRef line : llvm::split(rest, '\n'))
      if (++place.line; !line.trim().empty())
        edits.push_back({{place, place}, step});
    edits.push_back({after, newline_ + indent_ + "}"});
    return edits;
  }

  const LoopSyntax &loop_;
  const SourceManager &sources_;
  clang::SourceLocation start_;
  llvm::StringRef file_;
  std::size_t offset_;
  std::string indent_;
  std::string newline_;
  bool startsLine_ = false;
  bool followsPragma_ = false;
};

/// Empty if it cannot be written.
std::string declarationOf(const LoopSyntax &loop, const Expr &value, const std::string &name) {
  const LangOptions &language = loop.context.getLangOpts();
  const llvm::StringRef written =
      Lexer::getSourceText(CharSourceRange::getTokenRange(value.getSourceRange()),
                           loop.context.getSourceManager(), language);
  // A bit-field compares as the type that it is promoted to, and not as its own.
  const QualType promoted = loop.context.isPromotableBitField(const_cast<Expr *>(&value));
  const QualType type = promoted.isNull() ? value.getType() : promoted;
  const bool isDeduced = language.CPlusPlus11 && promoted.isNull();
  // Another instance of a template may need another type.
  if (written.empty() || !llvm::json::isUTF8(written) ||
      (!isDeduced && loop.survey.function->isTemplateInstantiation()))
    return "";
  return (isDeduced ? "const auto " + name : loop.declare(type.withConst(), name)) + " = " +
         written.str() + ";";
}

} // namespace

bool canPassStart(const LoopSyntax &loop) {
  const auto *counted = dyn_cast<ForStmt>(loop.written.statement);
  const Stmt *start = counted != nullptr ? counted->getInit() : nullptr;
  const auto *declaration = dyn_cast_or_null<DeclStmt>(start);
  return effectOf(start, loop) == Effect::None &&
         (declaration == nullptr || llvm::all_of(declaration->decls(), [](const Decl *declared) {
            return declared->getKind() == Decl::Var;
          }));
}

bool changesInLoop(const LoopSyntax &loop, const Expr &value) {
  std::vector<std::string> parts;
  const bool unfit = anyPart(&value, [&](const Stmt &part) {
    const auto *own = dyn_cast<Expr>(&part);
    if (own != nullptr && own->isGLValue())
      parts.push_back(loop.text.textOf(*own));
    return exposedBy(part) != nullptr || loop.written.declared.contains(variableIn(own));
  });
  return unfit || anyPart(loop.written.statement, [&](const Stmt &part) {
           const Expr *target = exposedBy(part);
           if (const auto *call = dyn_cast<CXXMemberCallExpr>(&part); call && !onlyReads(*call))
             target = call->getImplicitObjectArgument();
           if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&part);
               call != nullptr && isa_and_nonnull<CXXMethodDecl>(call->getDirectCallee()) &&
               !onlyReads(*call))
             target = call->getArg(0);
           return target != nullptr && !isa<CXXThisExpr>(target->IgnoreParenImpCasts()) &&
                  llvm::is_contained(parts, loop.text.textOf(*target));
         });
}

bool mayLieInMemory(const LoopSyntax &loop, const Expr &value) {
  return anyPart(&value, [&](const Stmt &part) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&part); name != nullptr && variableIn(name)) {
      const VarDecl &variable = *variableIn(name);
      return !variable.hasLocalStorage() || !variable.getType()->isIntegerType() ||
             name->refersToEnclosingVariableOrCapture() ||
             llvm::any_of(loop.survey.expressions, [&](const Expr *other) {
               return isa<UnaryOperator>(other) && variableIn(exposedBy(*other)) == &variable;
             });
    }
    return isa<CXXThisExpr, CallExpr>(part);
  });
}

std::optional<Remedy> copyToLocals(const LoopSyntax &loop, Code code,
                                   const std::vector<Copied> &values) {
  std::vector<std::string> declarations;
  std::vector<std::string> shown;
  std::vector<TextEdit> uses;
  bool isUnseen = false;
  for (const Copied &value : values) {
    const std::string name = freeName(loop, value.stem);
    if (declarations.emplace_back(declarationOf(loop, *value.uses[0], name)).empty())
      return std::nullopt;
    shown.push_back(loop.text.textAt(value.uses[0]->getSourceRange()));
    isUnseen = isUnseen || effectOf(value.uses[0], loop) == Effect::Unseen;
    for (const Expr *use : value.uses) {
      const std::optional<TextEdit> edit = loop.replace(use->getSourceRange(), name);
      if (!edit)
        return std::nullopt;
      uses.push_back(*edit);
    }
  }
  std::vector<TextEdit> edits = Placement(loop).editsFor(llvm::join(declarations, " "));
  if (edits.empty())
    return std::nullopt;
  for (const TextEdit &use : uses) {
    // What the copy's text takes with it needs no indent.
    std::erase_if(edits, [&](const TextEdit &edit) {
      return use.range.start < edit.range.start && edit.range.start < use.range.end;
    });
    edits.insert(
        llvm::find_if(edits,
                      [&](const TextEdit &edit) { return use.range.start < edit.range.start; }),
        use);
  }
  return Remedy{code,
                "Copy " + llvm::join(shown, " and ") +
                    (shown.size() == 1 ? " to a local" : " to locals"),
                "the loop does not change " + llvm::join(shown, " or ") +
                    (isUnseen ? ", and reading it has no side effects" : ""),
                std::move(edits)};
}

} // namespace scevd
