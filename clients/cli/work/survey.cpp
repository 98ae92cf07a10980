#include "clients/cli/work/survey.h"

#include "clients/cli/commands/session.h"
#include "clients/cli/reports/phrases.h"
#include "protocol/text/labels.h"
#include "protocol/text/work_labels.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

class Surveyor {
public:
  explicit Surveyor(const Options &options) : options(options), session(options) {}

  WorkSurvey run() {
    const std::vector<std::string> files = session.files(true);
    session.setProgram(files);
    survey.result.scope = options.query.scope;
    session.askEach("scev/work", files, [this](const Session::Asked &asked, const Json &json) {
      WorkResult result;
      if (asked.problem)
        result = {{.scope = options.query.scope, .problems = {*asked.problem}}};
      else
        json.get_to(result);
      add(asked.input, std::move(result));
    });
    if (files.size() > 1)
      survey.result.command.reset();
    for (auto &[weight, function] : ranked)
      survey.result.functions.push_back(std::move(function));
    return std::move(survey);
  }

private:
  void add(const Input &input, WorkResult result) {
    survey.names[input.uri()] = input.name();
    survey.result.command = std::move(result.command);
    survey.result.scope = std::min(survey.result.scope, result.scope);
    if (result.problems.empty() && !options.query.function && !options.query.position)
      survey.whole.insert(input.uri());
    for (Problem &problem : result.problems) {
      rename(problem.uri, input);
      if (seen.insert(serialize(problem)).second)
        survey.result.problems.push_back(std::move(problem));
    }
    for (FunctionWork &function : result.functions) {
      rename(function.uri, input);
      rename(function.parts, input);
      if (seen.insert(function.uri + '\n' + function.function + '\n' + workLabel(function.work))
              .second)
        ranked.emplace(weightOf(function.work), std::move(function));
    }
  }

  void rename(std::string &uri, const Input &input) {
    if (uri.empty() || uri == input.requestUri())
      uri = input.uri();
    else if (!survey.names.contains(uri))
      survey.names[uri] = session.nameOf(uri);
  }

  void rename(std::vector<WorkPart> &parts, const Input &input) {
    for (WorkPart &part : parts) {
      rename(part.uri, input);
      rename(part.parts, input);
    }
  }

  const Options &options;
  Session session;
  WorkSurvey survey;
  std::set<std::string> seen;
  std::multimap<decltype(weightOf({})), FunctionWork, std::greater<>> ranked;
};

/// Empty if the work is proved to be at most `max`.
std::string faultOf(const auditing::Count &max, const FunctionWork &function) {
  const Work &work = function.work;
  if (!work.max)
    return work.reasons.empty() ? "It is unknown." : work.reasons[0].text;
  if (const auto most = auditing::Count::parse(work.constantMax.value_or(""));
      !most || most->exceeds(max))
    return work.max->constant || !most
               ? "It is " + describeWork(work) + "."
               : "It is " + describeWork(work) + ", which may reach " + most->digits + ".";
  for (const Assumption &assumption : work.assumptions)
    if (isLiveCondition(assumption))
      return assumption.text;
  if (!function.unseen.empty())
    return "It calls " + function.unseen[0].name + ", which has no body in sight.";
  return "";
}

} // namespace

std::string WorkSurvey::placeOf(const std::string &uri, const std::optional<Range> &range) const {
  return place({.file = names.at(uri)}, range);
}

WorkSurvey surveyWork(const Options &options) { return Surveyor(options).run(); }

std::string describeWork(const Work &work) {
  const std::optional<WorkEstimate> known = estimateOf(work);
  return known ? orderLabel(*known) + ", " + workLabel(work) : "unknown, " + work.shape;
}

std::optional<WorkFinding> checkAgainst(const auditing::Count &max, const FunctionWork &function) {
  const std::string fault = faultOf(max, function);
  if (fault.empty())
    return std::nullopt;
  return WorkFinding{.rule = WorkFinding::Rule::OverMax,
                     .function = &function,
                     .text = "The work of " + function.displayName +
                             " is not proved to be at most " + max.digits + ". " + fault,
                     .cause = function.parts.empty() ? nullptr : function.parts.data()};
}

} // namespace scevd::cli
