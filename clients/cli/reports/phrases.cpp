#include "clients/cli/reports/phrases.h"

#include "clients/cli/terminal/text.h"
#include "protocol/text/labels.h"

#include <cmath>

namespace scevd::cli {
namespace {

/// Whether it is about the number of small steps across a 32- or 64-bit type.
bool restatesRange(double bound) {
  constexpr double largestStep = 256;
  for (const double range : {0x1p31, 0x1p32}) {
    const double step = std::round(range / bound);
    if (step >= 1 && step <= largestStep &&
        std::abs((range / step) - bound) <= 1 + (largestStep / step))
      return true;
  }
  return bound >= std::ldexp(1.0, nearLimitBits);
}

} // namespace

std::optional<std::string> tellingBound(const TripCount &count) {
  std::optional<std::string> bound = boundBeyondLabel(count);
  if (!bound || count.kind == CountKind::Unknown ||
      restatesRange(std::strtod(bound->c_str(), nullptr)))
    return std::nullopt;
  return bound;
}

std::string place(const Report &report, const std::optional<Range> &range) {
  return range ? report.file + ":" + std::to_string(range->start.line + 1) : report.file;
}

std::string loopName(const Report &report, const Loop &loop) {
  if (report.isSource)
    return loop.label;
  return loop.llvm ? loop.llvm->header : "cycle";
}

std::string otherInstances(const Report &report, const std::string &id) {
  const auto found = report.instances.find(id);
  if (found == report.instances.end() || found->second.size() < 2)
    return "";
  const std::vector<Instance> &all = found->second;
  std::string text = "the same in " + all[1].displayName;
  for (std::size_t i = 2; i < all.size() && report.verbose; ++i)
    text += ", " + all[i].displayName;
  return all.size() == 2 || report.verbose
             ? text
             : text + " and " + counted(all.size() - 2, "other instance");
}

std::string describeLoop(const Report &report, const std::string &id) {
  const auto found = report.loops.find(id);
  if (found == report.loops.end())
    return "loop " + id;
  const Loop &loop = found->second;
  return loop.displayName + (report.isSource ? ", " : ", loop ") + loopName(report, loop) + " at " +
         place(report, loop.range) + ", " + countLabel(loop.tripCount);
}

std::string brief(const Assumption &assumption) {
  return assumption.condition ? "if " + *assumption.condition : assumption.text;
}

void noteAssumptions(Notes &notes, const std::vector<Assumption> &assumptions,
                     const Report &report) {
  for (const Assumption &assumption : assumptions)
    if (report.verbose || !assumption.nearLimit)
      notes.push_back({report.verbose ? assumption.text : brief(assumption), Style::Caution});
}

void noteReasons(Notes &notes, const std::vector<Reason> &reasons) {
  for (const Reason &reason : reasons)
    notes.push_back(
        {reason.text.starts_with(unoptimizedCause) ? std::string(unoptimizedCause) : reason.text});
}

void Advice::collect(const std::vector<Reason> &reasons) {
  for (const Reason &reason : reasons)
    if (reason.text.starts_with(unoptimizedCause))
      texts.emplace(unoptimizedAdvice);
}

void Advice::addTo(Table &table) const {
  for (const std::string &text : texts) {
    table.addBlankLine();
    table.add({{text, Style::Caution}});
  }
}

void noteSourceNames(Notes &notes, const std::optional<Formula> &formula) {
  if (!formula)
    return;
  std::vector<std::string> names;
  for (const Variable &variable : formula->variables)
    if (variable.sourceName && !(variable.name + ".").starts_with("%" + *variable.sourceName + "."))
      names.push_back(variable.name + " is " + *variable.sourceName);
  if (!names.empty())
    notes.push_back({"in the source, " + join(names, ", "), Style::Faint});
}

void noteTruncation(Notes &notes, bool truncated) {
  if (truncated)
    notes.push_back({"truncated: an expression is too large to print whole", Style::Caution});
}

void setSideBySide(Row &row, Notes &notes, Cell ours, Cell llvm, const Report &report) {
  constexpr std::size_t widestOurs = 44;
  constexpr std::size_t widestLlvm = 44;
  const bool fits = !report.isSource && displayWidth(ours.text) <= widestOurs &&
                    displayWidth(llvm.text) <= widestLlvm;
  row.push_back(std::move(ours));
  if (fits)
    row.push_back(std::move(llvm));
  else if (!report.isSource || report.verbose)
    notes.push_back({"LLVM: " + llvm.text, llvm.style});
}

std::string describeTarget(const std::string &target, const std::string &cpu) {
  return (target.empty() ? "no particular target" : target) + (cpu.empty() ? "" : ", CPU " + cpu);
}

void printProblem(const Problem &problem, const std::string &file, const Terminal &terminal) {
  std::string where = place({.file = file}, problem.range);
  if (problem.range)
    where += ":" + std::to_string(problem.range->start.character + 1);
  const std::string function = problem.function ? "in function '" + *problem.function + "': " : "";
  terminal.error(where, function + problem.text);
}

} // namespace scevd::cli
