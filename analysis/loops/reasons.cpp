#include "analysis/loops/reasons.h"

#include "analysis/unit/tags.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

/// Finds what keeps some values of a loop from having a closed form.
class Diagnosis {
public:
  Diagnosis(LoopModel &model, llvm::ArrayRef<llvm::Value *> roots)
      : model_(model), words_(model.function().words) {
    for (llvm::Value *root : roots)
      add(root);
    // Nearest first. What a load's address or a call's arguments come from is beside the point.
    std::size_t visited = 0;
    while (visited < slice_.size()) {
      llvm::Instruction *instruction = slice_[visited++];
      if (!llvm::isa<llvm::LoadInst, llvm::CallBase>(instruction) ||
          llvm::isa<llvm::IntrinsicInst>(instruction))
        for (llvm::Value *operand : instruction->operand_values())
          add(operand);
    }
  }

  /// The value that the reason is about, if it is not a test.
  const llvm::Value *subject = nullptr;

  std::optional<Reason> cause() {
    for (const auto check :
         {&Diagnosis::unpromotedLocal, &Diagnosis::sharedMemory, &Diagnosis::changedMemory,
          &Diagnosis::otherInput, &Diagnosis::tooLarge, &Diagnosis::irregularCounter})
      for (llvm::Instruction *instruction : slice_)
        if (std::optional<Reason> reason = (this->*check)(*instruction))
          return reason;
    return std::nullopt;
  }

private:
  void add(llvm::Value *value) {
    auto *instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction != nullptr && model_.loop().contains(instruction))
      slice_.insert(instruction);
  }

  Reason about(const llvm::Value &value, const char *code, const std::string &predicate) const {
    // Said of a value itself, "It depends on %x, which is …" becomes "%x is …".
    constexpr std::string_view which = ", which ";
    const bool itself = &value == subject && predicate.starts_with(which);
    const std::string name = words_.describe(value);
    return {code,
            itself ? name + " " + predicate.substr(which.size())
                   : "It depends on " + name + predicate,
            words_.rangeOf(value)};
  }

  std::optional<Reason> unpromotedLocal(llvm::Instruction &instruction) {
    const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (load == nullptr || !loadsUnpromotedLocal(*load))
      return std::nullopt;
    return Reason{"unoptimized",
                  "This IR keeps its variables in memory (alloca), where ScalarEvolution cannot "
                  "follow them. Promote them first; optnone must go, or opt skips the function: "
                  "opt-22 -S -force-remove-attribute=optnone "
                  "-passes='forceattrs,function(mem2reg,loop-simplify)' FILE | scev loops -",
                  words_.rangeOf(*load)};
  }

  std::optional<Reason> sharedMemory(llvm::Instruction &instruction) {
    if (instruction.isVolatile())
      return about(instruction, "volatile",
                   ", a volatile read that may give any value at any time.");
    if (instruction.isAtomic())
      return about(instruction, "atomic", ", an atomic value that another thread may change.");
    return std::nullopt;
  }

  std::optional<Reason> changedMemory(llvm::Instruction &instruction) {
    const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    const llvm::Instruction *writer = model_.function().copy.memory().changedBy.lookup(load);
    if (writer == nullptr)
      return std::nullopt;
    const bool isCall = llvm::isa<llvm::CallBase>(writer) || hasTag(*writer, Tag::Inlined);
    return Reason{isCall ? "call-may-change-bound" : "aliased-bound",
                  "It depends on " + words_.describe(*load) + ", which " +
                      words_.describe(*writer) + " may change.",
                  words_.rangeOf(*writer)};
  }

  std::optional<Reason> otherInput(llvm::Instruction &instruction) {
    if (llvm::isa<llvm::LoadInst>(instruction))
      return about(instruction, "memory-dependent", ", which is read from memory on each trip.");
    if (llvm::isa<llvm::CallBase>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction))
      return about(instruction, "call-result", ", whose result is not known.");
    if (llvm::isa<llvm::PHINode>(instruction) && instruction.getType()->isFloatingPointTy())
      return about(instruction, "floating-point", ", which is a floating-point number.");
    return std::nullopt;
  }

  std::optional<Reason> tooLarge(llvm::Instruction &instruction) {
    if (!model_.lifter().wasCutShort(instruction))
      return std::nullopt;
    return about(instruction, "limit-reached", ", whose formula is too large to work with.");
  }

  std::optional<Reason> irregularCounter(llvm::Instruction &instruction) {
    if (!llvm::isa<llvm::PHINode>(instruction) ||
        instruction.getParent() != model_.loop().getHeader() ||
        model_.onTrip(instruction, Sign::Signed))
      return std::nullopt;
    return about(instruction, "irregular-step", ", which does not change by a fixed step.");
  }

  LoopModel &model_;
  const Vocabulary &words_;
  llvm::SmallSetVector<llvm::Instruction *, 16> slice_;
};

