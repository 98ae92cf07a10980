#pragma once

// What a call may write, in two ways. If every write to what a load reads is seen, the call spares
// it when it leads to none of them. Otherwise each function has a summary of its own writes and its
// callees', by the pointer and the type that they go through.

#include "analysis/ir/scope_facts.h"
#include "analysis/ir/trust.h"
#include "analysis/program/memory/objects.h"

#include <set>

namespace scevd {

class Effects {
public:
  Effects(const World &world, Objects &objects);

  /// Some bytes that are written, or read.
  struct Access {
    /// What the address is an offset from; null if it could be anything.
    const llvm::Value *base = nullptr;
    /// The first byte and the one after the last, if they are constants.
    std::optional<std::pair<std::int64_t, std::int64_t>> bytes;
    llvm::MDNode *type = nullptr;

    auto operator<=>(const Access &) const = default;
  };

  struct Summary {
    /// It may run unknown code, or wait for another thread.
    bool isOpaque = false;
    /// `writes` is not all that it writes.
    bool writesAnything = false;
    bool mayNotReturn = false;
    bool mayThrow = false;
    bool setsErrno = false;
    /// What it takes for `writes` to be all.
    Trust trust = Trust::None;
    /// In a function's summary, a base is one of its arguments or a global.
    std::set<Access> writes;

    bool operator==(const Summary &) const = default;
  };

  [[nodiscard]] Summary of(const llvm::Instruction &instruction) const;

  /// Spares or SparesByType, if `writer`, whose summary is given, cannot change what is loaded.
  std::optional<Fact::Kind> spares(const llvm::Instruction &writer, const Summary &summary,
                                   llvm::LoadInst &load);

  /// A load on the one way to this one that is sure to give the same value, or null. There is none
  /// if a handler writes the memory, since it may run between them.
  llvm::LoadInst *earlierRead(llvm::LoadInst &load);

  /// Whether all writes to what is loaded are seen, and `writer` leads to none.
  bool missesEveryWrite(const llvm::Instruction &writer, bool isOpaque, llvm::LoadInst &load);
  /// Whether a handler is seen to write what is loaded.
  bool mayBeInterrupted(llvm::LoadInst &load);
  /// Whether `writer` has a write to the very bytes that are loaded, whatever its type.
  [[nodiscard]] bool isSureToHit(const llvm::Instruction &writer, const llvm::LoadInst &load) const;

private:
  /// The ways to the writes of some cells.
  struct Writers {
    llvm::DenseSet<const llvm::Value *> instructionsAndFunctions;
    /// Those that can reach the same object when they are entered from outside.
    llvm::SmallVector<const llvm::Function *> entries;
    bool mayInterrupt = false;
  };

  [[nodiscard]] Summary ofCall(const llvm::CallBase &call) const;
  [[nodiscard]] Summary summarise(const llvm::Function &function) const;
  const Writers &writersOf(const Cells &cells, std::int64_t size);
  /// One for each object that it may read; none unless their writes are all seen.
  llvm::ArrayRef<const Writers *> writersOf(llvm::LoadInst &load);

  /// Whether the write goes to objects whose addresses never get to the load.
  bool isOutOfReach(const Access &write, const llvm::LoadInst &load);

  const World &world_;
  Objects &objects_;
  llvm::DenseMap<const llvm::Function *, Summary> summaries_;
  std::map<std::tuple<const Object *, Offsets, std::int64_t>, Writers> writers_;
  std::map<const llvm::LoadInst *, llvm::SmallVector<const Writers *, 2>> byLoad_;
  std::map<const llvm::Value *, std::optional<llvm::SmallVector<Cells, 2>>> cellsByBase_;
};

/// Of a write with this type tag, which may be null.
bool typesMayAlias(llvm::MDNode *tag, const llvm::LoadInst &load);
/// Either may be null.
bool areDistinctObjects(const llvm::Value *one, const llvm::Value *other);

} // namespace scevd
