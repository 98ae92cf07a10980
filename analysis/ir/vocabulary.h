#pragma once

#include "analysis/formula/integer.h"
#include "analysis/model/range.h"

#include <vector>

namespace llvm {
class BasicBlock;
class LoadInst;
class Loop;
class Value;
} // namespace llvm

namespace scevd {

/// What the user calls a value.
struct Name {
  std::string text;
  Sign sign = Sign::Signed;
  std::optional<Range> range;
  /// The value is `origin + scale * name`: a pointer counts elements, and the end of a vector
  /// counts them from its start.
  std::uint64_t scale = 1;
  llvm::Value *origin = nullptr;
  /// If not empty, all values whose names have it are equal.
  std::string identity;
  /// A load that the name is true of only under strict aliasing.
  const llvm::Value *restsOnTypes = nullptr;
  /// Whether the address is a multiple of `scale` only by assumption: the type's alignment does
  /// not make it one, so it must lie whole elements from the pointers that it meets.
  bool restsOnArray = false;
  /// Whether the user chose it for this value, so that it beats a long formula.
  bool isFamiliar = false;
  /// Whether the loop itself uses it, so that it beats another name for the same number.
  bool isInLoop = false;
  /// Whether the loop changes it, so that it says least about where the loop starts.
  bool isCounter = false;
  /// Whether it beats any formula: it is a member of a struct that is passed as one integer.
  bool isPiece = false;
};

/// How the values of a working copy read to the user.
class Vocabulary {
public:
  virtual ~Vocabulary() = default;

  /// The names that stand for this value on entry to the loop, best first.
  [[nodiscard]] virtual std::vector<Name> namesOnEntry(const llvm::Value &value,
                                                       const llvm::Loop *loop) const = 0;
  /// The names whose bindings give this value there.
  [[nodiscard]] virtual std::vector<Name> namesToBind(const llvm::Value &value,
                                                      const llvm::Loop *loop) const {
    return namesOnEntry(value, loop);
  }
  /// For an element of an array that has a name on entry to the loop, the names of the greatest
  /// such element on any trip of the loops around it: `rows[*].len`.
  [[nodiscard]] virtual std::vector<Name> namesOverNest(const llvm::Value & /*value*/,
                                                        const llvm::Loop & /*loop*/) const {
    return {};
  }
  /// The value as the subject of a sentence.
  [[nodiscard]] virtual std::string describe(const llvm::Value &value) const = 0;
  /// What the load reads, where a call hides that: `v` for `v.empty()`.
  [[nodiscard]] virtual std::string describeMemory(const llvm::LoadInst &load) const = 0;
  /// The member that it reads or addresses, or the function that it calls. Empty if there is none.
  [[nodiscard]] virtual std::string shortNameOf(const llvm::Value &value) const = 0;
  /// Whether describe() gives the user's own code for it, which can stand in a formula.
  [[nodiscard]] virtual bool isWrittenOut(const llvm::Value &value) const = 0;
  [[nodiscard]] virtual std::optional<Range> rangeOf(const llvm::Value &value) const = 0;
  /// Whether an overflow that a flag forbids gives poison, which does no harm until it is used. In
  /// source it is undefined at once.
  [[nodiscard]] virtual bool overflowsToPoison() const { return false; }
  /// The block whose runs are the loop's trips.
  [[nodiscard]] virtual const llvm::BasicBlock &bodyOf(const llvm::Loop &loop) const = 0;
};

} // namespace scevd
