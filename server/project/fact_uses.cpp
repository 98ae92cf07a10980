#include "server/project/fact_uses.h"

namespace scevd::auditing {
namespace {

/// For each source of an `accept` or a `forever`: whether a loop would fail without it.
std::map<std::string, bool> acceptances(const Outcome &outcome) {
  std::map<std::string, bool> isNeeded;
  for (const AuditedFile &file : outcome.files)
    for (const Item &item : file.items)
      for (const DeclaredFact &fact : item.loop ? item.loop->facts : std::vector<DeclaredFact>())
        if (!takesExpression(fact.kind))
          isNeeded[fact.source] |=
              item.verdict.status >= Status::Accepted || item.loop->tripCount.hangsFor.has_value();
  return isNeeded;
}

bool hasBadComment(const Outcome &outcome, const std::filesystem::path &path, std::uint32_t line) {
  const auto file = std::ranges::find(outcome.files, path, &AuditedFile::path);
  return file != outcome.files.end() && std::ranges::any_of(file->items, [&](const Item &item) {
           return item.verdict.rule == Rule::BadComment && item.range == startOfLine(line);
         });
}

} // namespace

void FactUses::add(const std::filesystem::path &file, const std::vector<FactUse> &uses) {
  for (const FactUse &use : uses) {
    FactUse &known = byPlace[{use.file.empty() ? file : use.file.c_str(), use.line}];
    known.isUsed |= use.isUsed;
    known.fault = std::max(known.fault, use.fault);
  }
}

void FactUses::report(const std::set<std::filesystem::path> &files, bool isShard,
                      const Policy &policy, Outcome &outcome) const {
  const std::map<std::string, bool> isNeeded = acceptances(outcome);
  for (const auto &[place, use] : byPlace) {
    const auto &[path, line] = place;
    const bool isEntry = path.filename() == "scevd.toml";
    if (!isEntry && !files.contains(path))
      continue;
    const auto acceptance = isNeeded.find("scevd.toml:" + std::to_string(line + 1));
    const auto addStale = [&](const char *text) {
      outcome.add({NoticeKind::Stale, path, startOfLine(line), "", "fact", text}, policy);
    };
    if (!use.fault.empty() && !hasBadComment(outcome, path, line))
      outcome.add(path, {.range = startOfLine(line),
                         .verdict = {Status::Failed, Rule::BadComment, use.fault},
                         .fingerprint = Fingerprint{"", use.fault, nameOf(Rule::BadComment)}});
    else if (!use.fault.empty() || (isEntry && isShard))
      continue;
    else if (!use.isUsed)
      addStale(isEntry ? "This entry matches nothing in the audited files."
                       : "This comment stands above no function or statement that is compiled.");
    else if (isEntry && acceptance != isNeeded.end() && !acceptance->second)
      addStale("The loops that this entry matches pass without it.");
  }
}

} // namespace scevd::auditing
