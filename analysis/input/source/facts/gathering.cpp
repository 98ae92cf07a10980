// Finds what each comment, entry and pragma is about.

#include "analysis/input/comments/fact_comments.h"
#include "analysis/input/source/ast/source_text.h"
#include "analysis/input/source/facts/fact_book.h"
#include "analysis/input/source/facts/fact_file.h"
#include "analysis/input/source/frontend/comments.h"
#include "analysis/model/glob.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ParentMap.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace scevd {
namespace {

using namespace clang;
using clang::SourceLocation;

bool isUtf8(std::string_view text) { return llvm::json::isUTF8(text); }

std::string injectionFor(const DeclaredFact &fact, std::size_t index, bool isInBlock) {
  // The line's end closes a `//` in the expression.
  std::string value = "(" + fact.expression + "\n)";
  if (fact.kind == FactKind::Assume)
    value = "!!" + value + " + 0";
  else if (fact.kind == FactKind::Stable && !fact.expression.ends_with(')'))
    value = "(__INTPTR_TYPE__)&" + value;
  else
    value += " + 0";
  return "if (0) __builtin_annotation(" + value + ", \"" + annotationPrefix.str() +
         std::to_string(index) + "\");" + (isInBlock ? "" : " else");
}

bool isNamed(const FunctionDecl &function, const std::string &name) {
  for (const DeclContext *around = &function; around != nullptr; around = around->getParent())
    if (const auto *each = dyn_cast<FunctionDecl>(around);
        each != nullptr && (each->getNameAsString() == name ||
                            ("::" + each->getQualifiedNameAsString()).ends_with("::" + name)))
      return true;
  return false;
}

std::string squeezed(std::string text) {
  llvm::erase_if(text, llvm::isSpace);
  return text;
}

class Gatherer {
public:
  Gatherer(FactBook &book, const Parse &parse, const std::optional<FactFile> &file)
      : book_(book), parse_(parse), sources_(parse.compiler.getSourceManager()), file_(file) {
    if (file)
      entries_ = readFactFile(*file, book.problems);
  }

  void run(llvm::ArrayRef<Survey> surveys, llvm::ArrayRef<const FunctionDecl *> defined) {
    for (const FileID subject : parse_.subjects)
      commentsIn(subject);
    for (const auto &[id, path] : parse_.included.entered)
      commentsIn(id);
    const bool hasAssumptions = llvm::any_of(
        comments_, [](const auto &each) { return llvm::any_of(each.second, isAssumption); });
    for (const FunctionDecl *function : defined) {
      assumeOnEntry(*function);
      if (hasAssumptions)
        assumeWithin(*function->getBody(), nullptr);
    }
    forEachLoop(surveys, [&](const Survey &survey, const WrittenLoop &loop) {
      for (const SourceLocation place : placesOf(survey, loop)) {
        SourceLocation &first = firstOnLine_.try_emplace(lineOf(place), place).first->second;
        first = std::min(first, place);
      }
    });
    forEachLoop(surveys,
                [&](const Survey &survey, const WrittenLoop &loop) { declareOf(survey, loop); });
    for (const ForeignBound &bound : parse_.foreignBounds)
      for (const Survey &survey : surveys)
        if (const WrittenLoop *loop = loopOf(bound, survey))
          add({FactKind::Bound, bound.expression, "", "annotation", asDigits(bound.expression)},
              nameOf(lineOf(sources_.getFileLoc(bound.place)).first),
              lineOf(sources_.getFileLoc(bound.place)).second, survey, *loop);
    listUses();
  }

private:
  using Line = std::pair<FileID, std::uint32_t>;

  static bool isAssumption(const FactComment &comment) {
    return comment.fault.empty() && comment.fact && comment.fact->kind == FactKind::Assume;
  }

  static void forEachLoop(llvm::ArrayRef<Survey> surveys,
                          llvm::function_ref<void(const Survey &, const WrittenLoop &)> visit) {
    for (const Survey &survey : surveys)
      for (const WrittenLoop &loop : survey.loops)
        if (!loop.isLabel() || loop.jumpedBackTo)
          visit(survey, loop);
  }

