#pragma once

// What the pop-ups say. These are renderings of the answers, and ask nothing themselves.

#include "protocol/queries.h"
#include "server/editor/markup.h"

namespace scevd {

/// The count in a sentence, then what it rests on and why it is not better.
void writeCount(Markup &out, const Loop &loop);

/// The count, the exit values and costs that `details` has for the loop, and LLVM's notation.
void writeLoop(Markup &out, const Loop &loop, const Answer &details);

/// Tells a loop from the others at its place: by its instances, or in a macro by its own head.
void writeOwner(Markup &out, const Loop &loop, const Instances &instances);

/// What one run of the call does, and all its runs in one call of `caller`.
void writeCall(Markup &out, const WorkPart &call, const std::string &caller);

/// Where the flags came from, and the first of them. `path` is the document's.
void writeCommand(Markup &out, const CompileCommand &command, const std::string &path);

/// `cost` is null for a value that is no instruction.
void writeValue(Markup &out, const ValueEvolution &value, const InstructionCost *cost);

/// Nothing if it is null.
void writeRemark(Markup &out, const Remark *remark);

} // namespace scevd
