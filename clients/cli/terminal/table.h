#pragma once

#include "clients/cli/terminal/terminal.h"

#include <vector>

namespace scevd::cli {

/// Any text: the table escapes it.
struct Cell {
  std::string text;
  Style style = Style::Plain;
};

using Row = std::vector<Cell>;

/// Rows in aligned columns.
///
/// The last cell of a row runs on to the right and widens no column, so a note or a heading is
/// just a shorter row. On a terminal an indented last cell is wrapped under itself.
class Table {
public:
  void add(Row row);
  void addBlankLine() { rows.emplace_back(); }
  [[nodiscard]] bool empty() const { return rows.empty(); }
  void print(const Terminal &terminal) const;

private:
  [[nodiscard]] std::string render(const Row &row, const Terminal &terminal) const;

  std::vector<Row> rows;
  std::vector<std::size_t> widths;
};

} // namespace scevd::cli
