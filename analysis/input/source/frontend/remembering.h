#pragma once

#include "analysis/input/source/frontend/parse.h"

namespace scevd {

/// Compiles, and says whether the result would be the same in another checkout folder.
using Compile = llvm::function_ref<bool(CompiledSource &result, const ModuleSink &sink)>;

/// What `compile` gives, from the memory if that has it. The translation has a plan.
CompiledSource remembered(Translation &translation, CompileMemory &memory, const ModuleSink &sink,
                          Compile compile);

} // namespace scevd
