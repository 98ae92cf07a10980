#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/InstrTypes.h>

namespace scevd {

/// Knows the calls that make and end objects on the heap, if the library is trusted.
class Allocators {
public:
  enum class Role : std::uint8_t { None, Allocates, Reallocates, Frees };

  /// A function that only passes on new memory, such as `xmalloc`, allocates too. Each of its calls
  /// then has a region of its own.
  Role roleOf(const llvm::CallBase &call);

private:
  bool isWrapper(llvm::Function &function);

  llvm::DenseMap<const llvm::Function *, bool> wrappers_;
  unsigned depth_ = 0;
};

} // namespace scevd
