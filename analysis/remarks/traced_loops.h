#pragma once

// Follows a file's loops through the optimiser.
//
// Clang notes a loop's start in its metadata, which passes hand on to its copies and name in their
// remarks. Each loop of the file gets a line of its own there, beyond any real one. Where a pass
// has lost the metadata, the lines of the loop's instructions still tell which it was.

#include "analysis/model/range.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <map>

namespace scevd {

class TracedLoops {
public:
  struct Entry {
    /// The linkage name of the function that it is written in.
    std::string function;
    /// From its first token to the start of its last.
    Range range;
    /// One that is made with `goto` has no metadata. Its range is that of its instructions.
    bool isOfJumps = false;
  };

  TracedLoops(llvm::Module &module, const std::function<bool(const llvm::DIFile &)> &isSubject);

  /// Those of a function are together, and outer loops of a kind come first.
  [[nodiscard]] const std::vector<Entry> &entries() const { return entries_; }

  /// Each gives an index into the entries.
  [[nodiscard]] std::optional<std::size_t> markedAt(unsigned line) const;
  [[nodiscard]] std::optional<std::size_t> around(const llvm::BasicBlock &block) const;
  [[nodiscard]] std::optional<std::size_t> of(const llvm::Loop &loop) const;

  /// Where the instruction stands within that loop, or else the call that it was inlined from.
  [[nodiscard]] std::optional<Range> placeIn(std::size_t loop, const llvm::DILocation *place) const;

private:
  void addJumps(llvm::Function &function,
                const std::function<bool(const llvm::DIFile &)> &isSubject);
  void mark(llvm::Function &function, const std::function<bool(const llvm::DIFile &)> &isSubject);
  [[nodiscard]] std::optional<std::size_t> holding(const llvm::DILocation &place) const;

  std::vector<Entry> entries_;
  /// By the name and line of their function, which a copy of it keeps.
  std::multimap<std::pair<std::string, unsigned>, std::size_t> byScope_;
};

/// A point.
Range pointAt(unsigned line, unsigned column);

} // namespace scevd
