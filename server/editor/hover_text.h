#pragma once

// What the pop-ups say. These are renderings of the answers, and ask nothing themselves.

#include "analysis/model/answer.h"
#include "server/editor/markup.h"

namespace scevd {

/// The count in a sentence, then what it rests on and why it is not better.
void writeCount(Markup &out, const Loop &loop);

/// The count, the exit values and costs that `details` has for the loop, and LLVM's notation.
void writeLoop(Markup &out, const Loop &loop, const Answer &details);

/// `cost` is null for a value that is no instruction.
void writeValue(Markup &out, const ValueEvolution &value, const InstructionCost *cost);

} // namespace scevd
