#pragma once

#include "analysis/model/range.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace scevd {

/// One transform's test of whether an expression is cheap enough to compute.
struct Expansion {
  std::string loop;
  /// `backedgeTakenCount`, `exitCount`, `tripCount`, `exitValue` or `value`.
  std::string subject;
  /// The value, or the exiting block of an `exitCount`.
  std::optional<std::string> name;
  /// `exit-test-replacement`, `runtime-unrolling`, `exit-value-rewriting` or
  /// `iv-user-replacement`. Absent for `backedgeTakenCount`, which no transform costs as such.
  std::optional<std::string> transform;
  /// The expression, in LLVM's notation.
  std::string expression;
  bool truncated = false;
  /// The block in which the transform would cost it, and the instruction there.
  std::string insertionBlock;
  std::optional<Range> range;
  /// The least budget that the expression fits; absent if it fits none.
  std::optional<std::uint32_t> cost;
  std::uint32_t budget = 0;
  bool highCost = false;
  bool safe = false;
  std::string target;
  std::string cpu;
};

/// The target's cost of one instruction.
struct InstructionCost {
  std::string function;
  std::string name;
  /// The instruction as IR, with any replaced operands.
  std::string instruction;
  std::optional<Range> range;
  /// By kind: `throughput`, `latency`, `code-size`, `size-latency`. Absent where the target has
  /// no valid cost.
  std::map<std::string, std::optional<std::int64_t>> costs;
  std::string target;
  std::string cpu;
};

} // namespace scevd
