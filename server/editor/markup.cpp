#include "server/editor/markup.h"

#include <algorithm>

namespace scevd {
namespace {

/// A line break would end a code span, or start a heading.
std::string onOneLine(std::string_view words) {
  std::string line(words);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  return line;
}

/// Whether Markdown, or an editor's linkifier, could read the character at `at` as markup.
bool isActive(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  return std::string_view("\\`*_[]<>&#|~$@").find(text[at]) != std::string_view::npos ||
         rest.starts_with("://") || (rest.starts_with('.') && text.substr(0, at).ends_with("www"));
}

} // namespace

Markup &Markup::text(std::string_view words) {
  const std::string line = onOneLine(words);
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (markdown && isActive(line, at))
      written += '\\';
    written += line[at];
  }
  return *this;
}

Markup &Markup::code(std::string_view words) {
  const std::string line = onOneLine(words);
  std::string fence = markdown ? "`" : "";
  while (markdown && line.find(fence) != std::string::npos)
    fence += '`';
  const std::string padding = fence.size() > 1 ? " " : "";
  written += fence + padding + line + padding + fence;
  return *this;
}

Markup &Markup::bold() {
  written += markdown ? "**" : "";
  return *this;
}

Markup &Markup::paragraph() {
  written += written.empty() ? "" : "\n\n";
  inList = false;
  return *this;
}

Markup &Markup::item() {
  written += inList ? "\n- " : "\n\n- ";
  inList = true;
  return *this;
}

MarkupContent Markup::content() const { return {markdown ? "markdown" : "plaintext", written}; }

std::string shortened(std::string_view text, std::size_t length) {
  const auto startsCharacter = [](char byte) { return (byte & 0xC0) != 0x80; };
  if (static_cast<std::size_t>(std::ranges::count_if(text, startsCharacter)) <= length)
    return std::string(text);
  std::size_t end = 0;
  for (std::size_t kept = 0; end < text.size(); ++end)
    if (startsCharacter(text[end]) && ++kept >= length)
      break;
  return std::string(text.substr(0, end)) + "…";
}

} // namespace scevd
