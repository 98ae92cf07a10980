#pragma once

// One path from a place to the next, followed backwards, and only as far as the slice needs.
//
// Wherever there are several ways, the path takes the one that its list of choices says. Following
// it again with each other list gives every transition. Code that the slice does not depend on
// makes no choice, so it costs nothing.

#include "analysis/ir/conditions.h"
#include "analysis/system/scan.h"
#include "analysis/system/slice.h"
#include "analysis/system/system.h"

namespace scevd {

/// Counts through all lists of choices, depth first.
class Choices {
public:
  /// One of 0 … count - 1.
  std::size_t choose(std::size_t count);
  /// Moves to the next list. False if there is none.
  bool advance();

private:
  /// What was chosen, and out of how many.
  std::vector<std::pair<std::size_t, std::size_t>> made_;
  std::size_t used_ = 0;
};

/// How many cases a path tells apart. Each level includes those before it.
enum class Precision : std::uint8_t {
  /// Which place it starts from.
  Places,
  /// Which value a join takes, and whether arithmetic wraps.
  Values,
  /// Which side of `a || b`, or of `a != b`, holds.
  Tests,
};

class SystemPath {
public:
  struct Setting {
    System &system;
    SystemSlice &slice;
    WorkingCopy &copy;
    Budget &budget;
    Precision precision;
  };

  /// The path that ends with the edge between these blocks.
  SystemPath(const Setting &setting, Choices &choices, llvm::BasicBlock &last,
             llvm::BasicBlock &header);

  /// The value at the path's end, read with that sign.
  Expr read(llvm::Value &value, Sign sign);
  /// The place that it starts from.
  [[nodiscard]] std::size_t source() const { return source_; }
  /// Any address from the scan's start on. The path must end where that starts.
  Expr endOf(const Scan &scan);
  /// The addresses at which it reads a byte of the scan that is not 0.
  std::vector<Expr> nonZeroBytesOf(const Scan &scan);
  /// All that holds on it. Call it after the last read().
  std::vector<Expr> takeGuards();

private:
  /// Equal to a value modulo 2^width. With a sign, it is the value itself, read so.
  struct Residue {
    Expr value;
    std::optional<Sign> sign;
  };

  void walk(llvm::BasicBlock &from, llvm::BasicBlock &to, const llvm::BasicBlock *until);
  [[nodiscard]] bool mustSplitAt(llvm::BasicBlock &join) const;
  llvm::BasicBlock *wayInto(llvm::BasicBlock &join);
  void assumePending();
  void assume(const Comparison &comparison);
  bool isNonZero(const Scan::Read &byte);
  bool decide(llvm::Value &condition);
  std::optional<std::size_t> chooseCase(llvm::ArrayRef<std::vector<Expr>> cases);

  // In path_values.cpp.
  [[nodiscard]] bool isOnPath(const llvm::Instruction &used) const;
  Residue evaluate(llvm::Value &value);
  Residue derive(llvm::Instruction &operation);
  Residue arithmetic(llvm::Instruction &operation);
  Residue address(llvm::GetElementPtrInst &step);
  std::optional<Residue> compute(llvm::Instruction &instruction);
  std::optional<Residue> division(llvm::Instruction &operation);
  Residue divide(const Expr &dividend, const Int &divisor, bool truncates, bool wantsRest,
                 Sign sign);
  Residue arbitrary(llvm::Value &value);
  Expr fit(const Expr &value, unsigned bits, Sign sign);
  Expr anyIn(const Interval &range);
  [[nodiscard]] unsigned bitsOf(const llvm::Value &value) const;

  const Setting &setting_;
  const Analyses &analyses_;
  Choices &choices_;
  std::size_t source_ = 0;
  std::vector<Expr> guards_;
  /// What is not 0, and was not split into its two sides.
  std::vector<Expr> unequal_;
  std::vector<Comparison> pending_;
  // What it is known to run through, since its source.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> blocks_;
  std::vector<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> edges_;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::BasicBlock *> waysInto_;
  std::map<const llvm::Value *, Residue> residues_;
  std::map<std::pair<const llvm::Value *, Sign>, Expr> readings_;
  unsigned locals_ = 0;
  std::size_t evaluated_ = 0;
};

/// What the value's type and its own attributes allow.
Interval rangeOfValue(const llvm::Value &value, Sign sign, const llvm::DataLayout &layout);

} // namespace scevd