  [[nodiscard]] Line lineOf(SourceLocation place) const {
    return {sources_.getFileID(place), sources_.getSpellingLineNumber(place) - 1};
  }

  [[nodiscard]] std::string pathOf(FileID file) const {
    const OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file);
    return entry ? absolutePath(
                       parse_.compiler.getVirtualFileSystem().getCurrentWorkingDirectory().get(),
                       entry->getName())
                 : "";
  }

  [[nodiscard]] std::string nameOf(FileID file) const {
    if (llvm::is_contained(parse_.subjects, file))
      return "";
    const auto entered = parse_.included.entered.find(file);
    return entered != parse_.included.entered.end() ? entered->second : pathOf(file);
  }

  const std::vector<FactComment> &commentsIn(FileID file) {
    const auto [known, isNew] = comments_.try_emplace(file);
    if (isNew && file.isValid() && sources_.getFileEntryRefForID(file))
      known->second =
          factComments(commentsOf(file, sources_, parse_.compiler.getLangOpts()), isUtf8);
    return known->second;
  }

  /// Where a comment may stand above it: in each macro that it comes from, where the last of those
  /// is used, and at an `#include` within its function.
  [[nodiscard]] llvm::SmallVector<SourceLocation, 4> placesOf(const Survey &survey,
                                                              const WrittenLoop &loop) const {
    llvm::SmallVector<SourceLocation, 4> places;
    SourceLocation place = loop.statement->getBeginLoc();
    for (; place.isMacroID(); place = sources_.getImmediateMacroCallerLoc(place))
      if (!sources_.isMacroArgExpansion(place))
        places.push_back(sources_.getSpellingLoc(place));
    const FileID home =
        sources_.getFileID(sources_.getFileLoc(survey.function->getBody()->getBeginLoc()));
    for (; place.isValid();
         place = sources_.getFileLoc(sources_.getIncludeLoc(sources_.getFileID(place)))) {
      places.push_back(place);
      if (sources_.getFileID(place) == home)
        break;
    }
    return places;
  }

  [[nodiscard]] bool comesFrom(SourceLocation place, llvm::StringRef macro) const {
    for (; place.isMacroID(); place = sources_.getImmediateMacroCallerLoc(place))
      if (!sources_.isMacroArgExpansion(place) &&
          Lexer::getImmediateMacroName(place, sources_, parse_.compiler.getLangOpts()) == macro)
        return true;
    return false;
  }

  [[nodiscard]] bool selects(const FactEntry &entry, const FunctionDecl &function,
                             SourceLocation place) const {
    return (entry.function.empty() || isNamed(function, entry.function)) &&
           (entry.macro.empty() || comesFrom(place, entry.macro)) &&
           (entry.path.empty() ||
            matchesGlob(entry.path, pathOf(sources_.getFileID(sources_.getFileLoc(place))),
                        std::filesystem::path(file_.value().path).parent_path()));
  }

  /// An entry without `macro` leaves alone a loop that a comment or an entry with it has settled.
  /// So a function's bound is not about the assertions in it.
  void declareOf(const Survey &survey, const WrittenLoop &loop) {
    bool isSettled = false;
    for (const SourceLocation place : placesOf(survey, loop))
      for (const auto [file, line] = lineOf(place); const FactComment &comment : commentsIn(file))
        if (comment.fault.empty() && comment.fact && !isAssumption(comment) &&
            comment.codeLine == line && firstOnLine_.at({file, line}) == place) {
          add(*comment.fact, nameOf(file), comment.line, survey, loop);
          isSettled = isSettled || comment.fact->kind != FactKind::Stable;
        }
    for (const bool byMacro : {true, false})
      for (const FactEntry &entry : entries_)
        if (entry.fact.kind != FactKind::Assume && entry.macro.empty() != byMacro &&
            (byMacro || !isSettled) &&
            (entry.fact.kind != FactKind::Forever || byMacro || !entry.loop.empty() ||
             !loop.parent) &&
            selects(entry, *survey.function, loop.statement->getBeginLoc()) &&
            squeezed(headOf(survey, loop)).find(squeezed(entry.loop)) != std::string::npos) {
          add(entry.fact, file_.value().path, entry.line, survey, loop);
          isSettled = isSettled || (byMacro && entry.fact.kind != FactKind::Stable);
        }
  }

