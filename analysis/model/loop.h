#pragma once

#include "analysis/model/declared.h"
#include "analysis/model/formula.h"

#include <map>

namespace scevd {

enum class CountKind : std::uint8_t { Unknown, Exact, Bounded, Endless };

/// One step of the reasoning behind an answer, in the user's names.
struct ProofStep {
  std::string rule;
  std::string text;
  std::optional<Range> range;
};

/// What would make a likely count wrong.
struct Doubt {
  Code code{};
  /// It follows "unless": "log changes v".
  std::string text;
  std::optional<Range> range;
  /// The user's code within that text, in order: `log` and `v`.
  std::vector<std::string> quoted;
  /// As for an Assumption.
  bool nearLimit = false;
};

/// A count that only a write which nothing shows, or a list that is a cycle, could make wrong.
struct Likely {
  std::optional<Formula> exact;
  Formula max;
  std::optional<std::string> constantMax;
  std::vector<Doubt> unless;
};

/// How often a loop runs, per entry.
struct TripCount {
  CountKind kind = CountKind::Unknown;
  std::optional<Formula> exact;
  std::optional<Formula> max;
  std::optional<std::string> constantMax;
  /// The exact count is a multiple of this.
  std::string multiple = "1";
  std::vector<Assumption> assumptions;
  std::vector<Reason> reasons;
  /// Bindings under which the loop is proved to be endless.
  std::optional<std::map<std::string, std::string>> hangsFor;
  /// Only if the question asks to explain.
  std::optional<std::vector<ProofStep>> proof;
  /// Only if it says more than what is proved.
  std::optional<Likely> likely;
};

/// `lo = 0, hi = 255`.
inline std::string bindingsText(const std::map<std::string, std::string> &bindings) {
  std::string text;
  for (const auto &[name, value] : bindings)
    text.append(text.empty() ? "" : ", ").append(name).append(" = ").append(value);
  return text;
}

struct TextEdit {
  Range range;
  std::string newText;
};

/// A small change to the source that might give a loop a count. It has not been tried.
struct Remedy {
  Code code{};
  /// "Copy *len to a local".
  std::string title;
  /// What must be true for the program to stay right: "the loop does not change *len".
  std::string assumes;
  /// In text order.
  std::vector<TextEdit> edits;
  /// Else it can only help the optimiser.
  bool mayGiveCount = true;
};

/// The trip count summed over the enclosing loops.
struct Total {
  std::optional<Formula> exact;
  std::optional<Formula> max;
  std::vector<Assumption> assumptions;
  std::optional<std::string> constantMax;
  std::optional<std::vector<ProofStep>> proof;
  std::optional<Likely> likely;
};

/// The trip count if the loop leaves by one exit, were the others never taken.
struct ExitCount {
  /// The exiting block; absent in source.
  std::optional<std::string> block;
  std::optional<Range> range;
  std::optional<Formula> exact;
  std::optional<Formula> max;
  std::vector<Assumption> assumptions;
};

/// Stock ScalarEvolution on one exit, in its own notation. Absent means could-not-compute.
struct LlvmExit {
  std::string block;
  std::optional<std::string> exitCount;
  std::optional<std::string> constantMaxExitCount;
  std::optional<std::string> symbolicMaxExitCount;
  /// Set only where predicates give what `exitCount` lacks.
  std::optional<std::string> predicatedExitCount;
  std::vector<std::string> predicates;
};

/// Stock ScalarEvolution on one loop, in its own notation. Absent means could-not-compute.
struct LlvmCounts {
  std::string header;
  std::optional<std::string> backedgeTakenCount;
  std::optional<std::string> constantMaxBackedgeTakenCount;
  std::optional<std::string> symbolicMaxBackedgeTakenCount;
  /// Set only where predicates give what `backedgeTakenCount` lacks.
  std::optional<std::string> predicatedBackedgeTakenCount;
  std::vector<std::string> predicates;
  std::uint32_t tripMultiple = 1;
  std::vector<LlvmExit> exits;
  /// Whether an expression was too large to print whole. It then ends in `…`.
  bool truncated = false;
};

/// Where an IR file's debug info puts a loop. Line and column count from 1, as there.
struct SourceLocation {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// What real runs did, summed over them all. In decimal.
struct Measured {
  std::string entries;
  std::string trips;
};

/// What an audit asks beyond a loop's count.
struct LoopChecks {
  /// The count without the declared facts, if its function has any.
  std::optional<TripCount> undeclared;
  /// Values that some call passes, and for which the loop never ends.
  std::optional<std::map<std::string, std::string>> hangsWhenPassed;
  bool isUnreached = false;
};

/// A loop or an irreducible cycle. Lists of them are in text order, parents before children.
struct Loop {
  std::string id;
  std::string function;
  /// The function's name for people: demangled.
  std::string displayName;
  /// The loop's name for people: its header in IR.
  std::string label;
  std::optional<std::string> parent;
  std::uint32_t depth = 1;
  std::string uri;
  std::optional<Range> range;
  /// Where hints go: the header's label in IR (its first instruction if it has none).
  std::optional<Range> head;
  /// The branches back to the header.
  std::vector<Range> backEdges;
  /// The text that belongs to the loop. In IR, other blocks may lie in between.
  std::vector<Range> spans;
  std::optional<SourceLocation> source;

  TripCount tripCount;
  Total total;
  std::vector<ExitCount> exits;
  std::optional<LlvmCounts> llvm;
  /// Whether `tripCount` has a count, a bound or a verdict that `llvm` lacks.
  bool beyondLlvm = false;
  /// Its own, and then those that are assumed on the way to it.
  std::vector<DeclaredFact> facts;
  std::optional<Measured> measured;
  /// In optimised IR: `vector-body`, `vector-epilogue`, `scalar-remainder`, `unrolled-body` or
  /// `unrolled-remainder`.
  std::optional<std::string> role;
  /// For the daemon alone, which tries each before it offers it.
  std::vector<Remedy> remedies;
  /// Likewise for the daemon alone.
  LoopChecks checks;
};

} // namespace scevd
