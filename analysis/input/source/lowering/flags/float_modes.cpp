// Our own rule, ScalarEvolution and the inliner all compute with floats as IEEE 754 does by
// default. None of them looks through `llvm.arithmetic.fence`, and it costs nothing. So one is put
// wherever a float that may be computed otherwise is compared or made an integer.

#include "analysis/input/source/lowering/flags/float_modes.h"

#include "analysis/ir/unsupported.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace scevd {
namespace {

using llvm::Instruction;

/// What a float is computed by, through the function's plain variables.
struct History {
  bool rounds = false;
  bool multiplies = false;
  bool adds = false;
  bool hasMulAdd = false;
  /// An argument, a call or memory, behind which inlining may reveal any operations.
  bool isOpen = false;
  llvm::FastMathFlags flags;
};

class Historian {
public:
  History of(llvm::Value &root) {
    History history;
    llvm::SmallSetVector<llvm::Value *, 16> reached;
    reached.insert(&root);
    for (std::size_t next = 0; next < reached.size(); ++next) {
      llvm::Value &value = *reached[next];
      if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(&value)) {
        for (llvm::User *user : local->users())
          if (auto *store = llvm::dyn_cast<llvm::StoreInst>(user))
            reached.insert(store->getValueOperand());
      } else if (llvm::AllocaInst *read = variableReadBy(value)) {
        reached.insert(read);
      } else if (note(value, history)) {
        for (llvm::Value *operand : llvm::cast<Instruction>(value).operand_values())
          if (operand->getType()->isFPOrFPVectorTy())
            reached.insert(operand);
      }
    }
    return history;
  }

private:
  llvm::AllocaInst *variableReadBy(llvm::Value &value) {
    auto *load = llvm::dyn_cast<llvm::LoadInst>(&value);
    auto *local =
        load != nullptr ? llvm::dyn_cast<llvm::AllocaInst>(load->getPointerOperand()) : nullptr;
    if (local == nullptr)
      return nullptr;
    const auto [known, isNew] = isPlain_.try_emplace(local);
    if (isNew)
      known->second = llvm::isAllocaPromotable(local);
    return known->second ? local : nullptr;
  }

  /// False if its operands are no part of the history.
  static bool note(const llvm::Value &value, History &history) {
    const auto *instruction = llvm::dyn_cast<Instruction>(&value);
    const auto *intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
    if (instruction == nullptr || llvm::isa<llvm::LoadInst, llvm::ExtractValueInst>(value) ||
        (llvm::isa<llvm::CallBase>(value) && intrinsic == nullptr)) {
      history.isOpen |= !llvm::isa<llvm::Constant>(value);
      return false;
    }
    const unsigned opcode = instruction->getOpcode();
    history.rounds |= !llvm::isa<llvm::PHINode, llvm::SelectInst>(value);
    // A division by a power of two becomes a product.
    history.multiplies |= opcode == Instruction::FMul || opcode == Instruction::FDiv;
    history.adds |= opcode == Instruction::FAdd || opcode == Instruction::FSub;
    history.hasMulAdd |=
        intrinsic != nullptr && intrinsic->getIntrinsicID() == llvm::Intrinsic::fmuladd;
    if (llvm::isa<llvm::FPMathOperator>(value))
      history.flags |= instruction->getFastMathFlags();
    return true;
  }

  llvm::DenseMap<const llvm::AllocaInst *, bool> isPlain_;
};

/// Whether it is an integer that its floating-point type holds exactly, in any mode.
bool isWhole(const llvm::Value &value) {
  if (!llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(value))
    return false;
  const llvm::Type &whole = *llvm::cast<Instruction>(value).getOperand(0)->getType();
  return static_cast<int>(whole.getScalarSizeInBits()) <= value.getType()->getFPMantissaWidth();
}

/// What bears on one function's floats. Each is the subject of a sentence, or empty.
struct Modes {
  std::string rounding;
  std::string fusing;
  std::string fastMath;
};

Modes modesOf(const llvm::Function &function, const Semantics &semantics, bool hasPragma) {
  const llvm::Triple &target = function.getParent()->getTargetTriple();
  const std::string features =
      function.getFnAttribute("target-features").getValueAsString().str() + ",";
  const auto has = [&](llvm::StringRef feature) {
    return llvm::StringRef(features).contains(("+" + feature + ",").str());
  };
  Modes modes{semantics.otherRounding, semantics.fusing,
              semantics.fastMath.empty() ? "A pragma" : semantics.fastMath};
  if (hasPragma)
    modes.rounding = "GCC's optimize or target pragma or attribute";
  else if (modes.rounding.empty() && target.isX86() &&
           (!has("sse2") || (target.isArch32Bit() && !semantics.usesSse)))
    modes.rounding = "The x87 (-mfpmath=387, which -m32 and -mno-sse2 imply)";
  else if (modes.rounding.empty() && target.getArch() == llvm::Triple::m68k)
    modes.rounding = "The 68881 (-m68881)";

  const bool canFuse = target.isX86() ? has("fma") || has("fma4") || has("avx512f")
                                      : !target.isArch16Bit() && !has("soft-float");
  if (modes.fusing.empty() && canFuse && !semantics.limitsFusing)
    modes.fusing = "GCC's default -ffp-contract=fast";
  return modes;
}

/// Nothing if the value is computed as written. Empty if it may not be, and no flag is to blame.
std::optional<std::string> doubtOf(const History &history, const Modes &modes) {
  const bool hasBoth = history.multiplies && history.adds;
  llvm::FastMathFlags loose = history.flags;
  loose.setAllowContract(false);
  if (!modes.rounding.empty() && (history.rounds || history.isOpen))
    return modes.rounding + " changes how floating-point numbers are rounded.";
  if (loose.any())
    return modes.fastMath + " lets the compiler change floating-point results.";
  if ((hasBoth || history.hasMulAdd) && !modes.fusing.empty())
    return modes.fusing + " lets the compiler round a product and a sum only once.";
  const bool contracts = !modes.fusing.empty() || history.flags.allowContract();
  if (history.hasMulAdd || (contracts && (hasBoth || history.isOpen)))
    return "";
  return std::nullopt;
}

} // namespace

void hideLooseFloats(llvm::Function &function, const Semantics &semantics, bool hasPragma) {
  std::optional<Modes> modes;
  Historian historian;
  std::vector<std::pair<llvm::Use *, std::string>> doubted;
  for (Instruction &user : llvm::instructions(function)) {
    const bool returns = llvm::isa<llvm::ReturnInst>(user);
    if (!returns && !llvm::isa<llvm::FCmpInst, llvm::FPToSIInst, llvm::FPToUIInst>(user))
      continue;
    for (llvm::Use &use : user.operands()) {
      if (!use->getType()->isFPOrFPVectorTy() || llvm::isa<llvm::Constant>(use) || isWhole(*use))
        continue;
      if (!modes)
        modes = modesOf(function, semantics, hasPragma);
      // A caller hides what the flags may change, but cannot know of this function's `a * b + c`.
      const History history = historian.of(*use);
      if (const auto doubt = doubtOf(history, *modes); doubt && (!returns || history.hasMulAdd))
        doubted.emplace_back(&use, *doubt);
    }
  }
  for (const auto &[use, cause] : doubted) {
    llvm::IRBuilder<> builder(llvm::cast<Instruction>(use->getUser()));
    llvm::CallInst *fence = builder.CreateArithmeticFence(*use, use->get()->getType());
    if (!cause.empty())
      tagUnsupported(*fence, cause);
    use->set(fence);
  }
}

} // namespace scevd
