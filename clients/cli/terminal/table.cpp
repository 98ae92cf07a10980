#include "clients/cli/terminal/table.h"

#include "clients/cli/terminal/text.h"

#include <algorithm>

namespace scevd::cli {
namespace {

constexpr std::size_t gap = 2;
/// With less room than this, a wrapped cell reads worse than one that the terminal breaks.
constexpr std::size_t leastRoomToWrap = 24;

} // namespace

void Table::add(Row row) {
  while (!row.empty() && row.back().text.empty())
    row.pop_back();
  for (Cell &cell : row)
    cell.text = printable(cell.text);
  widths.resize(std::max(widths.size(), row.size()));
  for (std::size_t column = 0; column + 1 < row.size(); ++column)
    widths[column] = std::max(widths[column], displayWidth(row[column].text));
  rows.push_back(std::move(row));
}

void Table::print(const Terminal &terminal) const {
  std::string text;
  for (const Row &row : rows)
    text += row.empty() ? "\n" : render(row, terminal);
  terminal.write(text);
}

std::string Table::render(const Row &row, const Terminal &terminal) const {
  std::string text;
  std::size_t indent = 0;
  for (std::size_t column = 0; column + 1 < row.size(); ++column) {
    text += terminal.paint(row[column].text, row[column].style);
    text.append(widths[column] + gap - displayWidth(row[column].text), ' ');
    indent += widths[column] + gap;
  }
  const Cell &last = row.back();
  const std::size_t columns = terminal.columns().value_or(0);
  if (indent == 0 || columns < indent + leastRoomToWrap)
    return text + terminal.paint(last.text, last.style) + "\n";

  std::vector<std::string> lines;
  for (const std::string_view line : wrap(last.text, columns - indent - gap))
    lines.push_back(terminal.paint(line, last.style));
  return text + join(lines, "\n" + std::string(indent + gap, ' ')) + "\n";
}

} // namespace scevd::cli
