#include "clients/cli/reports/phrases.h"
#include "clients/cli/terminal/text.h"
#include "protocol/text/remark_labels.h"

#include <algorithm>
#include <array>
#include <span>

namespace scevd::cli {
namespace {

void addAdvice(Table &table, const auto &values) {
  Advice advice;
  for (const auto &value : values)
    advice.collect(value.reasons);
  advice.addTo(table);
}

void addExitValue(Table &table, const ExitValue &value, const Report &report) {
  Notes notes;
  if (value.min || value.max)
    notes.push_back({(value.min ? value.min->text + " ≤ " : "") + value.name +
                     (value.max ? " ≤ " + value.max->text : "")});
  noteAssumptions(notes, value.assumptions, report);
  noteReasons(notes, value.reasons);
  noteSourceNames(notes, value.value);
  Row row{{"  " + place(report, value.range)}, {value.name}};
  setSideBySide(row, notes,
                value.value ? Cell{"= " + value.value->text, Style::Good}
                            : Cell{"?", Style::Caution},
                {value.llvm.value_or("?"), Style::Faint}, report);
  table.add(std::move(row));
  for (Cell &note : notes)
    table.add({{}, {}, std::move(note)});
}

/// Values that are neither known nor used share one line, unless every detail is wanted.
void addExitValuesOfLoop(Table &table, std::span<const ExitValue> values, const Report &report) {
  table.add({{describeLoop(report, values.front().loop), Style::Heading}});
  if (const std::string same = otherInstances(report, values.front().loop); !same.empty())
    table.add({{"  " + same, Style::Faint}});
  std::vector<std::string> others;
  for (const ExitValue &value : values) {
    if (value.value || value.usedAfterLoop || report.verbose)
      addExitValue(table, value, report);
    else
      others.push_back(value.name);
  }
  if (!others.empty())
    table.add({{"  unknown, and not used after the loop: " + join(others, ", "), Style::Faint}});
}

void addEvolution(Table &table, const ValueEvolution &value, const Report &report) {
  const auto addFact = [&](const std::string &name, Cell fact) {
    table.add({{"  " + name, Style::Faint}, std::move(fact)});
  };
  const auto addFormula = [&](const std::string &name, const std::optional<Formula> &formula,
                              const std::string &unit = "") {
    if (formula)
      addFact(name, {formula->text + unit, Style::Good});
  };
  // In the order of `EvolutionKind`.
  constexpr std::array kinds{"unknown", "invariant", "linear", "polynomial"};

  table.add(
      {{value.name + " (" + value.type + ") at " + place(report, value.range), Style::Heading}});
  if (value.loop || !report.isSource)
    addFact("in", {value.loop ? describeLoop(report, *value.loop) : value.function});
  addFact("evolution", {kinds.at(static_cast<std::size_t>(value.kind))});
  addFormula(value.kind == EvolutionKind::Invariant ? "value" : "start", value.start);
  if (value.strideBytes)
    addFormula("stride", value.strideBytes, " bytes");
  else
    addFormula("step", value.step);
  for (const Stride &stride : value.strides)
    addFact("moves by", {strideLabel(stride) + " in " + stride.label});
  if (report.iteration)
    addFormula("on trip " + *report.iteration, value.atIteration.value_or(Formula{.text = "?"}));
  addFormula("on exit", value.exitValue);
  if (value.bounds)
    addFact("range", {value.bounds->min + " to " + value.bounds->max});
  if (!value.noWrap.empty() && (!report.isSource || report.verbose))
    addFact("no-wrap", {join(value.noWrap, ", ")});

  Notes notes;
  noteAssumptions(notes, value.assumptions, report);
  noteReasons(notes, value.reasons);
  noteSourceNames(notes, value.start);
  noteTruncation(notes, value.truncated);
  for (Cell &note : notes)
    addFact("note", std::move(note));
  if (!report.isSource || report.verbose)
    addFact("LLVM", {value.llvm.value_or("?"), Style::Faint});
}

} // namespace

Table exitValueTable(const std::vector<ExitValue> &values, const Report &report) {
  Table table;
  Row titles{{}, {"VALUE", Style::Faint}, {"ON EXIT", Style::Faint}};
  if (!report.isSource)
    titles.push_back({"LLVM", Style::Faint});
  table.add(std::move(titles));
  for (auto first = values.begin(); first != values.end();) {
    const auto end = std::find_if(
        first, values.end(), [&](const ExitValue &value) { return value.loop != first->loop; });
    addExitValuesOfLoop(table, {first, end}, report);
    first = end;
  }
  addAdvice(table, values);
  return table;
}

Table valueTable(const std::vector<ValueEvolution> &values, const Report &report) {
  Table table;
  for (const ValueEvolution &value : values) {
    if (!table.empty())
      table.addBlankLine();
    addEvolution(table, value, report);
  }
  addAdvice(table, values);
  return table;
}

} // namespace scevd::cli
