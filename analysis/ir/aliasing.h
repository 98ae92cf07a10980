#pragma once

#include "analysis/ir/analyses.h"

#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>

namespace llvm {
class LoadInst;
} // namespace llvm

namespace scevd {

/// LLVM's alias analyses, telling apart what is proved and what only the types promise.
class Aliasing {
public:
  Aliasing(llvm::Function &function, Analyses &analyses);

  /// Whether the instruction may change what the load reads. Sets `usedTypes` if only strict
  /// aliasing says that it does not.
  bool mayChange(const llvm::Instruction &instruction, const llvm::LoadInst &load, bool &usedTypes);

  /// Takes a wider scope's word that `writer` does not change what `load` reads.
  void spare(const llvm::Value &writer, const llvm::Value &load, bool usedTypes);

  /// Whether it has that word, without strict aliasing.
  [[nodiscard]] bool isSpared(const llvm::Value &writer, const llvm::Value &load) const;

  /// Whether the instruction is a plain access to just what `load` reads.
  bool isSameAccess(const llvm::Instruction &instruction, const llvm::LoadInst &load);
  /// The value read or written, if it is.
  llvm::Value *accessedBy(llvm::Instruction &instruction, const llvm::LoadInst &load);

  /// The value that `load` would read just before `place`, if an earlier access gives it.
  llvm::Value *availableBefore(llvm::Instruction &place, const llvm::LoadInst &load,
                               bool &usedTypes);

  /// Whether `load` reads what its address held just before `place`, which dominates it.
  bool isUnchangedSince(const llvm::Instruction &place, const llvm::LoadInst &load,
                        bool &usedTypes);

  /// Replaces the uses of a load. It stays in place, and from now on gives `with`.
  void replace(llvm::LoadInst &load, llvm::Value &with, bool usedTypes);

  /// Whether the load was replaced by `value`. Sets `usedTypes` if that took strict aliasing.
  bool wasReplacedBy(const llvm::LoadInst &load, const llvm::Value &value, bool &usedTypes) const;

private:
  struct Replacement {
    llvm::WeakTrackingVH value;
    bool usedTypes = false;
  };

  llvm::DenseMap<const llvm::Value *, Replacement> replaced_;
  /// For each pair of a writer and a load, whether it takes strict aliasing.
  llvm::DenseMap<std::pair<const llvm::Value *, const llvm::Value *>, bool> spared_;
  llvm::BasicAAResult basic_;
  llvm::TypeBasedAAResult typeBased_{false};
  llvm::AAResults proved_;
  llvm::AAResults promised_;
};

} // namespace scevd
