#pragma once

#include <optional>
#include <string>

namespace llvm {
class SCEV;
class SCEVPredicate;
class Value;
class ModuleSlotTracker;
} // namespace llvm

namespace scevd {

/// `%name`, `%5` or `@name`, as the value or block is written in IR.
std::string operandName(const llvm::Value &value, llvm::ModuleSlotTracker &slots);

/// An expression in LLVM's notation, or nothing for could-not-compute.
///
/// Expressions are DAGs whose text can be exponentially long. One that is too large is cut
/// short, ends in `…`, and sets `truncated`.
std::optional<std::string> llvmNotation(const llvm::SCEV *expression, bool &truncated);
std::string llvmNotation(const llvm::SCEVPredicate &predicate, bool &truncated);

} // namespace scevd
