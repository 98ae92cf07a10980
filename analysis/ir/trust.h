#pragma once

// Calls whose meaning we know only if no other definition takes the callee's place.
//
// A function with such calls is analysed twice, with and without trust in them. What only the first
// analysis finds lists the assumption, so no rule has to know whether it used one.

#include <llvm/ADT/BitmaskEnum.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class CallBase;
class Function;
class GlobalObject;
class GlobalValue;
class Instruction;
class LoadInst;
class Module;
} // namespace llvm

namespace scevd {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

enum class Trust : std::uint16_t {
  None = 0,
  /// A standard function does what the standard says.
  Library = 1,
  /// The body in sight is the one that runs.
  NoInterposition = 2,
  /// What the author declares is true; see declared.h.
  Declared = 4,
  All = Library | NoInterposition | Declared,
  LLVM_MARK_AS_BITMASK_ENUM(Declared)
};

/// The function that a model of the library calls, in place of all that allocate or free memory.
constexpr llvm::StringLiteral anyAllocation = "operator new";

/// What it takes to believe all that is known of the call.
Trust trustIn(const llvm::CallBase &call);
/// Whether it writes memory, or would if another definition took a library function's place.
bool mayWriteIfReplaced(const llvm::Instruction &instruction);
/// The name of the function that a call of this one is about.
llvm::StringRef trustedName(const llvm::Function &callee);
/// Lets analyses see through the call. It stays in place.
void trust(llvm::CallBase &call);
/// Makes it a call of unknown code.
void forgetCallee(llvm::CallBase &call);
/// Leaves of the call what its declaration promises, and that it returns.
void distrust(llvm::CallBase &call);

/// Whether the linker or the loader may run another definition than this one, though it need not: a
/// C99 `inline` definition, or one that a shared library exports.
bool mayBeReplaced(const llvm::GlobalObject &global);
/// Puts a stand-in behind a call that is about to be inlined. Trusted, it passes the result on.
/// Distrusted, it gives any result and may write whatever another body could.
void addStandIn(llvm::CallBase &call);

/// Whether the file has a body for the function, though its unit may not.
bool isInSight(const llvm::Function &function);
bool hasLibraryName(const llvm::Function &function);
/// Whether the module has its own `malloc`, `operator new` or the like, or sets a new-handler.
bool replacesAllocator(const llvm::Module &module);
bool isAllocator(const llvm::GlobalValue &function);
/// Whether the call is LLVM's `memcpy`, `memmove` or `memset`, and may become one of the module's
/// own, which does more than that.
bool isReplacedCopy(const llvm::CallBase &call);
/// LLVM takes it that an allocator changes no memory of the program's, but it sets `errno`.
bool maySetErrno(const llvm::Instruction &instruction);
bool mayBeErrno(const llvm::LoadInst &load);

} // namespace scevd
