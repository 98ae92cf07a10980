#pragma once

#include "analysis/bounds/loop_model.h"

namespace scevd {

/// What keeps the roots from having a closed form, if one instruction is to blame. The text is
/// about `subject`, if that is one of them, and else about the count.
std::optional<Reason> diagnose(LoopModel &model, llvm::ArrayRef<llvm::Value *> roots,
                               bool isBounded, const llvm::Value *subject = nullptr);

/// How a reason begins. With `isBounded`, the loop lacks only its exact count.
std::string dependsOn(bool isBounded);

/// The code for a bound that this instruction may change.
Code codeOfChangeBy(const llvm::Instruction &writer);

} // namespace scevd
