#pragma once

#include "analysis/naming/origin.h"

#include <llvm/AsmParser/AsmParserContext.h>

namespace llvm {
class ModuleSlotTracker;
} // namespace llvm

namespace scevd {

/// A function that was parsed from IR text. A trip is a run of the header.
class IrOrigin final : public Origin {
public:
  /// All arguments must outlive it.
  IrOrigin(llvm::Function &function, std::string_view name, std::string_view text,
           const llvm::AsmParserContext &places, llvm::ModuleSlotTracker &slots)
      : function_(function), name_(name), text_(text), places_(places), slots_(slots) {}

  [[nodiscard]] bool mayHaveLoops() const override;
  [[nodiscard]] std::vector<Site> sites(const llvm::LoopInfo &loops) const override;
  [[nodiscard]] std::vector<NamedValue> valuesLeaving(const llvm::Loop &loop,
                                                      const llvm::LoopInfo &loops) const override;
  [[nodiscard]] std::vector<NamedValue> find(const Question &question,
                                             const llvm::LoopInfo &loops) const override;
  [[nodiscard]] std::string nameOf(const llvm::Value &value) const override;
  [[nodiscard]] std::optional<Range> rangeOf(const llvm::Value &value) const override;
  [[nodiscard]] std::optional<Name> nameOnEntry(const llvm::Value &value) const override {
    return named(value);
  }
  [[nodiscard]] std::unique_ptr<Vocabulary> vocabularyFor(WorkingCopy &copy) const override;

  /// Integers are signed; pointers and truth values are not.
  [[nodiscard]] Name named(const llvm::Value &value) const;

private:
  [[nodiscard]] std::string_view line(std::uint32_t number) const;
  [[nodiscard]] std::string nameAt(Position position) const;
  [[nodiscard]] std::optional<Range> headOf(const llvm::BasicBlock &header) const;
  void place(Loop &loop, const llvm::BasicBlock &header,
             llvm::ArrayRef<const llvm::BasicBlock *> blocks) const;

  llvm::Function &function_;
  std::string_view name_;
  std::string_view text_;
  const llvm::AsmParserContext &places_;
  llvm::ModuleSlotTracker &slots_;
  mutable llvm::SmallVector<llvm::StringRef, 0> lines_;
};

} // namespace scevd
