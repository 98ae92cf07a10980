#include "analysis/input/source/facts/fact_book.h"

namespace scevd {

void FactBook::attachTo(llvm::MutableArrayRef<Survey> surveys) const {
  if (entries.empty())
    return;
  std::multimap<Anchor, const Entry *> byLoop;
  for (const Entry &entry : entries)
    if (entry.loop && (!entry.injection || injections[*entry.injection].error.empty()))
      byLoop.emplace(*entry.loop, &entry);
  for (Survey &survey : surveys)
    for (WrittenLoop &loop : survey.loops) {
      const Anchor anchor(loop.statement->getBeginLoc(),
                          survey.function->getASTContext().getSourceManager());
      for (const auto &[_, entry] : llvm::make_range(byLoop.equal_range(anchor)))
        loop.facts.emplace_back(entry->fact, entry->injection);
    }
}

const FactBook::Entry &FactBook::entryOf(std::size_t injection) const {
  return *std::ranges::find(entries, injection, &Entry::injection);
}

std::size_t FactBook::faults() const {
  return llvm::count_if(injections, [](const Injection &each) { return !each.error.empty(); });
}

void FactBook::report(const SourceRequest &request, CompiledSource &result) const {
  std::vector<FactUse> all = uses;
  for (const Entry &entry : entries)
    if (const std::string error = entry.injection ? injections[*entry.injection].error : "";
        !error.empty())
      all.push_back({entry.file, entry.line, true,
                     "'" + entry.fact.expression + "' is no expression for 'scevd: " +
                         std::string(factVerbs[static_cast<std::size_t>(entry.fact.kind)]) +
                         "' here: " + error + "."});
  llvm::append_range(result.problems, problems);
  if (request.isAudited) {
    result.factUses = std::move(all);
    return;
  }
  std::set<std::pair<std::string, std::uint32_t>> reported;
  for (const FactUse &use : all) {
    if (use.fault.empty() || !reported.emplace(use.file, use.line).second)
      continue;
    const bool isHere = use.file.empty();
    result.problems.push_back(
        {.code = Code::BadFact,
         .text = (isHere ? "" : "in " + use.file + ":" + std::to_string(use.line + 1) + ": ") +
                 use.fault,
         .range = isHere ? Range{{use.line, 0}, {use.line + 1, 0}} : Range()});
  }
}

} // namespace scevd
