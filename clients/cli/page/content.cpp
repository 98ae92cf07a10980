#include "clients/cli/page/content.h"

#include "clients/cli/audit/output/output.h"
#include "protocol/text/command.h"
#include "protocol/text/labels.h"
#include "protocol/text/remark_labels.h"
#include "protocol/text/work_labels.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace scevd::cli {
namespace {

/// From 1; 0 if there is none.
std::uint32_t lineOf(const std::optional<Range> &range) {
  return range ? range->start.line + 1 : 0;
}

Json loopJson(const Item &item, const Loop &loop, bool isJudged) {
  const TripCount &count = loop.tripCount;
  std::vector<std::string> notes;
  for (const ProofStep &step : count.proof.value_or(std::vector<ProofStep>()))
    notes.push_back(step.text);
  for (std::string &sentence : evidenceFor(item))
    notes.push_back(std::move(sentence));
  return {{"function", loop.displayName},
          {"label", loop.label},
          {"trips", countLabel(count) + conditionMark(count)},
          {"total", totalLabel(loop)},
          {"measured", loop.measured ? measuredLabel(*loop.measured) : ""},
          {"ranTrips", loop.measured ? loop.measured->trips : ""},
          {"bound", item.bound && !isNearLimit(item.bound->digits) ? item.bound->digits : ""},
          {"status", isJudged ? nameOf(item.verdict.status) : gradeOf(loop)},
          {"notes", notes}};
}

/// The assumptions by code, and the facts by their text, each with its number of loops.
Json premisesOf(const Outcome &outcome) {
  std::map<std::tuple<bool, std::string, std::string>, std::size_t> uses;
  for (const AuditedFile &file : outcome.files)
    for (const Item &item : file.items) {
      if (!item.loop)
        continue;
      std::set<std::tuple<bool, std::string, std::string>> own;
      for (const Assumption &assumption : item.loop->tripCount.assumptions)
        if (const std::string_view clause = usualClause(assumption);
            assumption.code != Code::Declared)
          own.emplace(false, spellingOf(assumption.code),
                      clause.empty() ? assumption.text : clause);
      for (const DeclaredFact &fact : item.loop->facts)
        own.emplace(true,
                    fact.source == "comment" ? "comment in " + shownPath(file.path) : fact.source,
                    fact.text());
      for (const auto &premise : own)
        ++uses[premise];
    }
  Json premises = Json::array();
  for (const auto &[premise, loops] : uses)
    premises.push_back({{"isDeclared", std::get<0>(premise)},
                        {"source", std::get<1>(premise)},
                        {"text", std::get<2>(premise)},
                        {"loops", loops}});
  return premises;
}

/// For widths alone: the number, or else what the order gives if each size is 100. Null if unknown.
Json weightJson(const Work &work) {
  constexpr double size = 100;
  constexpr double greatestDegree = 12;
  const std::optional<WorkEstimate> known = estimateOf(work);
  if (!known)
    return nullptr;
  return known->max.constant ? std::strtod(known->max.constant->c_str(), nullptr)
                             : std::pow(size, std::min(known->degree, greatestDegree)) *
                                   std::pow(std::log2(size), known->logs);
}

Json workJson(const Work &work, const std::vector<WorkPart> &parts) {
  const std::optional<WorkEstimate> known = estimateOf(work);
  Json json{{"trips", workLabel(work) + (restsOnDeclared(work.assumptions) ? " (declared)" : "")},
            {"order", known ? orderLabel(*known) : "?"},
            {"weight", weightJson(work)},
            {"parts", Json::array()}};
  for (const WorkPart &part : parts) {
    Json own = workJson(part.work, part.parts);
    own.update({{"name", part.label}, {"kind", part.kind}, {"callee", part.callee.value_or("")}});
    json["parts"].push_back(std::move(own));
  }
  return json;
}

} // namespace

void addLoops(Json &page, const Outcome &outcome, bool isJudged) {
  for (const AuditedFile &file : outcome.files) {
    const std::string name = shownPath(file.path);
    for (const Item &item : file.items) {
      if (!item.loop && !isJudged)
        continue;
      Json row = item.loop ? loopJson(item, *item.loop, isJudged)
                           : Json{{"status", nameOf(item.verdict.status)}};
      row.update({{"file", name}, {"line", lineOf(item.range)}});
      if (isJudged)
        row.update({{"message", item.verdict.message},
                    {"rule", item.verdict.rule ? nameOf(*item.verdict.rule) : ""},
                    {"isInBaseline", item.isInBaseline}});
      page["loops"].push_back(std::move(row));
    }
    page["files"].push_back({{"name", name},
                             {"text", file.text.value_or("")},
                             {"command", file.command ? shellWords(file.command->arguments) : ""}});
    for (const Problem &problem : file.problems)
      page["notices"].push_back({{"kind", "not analysed"},
                                 {"file", name},
                                 {"line", lineOf(problem.range)},
                                 {"text", problem.text}});
  }
  for (const Notice &notice : outcome.notices)
    if (isJudged)
      page["notices"].push_back({{"kind", nameOf(notice.kind)},
                                 {"file", shownPath(notice.path)},
                                 {"line", lineOf(notice.range)},
                                 {"text", notice.text}});
  for (const SkippedFile &file : outcome.skipped)
    page["notices"].push_back({{"kind", "skipped"},
                               {"file", shownPath(file.path)},
                               {"line", 0},
                               {"text", whySkipped(file)}});
  page["premises"] = premisesOf(outcome);
}

void addWork(Json &page, const WorkSurvey &survey) {
  for (const FunctionWork &function : survey.result.functions) {
    const std::string file = shownUri(function.uri);
    if (function.work.max && function.work.max->constant == "0")
      continue;
    Json row = workJson(function.work, function.parts);
    row.update({{"id", function.function},
                {"name", function.displayName},
                {"file", file},
                {"line", lineOf(function.head)},
                {"reason", function.work.reasons.empty() || function.work.max
                               ? ""
                               : function.work.reasons[0].text}});
    page["functions"].push_back(std::move(row));
    for (const WorkWarning &warning : function.warnings)
      page["notices"].push_back({{"kind", spellingOf(warning.code)},
                                 {"file", file},
                                 {"line", lineOf(warning.range)},
                                 {"text", warning.text + " " + warning.cure}});
  }
}

} // namespace scevd::cli
