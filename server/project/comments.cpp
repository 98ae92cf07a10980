#include "server/project/comments.h"

#include "analysis/input/comments/fact_comments.h"
#include "protocol/text/tokens.h"

#include <algorithm>

namespace scevd::auditing {

std::vector<SourceComment> commentsOfIr(std::string_view text) {
  std::vector<SourceComment> found;
  if (text.find(factMarker) == std::string_view::npos)
    return found;
  std::size_t placed = 0;
  std::uint32_t line = 0;
  bool followsCode = false;
  while (!text.empty()) {
    const Token token = firstToken(text, Language::Ir);
    if (token.isComment) {
      found.push_back({line, std::string(token.text), followsCode});
    } else if (token.text == "\n") {
      followsCode = false;
    } else if (!token.isSpace()) {
      followsCode = true;
      for (; placed < found.size(); ++placed)
        found[placed].codeLine = line;
    }
    line += std::ranges::count(token.text, '\n');
    text.remove_prefix(token.text.size());
  }
  return found;
}

} // namespace scevd::auditing
