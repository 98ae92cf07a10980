#include "clients/cli/terminal/text.h"

#include <clocale>
#include <cwchar>

namespace scevd::cli {
namespace {

struct Character {
  std::size_t bytes = 1;
  /// Negative if it must not reach a terminal.
  int columns = -1;
};

/// The marks that reorder the text around them.
bool changesDirection(wchar_t code) {
  return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

Character firstCharacter(std::string_view text) {
  if (text.front() >= ' ' && text.front() <= '~')
    return {.columns = 1};
  // Output is UTF-8 whatever the user's locale.
  [[maybe_unused]] static const locale_t previous =
      uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr));
  std::mbstate_t state{};
  wchar_t code = 0;
  const std::size_t bytes = std::mbrtowc(&code, text.data(), text.size(), &state);
  if (bytes == 0 || bytes > text.size())
    return {};
  return {.bytes = bytes, .columns = changesDirection(code) ? -1 : wcwidth(code)};
}

} // namespace

std::string printable(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string shown;
  while (!text.empty()) {
    const auto [bytes, columns] = firstCharacter(text);
    if (columns >= 0)
      shown += text.substr(0, bytes);
    else
      for (const unsigned char byte : text.substr(0, bytes))
        shown += {'\\', digits[byte / 16], digits[byte % 16]};
    text.remove_prefix(bytes);
  }
  return shown;
}

std::size_t displayWidth(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const auto [bytes, columns] = firstCharacter(text);
    width += columns > 0 ? columns : 0;
    text.remove_prefix(bytes);
  }
  return width;
}

std::vector<std::string_view> wrap(std::string_view text, std::size_t width) {
  std::vector<std::string_view> lines;
  while (true) {
    std::size_t end = text.find(' ');
    while (end != std::string_view::npos) {
      const std::size_t next = text.find(' ', end + 1);
      if (displayWidth(text.substr(0, next)) > width)
        break;
      end = next;
    }
    lines.push_back(text.substr(0, end));
    if (end == std::string_view::npos)
      return lines;
    text.remove_prefix(end + 1);
  }
}

std::string join(const std::vector<std::string> &parts, std::string_view separator) {
  std::string joined;
  for (const std::string &part : parts)
    joined.append(&part == parts.data() ? "" : separator).append(part);
  return joined;
}

std::string counted(std::size_t number, const std::string &noun) {
  return std::to_string(number) + " " + noun + (number == 1 ? "" : "s");
}

} // namespace scevd::cli