  static std::string headOf(const Survey &survey, const WrittenLoop &loop) {
    const SourceText text(*survey.function);
    const auto *last = dyn_cast<DoStmt>(loop.statement);
    return text.textAt(loop.head) +
           (last != nullptr ? text.textAt({last->getWhileLoc(), last->getRParenLoc()}) : "");
  }

  [[nodiscard]] const WrittenLoop *loopOf(const ForeignBound &bound, const Survey &survey) const {
    const auto isBefore = [&](SourceLocation one, SourceLocation other) {
      return sources_.isBeforeInTranslationUnit(one, other);
    };
    const auto holds = [&](const Stmt &code) {
      return isBefore(code.getBeginLoc(), bound.place) && isBefore(bound.place, code.getEndLoc());
    };
    if (!holds(*survey.function->getBody()))
      return nullptr;
    const WrittenLoop *found = nullptr;
    for (const WrittenLoop &loop : survey.loops) {
      if (!loop.isLabel() && bound.isInside && holds(*loop.statement))
        found = &loop;
      if (!loop.isLabel() && !bound.isInside &&
          isBefore(bound.place, loop.statement->getBeginLoc()))
        return isNext(bound.place, loop) ? &loop : nullptr;
    }
    return found;
  }

  /// Whether no statement ends between a pragma and the loop.
  [[nodiscard]] bool isNext(SourceLocation pragma, const WrittenLoop &loop) const {
    const CharSourceRange between =
        CharSourceRange::getCharRange(sources_.getExpansionRange(pragma).getEnd(),
                                      sources_.getExpansionLoc(loop.statement->getBeginLoc()));
    return Lexer::getSourceText(between, sources_, parse_.compiler.getLangOpts())
               .find_first_of(";{}") == llvm::StringRef::npos;
  }

  /// False if it is there already, as from another instance of a template.
  bool isNew(const std::string &file, std::uint32_t line, const Anchor &anchor) {
    used_.emplace(file, line);
    return seen_.emplace(file, line, anchor).second;
  }

  void inject(FactBook::Entry &entry, SourceLocation place, bool follows, bool isInBlock) {
    entry.injection = book_.injections.size();
    book_.injections.push_back(
        {Anchor(place, sources_), follows, injectionFor(entry.fact, *entry.injection, isInBlock)});
  }

  void add(const DeclaredFact &fact, const std::string &file, std::uint32_t line,
           const Survey &survey, const WrittenLoop &loop) {
    const Anchor anchor(loop.statement->getBeginLoc(), sources_);
    if (!isNew(file, line, anchor))
      return;
    FactBook::Entry &entry = book_.entries.emplace_back(FactBook::Entry{fact, file, line, anchor});
    if (!takesExpression(fact.kind) || fact.constant)
      return;
    // A pragma must stay next to its loop.
    const ParentMap parents(survey.function->getBody());
    const Stmt *start = loop.statement;
    while (isa_and_nonnull<AttributedStmt>(parents.getParent(start)))
      start = parents.getParent(start);
    inject(entry, start->getBeginLoc(), false,
           isa_and_nonnull<CompoundStmt>(parents.getParent(start)));
  }

  void assume(const DeclaredFact &fact, const std::string &file, std::uint32_t line,
              SourceLocation place, bool follows, bool isInBlock) {
    if (isNew(file, line, Anchor(place, sources_)))
      inject(book_.entries.emplace_back(FactBook::Entry{fact, file, line}), place, follows,
             isInBlock);
  }

