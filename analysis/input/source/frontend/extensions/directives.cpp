#include "analysis/input/source/frontend/extensions/directives.h"

#include "analysis/input/source/frontend/extensions/declarations.h"
#include "analysis/input/source/frontend/extensions/extensions.h"
#include "analysis/input/source/frontend/extensions/markers.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

#include <list>

namespace scevd {
namespace {

using namespace clang;
using Tokens = llvm::ArrayRef<Token>;

bool isOneOf(StringRef word, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, word);
}

StringRef wordOf(const Token &token) {
  if (token.is(tok::numeric_constant) && token.getLiteralData() != nullptr)
    return {token.getLiteralData(), token.getLength()};
  return token.isAnnotation() || token.isLiteral() || token.getIdentifierInfo() == nullptr
             ? ""
             : token.getIdentifierInfo()->getName();
}

/// Cuts at each `separator` that no bracket encloses.
std::vector<Tokens> split(Tokens tokens, tok::TokenKind separator) {
  std::vector<Tokens> parts;
  int depth = 0;
  std::size_t start = 0;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    depth += int{token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)} -
             int{token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)};
    if (depth == 0 && token.is(separator))
      parts.push_back(tokens.slice(start, index - std::exchange(start, index + 1)));
  }
  parts.push_back(tokens.drop_front(start));
  return parts;
}

/// A word of a directive's name, or a clause.
struct Part {
  StringRef name;
  Tokens arguments;
};

std::vector<Part> partsOf(Tokens tokens) {
  std::vector<Part> parts;
  int depth = 0;
  std::size_t start = 0;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    if (token.is(tok::l_paren) && depth++ == 0)
      start = index + 1;
    else if (token.is(tok::r_paren) && --depth == 0 && !parts.empty())
      parts.back().arguments = tokens.slice(start, index - start);
    else if (depth == 0 && !wordOf(token).empty())
      parts.push_back({wordOf(token)});
  }
  return parts;
}

/// Whether evaluating the tokens may call a function or change a variable.
bool mayAct(Tokens tokens) {
  for (const auto [index, token] : llvm::enumerate(tokens))
    if (token.isOneOf(tok::plusplus, tok::minusminus, tok::equal, tok::plusequal, tok::minusequal,
                      tok::starequal, tok::slashequal, tok::percentequal, tok::ampequal,
                      tok::pipeequal, tok::caretequal, tok::lesslessequal,
                      tok::greatergreaterequal) ||
        (token.is(tok::l_paren) && index > 0 &&
         tokens[index - 1].isOneOf(tok::identifier, tok::greater)))
      return true;
  return false;
}

/// The variables that a clause gives copies of, or values to.
std::vector<Tokens> itemsOf(const Part &clause) {
  const std::vector<Tokens> sides = split(clause.arguments, tok::colon);
  if (clause.arguments.empty())
    return {};
  if (isOneOf(clause.name, {"private", "firstprivate", "lastprivate", "reduction", "in_reduction",
                            "task_reduction", "copyin", "copyprivate", "map", "from", "detach"}))
    return split(sides.back(), tok::comma);
  if (clause.name != "linear")
    return {};
  // The list may stand in a modifier, as in `linear(val(i, j) : 2)`.
  const Tokens list = sides.front();
  const bool isWrapped = list.size() > 2 && list[1].is(tok::l_paren);
  return split(isWrapped ? list.drop_front(2).drop_back() : list, tok::comma);
}

/// The expression that a clause has evaluated before its region starts.
Tokens expressionOf(const Part &clause) {
  if (isOneOf(clause.name, {"schedule", "dist_schedule"}))
    return split(clause.arguments, tok::comma).back();
  if (!isOneOf(clause.name, {"if", "num_threads", "final", "priority", "grainsize", "num_tasks",
                             "thread_limit", "device", "filter"}))
    return {};
  const Tokens first = split(clause.arguments, tok::colon).front();
  const bool hasModifier =
      first.size() < clause.arguments.size() &&
      llvm::none_of(first, [](const Token &token) { return wordOf(token).empty(); });
  return clause.arguments.drop_front(hasModifier ? first.size() + 1 : 0);
}

/// The tokens that take a directive's place.
class Replacement {
public:
  Replacement(Preprocessor &preprocessor, SourceLocation place)
      : preprocessor_(preprocessor), place_(place) {}

