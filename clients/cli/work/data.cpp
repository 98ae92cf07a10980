// The reports that programs read.

#include "clients/cli/gates/ci.h"
#include "clients/cli/gates/sarif.h"
#include "clients/cli/work/output.h"
#include "protocol/uri.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

std::string_view idOf(const WorkFinding &finding) {
  return workRules[static_cast<std::size_t>(finding.rule)].first;
}

Json locationOf(const std::string &uri, const std::optional<Range> &range) {
  return sarif::locationOf(uriToPath(uri).value_or(uri), range);
}

Json resultOf(std::string_view rule, const char *level, const std::string &text,
              const FunctionWork &function, const std::optional<Range> &range,
              const std::string &print) {
  Json location = locationOf(function.uri, range);
  location["logicalLocations"].push_back(
      {{"fullyQualifiedName", function.displayName}, {"kind", "function"}});
  return {
      {"ruleId", rule},
      {"level", level},
      {"message", sarif::message(text)},
      {"locations", Json::array({std::move(location)})},
      {"partialFingerprints", sarif::fingerprints("scevWork/v1", function.function + "|" + print)}};
}

} // namespace

Json workJson(const WorkSurvey &survey, const std::vector<WorkFinding> &findings,
              const WorkSettings &settings) {
  Json json = survey.result;
  if (Json &functions = json["functions"]; settings.top && *settings.top < functions.size())
    functions.erase(functions.begin() + *settings.top, functions.end());
  json["findings"] = Json::array();
  for (const WorkFinding &finding : findings) {
    const std::optional<Range> range = finding.range();
    json["findings"].push_back(
        {{"rule", idOf(finding)},
         {"function", finding.function->function},
         {"displayName", finding.function->displayName},
         {"uri", finding.function->uri},
         {"range", range ? Json(*range) : Json()},
         {"text", finding.text},
         {"before", finding.before ? Json(*finding.before) : Json()},
         {"after", describeWork(finding.function->work)},
         {"cause", finding.cause != nullptr ? Json(finding.cause->label) : Json()}});
  }
  return json;
}

Json workCodeQuality(const WorkSurvey &survey, const std::vector<WorkFinding> &findings) {
  std::vector<QualityIssue> issues;
  issues.reserve(survey.result.problems.size());
  const auto pathOf = [](const std::string &uri) { return uriToPath(uri).value_or(uri); };
  for (const Problem &problem : survey.result.problems)
    issues.push_back({std::string(spellingOf(problem.code)), true, problem.text,
                      pathOf(problem.uri), problem.range, problem.text});
  for (const WorkFinding &finding : findings)
    issues.push_back({std::string(idOf(finding)), true, finding.text, pathOf(finding.function->uri),
                      finding.range(), finding.function->function});
  for (const FunctionWork &function : survey.result.functions)
    for (const WorkWarning &warning : function.warnings)
      issues.push_back({std::string(spellingOf(warning.code)), false,
                        warning.text + " " + warning.cure, pathOf(function.uri), warning.range,
                        function.function});
  return codeQuality(issues);
}

Json workSarif(const WorkSurvey &survey, const std::vector<WorkFinding> &findings) {
  Json notifications = Json::array();
  for (const Problem &problem : survey.result.problems)
    notifications.push_back(
        sarif::notification("error", problem.text, locationOf(problem.uri, problem.range)));
  const Json invocation{{"executionSuccessful", notifications.empty()},
                        {"toolExecutionNotifications", notifications}};
  Json run{{"invocations", Json::array({invocation})}, {"results", Json::array()}};
  run["automationDetails"]["id"] = "scev-work/"; // Else its upload would replace an audit's.
  for (const auto &[id, description] : workRules)
    sarif::addRule(run, id, description,
                   "Run 'scev work --function NAME' to see the parts of the work. If the change is "
                   "meant, write the baseline again or raise the limit.");
  sarif::addRule(run, spellingOf(Code::QuadraticWork),
                 "A call makes its loop's work a degree higher than the text shows.",
                 "Move the call out of the loop, or use a container in which it is cheap.");
  for (const WorkFinding &finding : findings)
    run["results"].push_back(
        resultOf(idOf(finding), "error", finding.text, *finding.function, finding.range(), ""));
  for (const FunctionWork &function : survey.result.functions)
    for (std::size_t ordinal = 0; const WorkWarning &warning : function.warnings)
      run["results"].push_back(resultOf(spellingOf(warning.code), "warning",
                                        warning.text + " " + warning.cure, function, warning.range,
                                        std::to_string(ordinal++)));
  return sarif::logOf(std::move(run));
}

} // namespace scevd::cli