  void assumeOnEntry(const FunctionDecl &function) {
    const auto *body = dyn_cast<CompoundStmt>(function.getBody());
    if (body == nullptr || isLambdaCallOperator(&function))
      return;
    const auto [file, last] = lineOf(sources_.getFileLoc(function.getLocation()));
    const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
    const FunctionDecl &written = pattern != nullptr ? *pattern : function;
    const Decl *outer = written.getDescribedFunctionTemplate();
    const std::uint32_t first =
        lineOf(sources_.getFileLoc((outer != nullptr ? outer : &written)->getBeginLoc())).second;
    for (const FactComment &comment : commentsIn(file))
      if (isAssumption(comment) && comment.codeLine >= first && comment.codeLine <= last)
        assume(comment.fact.value(), nameOf(file), comment.line, body->getLBracLoc(), true, true);
    for (const FactEntry &entry : entries_)
      if (entry.fact.kind == FactKind::Assume && selects(entry, function, function.getLocation()))
        assume(entry.fact, file_.value().path, entry.line, body->getLBracLoc(), true, true);
  }

  static bool isStatementOf(const Stmt &parent, const Stmt &part) {
    const auto isBodyOf = [&](const auto *statement) {
      return statement != nullptr && statement->getBody() == &part;
    };
    const auto *choice = dyn_cast<IfStmt>(&parent);
    const auto *label = dyn_cast<SwitchCase>(&parent);
    return isa<CompoundStmt, LabelStmt>(parent) ||
           (label != nullptr && label->getSubStmt() == &part) ||
           (choice != nullptr && (choice->getThen() == &part || choice->getElse() == &part)) ||
           isBodyOf(dyn_cast<ForStmt>(&parent)) || isBodyOf(dyn_cast<WhileStmt>(&parent)) ||
           isBodyOf(dyn_cast<DoStmt>(&parent)) || isBodyOf(dyn_cast<CXXForRangeStmt>(&parent));
  }

  /// The first statement that starts on the line of code below the comment takes it.
  void assumeWithin(const Stmt &code, const Stmt *parent) {
    if (parent != nullptr && isStatementOf(*parent, code) && !isa<SwitchCase, LabelStmt>(code)) {
      const Stmt *bare = &code;
      while (const auto *attributed = dyn_cast<AttributedStmt>(bare))
        bare = attributed->getSubStmt();
      const auto [file, line] = lineOf(sources_.getFileLoc(bare->getBeginLoc()));
      for (const FactComment &comment : commentsIn(file))
        if (isAssumption(comment) && comment.codeLine == line &&
            !used_.contains({nameOf(file), comment.line}))
          assume(comment.fact.value(), nameOf(file), comment.line, code.getBeginLoc(), false,
                 isa<CompoundStmt>(parent));
    }
    for (const Stmt *part : code.children())
      if (part != nullptr)
        assumeWithin(*part, &code);
  }

  void listUses() {
    for (const auto &[file, comments] : comments_)
      for (const FactComment &comment : comments) {
        const bool isCovered =
            llvm::is_contained(parse_.subjects, file) || parse_.included.entered.contains(file);
        if (isCovered && comment.fact && takesExpression(comment.fact->kind) &&
            (isAssumption(comment) || !comment.fault.empty()))
          book_.uses.push_back({nameOf(file), comment.line,
                                used_.contains({nameOf(file), comment.line}), comment.fault});
      }
    for (const FactEntry &entry : entries_)
      book_.uses.push_back(
          {file_.value().path, entry.line, used_.contains({file_.value().path, entry.line})});
  }

  FactBook &book_;
  const Parse &parse_;
  const SourceManager &sources_;
  const std::optional<FactFile> &file_;
  std::vector<FactEntry> entries_;
  std::map<FileID, std::vector<FactComment>> comments_;
  std::map<Line, SourceLocation> firstOnLine_;
  std::set<std::pair<std::string, std::uint32_t>> used_;
  std::set<std::tuple<std::string, std::uint32_t, Anchor>> seen_;
};

} // namespace

void gatherFacts(FactBook &book, const Parse &parse, const std::optional<FactFile> &file,
                 llvm::ArrayRef<Survey> surveys, llvm::ArrayRef<const FunctionDecl *> defined) {
  book.isGathered = true;
  Gatherer(book, parse, file).run(surveys, defined);
}

} // namespace scevd
