#include "analysis/input/source/frontend/braces.h"

#include <clang/Lex/Lexer.h>

namespace scevd {
namespace {

/// Where a `}` lacks, and how many.
using Gaps = std::vector<std::pair<std::size_t, std::size_t>>;

class Nesting {
public:
  explicit Nesting(llvm::StringRef text) : text_(text) {}

  void take(const clang::Token &token, std::size_t offset) {
    if (token.isAtStartOfLine()) {
      const llvm::StringRef before = text_.take_front(offset);
      lineIndent_ = before.size() - (before.rfind('\n') + 1);
      isInDirective_ = token.is(clang::tok::hash);
    }
    if (isInDirective_)
      return;
    if (token.is(clang::tok::r_brace)) {
      close(token.isAtStartOfLine(), offset);
    } else if (!statementIndent_) {
      statementIndent_ = lineIndent_;
    }
    parentheses_ +=
        (token.is(clang::tok::l_paren) ? 1 : 0) - (token.is(clang::tok::r_paren) ? 1 : 0);
    if (token.is(clang::tok::l_brace))
      open_.push_back({*statementIndent_, std::exchange(parentheses_, 0)});
    if (token.isOneOf(clang::tok::l_brace, clang::tok::r_brace) ||
        (token.is(clang::tok::semi) && parentheses_ <= 0) ||
        (token.is(clang::tok::colon) && text_.substr(offset + 1).ltrim(" \t\r").starts_with('\n') &&
         isAfterLabel_))
      statementIndent_.reset();
    isAfterLabel_ = token.is(clang::tok::raw_identifier);
  }

  Gaps gaps;

private:
  struct Open {
    /// That of the statement which the brace belongs to.
    std::size_t indent;
    int parentheses;
  };

  void close(bool startsLine, std::size_t offset) {
    std::size_t deeper = 0;
    while (startsLine && deeper < open_.size() &&
           open_[open_.size() - deeper - 1].indent > lineIndent_)
      ++deeper;
    if (deeper > 0 && deeper < open_.size() &&
        open_[open_.size() - deeper - 1].indent == lineIndent_) {
      gaps.emplace_back(offset, deeper);
      open_.resize(open_.size() - deeper);
    }
    if (!open_.empty())
      parentheses_ = open_.pop_back_val().parentheses;
  }

  llvm::StringRef text_;
  llvm::SmallVector<Open> open_;
  std::size_t lineIndent_ = 0;
  std::optional<std::size_t> statementIndent_;
  int parentheses_ = 0;
  bool isInDirective_ = false;
  bool isAfterLabel_ = false;
};

} // namespace

std::optional<std::string> withBracesClosed(const std::string &text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.LineComment = true;
  language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  Nesting nesting(text);
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);)
    nesting.take(token, lexer.getBufferLocation() - text.data() - token.getLength());
  if (nesting.gaps.empty())
    return std::nullopt;
  std::string closed = text;
  for (const auto &[offset, count] : llvm::reverse(nesting.gaps))
    closed.insert(offset, "@;" + std::string(count, '}'));
  return closed;
}

} // namespace scevd
