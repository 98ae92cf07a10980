#pragma once

// What a call goes through from end to end. It guides the warnings, and proves nothing.

#include "analysis/work/call_work.h"

namespace scevd {

inline constexpr std::size_t largestSlice = 200;

/// Something whose size the call's work grows with. Values are those of the written function.
struct Pass {
  Input::Kind kind = Input::Kind::Value;
  /// The load of a size, or the pointer to a string or a list.
  llvm::Value *value = nullptr;
  /// Of a list that the callee links a node onto.
  bool isAppended = false;
};

bool isSize(const llvm::Value *value);

std::vector<Pass> passesOf(const Call &call);
/// False where the elements that a routine has to move are few, as at the end of a vector.
bool goesFar(const Charge &charge, WorkBench &bench);

/// These add to the summary what the loop or the call goes through, if a usual call gets there.
void noteScansOf(const llvm::Loop &loop, LoopTrips &trips, Summary &summary);
void noteScansOf(const Call &call, const CallWork &work, LoopTrips &trips, Summary &summary);

} // namespace scevd
