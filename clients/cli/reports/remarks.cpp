#include "clients/cli/reports/phrases.h"
#include "clients/cli/terminal/text.h"
#include "protocol/text/remark_labels.h"

#include <algorithm>

namespace scevd::cli {
namespace {

Cell fateCell(const Fate &fate) {
  const std::string label = fateLabel(fate);
  return label.empty() ? Cell{"left as it is", Style::Caution} : Cell{label, Style::Good};
}

Cell headline(const Remark &remark) {
  if (std::ranges::count(remark.missed, "scevd", &Missed::pass) > 0)
    return {"?", Style::Faint};
  Cell best = fateCell(remark);
  best.text += remark.copies.empty() ? "" : ", at best";
  return best;
}

} // namespace

Table remarkTable(const std::vector<Remark> &remarks, const Report &report) {
  constexpr std::size_t usualLines = 3;
  Table table;
  table.add({{}, {"LOOP", Style::Faint}, {"OPTIMISER", Style::Faint}});
  const std::string *function = nullptr;
  for (const Remark &remark : remarks) {
    if (function == nullptr || *function != remark.function)
      table.add({{remark.displayName, Style::Heading}});
    function = &remark.function;
    table.add({{"  " + place(report, remark.range)}, {remark.label}, headline(remark)});
    std::vector<std::string> notes;
    std::set<std::string> passes;
    for (const Missed &missed : remark.missed)
      if (passes.insert(missed.pass).second || report.verbose)
        notes.push_back(missedText(missed));
    for (const Reload &reload : remark.reloads)
      notes.push_back((reload.kind == "bound" ? "The bound at " : "The base pointer at ") +
                      place(report, reload.range) + ":" +
                      std::to_string(reload.range.value_or(Range()).start.character + 1) +
                      " is read again on every trip.");
    std::map<std::string, std::vector<std::string>> hosts;
    for (const LoopCopy &copy : remark.copies)
      hosts[fateCell(copy).text].push_back(copy.function);
    for (auto &[fate, names] : hosts) {
      const std::size_t more =
          report.verbose ? 0 : names.size() - std::min(names.size(), usualLines);
      names.resize(names.size() - more);
      notes.push_back("In " + join(names, ", ") +
                      (more > 0 ? " and " + std::to_string(more) + " more: " : ": ") + fate + ".");
    }
    for (const std::string &note : notes)
      table.add({{}, {"  " + note}});
  }
  return table;
}

} // namespace scevd::cli
