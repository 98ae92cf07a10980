#pragma once

// The door to everything that needs LLVM. This header is itself free of LLVM.

#include "analysis/work/task.h"

#include <memory>
#include <string_view>

namespace scevd {

/// One function with what it refers to, resident with its analyses.
///
/// LLVM's limits are process-wide, so units are for one thread.
class Unit {
public:
  virtual ~Unit() = default;

  /// The answer never depends on earlier questions. Throws BadQuestion.
  virtual Answer answer(const Question &question) = 0;
  /// Changes the function, so the unit is good for nothing else. Throws BadQuestion.
  virtual WorkReply reckon(const WorkTask &task) = 0;
};

/// A module in text that holds one function and what it refers to.
struct IrUnitText {
  std::string text;
  /// The function's name, without `@` or quotes. If empty, the text is only checked.
  std::string function;
  /// The 0-based line of its `define`.
  std::uint32_t line = 0;
  /// For a function compiled from source, how it relates to that source. Only loadSourceUnit reads
  /// it. Empty for IR.
  std::string notes;
};

/// Parses and verifies. A unit that fails either answers every question with that problem.
std::unique_ptr<Unit> loadIrUnit(IrUnitText source);

/// Bitcode as IR text. Throws std::runtime_error, with LLVM's words, if it cannot be read.
std::string disassemble(std::string_view bitcode);

} // namespace scevd
