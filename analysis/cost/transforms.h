#pragma once

// The cost tests of each transform. Every function plays one rehearsal, and uses it up.

#include "analysis/cost/rehearsal.h"

#include <set>

namespace scevd {

/// Each loop's back-edge count, with nothing else asked first.
std::vector<CostTest> backedgeCountTests(Rehearsal &rehearsal);

/// The run-time unroller's test on each loop's trip count.
std::vector<CostTest> unrollerTests(Rehearsal &rehearsal);

/// The tests of `indvars` on exit values and exit counts, when it runs with LLVM's current budget.
std::vector<CostTest> exitTests(Rehearsal &rehearsal);
/// The keys of those of them after which the real pass, left to itself, replaces an exit's test.
std::set<std::string> replacedExitTests(Rehearsal &rehearsal);

/// The test of `indvars` on an instruction of the subject, when it runs with LLVM's current
/// budget. Empty unless the instruction is in a loop and does not vary there.
std::vector<CostTest> invariantUserTests(Rehearsal &rehearsal, const llvm::Instruction &user);

} // namespace scevd
