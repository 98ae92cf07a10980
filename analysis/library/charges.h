#pragma once

// The work that the library's routines are charged. docs/work.md has the same tables for users.
//
// A compile that is made for work puts a marker before each such call, with the sizes as operands.

#include "analysis/library/cells.h"

namespace scevd {

/// In the sizes a and b.
enum class Complexity : std::uint8_t {
  /// Nothing of its own. Each of the a elements may run the user's code.
  Free,
  One,
  Linear,
  /// `ceil(log(a + 1, 2))`.
  Logarithmic,
  Linearithmic,
  /// `a * ceil(log(a + b + 1, 2))`.
  Insertions,
  Sum,
  Product,
  Least,
};

struct Charge {
  std::string routine;
  Complexity complexity = Complexity::One;
  /// A pointer stands for the length of its string.
  llvm::SmallVector<llvm::Value *, 2> sizes;
  /// The functions that each step may call. An empty name stands for an indirect call.
  std::vector<std::string> callbacks;
  /// What the one callback gets as its second argument.
  llvm::Value *context = nullptr;
};

/// What a call with Label::Paid may write.
struct Payment {
  static constexpr llvm::StringLiteral Reads = "reads";
  /// Only elements that hold no container.
  static constexpr llvm::StringLiteral Elements = "elements";
  /// It is likely to change what its arguments lead to.
  static constexpr llvm::StringLiteral Changes = "changes";
  static constexpr llvm::StringLiteral Unknown = "unknown";
};

void pay(llvm::CallBase &call, llvm::StringRef payment);
/// Empty if it is not paid.
llvm::StringRef paymentOf(const llvm::CallBase &call);

llvm::CallInst &markCharge(ModelBuilder &builder, const Charge &charge);
bool isChargeMarker(const llvm::CallBase &call);
void setCallbacks(llvm::CallBase &marker, llvm::ArrayRef<std::string> callbacks);

/// Of a marker, or of an unpaid call of libc or of `bpf_loop`.
std::optional<Charge> chargeOf(const llvm::CallBase &call);
/// Whether the function has no body, and is known to make no trips.
bool isFree(const llvm::Function &function);
/// The names of the functions whose work the call may include, but for its unknown targets.
std::vector<std::string> calleesOf(const llvm::CallBase &call);

/// For a model: the charges of its routine. `own` gives the model's argument.
llvm::SmallVector<Charge, 2>
chargesOf(const Routine &routine, ModelBuilder &builder,
          llvm::function_ref<llvm::Value *(const llvm::Argument *)> own);

struct Algorithm {
  Complexity complexity = Complexity::Linear;
  /// How many ranges its first parameters give. With none, the second is a count.
  unsigned ranges = 1;
  bool writes = false;
  /// Whether it is one plain loop in every library, so that its code can be counted as it stands.
  bool isPlainLoop = false;
  /// Whether a third iterator stands between the two ends.
  bool hasMiddle = false;
};

std::optional<Algorithm> algorithmNamed(llvm::StringRef name);

/// `stride` is 0 for an iterator that is no pointer. Either may be null, and it is then unknown.
llvm::Value *distanceBetween(ModelBuilder &builder, llvm::Value *first, llvm::Value *last,
                             std::uint64_t stride);

} // namespace scevd
