#pragma once

// Proofs in the user's words.

#include "analysis/bounds/loop_model.h"
#include "analysis/bounds/ranking/ranking.h"
#include "analysis/model/loop.h"

namespace scevd {

/// Why an exit's test passes as often as the limit says.
ProofStep stepOf(const Limit &limit, const ExitTest &test, const Vocabulary &words);
ProofStep stepOf(const Cap &cap, const Vocabulary &words);

/// What other loops leave true on entry, each as `>= 0` in the lifter's terms.
std::optional<ProofStep> stepOfEntry(llvm::ArrayRef<Expr> facts);

/// The ranking functions that bound `loop` within `region`, and the invariants that they need.
std::vector<ProofStep> stepsOf(const System &system, llvm::ArrayRef<Ranking> rankings,
                               const llvm::Loop &loop, const llvm::Loop &region,
                               const Vocabulary &words);

} // namespace scevd
