#include "analysis/causes/diagnosis.h"

#include "analysis/causes/slice.h"
#include "analysis/ir/strings.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/unsupported.h"
#include "analysis/ir/versions.h"

#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

/// An optimised build has inlined the standard library's iterators.
bool stepsRustIterator(const llvm::CallBase &call) {
  const llvm::StringRef name = call.getCalledOperand()->getName();
  return name.contains("4next") && name.contains("Iterator") && name.contains("core") &&
         call.arg_size() > 0 &&
         llvm::isa<llvm::AllocaInst>(call.getArgOperand(call.arg_size() - 1));
}

class Diagnosis {
public:
  Diagnosis(LoopModel &model, bool isBounded, const llvm::Value *subject)
      : model_(model), words_(model.function().words), isBounded_(isBounded), subject_(subject) {}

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
          &Diagnosis::changedMemory, &Diagnosis::changedContainer, &Diagnosis::changedString,
          &Diagnosis::otherInput, &Diagnosis::tooLarge, &Diagnosis::irregularCounter})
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
                   : dependsOn(isBounded_) + name + predicate,
            words_.rangeOf(value)};
  }

  std::optional<Reason> unpromotedLocal(llvm::Instruction &instruction) {
    if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        call != nullptr && stepsRustIterator(*call))
      return Reason{
          Code::Unoptimized,
          "In a debug build of Rust, each trip calls the iterator's next(). Optimise it, but keep "
          "its loops whole: "
          "rustc -g -O -C no-vectorize-loops -C llvm-args=-unroll-runtime=false --emit=llvm-ir",
          words_.rangeOf(*call)};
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
                  (isBounded_ ? "It may end sooner, with the list that it walks by "
                              : "It walks a list of unknown length, by ") +
                      words_.describe(*link) + ".",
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
    const Code code = codeOfChangeBy(writer);
    const std::string read = words_.describeMemory(*load);
    const std::string changed = words_.describeMemory(*clobber->load);
    if (!clobber->isShown && model_.function().copy.isInterrupted(*clobber->load))
      return Reason{code,
                    dependsOn(isBounded_) + changed + ", which a handler or a callback writes.",
                    words_.rangeOf(*clobber->load)};
    const std::string change =
        words_.describe(writer) + (clobber->isShown ? " changes" : " may change");
    return Reason{code,
                  dependsOn(isBounded_) + read +
                      (changed == read ? ", which " + change + "."
                                       : ", and " + change + " " + changed + " on the way to it."),
                  words_.rangeOf(writer)};
  }

  /// The loop's own calls change a container, in a way that no rule follows.
  std::optional<Reason> changedContainer(llvm::Instruction &instruction) {
    WorkingCopy &copy = model_.function().copy;
    const llvm::LoadInst *cell = copy.memory().addedFor.lookup(&instruction);
    if (cell == nullptr || !hasTag(*cell, Tag::Cell) || !llvm::isa<llvm::PHINode>(instruction) ||
        model_.onTrip(instruction, Sign::Unsigned))
      return std::nullopt;
    return changedBy(*cell, words_.describeMemory(*cell), copy.analyses().writers(), true);
  }

  std::optional<Reason> changedString(llvm::Instruction &instruction) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr || call->getCalledOperand()->getName() != "strlen" ||
        call->arg_size() != 1 || !model_.loop().isLoopInvariant(call->getArgOperand(0)))
      return std::nullopt;
    const auto writers = writersOfObject(*call->getArgOperand(0), {&model_.loop()},
                                         model_.function().copy.analyses());
    const std::string length = "the length of " + words_.describe(*call->getArgOperand(0));
    const std::optional<Reason> shown = changedBy(*call, length, writers, true);
    return shown ? shown : changedBy(*call, length, writers, false);
  }

  std::optional<Reason> changedBy(const llvm::Instruction &reader, const std::string &read,
                                  llvm::ArrayRef<llvm::Instruction *> writers, bool isShown) {
    for (const llvm::Instruction *writer : writers)
      if (model_.loop().contains(writer) && !isPop(*writer) &&
          (!isShown || model_.function().copy.isShown(*writer, reader)))
        return Reason{codeOfChangeBy(*writer),
                      dependsOn(isBounded_) + read + ", which " + words_.describe(*writer) +
                          (isShown ? " changes." : " may change."),
                      words_.rangeOf(*writer)};
    return std::nullopt;
  }

  std::optional<Reason> otherInput(llvm::Instruction &instruction) {
    if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      if (subject_ != nullptr || dependsOnMemoryAlone(model_.loop(), *load))
        return about(*load, Code::MemoryDependent, ", which is read from memory on each trip.");
      return Reason{Code::MemoryDependent,
                    dependsOn(isBounded_) + "what it reads in " + words_.describeMemory(*load) +
                        ".",
                    words_.rangeOf(*load)};
    }
    if (llvm::isa<llvm::CallBase>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction) &&
        !isVersionGuard(instruction))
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
  bool isBounded_;
  const llvm::Value *subject_;
};

} // namespace

Code codeOfChangeBy(const llvm::Instruction &writer) {
  return isPartOfCall(writer) ? Code::CallMayChangeBound : Code::AliasedBound;
}

std::string dependsOn(bool isBounded) {
  return isBounded ? "The exact count depends on " : "It depends on ";
}

std::optional<Reason> diagnose(LoopModel &model, llvm::ArrayRef<llvm::Value *> roots,
                               bool isBounded, const llvm::Value *subject) {
  return Diagnosis(model, isBounded, subject).causeIn(sliceOf(model.loop(), roots));
}

} // namespace scevd
