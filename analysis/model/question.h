#pragma once

#include "analysis/model/range.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace scevd {

enum class QuestionKind : std::uint8_t { Loops, ExitValues, ExpansionCost, InstructionCost, Value };

/// Values for names, in decimal: `%n` to `-4`.
using Bindings = std::map<std::string, std::string>;

/// ScalarEvolution's limits by the names of LLVM's options, such as
/// `scalar-evolution-max-iterations`. One that is absent has LLVM's default.
using Limits = std::map<std::string, std::uint32_t>;

/// One question about one function. With the unit's text, it decides the answer.
struct Question {
  QuestionKind kind = QuestionKind::Loops;
  Bindings bindings;
  Limits limits;
  /// Whether counts are to come with their proofs.
  bool explain = false;
  /// Whether loops are to come with their checks, and declared facts are to be tested.
  bool checks = false;

  /// The value or instruction asked about. `Value` and `InstructionCost` need it or `position`;
  /// for `ExpansionCost` it asks for the cost of that value alone.
  std::optional<std::string> name;
  /// Picks the value that is defined or used here, when there is no `name`.
  std::optional<Position> position;
  /// For `Value`: the 0-based iteration to evaluate at, in decimal.
  std::optional<std::string> iteration;

  /// For `ExpansionCost`. Overrides the limit `scev-cheap-expansion-budget`.
  std::optional<std::uint32_t> budget;
  /// For costs. They override the module's triple and the function's CPU.
  std::optional<std::string> target;
  std::optional<std::string> cpu;
  /// For `InstructionCost`: operands to replace, by index, and the one cost kind wanted.
  std::map<std::uint32_t, std::string> operands;
  std::optional<std::string> costKind;

  /// What widen() found for the function in its file, and in the whole program.
  std::string fileFacts;
  std::string programFacts;

  /// Whether the scope is `file` or wider. The facts then hold the function's size at least.
  [[nodiscard]] bool seesFile() const { return !fileFacts.empty(); }
};

} // namespace scevd