bool staysTheSame(LoopModel &model, llvm::Value &value) {
  const std::optional<Derived> closed = model.onTrip(value, Sign::Signed);
  return closed ? model.lifter().isFixed(closed->value) : model.loop().isLoopInvariant(&value);
}

Reason explainExit(LoopModel &model, const Exit &exit) {
  const ExitTest &test = exit.test;
  const std::optional<Range> range = model.function().words.rangeOf(test.place());
  if (test.stay && staysTheSame(model, *test.stay->left) && staysTheSame(model, *test.stay->right))
    return {"never-updated",
            "Nothing in the loop changes what this test compares, so this exit is taken on the "
            "first trip or never.",
            range};
  if (exit.find(Limit::Kind::Never) != nullptr)
    return {"always-true", "The test to go on is true for every value that it meets.", range};

  llvm::SmallVector<llvm::Value *, 2> roots{test.block->getTerminator()->getOperand(0)};
  if (test.stay)
    roots = {test.stay->left, test.stay->right};
  if (std::optional<Reason> cause = Diagnosis(model, roots).cause())
    return *cause;
  if (!test.everyTrip)
    return {"conditional-exit", "Some trips do not reach this exit's test.", range};
  return {"unsolved-test", "No rule finds the trip on which this test ends the loop.", range};
}

} // namespace

std::vector<Reason> explainCount(LoopModel &model, const Count &count) {
  constexpr std::size_t mostReasons = 3;
  const Vocabulary &words = model.function().words;
  std::vector<Reason> reasons;
  for (const Exit &exit : model.exits()) {
    const auto broken = count.broken.find(&exit);
    const bool settled = exit.find(Limit::Kind::Exactly) != nullptr ||
                         (exit.find(Limit::Kind::Never) != nullptr && !count.endless);
    if ((settled && broken == count.broken.end()) || reasons.size() == mostReasons)
      continue;
    const Reason reason = broken != count.broken.end() ? explainBroken(broken->second, words)
                                                       : explainExit(model, exit);
    if (!llvm::is_contained(llvm::map_range(reasons, std::mem_fn(&Reason::code)), reason.code))
      reasons.push_back(reason);
  }
  if (!reasons.empty())
    return reasons;
  if (model.exits().empty())
    return {{"no-exit", "The loop has no exit.", std::nullopt}};
  if (count.exact || count.needsUnnamed)
    return {{"unnamed-value", "The count depends on a value that has no name here.", std::nullopt}};
  return {{"overflow", "The loop's arithmetic overflows with these values.", std::nullopt}};
}

Reason explainValue(LoopModel &model, llvm::Value &value) {
  Diagnosis diagnosis(model, &value);
  diagnosis.subject = &value;
  return diagnosis.cause().value_or(Reason{"no-closed-form",
                                           "It is no sum or product of the loop's counters.",
                                           model.function().words.rangeOf(value)});
}

} // namespace scevd
