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
#include <set>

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
    /// How many loops of its function it lies in, with itself.
    unsigned depth = 0;
  };

  TracedLoops(llvm::Module &module, const std::function<bool(const llvm::DIFile &)> &isSubject);

  /// Those of a function are together, and outer loops of a kind come first.
  [[nodiscard]] const std::vector<Entry> &entries() const { return entries_; }

  /// These give indexes into the entries.
  [[nodiscard]] std::optional<std::size_t> of(const llvm::Loop &loop) const;
  /// For a remark's line, and its block if it has one.
  [[nodiscard]] std::optional<std::size_t> named(unsigned line,
                                                 const llvm::BasicBlock *block) const;
  /// Those with a call that the loop's branches were inlined from.
  [[nodiscard]] std::vector<std::size_t> callersOf(const llvm::Loop &loop) const;

  /// Where the instruction stands within that loop, or else the call that it was inlined from.
  [[nodiscard]] std::optional<Range> placeIn(std::size_t loop, const llvm::DILocation *place) const;

private:
  using IsSubject = std::function<bool(const llvm::DIFile &)>;

  void addJumps(const llvm::Function &function, const llvm::LoopInfo &all,
                const IsSubject &isSubject);
  void mark(llvm::Function &function, const llvm::LoopInfo &all, const IsSubject &isSubject);
  [[nodiscard]] std::optional<std::size_t> markedAt(unsigned line) const;
  [[nodiscard]] std::optional<std::size_t> around(const llvm::BasicBlock &block) const;
  [[nodiscard]] std::size_t amongJumps(const llvm::Loop &loop, std::size_t guess,
                                       bool isMarked) const;
  /// Where the loop's branches stand in that entry's function.
  [[nodiscard]] std::vector<Position> testsOf(const llvm::Loop &loop, std::size_t entry) const;
  [[nodiscard]] std::optional<std::size_t> holding(const llvm::DILocation &place) const;

  std::vector<Entry> entries_;
  /// By the name and line of their function, which a copy of it keeps.
  std::multimap<std::pair<std::string, unsigned>, std::size_t> byScope_;
  /// The functions that have a loop made with `goto`.
  std::set<std::string> withJumps_;
};

/// A point.
Range pointAt(unsigned line, unsigned column);

} // namespace scevd