  /// Takes keywords, names, numbers and punctuation, with a space between any two.
  Replacement &operator<<(StringRef code) {
    constexpr tok::TokenKind marks[] = {tok::l_paren,  tok::r_paren, tok::l_square,
                                        tok::r_square, tok::comma,   tok::semi,
                                        tok::colon,    tok::exclaim, tok::ampamp};
    for (const StringRef word : llvm::split(code, ' ')) {
      const auto *mark = llvm::find_if(
          marks, [&](tok::TokenKind kind) { return word == tok::getPunctuatorSpelling(kind); });
      if (mark != std::end(marks)) {
        add(*mark, word);
      } else if (llvm::isDigit(word[0])) {
        add(tok::numeric_constant, word);
      } else {
        IdentifierInfo *name = preprocessor_.getIdentifierInfo(word);
        add(name->getTokenID(), word).setIdentifierInfo(name);
      }
    }
    return *this;
  }

  Replacement &operator<<(Tokens tokens) {
    llvm::append_range(tokens_, tokens);
    return *this;
  }

  /// Ends a call of `__builtin_annotation`.
  void annotateWith(const llvm::Twine &text) {
    *this << ",";
    add(tok::string_literal, ("\"" + text + "\"").str());
    *this << ")";
  }

  /// Starts a test. A constant expression may hold a directive, but no marker.
  void openTest() {
    *this << (preprocessor_.getLangOpts().CPlusPlus
                  ? "if ( ! __builtin_is_constant_evaluated ( ) && ("
                  : "if ( (");
  }

  void enter() {
    if (tokens_.empty())
      return;
    auto stream = std::make_unique<Token[]>(tokens_.size());
    llvm::copy(tokens_, stream.get());
    preprocessor_.EnterTokenStream(std::move(stream), tokens_.size(),
                                   /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  }

private:
  Token &add(tok::TokenKind kind, StringRef text) {
    Token &token = tokens_.emplace_back();
    token.startToken();
    token.setKind(kind);
    preprocessor_.CreateString(text, token, place_, place_);
    return token;
  }

  Preprocessor &preprocessor_;
  SourceLocation place_;
  std::vector<Token> tokens_;
};

/// One directive, with its macros expanded.
class Directive {
public:
  Directive(CompilerInstance &compiler, SourceLocation place)
      : compiler_(compiler), place_(place), code_(compiler.getPreprocessor(), place) {
    Preprocessor &preprocessor = compiler.getPreprocessor();
    Token token;
    for (preprocessor.Lex(token); !token.isOneOf(tok::eod, tok::eof); preprocessor.Lex(token))
      tokens_.push_back(token);
    parts_ = partsOf(tokens_);
  }

  void replaceOpenMp(bool onlySimd) {
    if (parts_.empty() || (onlySimd && !has({"simd", "loop", "scan"})) || isDeclarative())
      return;
    const StringRef name = parts_[0].name;
    const bool isPoint =
        isOneOf(name, {"barrier", "flush", "taskwait", "taskyield", "scan", "section"}) ||
        (name == "ordered" && has({"depend", "doacross"})) ||
        (name == "target" && has({"update", "enter", "exit"}));
    const bool isRegion =
        !isPoint && isOneOf(name, {"parallel", "teams",    "for",      "simd",      "distribute",
                                   "loop",     "taskloop", "sections", "single",    "master",
                                   "masked",   "task",     "target",   "taskgroup", "critical",
                                   "atomic",   "ordered",  "scope",    "tile",      "unroll"});
    if (!isPoint && !isRegion)
      return mark(Marker::Unknown + " omp " + name, isOneOf(name, {"dispatch", "assume"}));

    std::string text = (isPoint ? Marker::Point : Marker::Region).str();
    for (const Part &part : parts_) {
      text += " " + part.name.str();
      if (part.arguments.size() == 1)
        text += "=" + wordOf(part.arguments[0]).str();
      evaluate(part);
    }
    if (name == "section")
      code_ << "case" << std::to_string(place_.getRawEncoding()) << ":";
    mark(text, isRegion);
    // A thread may start at any section, even after one that never ends.
    if (has({"sections"})) {
      code_ << "switch ( __builtin_annotation ( 0LL";
      code_.annotateWith(Marker::Choice);
      code_ << ") default :";
    }
  }

  void enter() { code_.enter(); }

  void replaceOpenAcc() {
    if (parts_.empty() || isOneOf(parts_[0].name, {"routine", "declare"}))
      return;
    const StringRef name = parts_[0].name;
    parts_.clear();
    mark(Marker::Unknown + " acc " + name,
         isOneOf(name, {"parallel", "kernels", "serial", "loop", "data", "host_data", "atomic"}));
  }

private:
  [[nodiscard]] bool has(std::initializer_list<StringRef> names) const {
    return llvm::any_of(parts_, [&](const Part &part) { return isOneOf(part.name, names); });
  }

