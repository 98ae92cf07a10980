#pragma once

#include "analysis/ir/scope_facts.h"
#include "analysis/naming/origin.h"
#include "analysis/work/task.h"

namespace scevd {

/// The work of a function, from its loops and its callees' summaries. It changes the function.
/// `assumptions` are what the facts rest on.
WorkReply reckonWork(llvm::Function &function, const Origin &origin, const WorkTask &task,
                     std::vector<Fact> facts, const std::vector<Assumption> &assumptions);

} // namespace scevd
