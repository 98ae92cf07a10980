#include "clients/cli/reports/phrases.h"
#include "clients/cli/reports/tally.h"
#include "clients/cli/terminal/text.h"
#include "protocol/text/labels.h"
#include "protocol/text/remark_labels.h"

#include <algorithm>
#include <array>
#include <utility>

namespace scevd::cli {
namespace {

Style styleOf(const Loop &loop) {
  constexpr std::array ofKinds{Style::Caution, Style::Good, Style::Bound, Style::Bad};
  return gradeOf(loop) == "likely" ? Style::Special
                                   : ofKinds[static_cast<std::size_t>(loop.tripCount.kind)];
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
std::string furtherAssumptions(const std::vector<Assumption> &assumptions, const Loop &loop,
                               const Report &report) {
  std::string text;
  const std::vector<Assumption> &listed = loop.tripCount.assumptions;
  for (const Assumption &assumption : assumptions)
    if (std::ranges::find(listed, assumption.text, &Assumption::text) == listed.end() &&
        (report.verbose || isLiveCondition(assumption)))
      text += " (" + brief(assumption) + ")";
  return text;
}

std::vector<std::string> figuresOf(const Loop &loop, const Report &report) {
  const TripCount &count = loop.tripCount;
  std::vector<std::string> figures;
  if (const auto bound = report.verbose ? boundBeyondLabel(count) : tellingBound(count))
    figures.push_back("at most " + *bound);
  if (count.multiple != "1" && !(count.exact && count.exact->constant))
    figures.push_back("a multiple of " + count.multiple);
  if (const std::string total = totalLabel(loop); !total.empty())
    figures.push_back(total + furtherAssumptions(loop.total.assumptions, loop, report));
  if (loop.role)
    figures.push_back(roleLabel(*loop.role));
  if (loop.measured)
    figures.push_back(measuredLabel(*loop.measured));
  return figures;
}

/// With what must be known to read it, unless the notes have that.
Cell countCell(const Loop &loop, const Report &report) {
  const TripCount &count = loop.tripCount;
  std::string text = countLabel(count);
  if (report.verbose)
    return {text, styleOf(loop)};
  const char *lead = " if ";
  for (const Assumption &assumption : count.assumptions)
    if (isLiveCondition(assumption) && assumption.condition && count.max &&
        assumption.appliesTo != std::vector<std::string>{"constantMax"})
      text += std::exchange(lead, " and ") + *assumption.condition;
  if (count.likely) {
    const std::vector<Doubt> doubts = liveDoubts(*count.likely);
    text += " unless " + doubts.front().text + (doubts.size() > 1 ? ", …" : "");
  }
  return {text, styleOf(loop)};
}

void noteExits(Notes &notes, const Loop &loop, const Report &report) {
  if (loop.exits.size() < 2)
    return;
  for (const ExitCount &exit : loop.exits) {
    const std::string line =
        exit.range ? "line " + std::to_string(exit.range->start.line + 1) : "?";
    notes.push_back({"exit at " + exit.block.value_or(line) + " " +
                     countLabel(exit.exact, exit.max) +
                     furtherAssumptions(exit.assumptions, loop, report)});
  }
}

void noteDoubts(Notes &notes, const std::string &lead, const std::optional<Likely> &likely) {
  for (const Doubt &doubt : likely ? likely->unless : std::vector<Doubt>())
    notes.push_back({lead + doubt.text, Style::Caution});
}

void noteProof(Notes &notes, const std::string &lead,
               const std::optional<std::vector<ProofStep>> &proof) {
  for (const ProofStep &step : proof.value_or(std::vector<ProofStep>()))
    notes.push_back({lead + step.text, Style::Faint});
}

/// What the reader must act on, in one line.
Notes urgentNotes(const Loop &loop) {
  const TripCount &count = loop.tripCount;
  Notes notes;
  for (const Assumption &assumption : count.assumptions)
    if (usualClause(assumption).empty() && (!assumption.condition || !isLiveCondition(assumption)))
      notes.push_back({assumption.text, Style::Caution});
  if (!count.max && !count.likely && !count.reasons.empty())
    noteReasons(notes, {count.reasons.front()});
  // A reason says so itself.
  if (mayHangInPractice(count) && count.max)
    notes.push_back({"never ends for " + bindingsText(*count.hangsFor), Style::Caution});
  for (std::size_t later = 1; later < notes.size(); ++later)
    notes.front().text += " " + notes[later].text;
  notes.resize(std::min<std::size_t>(notes.size(), 1));
  return notes;
}

Notes allNotes(const Loop &loop, const Report &report) {
  const TripCount &count = loop.tripCount;
  Notes notes;
  noteDoubts(notes, "unless ", count.likely);
  noteAssumptions(notes, count.assumptions, report);
  noteReasons(notes, count.reasons);
  for (std::string &figure : figuresOf(loop, report))
    notes.push_back({std::move(figure)});
  if (loop.parent)
    noteDoubts(notes, "in total, unless ", loop.total.likely);
  noteExits(notes, loop, report);
  return notes;
}

Notes notesOn(const Loop &loop, const Report &report) {
  const TripCount &count = loop.tripCount;
  Notes notes = report.verbose ? allNotes(loop, report) : urgentNotes(loop);
  noteSourceNames(notes, count.exact ? count.exact : count.max);
  if (const std::string text = loop.measured ? contradictionOf(*loop.measured, count) : "";
      !text.empty())
    notes.push_back({text, Style::Bad});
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
  Cell count = countCell(loop, report);
  if (const std::string figures = report.verbose ? "" : join(figuresOf(loop, report), " · ");
      !figures.empty())
    count.text += " · " + figures;
  setSideBySide(row, notes, std::move(count), llvmCell(loop), report);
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

} // namespace

Table runsTable(const std::vector<Loop> &loops, const std::map<std::string, std::string> &names) {
  Table table;
  table.add({{},
             {"ALL TRIPS", Style::Faint},
             {"LOOP", Style::Faint},
             {"MEASURED", Style::Faint},
             {"PROVED", Style::Faint}});
  std::size_t idle = 0;
  std::size_t unmeasured = 0;
  for (const Loop &loop : loops) {
    if (loop.measured && loop.measured->entries != "0")
      table.add({{place({.file = names.at(loop.uri)}, loop.range)},
                 {loop.measured->trips},
                 {loop.label},
                 {measuredLabel(*loop.measured)},
                 {countLabel(loop.tripCount), styleOf(loop)}});
    else
      ++(loop.measured ? idle : unmeasured);
  }
  table.addBlankLine();
  table.add({{counted(loops.size(), "loop") + ". Not listed: " + std::to_string(idle) +
              " that never ran, and " + std::to_string(unmeasured) + " with no figure."}});
  return table;
}

Table loopTable(const std::vector<Loop> &loops, const Report &report) {
  Table table;
  Row titles{{}, {"LOOP", Style::Faint}, {"TRIPS", Style::Faint}};
  if (!report.isSource)
    titles.push_back({"LLVM'S BACK EDGES", Style::Faint});
  table.add(std::move(titles));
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
    report.tally->add(loop, report);
  }
  return table;
}

} // namespace scevd::cli
