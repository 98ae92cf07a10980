#pragma once

#include "analysis/cost/costs.h"
#include "analysis/cost/target.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace scevd {

/// A copy of the subject's module, set up for a target, that may be changed at will.
class ScratchCopy {
public:
  ScratchCopy(const CostSubject &subject, const CostTarget &target);

  [[nodiscard]] const CostSubject &subject() const { return subject_; }
  [[nodiscard]] const CostTarget &target() const { return target_; }
  [[nodiscard]] llvm::Function &function() const;

  /// What now stands for a value of the subject: it follows replacement, and is null once deleted.
  [[nodiscard]] llvm::Value *copyOf(const llvm::Value &original) const;
  /// Null for a value that was made after copying.
  [[nodiscard]] const llvm::Value *originalOf(const llvm::Value &copy) const;
  /// The user's name for a value of the copy, or LLVM's for one that a pass has made.
  [[nodiscard]] std::string nameOf(const llvm::Value &copy) const;

  /// Turns text that was printed from a copy into what the subject would print.
  static std::string withOriginalNumbers(const std::string &text);

private:
  struct IgnoreReplacement : llvm::ValueMapConfig<const llvm::Value *> {
    static constexpr bool FollowRAUW = false; // NOLINT(readability-identifier-naming): LLVM's.
  };

  void shareMetadata();
  void adopt(const llvm::Value &original, llvm::ModuleSlotTracker &slots);
  void copyUseOrder(const llvm::Value &original, llvm::Value &copy) const;

  const CostSubject &subject_;
  const CostTarget &target_;
  std::unique_ptr<llvm::Module> module_;
  llvm::ValueToValueMapTy copies_;
  llvm::ValueMap<const llvm::Value *, const llvm::Value *, IgnoreReplacement> originals_;
};

} // namespace scevd
