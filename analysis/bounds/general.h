#pragma once

// The general methods, for what the rules leave open: invariants and ranking functions, found on a
// transition system and then put in the terms of a loop's own lifter.

#include "analysis/bounds/loop_model.h"
#include "analysis/bounds/ranking/ranking.h"
#include "analysis/model/loop.h"
#include "analysis/system/scan.h"

namespace scevd {

/// A bound with the steps that prove it.
struct Proved {
  Derived bound;
  std::vector<ProofStep> proof;
};

class GeneralMethods {
public:
  /// `rules` is a model of the same working copy that does not use these methods.
  explicit GeneralMethods(FunctionModel &rules);

  /// Whether the loop tests anything that a ranking function could be made of.
  bool mayRank(const llvm::Loop &loop);
  /// Whether ranking functions bound it.
  bool ranks(const llvm::Loop &loop) { return rankedSubject(loop).has_value(); }
  /// Whether what it tests is carried from one trip of the nest to the next.
  bool resumes(const llvm::Loop &loop, const Nest &around);
  /// Adds to the lifter's facts what other loops leave true on entry to its own, and gives what
  /// that rests on.
  Premises inform(Lifter &lifter);
  /// How often a block of the loop runs.
  std::optional<Proved> countOf(LoopModel &model, const llvm::BasicBlock &block);
  /// A loop's trips in one entry into an outermost nest.
  std::optional<Proved> totalOf(FunctionModel &function, const llvm::Loop &loop, const Nest &nest);

  /// The invariants that inform() gave for a loop, as a step of its proof.
  [[nodiscard]] std::optional<ProofStep> stepFor(const llvm::Loop &loop) const;
  [[nodiscard]] bool isOutOfBudget() const { return budget_.isSpent(); }

private:
  /// A loop, and the scan that its system follows, if any.
  using Subject = std::pair<const llvm::Loop *, const Scan *>;

  const Scan *scanFor(const llvm::Loop &loop, const Nest &region);
  const System *systemFor(Subject subject);
  /// The first system of the loop in which all its back edges are ranked.
  std::optional<Subject> rankedSubject(const llvm::Loop &loop);
  std::optional<Proved> totalOf(FunctionModel &function, const llvm::Loop &loop, const Nest &nest,
                                const Scan *scan);
  [[nodiscard]] std::vector<ProofStep> proofOf(const System &system, const RankedBound &ranked,
                                               const llvm::Loop &loop,
                                               const llvm::Loop &region) const;
  std::optional<Int> knownBackEdges(const llvm::Loop &loop, Premises &premises);

  FunctionModel &rules_;
  const Analyses &analyses_;
  Budget budget_;
  std::map<std::pair<const llvm::Loop *, Nest>, std::optional<Scan>> scans_;
  std::map<Subject, std::optional<System>> systems_;
  /// What each system rests on.
  std::map<Subject, Premises> premises_;
  std::map<Subject, std::optional<RankedBound>> backEdges_;
  std::map<const llvm::Loop *, std::vector<Expr>> given_;
};

} // namespace scevd
