#include "clients/cli/page/page.h"

#include "clients/cli/audit/examine.h"
#include "clients/cli/audit/output/output.h"
#include "clients/cli/commands/session.h"
#include "clients/cli/page/content.h"
#include "clients/cli/terminal/text.h"
#include "page_template.h"
#include "protocol/audited_files.h"
#include "protocol/text/command.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

Json newPage(const char *title, const Options &options) {
  const CompileOptions &compile = options.query.compile;
  const std::string database = compile.database ? "those of the database in " + *compile.database
                                                : "those of the nearest database, or the defaults";
  Json page{{"title", title},
            {"record",
             Json::array({{"Version", "scev " SCEV_VERSION " (LLVM " SCEV_LLVM_VERSION ")"},
                          {"Command", "scev " + shellWords(options.words)},
                          {"Compiler flags", compile.flags ? shellWords(*compile.flags) : database},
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

void printAuditPage(const Outcome &outcome, const AuditSettings &settings, const Options &options) {
  Json page = newPage("Loop audit", options);
  const Tally tally(outcome);
  page["summary"] = summaryText(outcome, settings);
  page["passes"] = tally.newFindings + tally.filesWithProblems == 0;
  page["record"].push_back(Json::array({"Policy", policyText(settings.policy)}));
  addLoops(page, outcome, true);

  Options audited = options;
  if (options.query.scope != Scope::Program) {
    audited.files = Session(options).files(true);
    std::erase_if(audited.files, [&](const std::string &file) {
      const auto path = std::filesystem::absolute(file).lexically_normal();
      return auditing::isAssembly(path) ||
             auditing::firstMatch(settings.excluded, path, std::filesystem::current_path());
    });
  }
  if (options.query.scope == Scope::Program || !audited.files.empty())
    addWork(page, surveyWork(audited));
  print(page);
}

void printWorkPage(const WorkSurvey &survey, const std::vector<WorkFinding> &findings,
                   const Options &options) {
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
  Options loops = options;
  loops.audit.format = Format::Html;
  if (std::ranges::none_of(
          options.files, [&](auto &file) { return Input(file, options.query.compile).isPiped(); }))
    addLoops(page, examine(loops), false);
  print(page);
}

} // namespace scevd::cli
