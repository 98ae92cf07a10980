#pragma once

#include "analysis/input/source/notes.h"
#include "analysis/input/source/unit/parameter_bindings.h"
#include "analysis/naming/origin.h"

namespace scevd {

/// A function that was compiled from C or C++. A trip is an entry into the loop's body.
class SourceOrigin final : public Origin {
public:
  /// `function` is null if no code was made. All arguments must outlive it.
  SourceOrigin(llvm::Function *function, std::string_view name, const SourceNotes &notes);

  [[nodiscard]] bool mayHaveLoops() const override { return true; }
  [[nodiscard]] bool isUnoptimized() const override { return true; }
  [[nodiscard]] std::vector<Site> sites(const llvm::LoopInfo &loops) const override;
  [[nodiscard]] std::vector<NamedValue> valuesLeaving(const llvm::Loop &loop,
                                                      const llvm::LoopInfo &loops) const override;
  [[nodiscard]] std::vector<NamedValue> find(const Question &question,
                                             const llvm::LoopInfo &loops) const override;
  [[nodiscard]] std::string nameOf(const llvm::Value &value) const override;
  [[nodiscard]] std::optional<Range> rangeOf(const llvm::Value &value) const override;
  [[nodiscard]] std::optional<Name> nameOnEntry(const llvm::Value &value) const override;
  [[nodiscard]] std::vector<ObjectName> objectsAt(const llvm::Value &pointer) const override;
  [[nodiscard]] bool meansEntryAt(const std::string &text,
                                  const llvm::Value &header) const override;
  [[nodiscard]] bool countsUnlistedLoops() const override { return notes_.isBare; }
  [[nodiscard]] std::unique_ptr<Vocabulary> vocabularyFor(WorkingCopy &copy) const override;

  [[nodiscard]] const SourceNotes &notes() const { return notes_; }
  /// Null for an empty reference.
  [[nodiscard]] llvm::Value *valueOf(const ValueRef &reference) const;
  [[nodiscard]] llvm::BasicBlock &blockAt(std::uint32_t position) const {
    return *blocks_[position];
  }
  /// Null for a loop that the compiler made.
  [[nodiscard]] const SourceLoop *loopAt(const llvm::Value *header) const {
    return byHeader_.lookup(header);
  }
  [[nodiscard]] Name nameOfVariable(std::uint32_t variable) const;
  /// Null unless the variable is a parameter that is passed as one value.
  [[nodiscard]] const llvm::Argument *argumentOf(std::uint32_t variable) const;

  /// For the question at hand.
  ParameterBindings bindings;
  /// Null for a value that has none, or for null.
  [[nodiscard]] const Place *placeOf(const llvm::Value *value) const {
    return places_.lookup(value);
  }

private:
  [[nodiscard]] std::optional<NamedValue>
  named(const SourceLoop &loop, const LoopVariable &variable, const ValueRef &value) const;
  [[nodiscard]] std::vector<NamedValue> findVariable(std::uint32_t variable,
                                                     const std::optional<Position> &position) const;
  [[nodiscard]] std::vector<NamedValue> findExpression(const Question &question,
                                                       const llvm::LoopInfo &loops) const;

  llvm::Function *function_;
  std::string_view name_;
  const SourceNotes &notes_;
  std::vector<llvm::Value *> values_;
  std::vector<llvm::BasicBlock *> blocks_;
  llvm::DenseMap<const llvm::Value *, const Place *> places_;
  llvm::DenseMap<const llvm::Value *, const SourceLoop *> byHeader_;
};

inline Name nameFor(const Wording &wording) {
  return {.text = wording.text,
          .sign = wording.isSigned ? Sign::Signed : Sign::Unsigned,
          .scale = wording.scale,
          .restsOnArray = !wording.isAligned};
}

} // namespace scevd
