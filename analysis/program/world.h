#pragma once

#include "analysis/ir/tags.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

namespace scevd {

/// The code that is seen, and the ways in which other code can reach it.
class World {
public:
  /// Deletes the functions that nothing can call and that have no loops.
  World(llvm::Module &module, bool wholeProgram);

  /// Whether code that is not seen may use it by name.
  [[nodiscard]] bool isExposed(const llvm::GlobalObject &global) const;
  /// Whether it may be called from outside, at any time and with any arguments. If not, each of its
  /// users is a direct call.
  [[nodiscard]] bool isEntry(const llvm::Function &function) const {
    return entries_.contains(&function);
  }
  /// Whether it is an entry, whatever becomes of its address.
  [[nodiscard]] bool isEnteredUnseen(const llvm::Function &function) const;
  /// Whether it is an entry that may start between any two instructions: a handler or a task.
  [[nodiscard]] bool mayInterrupt(const llvm::Function &function) const;
  /// Whether such an entry, or a function that it calls, does more with the address than read
  /// there.
  [[nodiscard]] bool isUsedByHandler(const llvm::Value &address) const;
  /// Whether unknown code that `waiting` calls may run `function`, or let it go on. Only for a
  /// program's `main` is that ruled out, and only if `waiting` runs as a part of it.
  [[nodiscard]] bool mayRunDuring(const llvm::Function &function,
                                  const llvm::Function &waiting) const;

  llvm::Module &module;
  /// Whether code that looks sequential may run in several threads, which then share its memory.
  const bool hasTeams;

private:
  void noteAssembly(llvm::StringRef text);
  void deleteDeadFunctions();
  void findEntries();
  void findHandlers();

  bool wholeProgram_;
  llvm::StringSet<> inAssembly_;
  llvm::DenseSet<const llvm::Function *> entries_;
  /// Null unless this is a program, and nothing calls it.
  const llvm::Function *main_ = nullptr;
  llvm::DenseSet<const llvm::Function *> underOtherEntries_;
  llvm::DenseSet<const llvm::Function *> underHandlers_;
};

/// Whether a call of it is sure to run the body that is seen.
bool hasKnownBody(const llvm::Function &function);
/// The function whose body is sure to run for this call; null if there is none.
llvm::Function *bodyOf(const llvm::CallBase &call);

llvm::SmallVector<llvm::CallBase *> directCallsOf(llvm::Function &function);
llvm::SmallVector<llvm::ReturnInst *> returnsOf(llvm::Function &function);
bool hasCycle(const llvm::Function &function);

} // namespace scevd
