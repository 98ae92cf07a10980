#pragma once

#include "analysis/model/code.h"
#include "analysis/model/range.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace scevd {

/// A name in a formula. It stands for its value on entry to the loop.
struct Variable {
  std::string name;
  std::uint32_t bits = 0;
  bool isSigned = true;
  /// Where the value is defined.
  std::optional<Range> range;
  /// What the debug info of an IR file calls it.
  std::optional<std::string> sourceName;
};

/// Arithmetic on unbounded integers, in the user's names. Numbers are decimal strings.
struct Formula {
  std::string text;
  std::optional<std::string> constant;
  std::vector<Variable> variables;
};

constexpr unsigned nearLimitBits = 52;

/// Something unproved that an answer rests on.
struct Assumption {
  Code code{};
  std::string text;
  std::optional<Range> range;
  /// The assumption as a test on the formula's names, where it can be one: `n ≤ 255`.
  std::optional<std::string> condition;
  /// Out of `exact`, `max` and `constantMax`.
  std::vector<std::string> appliesTo;
  /// Whether it is a condition that fails only for a number of more than `nearLimitBits` bits.
  bool nearLimit = false;
  /// Those of `condition`. They do not leave the worker.
  std::vector<Variable> variables;
};

/// Why something is not known.
struct Reason {
  Code code{};
  std::string text;
  std::optional<Range> range;
};

// The text of the reason Unoptimized. Its second part is about the whole file.
inline constexpr std::string_view unoptimizedCause =
    "This IR keeps its variables in memory (alloca), where ScalarEvolution cannot follow them.";
inline constexpr std::string_view unoptimizedAdvice =
    "Promote them first; optnone must go, or opt skips the function: "
    "opt-22 -S -force-remove-attribute=optnone "
    "-passes='forceattrs,function(mem2reg,loop-simplify)' FILE | scev loops -";

} // namespace scevd
