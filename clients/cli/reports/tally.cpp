#include "clients/cli/reports/tally.h"

#include "clients/cli/terminal/text.h"
#include "protocol/text/labels.h"

namespace scevd::cli {

void LoopTally::add(const Loop &loop, const Report &report) {
  ++(!loop.llvm && !report.isSource ? cycles : loops);
  ++grades[gradeOf(loop)];
  beyondLlvm += loop.beyondLlvm && (!report.isSource || report.verbose) ? 1 : 0;
  advice.collect(loop.tripCount.reasons);
  std::set<std::string_view> clauses;
  for (const auto *list : {&loop.tripCount.assumptions, &loop.total.assumptions})
    for (const Assumption &assumption : *list)
      if (loop.tripCount.kind != CountKind::Unknown && !report.verbose)
        clauses.insert(usualClause(assumption));
  clauses.erase("");
  for (const std::string_view clause : clauses)
    ++assumed[clause];
}

Table LoopTally::table() const {
  Table table;
  if (grades.empty())
    return table;
  std::vector<std::string> parts;
  for (const std::string_view grade : gradeNames)
    if (const auto found = grades.find(grade); found != grades.end())
      parts.push_back(std::to_string(found->second) + " " + std::string(grade));
  std::string text = counted(loops, "loop");
  if (cycles > 0)
    text += " and " + counted(cycles, "irreducible cycle");
  text += ": " + join(parts, ", ") + ".";
  if (beyondLlvm > 0)
    text += " ★ " + std::to_string(beyondLlvm) + " beyond what LLVM finds.";
  table.addBlankLine();
  table.add({{text}});
  parts.clear();
  for (const auto &[clause, number] : assumed)
    parts.push_back(std::string(clause) + " (" + std::to_string(number) + ")");
  if (!parts.empty())
    table.add({{"Assumed: " + join(parts, "; ") + ". -v shows where.", Style::Faint}});
  advice.addTo(table);
  return table;
}

} // namespace scevd::cli
