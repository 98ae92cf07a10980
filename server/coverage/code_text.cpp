#include "server/coverage/code_text.h"

#include "protocol/text/tokens.h"

#include <algorithm>

namespace scevd {

CodeText::CodeText(std::string_view text) {
  for (Position place; !text.empty();) {
    const Token token = firstToken(text, Language::Cpp);
    if (!token.isComment && !token.isSpace())
      words.push_back({token.text, place});
    for (const char letter : token.text)
      place =
          letter == '\n' ? Position{place.line + 1, 0} : Position{place.line, place.character + 1};
    text.remove_prefix(token.text.size());
  }
}

std::size_t CodeText::indexAt(Position place) const {
  return std::ranges::lower_bound(words, place, {}, &Word::start) - words.begin();
}

std::size_t CodeText::after(std::size_t opening) const {
  std::size_t index = opening;
  for (int depth = 0; index < words.size() && (index == opening || depth > 0); ++index) {
    const std::string_view word = words[index].text;
    depth +=
        static_cast<int>(word == "(" || word == "{") - static_cast<int>(word == ")" || word == "}");
  }
  return index;
}

std::optional<std::size_t> CodeText::bodyOfLoopAt(Position place) const {
  const std::size_t keyword = indexAt(place);
  if ((*this)[keyword].start != place || !isLoopKeyword(words[keyword].text))
    return std::nullopt;
  if (words[keyword].text == "do")
    return keyword + 1;
  return (*this)[keyword + 1].text == "(" ? std::optional(after(keyword + 1)) : std::nullopt;
}

} // namespace scevd
