#pragma once

// Which functions the marked indirect calls may run; see Label::Site.

#include "analysis/program/pointers/footprints.h"

#include <set>

namespace scevd {

/// By a call's mark, its callees. Each of both starts with the index of its module and a colon.
/// A call that may run unknown code has none.
using CallTargets = std::map<std::string, std::set<std::string>>;

/// Before modules are linked, which renames some functions.
void noteModuleOfCalls(llvm::Function &function, std::size_t index);

CallTargets findTargets(llvm::Module &module, Pointers &pointers);

} // namespace scevd
