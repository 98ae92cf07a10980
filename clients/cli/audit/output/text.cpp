#include "clients/cli/terminal/text.h"
#include "clients/cli/audit/output/output.h"
#include "clients/cli/reports/phrases.h"
#include "protocol/text/labels.h"
#include "protocol/text/remark_labels.h"

namespace scevd::cli {
namespace {

void addItem(Table &table, const Item &item, const std::string &file) {
  // In the order of `Status`.
  constexpr std::array styles{Style::Good, Style::Bound, Style::Caution, Style::Bad};
  const Verdict &verdict = item.verdict;
  std::string line = place({.file = file}, item.range);
  if (item.range && item.loop)
    line += ":" + std::to_string(item.range->start.character + 1);
  line += std::string(": ") + nameOf(verdict.status) +
          (item.isInBaseline ? " (in the baseline)" : "") + ": " + verdict.message;
  if (verdict.rule)
    line += std::string(" [") + nameOf(*verdict.rule) + "]";
  table.add({{line, styles.at(static_cast<std::size_t>(verdict.status))}});
  if (item.loop)
    table.add({{"    " + item.loop->label + " in " + item.loop->displayName}});
  for (const std::string &sentence : evidenceFor(item))
    table.add({{"    " + sentence}});
}

/// Those that most projects have many of share a line, unless all is to be listed.
void addNotices(Table &table, const Outcome &outcome, bool listsAll) {
  constexpr std::size_t mostNamed = 8;
  std::map<NoticeKind, std::vector<std::string>> gathered;
  for (const Notice &notice : outcome.notices) {
    if (!listsAll && notice.kind >= NoticeKind::NoBody)
      gathered[notice.kind].push_back(notice.kind == NoticeKind::IndirectCall ? notice.function
                                                                              : notice.subject);
    else
      table.add({{place({.file = shownPath(notice.path)}, notice.range) +
                      (isWarning(notice) ? ": warning: " : ": not checked: ") + notice.text + " [" +
                      nameOf(notice.kind) + "]",
                  isWarning(notice) ? Style::Caution : Style::Plain}});
  }
  const std::map<NoticeKind, std::string> leads{
      {NoticeKind::NoBody, "functions with no body"},
      {NoticeKind::IndirectCall, "calls through pointers in"},
      {NoticeKind::DroppedFlag, "flags left out"}};
  for (auto &[kind, names] : gathered) {
    const std::size_t more = names.size() - std::min(names.size(), mostNamed);
    names.resize(names.size() - more);
    table.add({{"not checked: " + leads.at(kind) + ": " + join(names, ", ") +
                    (more > 0 ? " and " + std::to_string(more) + " more" : "") + " [" +
                    nameOf(kind) + "]",
                Style::Faint}});
  }
}

} // namespace

std::string summaryText(const Outcome &outcome, const AuditSettings &settings) {
  const Tally tally(outcome);
  std::string text;
  if (const Shard &shard = settings.shard; shard.count > 1)
    text = "Shard " + std::to_string(shard.index) + "/" + std::to_string(shard.count) + ": ";
  std::vector<std::string> statuses;
  for (std::size_t status = 0; status < tally.statuses.size(); ++status)
    if (const std::size_t number = tally.statuses.at(status))
      statuses.push_back(std::to_string(number) + " " + nameOf(static_cast<Status>(status)));
  text += counted(tally.loops, "loop") + " in " + counted(outcome.files.size(), "file") +
          (statuses.empty() ? "" : ": " + join(statuses, ", ")) + ". ";
  text += counted(tally.newFindings, settings.baseline ? "new finding" : "finding");
  if (settings.baseline)
    text += ", " + std::to_string(tally.knownFindings) + " in " + *settings.baseline;
  if (tally.filesWithProblems > 0)
    text += ". " + counted(tally.filesWithProblems, "file") + " could not be analysed";
  return text + ".";
}

Tally::Tally(const Outcome &outcome) {
  for (const AuditedFile &file : outcome.files) {
    filesWithProblems += file.problems.empty() ? 0 : 1;
    for (const Item &item : file.items) {
      if (item.fingerprint)
        ++(item.isInBaseline ? knownFindings : newFindings);
      if (item.loop) {
        ++loops;
        ++statuses.at(static_cast<std::size_t>(item.verdict.status));
      }
    }
  }
}

std::vector<std::string> evidenceFor(const Item &item) {
  std::vector<std::string> sentences;
  if (!item.loop)
    return sentences;
  const TripCount &count = item.loop->tripCount;
  if (count.kind == CountKind::Exact || count.kind == CountKind::Bounded) {
    const auto bound = tellingBound(count);
    sentences.push_back("Trips: " + countLabel(count) + (bound ? ", at most " + *bound : "") + ".");
    for (const Assumption &assumption : count.assumptions)
      sentences.push_back(assumption.text);
  }
  if (item.verdict.status != Status::Proved)
    for (const Reason &reason : count.reasons)
      sentences.push_back(reason.text);
  for (const DeclaredFact &fact : item.loop->facts)
    if (!fact.reason.empty() && !(takesExpression(fact.kind) && restsOnDeclared(count.assumptions)))
      sentences.push_back("Reason given" + (fact.source == "comment" ? "" : " in " + fact.source) +
                          ": " + fact.reason);
  if (item.loop->measured)
    sentences.push_back("Measured: " + measuredLabel(*item.loop->measured) + ".");
  if (item.includer)
    sentences.push_back("As included by " + shownUri(*item.includer) + ".");
  return sentences;
}

std::string whySkipped(const SkippedFile &file) {
  if (file.glob)
    return "excluded by " + *file.glob;
  return file.reason == "assembly" ? "assembly" : "not included under these flags";
}

void printAudit(const Outcome &outcome, const AuditSettings &settings, const Terminal &terminal) {
  Table table;
  for (const AuditedFile &file : outcome.files)
    for (const Item &item : file.items)
      if (settings.listsAll || item.isNewFinding())
        addItem(table, item, shownPath(file.path));
  addNotices(table, outcome, settings.listsAll);
  for (const SkippedFile &file : outcome.skipped)
    table.add({{shownPath(file.path) + ": skipped: " + whySkipped(file), Style::Faint}});
  if (!table.empty())
    table.addBlankLine();
  table.add({{summaryText(outcome, settings)}});
  table.print(terminal);
}

} // namespace scevd::cli
