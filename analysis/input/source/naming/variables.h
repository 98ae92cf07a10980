#pragma once

#include "analysis/input/source/lowering/loop_blocks.h"
#include "analysis/input/source/naming/paths.h"
#include "analysis/input/source/naming/unset.h"

namespace llvm {
class AllocaInst;
class Instruction;
} // namespace llvm

namespace scevd {

/// The arguments and instructions of a function that no longer changes, by ValueRef::index.
class Numbering {
public:
  explicit Numbering(llvm::Function &function);

  /// Empty for null, and for a constant that is no number and no named object.
  [[nodiscard]] ValueRef refer(const llvm::Value *value) const;
  [[nodiscard]] llvm::ArrayRef<llvm::Value *> values() const { return values_; }

private:
  std::vector<llvm::Value *> values_;
  llvm::DenseMap<const llvm::Value *, std::uint32_t> indices_;
};

/// Follows a function's variables as its memory becomes values.
///
/// Wherever a variable's value is of interest, a probe reads it and hands it to an `llvm.assume`,
/// which keeps it alive and, unlike a call, lets no address escape. After the passes, its operand
/// is the value.
class Variables {
public:
  /// A variable, or a scalar member of one.
  struct Entry {
    const clang::VarDecl *declaration = nullptr;
    Path path;
    /// The whole variable's memory, for as long as it has some. Null for a member.
    llvm::WeakVH home;
    /// How to read it, if it is a scalar that may become a value.
    llvm::AllocaInst *local = nullptr;
    llvm::Type *type = nullptr;
    std::uint64_t offset = 0;
  };

  /// Plants the probes in the function as Clang generated it.
  Variables(const Survey &survey, const Paths &paths, llvm::ArrayRef<LocatedLoop> loops,
            llvm::Function &function,
            const llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> &globals);

  /// Takes the probes out of the prepared function.
  void collect();

  [[nodiscard]] llvm::ArrayRef<Entry> entries() const { return entries_; }
  /// The entries that hold the value on entry to some loop.
  [[nodiscard]] llvm::ArrayRef<std::uint32_t> holdersOf(const llvm::Value &value) const;
  /// An entry that has the value at the start of a trip or after a loop.
  [[nodiscard]] const Entry *ownerOf(const llvm::Value &value) const;

  /// Fills in `scope` and `variables` of the loop at that position.
  void describe(std::size_t position, LocatedLoop &loop, const Numbering &numbering) const;

private:
  /// The values of one entry in one loop. Until collect(), they are the probes' calls.
  struct Readings {
    std::uint32_t entry = 0;
    bool inScope = false;
    llvm::WeakTrackingVH onEntry;
    llvm::WeakTrackingVH eachTrip;
    llvm::WeakTrackingVH asSet;
    llvm::WeakTrackingVH atEnd;
  };

  void add(const clang::VarDecl &declaration, llvm::Value &home);
  void addMembers(const Entry &whole, llvm::Type &type, std::uint64_t offset);
  void plant(const LocatedLoop &loop, const llvm::LoopInfo &natural, std::vector<Readings> &all);
  void plantPlaceholders();
  llvm::Instruction *probe(const Entry &entry, llvm::BasicBlock::iterator before);

  const Survey &survey_;
  const Paths &paths_;
  llvm::Function &function_;
  std::vector<Entry> entries_;
  Placeholders placeholders_;
  /// By the loop's position.
  std::vector<std::vector<Readings>> readings_;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<std::uint32_t, 2>> holders_;
  llvm::DenseMap<const llvm::Value *, std::uint32_t> owners_;
};

} // namespace scevd
