#include "clients/cli/terminal/text.h"
#include "clients/cli/reports/phrases.h"
#include "clients/cli/work/output.h"
#include "protocol/text/labels.h"
#include "protocol/text/work_labels.h"

#include <utility>

namespace scevd::cli {
namespace {

constexpr std::size_t widestCell = 44;
constexpr std::size_t longestBrief = 100;
constexpr std::size_t mostUnseen = 6;

/// Cut at a space.
std::string clipped(const std::string &text, std::size_t width) {
  return displayWidth(text) <= width ? text
                                     : std::string(wrap(printable(text), width - 2).front()) + " …";
}

Style styleOf(const Work &work) {
  if (work.max)
    return work.exact ? Style::Good : Style::Bound;
  return work.likely ? Style::Special : Style::Caution;
}

bool makesNoTrips(const FunctionWork &function) {
  return function.work.max && function.work.max->constant == "0";
}

class WorkTable {
public:
  WorkTable(const WorkSurvey &survey, const Options &options) : survey(survey), options(options) {}

  Table build() {
    const std::vector<FunctionWork> &all = survey.result.functions;
    const bool isChosen = options.query.function || options.query.position;
    std::vector<const FunctionWork *> shown;
    for (const FunctionWork &function : all)
      if (shown.size() < options.work.top.value_or(UINT32_MAX) &&
          (isChosen || options.verbose || !makesNoTrips(function)))
        shown.push_back(&function);
    if (!shown.empty())
      table.add({{}, {"FUNCTION", Style::Faint}, {"ORDER", Style::Faint}, {"TRIPS", Style::Faint}});
    for (const FunctionWork *function : shown)
      addFunction(*function, isChosen);
    const std::size_t warnings = addWarnings();
    if (!isChosen || all.empty())
      addTally(warnings);
    return std::move(table);
  }

private:
  void addRow(const std::string &place, Cell name, const Work &work, bool isWhole) {
    const std::optional<WorkEstimate> known = estimateOf(work);
    std::string label = isWhole ? workLabel(work) : clipped(workLabel(work), longestBrief);
    const char *lead = " if ";
    for (const Assumption &assumption : work.assumptions)
      if (isLiveCondition(assumption) && assumption.condition && !options.verbose)
        label += std::exchange(lead, " and ") + *assumption.condition;
    if (restsOnDeclared(work.assumptions))
      label += " (declared)";
    if (work.likely && !options.verbose)
      if (const auto doubt = std::ranges::find(work.likely->unless, false, &Doubt::nearLimit);
          doubt != work.likely->unless.end())
        label += " unless " + doubt->text + (doubt + 1 != work.likely->unless.end() ? ", …" : "");
    table.add({{place},
               std::move(name),
               {known ? clipped(orderLabel(*known), widestCell) : "?", styleOf(work)},
               {label, styleOf(work)}});
  }

  void addNote(const std::string &text, Style style = Style::Plain) {
    table.add({{}, {"  " + text, style}});
  }

  void addFunction(const FunctionWork &function, bool isChosen) {
    const Work &work = function.work;
    addRow(survey.placeOf(function.uri, function.head),
           {clipped(function.displayName, widestCell), Style::Heading}, work,
           isChosen || options.verbose);
    if (isChosen)
      addParts(function.parts, 0);
    if (!work.likely)
      for (const Reason &reason : work.reasons)
        if (isChosen || options.verbose || &reason == work.reasons.data())
          addNote(reason.text);
    if (options.verbose) {
      for (const Doubt &doubt : work.likely ? work.likely->unless : std::vector<Doubt>())
        addNote("unless " + doubt.text, Style::Caution);
      for (const Assumption &assumption : work.assumptions)
        if (assumption.code != Code::UnseenCalls)
          addNote(assumption.text, Style::Caution);
    }
    std::vector<std::string> unseen;
    for (const UnseenCall &call : function.unseen)
      if (unseen.size() < mostUnseen || options.verbose)
        unseen.push_back(call.name);
    if (!unseen.empty() && (isChosen || options.verbose || estimateOf(work)))
      addNote("not counted, for want of a body: " + join(unseen, ", ") +
                  (unseen.size() < function.unseen.size() ? ", …" : ""),
              Style::Faint);
  }

  void addParts(const std::vector<WorkPart> &parts, std::size_t level) {
    for (const WorkPart &part : parts) {
      const std::string branch = std::string(2 * level, ' ') + "└ ";
      addRow(survey.placeOf(part.uri, part.range), {branch + clipped(part.label, widestCell)},
             part.work, options.verbose);
      addParts(part.parts, level + 1);
    }
  }

  std::size_t addWarnings() {
    std::map<std::pair<std::string, Position>, std::pair<std::string, const WorkWarning *>> byPlace;
    for (const FunctionWork &function : survey.result.functions)
      for (const WorkWarning &warning : function.warnings)
        byPlace[{function.uri, warning.range.value_or(Range()).start}] = {
            survey.placeOf(function.uri, warning.range), &warning};
    if (!byPlace.empty())
      table.addBlankLine();
    for (const auto &[key, entry] : byPlace)
      table.add({{entry.first + ": warning: " + entry.second->text + " " + entry.second->cure,
                  Style::Caution}});
    return byPlace.size();
  }

  void addTally(std::size_t warnings) {
    constexpr std::array kinds{"proved", "likely", "unknown", "with no trips"};
    std::array<std::size_t, kinds.size()> counts{};
    for (const FunctionWork &function : survey.result.functions) {
      const std::optional<WorkEstimate> known = estimateOf(function.work);
      const std::size_t ofKnown = known && known->isProved ? 0 : 1;
      const std::size_t kind = known ? ofKnown : 2;
      ++counts[makesNoTrips(function) ? 3 : kind];
    }
    std::vector<std::string> figures;
    for (std::size_t kind = 0; kind < kinds.size(); ++kind)
      if (counts[kind] > 0)
        figures.push_back(std::to_string(counts[kind]) + " " + kinds[kind]);
    if (!table.empty())
      table.addBlankLine();
    table.add(
        {{counted(survey.result.functions.size(), "function") + (figures.empty() ? "" : ": ") +
          join(figures, ", ") + (warnings > 0 ? "; " + counted(warnings, "warning") : "")}});
  }

  const WorkSurvey &survey;
  const Options &options;
  Table table;
};

} // namespace

Table workTable(const WorkSurvey &survey, const Options &options) {
  return WorkTable(survey, options).build();
}

Table findingsTable(const WorkSurvey &survey, const std::vector<WorkFinding> &findings) {
  Table table;
  for (const WorkFinding &finding : findings) {
    table.add(
        {{survey.placeOf(finding.function->uri, finding.range()) + ": error: " + finding.text +
              " [" + std::string(workRules[static_cast<std::size_t>(finding.rule)].first) + "]",
          Style::Bad}});
    if (finding.cause != nullptr)
      table.add(
          {{"  because of " + finding.cause->label + ": " + describeWork(finding.cause->work)}});
  }
  table.add({{counted(survey.result.functions.size(), "function") +
              " checked: " + counted(findings.size(), "finding")}});
  return table;
}

} // namespace scevd::cli
