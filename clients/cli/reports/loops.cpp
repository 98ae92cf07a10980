#include "clients/cli/reports/phrases.h"
#include "clients/cli/terminal/text.h"
#include "protocol/text/labels.h"

#include <algorithm>
#include <array>
#include <utility>

namespace scevd::cli {
namespace {

struct KindLook {
  CountKind kind;
  const char *name;
  Style style;
};

constexpr std::array kindLooks{KindLook{CountKind::Exact, "exact", Style::Good},
                               KindLook{CountKind::Bounded, "bounded", Style::Bound},
                               KindLook{CountKind::Endless, "endless", Style::Bad},
                               KindLook{CountKind::Unknown, "unknown", Style::Caution}};

Cell countCell(const TripCount &count) {
  return {countLabel(count), std::ranges::find(kindLooks, count.kind, &KindLook::kind)->style};
}

/// The best that LLVM has.
std::string llvmLabel(const std::optional<LlvmCounts> &llvm) {
  if (!llvm)
    return "not a loop";
  if (llvm->backedgeTakenCount)
    return *llvm->backedgeTakenCount;
  if (llvm->predicatedBackedgeTakenCount)
    return "predicated " + *llvm->predicatedBackedgeTakenCount;
  if (llvm->symbolicMaxBackedgeTakenCount)
    return "≤ " + *llvm->symbolicMaxBackedgeTakenCount;
  return llvm->constantMaxBackedgeTakenCount ? "≤ " + *llvm->constantMaxBackedgeTakenCount : "?";
}

Cell llvmCell(const Loop &loop) {
  if (loop.beyondLlvm)
    return {llvmLabel(loop.llvm) + " ★", Style::Special};
  return {llvmLabel(loop.llvm), Style::Faint};
}

/// ` (if %n ≤ 255)`, for each assumption that the loop's own count does not already list.
std::string furtherAssumptions(const std::vector<Assumption> &assumptions, const Loop &loop) {
  std::string text;
  const std::vector<Assumption> &listed = loop.tripCount.assumptions;
  for (const Assumption &assumption : assumptions)
    if (std::ranges::find(listed, assumption.text, &Assumption::text) == listed.end())
      text += " (" + brief(assumption) + ")";
  return text;
}

void noteFigures(Notes &notes, const Loop &loop, const Report &report) {
  const TripCount &count = loop.tripCount;
  std::vector<std::string> figures;
  if (const auto bound = report.verbose ? boundBeyondLabel(count) : tellingBound(count))
    figures.push_back("at most " + *bound);
  if (count.multiple != "1" && !(count.exact && count.exact->constant))
    figures.push_back("a multiple of " + count.multiple);
  if (!figures.empty())
    notes.push_back({join(figures, ", ")});

  const Total &total = loop.total;
  if (loop.parent && (total.exact || total.max))
    notes.push_back({"total " + countLabel(total.exact, total.max) +
                     furtherAssumptions(total.assumptions, loop)});
}

/// Exits without a count share one line, unless every detail is wanted.
void noteExits(Notes &notes, const Loop &loop, const Report &report) {
  if (loop.exits.size() < 2)
    return;
  std::size_t uncounted = 0;
  for (const ExitCount &exit : loop.exits) {
    if (!exit.exact && !exit.max && !report.verbose) {
      ++uncounted;
      continue;
    }
    const std::string line =
        exit.range ? "line " + std::to_string(exit.range->start.line + 1) : "?";
    notes.push_back({"exit at " + exit.block.value_or(line) + " " +
                     countLabel(exit.exact, exit.max) +
                     furtherAssumptions(exit.assumptions, loop)});
  }
  if (uncounted > 0 && uncounted < loop.exits.size())
    notes.back().text += "; " + counted(uncounted, "other exit") + " ?";
}

void noteProof(Notes &notes, const std::string &lead,
               const std::optional<std::vector<ProofStep>> &proof) {
  for (const ProofStep &step : proof.value_or(std::vector<ProofStep>()))
    notes.push_back({lead + step.text, Style::Faint});
}

/// What qualifies the label comes first: the reasons for a `?`, and the assumptions of a count.
Notes notesOn(const Loop &loop, const Report &report) {
  const TripCount &count = loop.tripCount;
  Notes notes;
  if (count.kind == CountKind::Unknown) {
    noteReasons(notes, count.reasons);
    noteFigures(notes, loop, report);
    noteAssumptions(notes, count.assumptions, report);
  } else {
    noteAssumptions(notes, count.assumptions, report);
    noteSourceNames(notes, count.exact ? count.exact : count.max);
    noteFigures(notes, loop, report);
    noteReasons(notes, count.reasons);
  }
  if (count.hangsFor && !report.verbose) // The conditions' whole texts say so too.
    notes.push_back({"never ends for " + bindingsText(*count.hangsFor), Style::Caution});
  noteExits(notes, loop, report);
  noteProof(notes, "because: ", count.proof);
  if (loop.parent)
    noteProof(notes, "in total: ", loop.total.proof);
  return notes;
}

void noteLlvmDetail(Notes &notes, const LlvmCounts &llvm) {
  const auto note = [&](const std::string &name, const std::optional<std::string> &value) {
    if (value)
      notes.push_back({"LLVM " + name + ": " + *value, Style::Faint});
  };
  note("constant max", llvm.constantMaxBackedgeTakenCount);
  note("symbolic max", llvm.symbolicMaxBackedgeTakenCount);
  for (const std::string &predicate : llvm.predicates)
    note("predicate", predicate);
  if (llvm.tripMultiple > 1)
    note("trip multiple", std::to_string(llvm.tripMultiple));
  if (llvm.exits.size() > 1)
    for (const LlvmExit &exit : llvm.exits)
      note("exit at " + exit.block, exit.exitCount.value_or("?"));
}

std::string sourcePlace(const std::optional<SourceLocation> &source, const Report &report) {
  if (!source)
    return "";
  const std::size_t start = report.verbose ? 0 : source->file.rfind('/') + 1;
  return "  " + source->file.substr(start) + ":" + std::to_string(source->line);
}

/// `level` counts the enclosing loops that are shown.
void addLoop(Table &table, const Loop &loop, std::size_t level, const Report &report) {
  Notes notes = notesOn(loop, report);
  const std::string branch = level == 0 ? "" : std::string(2 * (level - 1), ' ') + "└ ";
  Row row{{"  " + place(report, loop.range)}, {branch + loopName(report, loop)}};
  setSideBySide(row, notes, countCell(loop.tripCount), llvmCell(loop), report);
  table.add(std::move(row));
  if (loop.llvm && report.verbose)
    noteLlvmDetail(notes, *loop.llvm);
  noteTruncation(notes, loop.llvm && loop.llvm->truncated && (!report.isSource || report.verbose));
  if (report.isSource) {
    if (const std::string others = otherInstances(report, loop.id); !others.empty())
      notes.push_back({others, Style::Faint});
    // A loop's head is wide, so the notes go under it rather than under the count.
    for (const Cell &note : notes)
      table.add({{}, {std::string(2 * (level + 1), ' ') + note.text, note.style}});
    return;
  }

  // The place in the source goes under the place in the IR, beside the first note.
  std::string source = sourcePlace(loop.source, report);
  if (notes.empty() && !source.empty())
    notes.emplace_back();
  for (Cell &note : notes)
    table.add({{std::exchange(source, ""), Style::Faint}, {}, std::move(note)});
}

std::string summary(const std::vector<Loop> &loops, const Report &report) {
  std::vector<std::string> kinds;
  for (const KindLook &look : kindLooks) {
    const auto kindOf = [](const Loop &loop) { return loop.tripCount.kind; };
    if (const auto number = std::ranges::count(loops, look.kind, kindOf))
      kinds.push_back(std::to_string(number) + " " + look.name);
  }
  const std::size_t cycles = std::ranges::count_if(
      loops, [&](const Loop &loop) { return !loop.llvm && !report.isSource; });
  std::string text = counted(loops.size() - cycles, "loop");
  if (cycles > 0)
    text += " and " + counted(cycles, "irreducible cycle");
  text += ": " + join(kinds, ", ") + ".";
  if (const auto beyond = std::ranges::count_if(loops, &Loop::beyondLlvm);
      beyond > 0 && (!report.isSource || report.verbose))
    text += " ★ " + std::to_string(beyond) + " beyond what LLVM finds.";
  return text;
}

} // namespace

Table loopTable(const std::vector<Loop> &loops, const Report &report) {
  Table table;
  Row titles{{}, {"LOOP", Style::Faint}, {"TRIPS", Style::Faint}};
  if (!report.isSource)
    titles.push_back({"LLVM'S BACK EDGES", Style::Faint});
  table.add(std::move(titles));
  Advice advice;
  std::map<std::string, std::size_t> levels;
  const std::string *function = nullptr;
  for (const Loop &loop : loops) {
    if (function == nullptr || *function != loop.function)
      table.add({{loop.displayName, Style::Heading}});
    function = &loop.function;
    const auto parent = loop.parent ? levels.find(*loop.parent) : levels.end();
    const std::size_t level = parent == levels.end() ? 0 : parent->second + 1;
    levels[loop.id] = level;
    addLoop(table, loop, level, report);
    advice.collect(loop.tripCount.reasons);
  }
  table.addBlankLine();
  table.add({{summary(loops, report)}});
  advice.addTo(table);
  return table;
}

} // namespace scevd::cli
