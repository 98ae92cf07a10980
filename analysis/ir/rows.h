#pragma once

// For each count, ScalarEvolution reads all the branches that lead to the loop, and compares each
// with the rest. Its time grows with the cube of the number of loops in a row.

#include "analysis/ir/analyses.h"

namespace scevd {

/// For each loop, how many others every path to it enters first.
llvm::DenseMap<const llvm::Loop *, unsigned> placesInRow(const Analyses &analyses);

/// Puts a join before some loops far down a row. ScalarEvolution looks no further back than that.
void breakLongRows(Analyses &analyses);

} // namespace scevd