  void note(Sighting sighting) { noteSighting(compiler_.getPreprocessor(), sighting, place_); }

  /// Whether it makes no code where it stands. Notes what it means for the rest of the file.
  bool isDeclarative() {
    const StringRef name = parts_[0].name;
    if (isOneOf(name, {"threadprivate", "groupprivate"}))
      note(Sighting::ThreadPrivate);
    else if (!isOneOf(name, {"declare", "begin", "end", "requires", "assumes", "allocate",
                             "nothing", "error"}) ||
             has({"metadirective"}))
      return name == "end";
    if (has({"variant"}))
      note(Sighting::Variant);
    if (has({"reduction", "mapper", "induction"}))
      note(Sighting::HiddenCalls);
    return true;
  }

  /// Keeps the calls and assignments in a clause.
  void evaluate(const Part &clause) {
    if (!mayAct(clause.arguments))
      return;
    const Tokens expression = expressionOf(clause);
    if (expression.empty())
      note(Sighting::HiddenCalls);
    else
      code_ << "if ( ( void ) (" << expression << ") , 0 ) ; else";
  }

  void markItem(Tokens item, StringRef clause) {
    // For a section of an array, its first element stands for all.
    const Tokens base = item.take_until([](const Token &token) { return token.is(tok::l_square); });
    const bool isName = llvm::all_of(
        base, [](const Token &token) { return token.isOneOf(tok::identifier, tok::coloncolon); });
    if (base.empty() ||
        (isOneOf(clause, {"map", "from"}) && (!isName || base.size() < item.size())))
      return;
    if (base[0].is(tok::identifier))
      allowAddressOf(compiler_, *base[0].getIdentifierInfo());
    code_ << "__builtin_annotation ( ( long long ) __builtin_addressof (" << base
          << (base.size() < item.size() ? "[ 0 ] )" : ")");
    code_.annotateWith(Marker::Item + " " + (base.size() < item.size() ? "section" : clause));
    code_ << ",";
  }

  void mark(const llvm::Twine &text, bool hasStatement) {
    code_.openTest();
    for (const Part &part : parts_)
      for (const Tokens item : itemsOf(part))
        markItem(item, part.name);
    code_ << "__builtin_annotation ( 0";
    code_.annotateWith(text);
    code_ << (hasStatement ? ") ) ; else" : ") ) ; else ;");
  }

  CompilerInstance &compiler_;
  SourceLocation place_;
  std::vector<Token> tokens_;
  std::vector<Part> parts_;
  Replacement code_;
};

class DirectivePragma final : public PragmaHandler {
public:
  DirectivePragma(StringRef name, CompilerInstance &compiler, bool onlySimd)
      : PragmaHandler(name), compiler_(compiler), onlySimd_(onlySimd) {}

  void HandlePragma(Preprocessor &, PragmaIntroducer introducer, Token &) override {
    Directive directive(compiler_, introducer.Loc);
    if (getName() == "omp")
      directive.replaceOpenMp(onlySimd_);
    else
      directive.replaceOpenAcc();
    directive.enter();
  }

private:
  CompilerInstance &compiler_;
  bool onlySimd_;
};

/// The parser starts by adding handlers that ignore these pragmas, and ends by removing whichever
/// have their names. So ours take their places in between, and are owned here.
class Takeover final : public PPCallbacks {
public:
  Takeover(CompilerInstance &compiler, const Semantics &semantics)
      : preprocessor_(compiler.getPreprocessor()) {
    if (!semantics.openMp.empty())
      handlers_.emplace_back("omp", compiler, semantics.onlySimd);
    if (!semantics.openAcc.empty())
      handlers_.emplace_back("acc", compiler, false);
  }

  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    if (std::exchange(isDone_, true))
      return;
    for (DirectivePragma &handler : handlers_) {
      preprocessor_.RemovePragmaHandler(&handler);
      preprocessor_.AddPragmaHandler(&handler);
    }
  }

private:
  Preprocessor &preprocessor_;
  std::list<DirectivePragma> handlers_;
  bool isDone_ = false;
};

} // namespace

void installDirectives(CompilerInstance &compiler, const Semantics &semantics) {
  compiler.getPreprocessor().addPPCallbacks(std::make_unique<Takeover>(compiler, semantics));
}

} // namespace scevd
