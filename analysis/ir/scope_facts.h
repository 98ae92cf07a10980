#pragma once

// What a wider scope knows of one function, on its way to that function's working copy.

#include "analysis/ir/trust.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/ConstantRange.h>

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace scevd {

/// It holds wherever its subject is computed, so it may move with it. Values go by their position
/// in valuesOf(), which is the same in the whole module and in the function's unit.
struct Fact {
  enum class Kind : std::uint16_t {
    /// The function has `subject` values. It comes first, as a check.
    Size,
    /// An argument, load or call is in the wrapping range from `first` up to `second`.
    Range,
    /// An argument less the argument `first` is at most `second`, which is signed. The two are read
    /// as signed or as unsigned, and are subtracted without a wrap. Pointers lie in one object.
    SignedDifference,
    UnsignedDifference,
    /// An argument, load or call points into a constant, where no string is longer than `first`.
    String,
    /// An argument points into an object of at most `first` bytes.
    ObjectSize,
    OnlyReads,
    Returns,
    DoesNotThrow,
    /// A call or store does not change what the load `first` reads.
    Spares,
    /// Likewise, under strict aliasing.
    SparesByType,
    /// A call writes what the load or the `strlen` at `first` reads, and its callees show that.
    Changes,
    /// Each loop around this reader that has such a call has one with that fact.
    Examined,
    /// Code that may run at any time writes what this load reads.
    Interrupted,
    /// Call number `second` passes `first` for an argument. It holds for that call alone, so only a
    /// copy that is made for that call learns it.
    Passed,
    /// The program replaces what a trusted call is about.
    Replaced,
    /// The program replaces some function, so the file's facts that rest on trust are void. This
    /// fact has no subject.
    TrustBroken,
  };

  Kind kind = Kind::Size;
  Trust trust = Trust::None;
  std::uint32_t subject = 0;
  std::uint64_t first = 0;
  std::uint64_t second = 0;

  [[nodiscard]] bool isDifference() const {
    return kind == Kind::SignedDifference || kind == Kind::UnsignedDifference;
  }

  auto operator<=>(const Fact &) const = default;
};

/// The arguments, then the instructions.
std::vector<llvm::Value *> valuesOf(llvm::Function &function);

/// For a function with that many values.
std::string encodeFacts(std::vector<Fact> facts, std::size_t values);
/// None, if they were found for a function of another size.
std::vector<Fact> decodeFacts(const std::string &encoded, const llvm::Function &function);

llvm::ConstantRange rangeIn(const Fact &fact, const llvm::Value &subject);

/// Narrows the `range` of an argument, a load or a call, which LLVM's analyses then use.
void narrow(llvm::Value &value, llvm::ConstantRange range);

/// States a difference at the function's entry, as an `llvm.assume`.
void assumeDifference(const Fact &fact, llvm::Function &function);

/// Notes a Fact::Kind::String or a Fact::Kind::ObjectSize on its subject.
void markPointer(llvm::Value &pointer, const Fact &fact);
/// What is so noted of all that the pointer may be an offset from.
std::optional<std::uint64_t> longestStringAt(const llvm::Value &pointer);
std::optional<std::uint64_t> largestObjectAt(const llvm::Value &pointer);

/// Removes every promise to terminate, so that nothing is concluded from one.
void forgetProgress(llvm::Function &function);

} // namespace scevd
