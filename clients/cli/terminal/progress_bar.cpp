#include "clients/cli/terminal/progress_bar.h"

#include "clients/cli/terminal/text.h"

#include <algorithm>

namespace scevd::cli {
namespace {

constexpr std::string_view eraseLine = "\r\033[K";

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0)
    all += text;
  return all;
}

void draw(std::string_view line) {
  // A bar that cannot be drawn is no reason to lose the answer.
  static_cast<void>(std::fputs(std::string(eraseLine).append(line).c_str(), stderr));
}

} // namespace

ProgressBar::~ProgressBar() {
  if (shown)
    draw("");
}

void ProgressBar::show(std::size_t percentage, std::string_view label) {
  const std::size_t columns = terminal.columns().value_or(80);
  const std::size_t cells = std::min<std::size_t>(columns / 3, 30);
  const std::size_t filled = std::min(cells * percentage / 100, cells);
  std::string text = " " + std::to_string(percentage) + "%";
  // A line that wrapped could not be erased.
  if (const std::string full = text + "  " + printable(label); cells + displayWidth(full) < columns)
    text = full;
  draw(terminal.paint(repeated("█", filled), Style::Good) +
       terminal.paint(repeated("░", cells - filled), Style::Faint) + text);
  shown = true;
}

} // namespace scevd::cli
