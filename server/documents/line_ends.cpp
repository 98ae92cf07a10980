#include "server/documents/line_ends.h"

namespace scevd {
namespace {

std::size_t findLoneReturn(std::string_view text, std::size_t from) {
  std::size_t at = text.find('\r', from);
  while (at != std::string_view::npos && text.substr(at).starts_with("\r\n"))
    at = text.find('\r', at + 1);
  return at;
}

} // namespace

bool hasLoneReturn(std::string_view text) {
  return findLoneReturn(text, 0) != std::string_view::npos;
}

void replaceLoneReturns(std::string &text) {
  for (std::size_t at = 0; (at = findLoneReturn(text, at)) != std::string::npos;)
    text[at] = '\n';
}

std::size_t offsetOf(Position position, std::string_view text, const Outline &outline) {
  std::size_t start = 0;
  for (std::uint32_t line = 0; line < position.line && start < text.size(); ++line) {
    start += outline.line(line).size();
    start += text.substr(start).starts_with("\r\n") ? 2 : 1;
  }
  return std::min(start + position.character, text.size());
}

} // namespace scevd
