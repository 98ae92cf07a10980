#include "server/editor/hover_text.h"

#include "protocol/text/command.h"
#include "protocol/text/labels.h"
#include "protocol/text/remark_labels.h"
#include "protocol/text/work_labels.h"

#include <algorithm>
#include <ranges>

namespace scevd {
namespace {

// What keeps a pop-up small.
constexpr std::size_t longestFormula = 120;
constexpr std::size_t mostExitValues = 3;

void writeFormula(Markup &out, const Formula &formula) {
  if (formula.constant)
    out.text(*formula.constant);
  else
    out.code(shortened(formula.text, longestFormula));
}

void writeTimes(Markup &out, const Formula &formula) {
  if (formula.constant == "1") {
    out.text("once");
    return;
  }
  writeFormula(out, formula);
  out.text(" times");
}

void writeDoubt(Markup &out, const Doubt &doubt) {
  std::string_view rest = doubt.text;
  for (const std::string &code : doubt.quoted) {
    const std::size_t at = &code == &doubt.quoted.back() ? rest.rfind(code) : rest.find(code);
    out.text(rest.substr(0, at)).code(shortened(code, longestFormula));
    rest.remove_prefix(std::min(rest.size(), at + code.size()));
  }
  out.text(rest);
}

void writeLikely(Markup &out, const Likely &likely) {
  out.text(likely.exact ? "" : "at most ");
  writeTimes(out, likely.exact.value_or(likely.max));
  const char *lead = ", unless ";
  for (const Doubt &doubt : liveDoubts(likely)) {
    out.text(std::exchange(lead, ", or "));
    writeDoubt(out, doubt);
  }
  out.text(".");
}

/// What its reader may have to act on.
void writeCaveats(Markup &out, const std::vector<Assumption> &assumptions,
                  const std::vector<Reason> &reasons) {
  for (const Assumption &assumption : assumptions)
    if (isLiveCondition(assumption) || assumption.code == Code::ValueAtLoop ||
        assumption.code == Code::Declared)
      out.item().text(assumption.text);
  for (const Reason &reason : reasons)
    out.item().text(reason.text);
}

void writeUsualAssumptions(Markup &out, const std::vector<Assumption> &assumptions) {
  std::string usual;
  for (const Assumption &assumption : assumptions)
    if (const std::string_view clause = usualClause(assumption);
        !clause.empty() && usual.find(clause) == std::string::npos)
      usual.append(usual.empty() ? "" : "; ").append(clause);
  if (!usual.empty())
    out.paragraph().text("Assumes: " + usual + ".");
}

void writeBounds(Markup &out, const Loop &loop) {
  const TripCount &count = loop.tripCount;
  if (loop.depth > 1 && loop.total.max) {
    out.item().text(loop.total.exact ? "With its outer loops: " : "With its outer loops: at most ");
    writeTimes(out, loop.total.exact.value_or(*loop.total.max));
    out.text(std::ranges::any_of(loop.total.assumptions, isLiveCondition) ? ", under a condition."
                                                                          : ".");
  }
  if (loop.depth > 1 && loop.total.likely) {
    out.item().text("With its outer loops: likely ");
    writeLikely(out, *loop.total.likely);
  }
  if (const std::optional<std::string> bound = boundBeyondLabel(count);
      bound && !count.likely && !isNearLimit(*bound))
    out.item().text("At most " + *bound + " times" + (count.max ? "." : ", by its types' range."));
  if (count.multiple != "1" && count.exact && !count.exact->constant)
    out.item().text("Always a multiple of " + count.multiple + ".");
}

void writeVerdict(Markup &out, const Loop &loop) {
  const TripCount &count = loop.tripCount;
  out.paragraph().bold();
  if (count.kind == CountKind::Endless) {
    out.text("Never ends once it is entered.");
  } else if (!count.max && count.likely) {
    out.text("Likely runs ");
    writeLikely(out, *count.likely);
  } else if (!count.max) {
    out.text("The number of trips is unknown.");
  } else if (count.max->constant == "0") {
    out.text("Never runs.");
  } else {
    out.text(count.exact ? "Runs " : "Runs at most ");
    writeTimes(out, count.exact.value_or(*count.max));
    out.text(std::ranges::any_of(count.assumptions, isLiveCondition) ? ", under a condition."
                                                                     : ".");
  }
  out.bold();
  if (count.max && count.likely) {
    out.item().text("Likely ");
    writeLikely(out, *count.likely);
  }
  writeCaveats(out, count.assumptions, count.likely ? std::vector<Reason>() : count.reasons);
  writeBounds(out, loop);
  if (loop.role)
    out.item().text("It is the optimiser's " + roleLabel(*loop.role) + ".");
  if (loop.measured) {
    const std::string contradiction = contradictionOf(*loop.measured, count);
    out.item().text(contradiction.empty()
                        ? "In the measured runs it " + measuredLabel(*loop.measured) + "."
                        : contradiction);
  }
}

/// Only the steps that a reader does not see in the loop's head.
void writeProof(Markup &out, const Loop &loop, const std::vector<Loop> &explained) {
  const auto same = std::ranges::find(explained, loop.id, &Loop::id);
  if (same == explained.end())
    return;
  bool isFirst = true;
  for (const auto &proof : {same->tripCount.proof, loop.parent ? same->total.proof : std::nullopt})
    for (const ProofStep &step : proof.value_or(std::vector<ProofStep>())) {
      if (step.rule == "fixed-step" || step.rule == "scalar-evolution" || step.rule == "sum")
        continue;
      if (std::exchange(isFirst, false))
        out.paragraph().text("Why:");
      out.item().text(step.text);
    }
}

void writeExitValues(Markup &out, const Loop &loop, const std::vector<ExitValue> &all) {
  std::vector<const ExitValue *> known;
  for (const bool used : {true, false})
    for (const ExitValue &value : all)
      if (value.loop == loop.id && value.value && value.usedAfterLoop == used &&
          known.size() < mostExitValues)
        known.push_back(&value);
  for (const ExitValue *value : known) {
    if (value == known.front())
      out.paragraph().text("On exit:");
    out.item();
    out.code(value->name + " = " + shortened(value->value->text, longestFormula / 2));
    for (const Assumption &assumption : value->assumptions | std::views::filter(isLiveCondition))
      out.text(" if " + assumption.condition.value_or("nothing wraps"));
  }
}

void writeExpansion(Markup &out, const Loop &loop, const std::vector<Expansion> &all) {
  const auto count = std::ranges::find_if(all, [&](const Expansion &expansion) {
    return expansion.loop == loop.id && expansion.subject == "backedgeTakenCount";
  });
  if (count == all.end() || !count->cost)
    return;
  out.paragraph().text("Expansion cost of the count: " + std::to_string(*count->cost) +
                       (count->highCost ? ", over" : ", within") + " the budget of " +
                       std::to_string(count->budget) +
                       (count->safe ? "." : "; not safe to expand."));
}

void writeStock(Markup &out, const LlvmCounts &stock, bool beyond) {
  out.paragraph().text("LLVM's back-edge count: ");
  if (stock.backedgeTakenCount)
    out.code(shortened(*stock.backedgeTakenCount, longestFormula));
  else if (stock.predicatedBackedgeTakenCount)
    out.code(shortened(*stock.predicatedBackedgeTakenCount, longestFormula)).text(", predicated");
  else if (stock.symbolicMaxBackedgeTakenCount)
    out.text("at most ").code(shortened(*stock.symbolicMaxBackedgeTakenCount, longestFormula));
  else
    out.text("unknown");
  out.text(beyond ? " (scevd knows more)" : "");
}

void writeStep(Markup &out, const ValueEvolution &value) {
  const std::optional<Formula> &step = value.strideBytes ? value.strideBytes : value.step;
  if (!step)
    return;
  out.text(step->constant && step->constant->starts_with('-') ? ", " : ", +");
  if (step->text.find(' ') == std::string::npos && (step->constant || !step->text.starts_with('-')))
    writeFormula(out, *step);
  else
    out.code("(" + shortened(step->text, longestFormula) + ")");
  if (value.strideBytes)
    out.text(step->constant == "1" || step->constant == "-1" ? " byte" : " bytes");
  out.text(" a trip");
}

void writeStrides(Markup &out, const ValueEvolution &value) {
  out.paragraph().bold().text("On each trip, ").code(value.name).text(" moves by:").bold();
  for (const Stride &stride : value.strides)
    out.item()
        .code(shortened(stride.label, longestFormula))
        .text(": " + shortened(strideLabel(stride), longestFormula));
}

void writeEvolution(Markup &out, const ValueEvolution &value) {
  out.paragraph().bold().code(value.name);
  if (value.kind == EvolutionKind::Unknown || !value.start) {
    out.text(value.loop ? " follows no known pattern" : " is in no loop");
  } else if (value.kind != EvolutionKind::Invariant) {
    out.text(" starts at ");
    writeFormula(out, *value.start);
    writeStep(out, value);
  } else if (value.start->text == value.name) {
    out.text(value.loop ? " is the same on every trip" : " is changed by no loop");
  } else {
    out.text(" is always ");
    writeFormula(out, *value.start);
  }
  out.text(".").bold();
}

} // namespace

void writeCount(Markup &out, const Loop &loop) {
  writeVerdict(out, loop);
  writeUsualAssumptions(out, loop.tripCount.assumptions);
}

void writeLoop(Markup &out, const Loop &loop, const Answer &details) {
  writeVerdict(out, loop);
  writeProof(out, loop, details.loops);
  writeExitValues(out, loop, details.exitValues);
  writeUsualAssumptions(out, loop.tripCount.assumptions);
  writeExpansion(out, loop, details.expansions);
  if (loop.llvm && loop.tripCount.kind != CountKind::Endless)
    writeStock(out, *loop.llvm, loop.beyondLlvm);
}

void writeRemark(Markup &out, const Remark *remark) {
  constexpr std::size_t mostLines = 4;
  if (remark == nullptr)
    return;
  const auto labelOf = [](const Fate &fate) {
    return fateLabel(fate).empty() ? "left as it is" : fateLabel(fate);
  };
  out.paragraph().text("Optimiser: " + labelOf(*remark) + ".");
  for (const LoopCopy &copy : remark->copies | std::views::take(mostLines))
    out.item()
        .text("In ")
        .code(shortened(copy.function, longestFormula))
        .text(": " + labelOf(copy) + ".");
  for (const Missed &missed : remark->missed | std::views::take(mostLines))
    out.item().text(missedText(missed));
}

void writeOwner(Markup &out, const Loop &loop, const Instances &instances) {
  const auto found = instances.find(loop.id);
  if (found == instances.end()) {
    out.paragraph().code(loop.label).text(":");
    return;
  }
  const std::size_t others = found->second.size() - 1;
  out.paragraph().text("In ").code(shortened(loop.displayName, longestFormula));
  out.text(others == 0 ? ":" : " and " + std::to_string(others) + " more:");
}

void writeCall(Markup &out, const WorkPart &call, const std::string &caller) {
  const std::optional<WorkEstimate> all = estimateOf(call.work);
  const std::string each = call.each.value_or(all ? all->max.text : call.work.shape);
  out.paragraph().bold();
  if (all)
    out.text(all->isProved ? "This call makes at most " : "This call likely makes at most ")
        .code(shortened(each, longestFormula))
        .text(" trips.");
  else
    out.text("The work of this call is unknown: ").code(shortened(each, longestFormula)).text(".");
  out.bold();
  if (all && all->max.text != each)
    out.item()
        .text("In one call of ")
        .code(shortened(caller, longestFormula))
        .text(": at most ")
        .code(shortened(all->max.text, longestFormula))
        .text(", which is ")
        .code(orderLabel(*all))
        .text(".");
  writeCaveats(out, call.work.assumptions, call.work.reasons);
}

void writeCommand(Markup &out, const CompileCommand &command, const std::string &path) {
  out.paragraph().text("Compiled");
  if (command.file != path && path.starts_with('/'))
    out.text(" as part of ").code(command.file.substr(command.file.rfind('/') + 1));
  out.text(" with " + flagsOrigin(command));
  std::vector<std::string> words;
  std::ranges::remove_copy(command.arguments | std::views::drop(1), std::back_inserter(words),
                           command.file);
  const std::string flags = shellWords(words);
  if (!flags.empty())
    out.text(": ").code(shortened(flags, longestFormula));
}

void writeValue(Markup &out, const ValueEvolution &value, const InstructionCost *cost) {
  if (!value.strides.empty()) {
    writeStrides(out, value);
    return;
  }
  writeEvolution(out, value);
  writeCaveats(out, value.assumptions, value.reasons);
  if (value.bounds && value.type != "ptr" && value.bounds->min != value.bounds->max)
    out.item().text("Range: " + value.bounds->min + " to " + value.bounds->max + ".");
  if (value.exitValue) {
    out.item().text("On exit: ");
    writeFormula(out, *value.exitValue);
    out.text(".");
  }
  writeUsualAssumptions(out, value.assumptions);
  if (cost != nullptr) {
    std::string costs;
    for (const auto &[kind, amount] : cost->costs | std::views::reverse)
      if (amount && kind != "size-latency")
        costs += (costs.empty() ? "" : ", ") + kind + " " + std::to_string(*amount);
    out.paragraph().text("Instruction cost" +
                         (cost->cpu.empty() || cost->cpu == "generic" ? "" : " on " + cost->cpu) +
                         ": " + (costs.empty() ? "none is valid" : costs) + ".");
  }
  if (value.llvm && value.llvm != value.name)
    out.paragraph().text("LLVM: ").code(shortened(*value.llvm, longestFormula));
}

} // namespace scevd
