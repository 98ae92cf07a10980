#pragma once

// Puts the values of a working copy in terms of the function's inputs.
//
// A value is first lifted, as seen from outside all loops. Its symbols are then replaced by inputs
// where they are equal to some, and the rest by bounds: from the guards above the place, from the
// loop that made the value, or from all the assignments that lead to it.

#include "analysis/bounds/loop_model.h"
#include "analysis/formula/monotone.h"
#include "analysis/work/entry_memory.h"
#include "analysis/work/vocabulary.h"

namespace scevd {

/// An expression over the inputs and the symbols of the function's other values.
struct Claim {
  Expr value;
  /// Its conditions are over the same symbols.
  Grounds grounds;
  bool isExact = true;
};

/// What the copies of one function share.
struct WorkContext {
  const Origin &origin;
  const WorkTask &task;
  const Calls &calls;
  Inputs &inputs;
  /// How often a block of the written function runs in one call. Nothing while that is worked out.
  std::function<std::optional<Amount>(const llvm::BasicBlock &)> runsOf;
};

class EntryValues {
public:
  EntryValues(const WorkContext &context, FunctionModel &model, const WorkVocabulary &words);

  Claim lift(llvm::Value &value, Sign sign);
  /// A result over a loop's values on entry.
  Claim fromLoop(const Derived &result, LoopModel &loop);
  /// A value over a callee's inputs, at a call of the copy. With `conditions`, those of its work
  /// too.
  Claim fromCallee(const Expr &value, const Target &target, llvm::CallBase &call, bool conditions);
  /// The length of the string there, just before `place`.
  Claim lengthOf(llvm::Value &pointer, llvm::Instruction &place);

  /// Over the inputs alone, and true whenever `place` is reached. It may be negative otherwise.
  std::optional<Claim> bound(const Claim &claim, Side side, const llvm::BasicBlock &place);
  /// Why the last bound() gave nothing.
  [[nodiscard]] const Cause &obstacle() const { return obstacle_; }
  /// In the names that the source has for its symbols.
  [[nodiscard]] std::optional<std::string> textOf(const Expr &value) const;

  /// What holds at a place, of the values in `subjects`.
  struct Guards {
    std::vector<Expr> nonNegative;
    std::vector<Expr> nonZero;
    Facts facts;
    Grounds grounds;
  };
  Guards guardsOf(llvm::ArrayRef<Comparison> passed, const Claim *subject);
  /// The symbols that are no inputs.
  [[nodiscard]] std::vector<Expr> localsIn(const Expr &value) const;

private:
  class Search;

  Grounds groundsOf(const Premises &premises, FunctionModel &model,
                    llvm::function_ref<Expr(const Expr &)> lifted);
  /// Replaces the symbols that are equal to something nearer the entry.
  Expr resolve(const Expr &value, Grounds &grounds);
  Claim resolveSymbol(const Meaning &symbol);
  std::optional<Claim> resolveLoad(llvm::LoadInst &load, Sign sign);
  /// The value on entry of an argument, or of what a load reads at the end of that trail.
  std::optional<Expr> inputFor(llvm::Value &value, const Trail *trail, Sign sign);
  Claim lengthAt(const Claim &address, llvm::Instruction &place, const Input *list);
  Claim lengthOnEntry(const Input &pointer, llvm::Value &base, const Expr &rest,
                      llvm::Instruction &place, const Input *list);
  Expr unknown(const std::string &name, const Interval &range);

  const WorkContext &context_;
  Inputs &inputs_;
  FunctionModel &model_;
  WorkingCopy &copy_;
  const WorkVocabulary &words_;
  const BoundValues unbound_;
  Lifter lifter_;
  EntryMemory memory_;
  std::map<unsigned, Claim> resolved_;
  /// By the id of an input's symbol, a value of the copy that is equal to it.
  std::map<unsigned, llvm::Value *> valuesOfInputs_;
  /// By symbol id, for those that stand for no value.
  std::map<unsigned, std::string> namesOfUnknown_;
  Cause obstacle_;
};

} // namespace scevd
