#include "protocol/text/tokens.h"

#include <algorithm>

namespace scevd {
namespace {

/// Up to and with `end`, or all the text.
std::string_view through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == std::string_view::npos ? text : text.substr(0, found + end.size());
}

Token lineComment(std::string_view text) { return {text.substr(0, text.find('\n')), true}; }

Token firstIrToken(std::string_view text) {
  if (text.starts_with(';'))
    return lineComment(text);
  return {text.starts_with('"') ? through(text, "\"", 1) : text.substr(0, 1)};
}

/// A number may hold digit separators.
std::string_view firstWord(std::string_view text) {
  const bool isNumber = text[0] >= '0' && text[0] <= '9';
  return {text.begin(), std::ranges::find_if_not(text, [&](unsigned char byte) {
            return std::isalnum(byte) != 0 || byte == '_' || (isNumber && byte == '\'');
          })};
}

/// One that is not closed ends with its line.
std::string_view firstQuotation(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text[0] && text[at] != '\n') {
    const std::size_t escaped = text.substr(at).starts_with("\\\r\n") ? 2 : 1;
    at += 1 + (text[at] == '\\' ? escaped : 0);
  }
  return text.substr(0, at < text.size() && text[at] == '\n' ? at : at + 1);
}

Token firstSourceToken(std::string_view text) {
  if (text.starts_with("//"))
    return lineComment(text);
  if (text.starts_with("/*"))
    return {through(text, "*/", 2), true};
  if (text.starts_with('"') || text.starts_with('\''))
    return {firstQuotation(text)};
  const std::string_view word = firstWord(text);
  const std::string_view rest = text.substr(word.size());
  if (rest.starts_with('"') &&
      (word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R")) {
    const std::string delimiter(rest.substr(1, rest.find('(') - 1));
    return {through(text, ")" + delimiter + "\"", word.size() + 1)};
  }
  return {word.empty() ? text.substr(0, 1) : word};
}

} // namespace

Token firstToken(std::string_view text, Language language) {
  return language == Language::Ir ? firstIrToken(text) : firstSourceToken(text);
}

std::vector<std::string_view> codeTokens(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const Token token = firstSourceToken(text);
    if (!token.isComment && !token.isSpace())
      tokens.push_back(token.text);
    text.remove_prefix(token.text.size());
  }
  return tokens;
}

bool isLoopKeyword(std::string_view word) {
  return word == "for" || word == "while" || word == "do";
}

} // namespace scevd
