#include "clients/cli/terminal/terminal.h"

#include "clients/cli/terminal/text.h"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <sys/ioctl.h>
#include <system_error>
#include <unistd.h>

namespace scevd::cli {
namespace {

std::string_view environment(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool takesEscapes(std::FILE *stream) {
  return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb";
}

bool wantsColor(std::FILE *stream, ColorChoice choice) {
  if (choice != ColorChoice::Auto)
    return choice == ColorChoice::Always;
  return takesEscapes(stream) && environment("NO_COLOR").empty();
}

} // namespace

Terminal::Terminal(std::FILE *stream, ColorChoice choice)
    : stream(stream), colored(wantsColor(stream, choice)) {
  winsize size{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    width = size.ws_col;
}

std::string Terminal::paint(std::string_view text, Style style) const {
  // In the order of `Style`.
  constexpr std::array codes{"0", "1", "2", "1;32", "1;36", "33", "1;31", "35"};
  if (!colored || style == Style::Plain || text.empty())
    return std::string(text);
  const std::string code = codes.at(static_cast<std::size_t>(style));
  return "\033[" + code + "m" + std::string(text) + "\033[0m";
}

bool Terminal::isInteractive() const { return takesEscapes(stream); }

void Terminal::write(std::string_view text) const {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

void Terminal::error(std::string_view place, std::string_view message) const {
  std::string text = paint(printable(place) + ":", Style::Heading) + " ";
  text += paint("error:", Style::Bad) + " ";
  // Further lines are indented, so that none can pass for a message of its own.
  for (std::size_t end = 0; (end = message.find('\n')) < message.size() - 1;) {
    text += printable(message.substr(0, end)) + "\n    ";
    message.remove_prefix(end + 1);
  }
  text += printable(message.substr(0, message.find('\n'))) + "\n";
  static_cast<void>(std::fputs(text.c_str(), stream)); // There is nowhere to report a failure.
}

} // namespace scevd::cli
