#include "clients/cli/page/page.h"

#include "clients/cli/audit/output/output.h"
#include "clients/cli/page/content.h"
#include "clients/cli/terminal/text.h"
#include "page_template.h"
#include "protocol/text/command.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

Json newPage(const char *title, const Options &options) {
  const CompileOptions &compile = options.query.compile;
  Json page{
      {"title", title},
      {"record", Json::array({{"Version", "scev " SCEV_VERSION " (LLVM " SCEV_LLVM_VERSION ")"},
                              {"Command", "scev " + shellWords(options.words)},
                              {"Compiler flags", compile.flags ? shellWords(*compile.flags)
                                                               : "see each file under Source"},
                              {"Scope", options.query.scope}})}};
  for (const char *list : {"files", "loops", "functions", "notices", "premises"})
    page[list] = Json::array();
  return page;
}

std::string policyText(const Policy &policy) {
  std::vector<std::string> clauses{policy.max ? "each loop has a constant bound of at most " +
                                                    policy.max->digits
                                              : "each loop has a bound"};
  if (policy.strict)
    clauses.emplace_back("no bound rests on a condition");
  if (!policy.forbid.empty())
    clauses.push_back("no bound rests on " + join(policy.forbid, " or "));
  for (const NoticeKind kind : policy.failOn)
    clauses.push_back("there is no notice of " + nameOf(kind));
  return join(clauses, "; ");
}

// In a script element only `<` means anything, and JSON has it only within strings.
void print(const Json &page) {
  std::string data;
  for (const char letter : serialize(page))
    data += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  std::string html(pageTemplate);
  const std::string_view mark = "{}</script>";
  Terminal(stdout, ColorChoice::Never).write(html.replace(html.find(mark), 2, data));
}

} // namespace

void printAuditPage(const Outcome &outcome, const WorkSurvey &survey, const AuditSettings &settings,
                    const Options &options) {
  Json page = newPage("Loop audit", options);
  const Tally tally(outcome);
  page["summary"] = summaryText(outcome, settings);
  page["passes"] = tally.newFindings + tally.filesWithProblems == 0;
  page["record"].push_back(Json::array({"Policy", policyText(settings.policy)}));
  addLoops(page, outcome, true);

  addWork(page, survey);
  print(page);
}

void printWorkPage(const WorkSurvey &survey, const std::vector<WorkFinding> &findings,
                   const Outcome &loops, const Options &options) {
  Json page = newPage("Work of calls", options);
  page["summary"] = counted(survey.result.functions.size(), "function") + ". " +
                    counted(findings.size(), "finding") + ".";
  page["passes"] = findings.empty() && survey.result.problems.empty();
  page["leadsWithWork"] = true;
  if (options.work.max)
    page["record"].push_back(
        Json::array({"Policy", "the work is at most " + options.work.max->digits}));
  for (const WorkFinding &finding : findings)
    page["notices"].push_back(
        {{"kind", workRules.at(static_cast<std::size_t>(finding.rule)).first},
         {"file", shownUri(finding.function->uri)},
         {"line", finding.range() ? finding.range().value().start.line + 1 : 0},
         {"text", finding.text}});
  addWork(page, survey);
  addLoops(page, loops, false);
  print(page);
}

} // namespace scevd::cli
