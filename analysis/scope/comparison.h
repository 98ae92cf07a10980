#pragma once

#include "analysis/model/loop.h"

namespace scevd {

/// Puts a narrower scope's answer in place of a wider one's that says less. The rules are not
/// monotone: a range may let LLVM rewrite a test into a form that none of them knows.
void keepTheBetter(Loop &wider, const Loop &narrower);

/// Lists `whole-program` for each part of the answer that differs from the file's own.
void noteWholeProgram(Loop &inProgram, const Loop &inFile);

} // namespace scevd
