#include "analysis/input/outline/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace scevd {
namespace {

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }

constexpr auto wordCharacters = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c :
       std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._\\"))
    table[c] = true;
  return table;
}();

bool isWordCharacter(char c) { return wordCharacters[static_cast<unsigned char>(c)]; }
bool isBlank(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

} // namespace

int Token::nesting() const {
  if (kind != TokenKind::Punctuation)
    return 0;
  const char c = text.front();
  if (c == '(' || c == '[' || c == '{' || c == '<')
    return 1;
  return c == ')' || c == ']' || c == '}' || c == '>' ? -1 : 0;
}

Token Lexer::nextOrComment() {
  while (at < text.size() && isBlank(text[at]))
    ++at;
  const std::size_t start = at;
  const TokenKind kind = at < text.size() ? skipToken() : TokenKind::End;
  return {kind, text.substr(start, at - start)};
}

Token Lexer::next() {
  Token token = nextOrComment();
  while (token.kind == TokenKind::Comment)
    token = nextOrComment();
  return token;
}

bool Lexer::skipBrackets() {
  int depth = next().nesting();
  if (depth <= 0)
    return false;
  while (const Token token = next()) {
    depth += token.nesting();
    if (depth == 0)
      return true;
  }
  return false;
}

TokenKind Lexer::skipToken() {
  switch (text[at]) {
  case ';': // LLVM also ends a comment at a lone CR, and reads on.
    while (at < text.size() && text[at] != '\n' && text[at] != '\r')
      ++at;
    return TokenKind::Comment;
  case '"':
    skipString();
    return TokenKind::String;
  case '@':
  case '%':
  case '$':
  case '!':
  case '#':
  case '^':
    return skipName();
  case '/':
    if (!text.substr(at).starts_with("/*"))
      break;
    if (const std::size_t end = text.find("*/", at + 2); end != std::string_view::npos) {
      at = end + 2;
      return TokenKind::Comment;
    }
    at = text.size();
    return TokenKind::Punctuation;
  case byteOrderMark.front():
    if (!text.substr(at).starts_with(byteOrderMark))
      break;
    at += byteOrderMark.size();
    return TokenKind::Comment;
  default:
    break;
  }
  if (!isWordCharacter(text[at++]))
    return TokenKind::Punctuation;
  skipWord();
  return TokenKind::Word;
}

TokenKind Lexer::skipName() {
  const char sigil = text[at++];
  const std::size_t start = at;
  if (sigil != '!' && at < text.size() && text[at] == '"')
    skipString();
  else
    skipWord();
  return at > start ? TokenKind::Name : TokenKind::Punctuation;
}

void Lexer::skipWord() {
  while (at < text.size() && isWordCharacter(text[at]))
    ++at;
}

void Lexer::skipString() { at = std::min(text.find('"', at + 1), text.size() - 1) + 1; }

std::string symbolOf(std::string_view name) {
  if (name.size() < 2 || name[1] != '"')
    return std::string(name);
  const std::string bytes = unquote(name.substr(1));
  const bool keepQuote = !bytes.empty() && (isDigit(bytes.front()) || bytes.front() == '"');
  return std::string(name.substr(0, keepQuote ? 2 : 1)) + bytes;
}

std::string_view bareName(std::string_view symbol) {
  return symbol.substr(symbol.size() > 1 && symbol[1] == '"' ? 2 : 1);
}

std::optional<std::uint32_t> numberOf(std::string_view name) {
  if (name.empty())
    return std::nullopt;
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(name.begin() + 1, name.end(), number);
  return error == std::errc{} && end == name.end() ? std::optional(number) : std::nullopt;
}

std::string unquote(std::string_view quoted) {
  quoted.remove_prefix(quoted.starts_with('"') ? 1 : 0);
  quoted.remove_suffix(quoted.ends_with('"') ? 1 : 0);
  std::string bytes;
  for (std::size_t i = 0; i < quoted.size(); ++i) {
    auto byte = static_cast<unsigned char>(quoted[i]);
    if (byte == '\\') {
      const std::string_view escape = quoted.substr(i + 1, 2);
      unsigned char coded = 0;
      if (escape.starts_with('\\')) {
        ++i;
      } else if (std::from_chars(escape.begin(), escape.end(), coded, 16).ptr - escape.begin() ==
                 2) {
        byte = coded;
        i += 2;
      }
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

} // namespace scevd
