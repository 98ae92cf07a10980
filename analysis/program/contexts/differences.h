#pragma once

// How far one argument may be above another, in every call.
//
// At a call, the difference is written as a sum of other values, so that what they share cancels.
// Each step may only raise the sum: an unsigned addition that may wrap is opened where it is added,
// and never where it is taken away. What is left is bounded by ranges, by a test before the call,
// or as a difference of the caller's own arguments.

#include "analysis/program/ranges.h"

namespace scevd {

class Differences {
public:
  Differences(const World &world, Ranges &ranges) : world_(world), ranges_(ranges) {}

  /// The most that `high - low` can be, as unbounded integers. They have one type, of up to 64
  /// bits. Pointers are unsigned addresses.
  std::optional<std::int64_t> most(llvm::Argument &high, llvm::Argument &low, bool isSigned);

private:
  class Sum;

  std::optional<std::int64_t> mostAt(llvm::CallBase &call, const Sum &difference);
  std::optional<std::int64_t> mostOf(Sum sum);

  const World &world_;
  Ranges &ranges_;
  std::map<std::tuple<const llvm::Value *, const llvm::Value *, bool>, std::optional<std::int64_t>>
      known_;
  unsigned depth_ = 0;
};

} // namespace scevd
