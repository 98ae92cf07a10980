#pragma once

#include "analysis/work/calls.h"

namespace scevd {

/// The origin's words, and a stand-in name for each other value that is no arithmetic. A count may
/// then hold such a value, and is bounded further afterwards. Outside all loops, a name only says
/// how its value is read.
class WorkVocabulary final : public Vocabulary {
public:
  WorkVocabulary(const Origin &origin, WorkingCopy &copy, const Calls &calls)
      : origin_(origin), own_(origin.vocabularyFor(copy)), copy_(copy), calls_(calls) {}

  /// For an argument or a load, as on entry to the function. Its text may be empty.
  [[nodiscard]] Name nameOnEntry(const llvm::Value &value) const;

  [[nodiscard]] std::vector<Name> namesOnEntry(const llvm::Value &value,
                                               const llvm::Loop *loop) const override;
  [[nodiscard]] std::vector<Name> namesOverNest(const llvm::Value &value,
                                                const llvm::Loop &loop) const override {
    return own_->namesOverNest(value, loop);
  }
  [[nodiscard]] std::string describe(const llvm::Value &value) const override;
  [[nodiscard]] std::string describeMemory(const llvm::LoadInst &load) const override;
  [[nodiscard]] std::string shortNameOf(const llvm::Value &value) const override {
    return own_->shortNameOf(value);
  }
  [[nodiscard]] bool isWrittenOut(const llvm::Value &value) const override {
    return own_->isWrittenOut(value);
  }
  [[nodiscard]] std::optional<Range> rangeOf(const llvm::Value &value) const override {
    return own_->rangeOf(value);
  }
  [[nodiscard]] bool overflowsToPoison() const override { return own_->overflowsToPoison(); }
  [[nodiscard]] const llvm::BasicBlock &bodyOf(const llvm::Loop &loop) const override;

private:
  [[nodiscard]] std::optional<Name> nameOfAdded(const llvm::Value &value) const {
    return calls_.nameOfAdded(copy_.writtenOf(value));
  }

  const Origin &origin_;
  std::unique_ptr<Vocabulary> own_;
  WorkingCopy &copy_;
  const Calls &calls_;
  mutable llvm::DenseMap<const llvm::Value *, unsigned> numbers_;
};

} // namespace scevd
