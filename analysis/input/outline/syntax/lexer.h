#pragma once

// Just enough of IR's tokens to find names and brackets. It accepts any bytes.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scevd {

inline constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

enum class TokenKind : std::uint8_t {
  End,
  Comment, ///< Also a byte order mark.
  Word,    ///< A keyword, a number or a label.
  String,
  Name, ///< With its sigil, one of `@ % $ ! # ^`.
  Punctuation,
};

struct Token {
  TokenKind kind = TokenKind::End;
  std::string_view text;

  explicit operator bool() const { return kind != TokenKind::End; }
  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] bool isName(char sigil) const {
    return kind == TokenKind::Name && text.front() == sigil;
  }
  /// 1 for an opening bracket, -1 for a closing one, else 0.
  [[nodiscard]] int nesting() const;
};

/// A cursor, cheap to copy for looking ahead.
class Lexer {
public:
  explicit Lexer(std::string_view text) : text(text) {}

  Token nextOrComment();
  Token next();
  [[nodiscard]] Token peek() const { return Lexer(*this).next(); }
  /// Moves past the bracket that comes next and all that it holds. False if it is never closed.
  bool skipBrackets();

  /// Where the last token ended.
  [[nodiscard]] std::size_t offset() const { return at; }
  [[nodiscard]] std::size_t offsetOf(const Token &token) const {
    return token.text.data() - text.data();
  }

private:
  TokenKind skipToken();
  TokenKind skipName();
  void skipWord();
  void skipString();

  std::string_view text;
  std::size_t at = 0;
};

/// One spelling for all of a name's: `@"a"` and `@"\61"` give `@a`. A quoted name that looks like
/// a number keeps its opening quote, since `@"0"` is not `@0`.
std::string symbolOf(std::string_view name);

/// A symbol's name, without sigil or quote.
std::string_view bareName(std::string_view symbol);

/// 12 for `!12` or `@12`.
std::optional<std::uint32_t> numberOf(std::string_view name);

/// The bytes that a quoted string stands for.
std::string unquote(std::string_view quoted);

} // namespace scevd
