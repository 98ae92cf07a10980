#pragma once

// Trust in a definition ends where the program has another.

#include "analysis/ir/scope_facts.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace scevd {

/// By homeOf() the function that they are for.
using FactsByHome = llvm::StringMap<std::vector<Fact>>;
/// The value of its Label::Home; empty if it has no loops.
llvm::StringRef homeOf(const llvm::Function &function);

/// Finds the functions that one file of a program trusts, and another replaces.
class Replacements {
public:
  /// Call it for each file, before it is linked into `program`, which is null for the first. Where
  /// both export a function, it makes the link choose as the loader would, or leaves that open.
  void add(llvm::Module &file, llvm::Module *program);
  /// Distrusts the calls in the linked program that do not run what their file expected. Gives the
  /// facts that say so.
  FactsByHome apply(llvm::Module &program) const;

private:
  /// The first hash of each function's body.
  llvm::StringMap<std::string> bodies_;
  /// The functions that have two different bodies.
  llvm::StringSet<> ambiguous_;
};

} // namespace scevd
