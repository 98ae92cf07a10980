// Only the first comparison of a `for` or `while` is changed. It is evaluated on every entry, so
// reading its bound just before cannot fault where the old code did not.

#include "analysis/input/source/naming/remedies/loop_syntax.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace scevd {
namespace {

using namespace clang;

bool onlyReads(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee))
    return method->isConst() || method->getOverloadedOperator() == OO_Subscript ||
           llvm::is_contained({"at", "begin", "end", "data", "front", "back"},
                              method->getNameAsString());
  return callee != nullptr && (callee->hasAttr<PureAttr>() || callee->hasAttr<ConstAttr>() ||
                               callee->getBuiltinID() == Builtin::BIstrlen);
}

/// Whether the code may do more than compute, and set local variables.
bool hasEffect(const Stmt *code) {
  return anyPart(code, [](const Stmt &part) {
    if (const auto *call = dyn_cast<CallExpr>(&part))
      return !onlyReads(*call);
    if (const Expr *target = exposedBy(part)) {
      const VarDecl *variable = variableIn(target);
      return variable == nullptr || !variable->hasLocalStorage() ||
             variable->getType()->isReferenceType();
    }
    const auto *value = dyn_cast<Expr>(&part);
    return value != nullptr &&
           (value->getType().isVolatileQualified() || value->getType()->isAtomicType());
  });
}

/// Whether the loop plainly changes the bound, or declares a part of it.
bool changesInLoop(const LoopSyntax &loop, const Expr &bound) {
  std::vector<std::string> parts;
  const bool unfit = anyPart(&bound, [&](const Stmt &part) {
    const auto *value = dyn_cast<Expr>(&part);
    if (value != nullptr && value->isGLValue())
      parts.push_back(loop.text.textOf(*value));
    return exposedBy(part) != nullptr || loop.written.declared.contains(variableIn(value));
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

bool mayLieInMemory(const LoopSyntax &loop, const Expr &bound) {
  return anyPart(&bound, [&](const Stmt &part) {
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

  /// A name that the function's text does not hold, nor a macro in it use.
  [[nodiscard]] std::string freeName() const {
    const SourceRange whole =
        sources_.getExpansionRange(loop_.survey.function->getSourceRange()).getAsRange();
    const llvm::StringRef text = file_.slice(sources_.getFileOffset(whole.getBegin()),
                                             sources_.getFileOffset(whole.getEnd()));
    for (unsigned number = 1;; ++number) {
      std::string name = "bound" + (number == 1 ? "" : std::to_string(number));
      if (!text.contains(name) && llvm::none_of(loop_.survey.named, [&](const ValueDecl *used) {
            return used->getNameAsString() == name;
          }))
        return name;
    }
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
    if (!closing)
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

std::optional<Remedy> copyOf(const LoopSyntax &loop, const Expr &bound) {
  const LangOptions &language = loop.context.getLangOpts();
  const llvm::StringRef written =
      Lexer::getSourceText(CharSourceRange::getTokenRange(bound.getSourceRange()),
                           loop.context.getSourceManager(), language);
  if (written.empty() || !llvm::json::isUTF8(written))
    return std::nullopt;
  const Placement placement(loop);
  const std::string name = placement.freeName();
  // A bit-field compares as the type that it is promoted to, and not as its own.
  const QualType promoted = loop.context.isPromotableBitField(const_cast<Expr *>(&bound));
  const QualType type = promoted.isNull() ? bound.getType() : promoted;
  const std::string declared = language.CPlusPlus11 && promoted.isNull()
                                   ? "const auto " + name
                                   : loop.declare(type.withConst(), name);
  std::vector<TextEdit> edits = placement.editsFor(declared + " = " + written.str() + ";");
  const std::optional<TextEdit> use = loop.replace(bound.getSourceRange(), name);
  if (edits.empty() || !use)
    return std::nullopt;
  // What the copy's text takes with it needs no indent.
  std::erase_if(edits, [&](const TextEdit &edit) {
    return use->range.start < edit.range.start && edit.range.start < use->range.end;
  });
  edits.insert(
      llvm::find_if(edits,
                    [&](const TextEdit &edit) { return use->range.start < edit.range.start; }),
      *use);
  const std::string shown = loop.text.textAt(bound.getSourceRange());
  return Remedy{"copy-bound", "Copy " + shown + " to a local", "the loop does not change " + shown,
                std::move(edits)};
}

} // namespace

std::optional<Remedy> copyBound(const LoopSyntax &loop) {
  const BinaryOperator *test = loop.comparisons().front();
  const auto *counted = dyn_cast<ForStmt>(loop.written.statement);
  if (test == nullptr || isa<DoStmt>(loop.written.statement) ||
      (counted != nullptr && hasEffect(counted->getInit())))
    return std::nullopt;
  for (const Expr *side : {test->getRHS(), test->getLHS()}) {
    // Parentheses stay, since they may be the ends of a macro.
    const Expr &bound = *side->IgnoreImpCasts();
    const QualType type = bound.getType();
    if ((type->isIntegralOrEnumerationType() || type->isPointerType()) &&
        mayLieInMemory(loop, bound) && !hasEffect(&bound) && !changesInLoop(loop, bound))
      return copyOf(loop, bound);
  }
  return std::nullopt;
}

} // namespace scevd
