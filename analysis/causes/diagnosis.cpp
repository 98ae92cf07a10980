#include "analysis/causes/diagnosis.h"

#include "analysis/causes/slice.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/unsupported.h"

#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

class Diagnosis {
public:
  Diagnosis(LoopModel &model, const llvm::Value *subject)
      : model_(model), words_(model.function().words), subject_(subject) {}

  /// A flag is to blame for floats only if nothing else hides their values.
  std::optional<Reason> causeIn(const Slice &slice) {
    std::optional<Reason> reason = plainCauseIn(slice);
    const bool isOpen = !reason || reason->code == Code::FloatingPoint;
    for (const llvm::Instruction *instruction : slice)
      if (!unsupportedCause(*instruction).empty() &&
          (isOpen || !llvm::isa<llvm::IntrinsicInst>(instruction)))
        return Reason{Code::UnsupportedFlag, unsupportedCause(*instruction).str(), std::nullopt};
    return reason;
  }

private:
  std::optional<Reason> plainCauseIn(const Slice &slice) {
    for (const auto check :
         {&Diagnosis::unpromotedLocal, &Diagnosis::sharedMemory, &Diagnosis::listWalk,
          &Diagnosis::changedMemory, &Diagnosis::otherInput, &Diagnosis::tooLarge,
          &Diagnosis::irregularCounter})
      for (llvm::Instruction *instruction : slice)
        if (std::optional<Reason> reason = (this->*check)(*instruction))
          return reason;
    return std::nullopt;
  }

  Reason about(const llvm::Value &value, Code code, const std::string &predicate) const {
    // Said of a value itself, "It depends on %x, which is …" becomes "%x is …".
    constexpr std::string_view which = ", which ";
    const bool itself = &value == subject_ && predicate.starts_with(which);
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
    return Reason{Code::Unoptimized,
                  std::string(unoptimizedCause) + " " + std::string(unoptimizedAdvice),
                  words_.rangeOf(*load)};
  }

  std::optional<Reason> sharedMemory(llvm::Instruction &instruction) {
    if (instruction.isVolatile())
      return about(instruction, Code::Volatile,
                   ", a volatile read that may give any value at any time.");
    if (instruction.isAtomic())
      return about(instruction, Code::Atomic, ", an atomic value that another thread may change.");
    return std::nullopt;
  }

  std::optional<Reason> listWalk(llvm::Instruction &instruction) {
    auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    const llvm::LoadInst *link =
        load != nullptr && subject_ == nullptr ? linkBehind(model_.loop(), *load) : nullptr;
    if (link == nullptr)
      return std::nullopt;
    return Reason{Code::MemoryDependent,
                  "It walks a list of unknown length, by " + words_.describe(*link) + ".",
                  words_.rangeOf(*link)};
  }

  std::optional<Reason> changedMemory(llvm::Instruction &instruction) {
    auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    const std::optional<Clobber> clobber =
        load != nullptr ? clobberOf(model_, *load) : std::nullopt;
    if (!clobber)
      return std::nullopt;
    const llvm::Instruction &writer = *clobber->writer;
    if (!unsupportedCause(writer).empty())
      return Reason{Code::UnsupportedFlag, unsupportedCause(writer).str(), words_.rangeOf(*load)};
    const bool isCall = llvm::isa<llvm::CallBase>(writer) || hasTag(writer, Tag::Inlined);
    const std::string read = words_.describe(*load);
    const std::string changed = words_.describe(*clobber->load);
    const std::string culprit = words_.describe(writer);
    return Reason{isCall ? Code::CallMayChangeBound : Code::AliasedBound,
                  "It depends on " + read +
                      (changed == read
                           ? ", which " + culprit + " may change."
                           : ", and " + culprit + " may change " + changed + " on the way to it."),
                  words_.rangeOf(writer)};
  }

  std::optional<Reason> otherInput(llvm::Instruction &instruction) {
    if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      if (subject_ != nullptr || dependsOnMemoryAlone(model_.loop(), *load))
        return about(*load, Code::MemoryDependent, ", which is read from memory on each trip.");
      return Reason{Code::MemoryDependent,
                    "It searches memory, and ends by what it finds in " + words_.describe(*load) +
                        ".",
                    words_.rangeOf(*load)};
    }
    if (llvm::isa<llvm::CallBase>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction))
      return about(instruction, Code::CallResult, ", whose result is not known.");
    if (llvm::isa<llvm::PHINode>(instruction) && instruction.getType()->isFloatingPointTy())
      return about(instruction, Code::FloatingPoint, ", which is a floating-point number.");
    return std::nullopt;
  }

  std::optional<Reason> tooLarge(llvm::Instruction &instruction) {
    if (!model_.lifter().wasCutShort(instruction))
      return std::nullopt;
    return about(instruction, Code::LimitReached, ", whose formula is too large to work with.");
  }

  std::optional<Reason> irregularCounter(llvm::Instruction &instruction) {
    if (!llvm::isa<llvm::PHINode>(instruction) ||
        instruction.getParent() != model_.loop().getHeader() ||
        model_.onTrip(instruction, Sign::Signed))
      return std::nullopt;
    return about(instruction, Code::IrregularStep, ", which does not change by a fixed step.");
  }

  LoopModel &model_;
  const Vocabulary &words_;
  const llvm::Value *subject_;
};

} // namespace

std::optional<Reason> diagnose(LoopModel &model, llvm::ArrayRef<llvm::Value *> roots,
                               const llvm::Value *subject) {
  return Diagnosis(model, subject).causeIn(sliceOf(model.loop(), roots));
}

} // namespace scevd
