#pragma once

#include "protocol/language.h"

#include <string>
#include <vector>

namespace scevd {

struct Token {
  std::string_view text;
  bool isComment = false;

  [[nodiscard]] bool isSpace() const {
    return std::isspace(static_cast<unsigned char>(text[0])) != 0;
  }
};

/// The comment, literal, word or single byte that a text begins with. The text is not empty.
Token firstToken(std::string_view text, Language language);

/// The tokens of C or C++, but for comments and white space.
std::vector<std::string_view> codeTokens(std::string_view text);

bool isLoopKeyword(std::string_view word);

} // namespace scevd
