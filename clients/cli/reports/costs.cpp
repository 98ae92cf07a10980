#include "clients/cli/reports/phrases.h"
#include "clients/cli/terminal/text.h"

#include <set>

namespace scevd::cli {
namespace {

std::string describeSubject(const Expansion &expansion, const Report &report) {
  static const std::map<std::string, std::string> words{{"backedgeTakenCount", "back edges"},
                                                        {"exitCount", "count at exit"},
                                                        {"tripCount", "trip count"},
                                                        {"exitValue", "exit value"}};
  const auto found = words.find(expansion.subject);
  std::string subject = found == words.end() ? expansion.subject : found->second;
  // An exit is named by its block, which means nothing in source.
  if (report.isSource && expansion.subject == "exitCount")
    return subject;
  return expansion.name ? subject + " " + *expansion.name : subject;
}

Cell verdict(const Expansion &expansion) {
  const std::string budget = std::to_string(expansion.budget);
  std::string text = expansion.cost ? std::to_string(*expansion.cost) : "∞";
  text += expansion.highCost ? " > " + budget + " over budget" : " ≤ " + budget + " cheap";
  if (!expansion.safe)
    return {text + ", unsafe", Style::Bad};
  return {text, expansion.highCost ? Style::Caution : Style::Good};
}

void addExpansion(Table &table, const Expansion &expansion, const Report &report) {
  table.add({{"  " + describeSubject(expansion, report)},
             verdict(expansion),
             {expansion.transform.value_or("")},
             {expansion.expression, Style::Faint}});
  Notes notes;
  if (report.verbose)
    notes.push_back(
        {"costed in " + expansion.insertionBlock + " at " + place(report, expansion.range),
         Style::Faint});
  noteTruncation(notes, expansion.truncated);
  for (Cell &note : notes)
    table.add({{}, std::move(note)});
}

} // namespace

Table expansionTable(const std::vector<Expansion> &expansions, const Report &report) {
  Table table;
  table.add({{},
             {"COST", Style::Faint},
             {"TRANSFORM", Style::Faint},
             {report.isSource ? "LLVM'S EXPRESSION" : "EXPRESSION", Style::Faint}});
  std::set<std::string> targets;
  const std::string *loop = nullptr;
  for (const Expansion &expansion : expansions) {
    if (loop == nullptr || *loop != expansion.loop)
      table.add({{describeLoop(report, expansion.loop), Style::Heading}});
    loop = &expansion.loop;
    addExpansion(table, expansion, report);
    targets.insert(describeTarget(expansion.target, expansion.cpu));
  }
  table.addBlankLine();
  table.add({{"Costs for " + join({targets.begin(), targets.end()}, "; ") + "."}});
  table.add({{"A verdict is the transform's cost test alone, and no promise that it fires."}});
  return table;
}

Table instructionTable(const std::vector<InstructionCost> &instructions, const Report &report) {
  Table table;
  for (const InstructionCost &instruction : instructions) {
    if (!table.empty())
      table.addBlankLine();
    table.add({{instruction.instruction, Style::Heading}});
    table.add({{"  in", Style::Faint},
               {(report.isSource ? "" : instruction.function + " at ") +
                place(report, instruction.range)}});
    table.add({{"  target", Style::Faint}, {describeTarget(instruction.target, instruction.cpu)}});
    for (const auto &[kind, cost] : instruction.costs)
      table.add(
          {{"  " + kind, Style::Faint},
           cost ? Cell{std::to_string(*cost), Style::Good} : Cell{"invalid", Style::Caution}});
  }
  return table;
}

} // namespace scevd::cli
