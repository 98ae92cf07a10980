#pragma once

#include "analysis/bounds/loop_model.h"
#include "analysis/model/loop.h"

namespace scevd {

/// Gathers what one likely answer rests on.
class Doubts {
public:
  explicit Doubts(FunctionModel &function) : function_(function), words_(function.words) {}

  /// The hopes behind its exits that have a limit. Writers around it count only if it has none.
  void addExitsOf(const llvm::Loop &loop);
  void add(const Premises &premises);
  /// Empty if it took no hope. Each writer is named once.
  [[nodiscard]] std::vector<Doubt> list() const;

private:
  FunctionModel &function_;
  const Vocabulary &words_;
  std::vector<Hope> hopes_;
  std::vector<Doubt> cycles_;
  std::vector<Doubt> conditions_;
};

/// That the writer changes the memory.
Doubt doubtOf(const llvm::Instruction &writer, const std::string &memory, const Vocabulary &words);

/// How far a hopeful count can be believed. Nobody tests on each trip what cannot change, so a test
/// that only a hope keeps the same shows that hope to be false.
enum class Belief : std::uint8_t { None, Bound, Exact };

Belief beliefIn(LoopModel &model);

} // namespace scevd
