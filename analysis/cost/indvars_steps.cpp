#include "analysis/cost/indvars_steps.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/SimplifyIndVar.h>

namespace scevd {
namespace {

/// Finds the widest native type that a variable is extended to and that is no dearer to add in.
class WideningPlanner : public llvm::IVVisitor {
public:
  WideningPlanner(llvm::PHINode &variable, const Rehearsal::LoopAnalyses &analyses)
      : plan_{.NarrowIV = &variable}, analyses_(analyses) {
    DT = &analyses.DT;
  }

  void visitCast(llvm::CastInst *cast) override {
    if (!isWorthWidening(*cast))
      return;
    const bool isSigned = llvm::isa<llvm::SExtInst>(cast);
    if (plan_.WidestNativeType == nullptr || bits(cast->getType()) > bits(plan_.WidestNativeType)) {
      plan_.WidestNativeType = cast->getType();
      plan_.IsSigned = isSigned;
    } else if (isSigned) {
      plan_.IsSigned = true;
    }
  }

  [[nodiscard]] const llvm::WideIVInfo &plan() const { return plan_; }

private:
  [[nodiscard]] std::uint64_t bits(llvm::Type *type) const {
    return analyses_.SE.getTypeSizeInBits(type);
  }

  [[nodiscard]] bool isWorthWidening(const llvm::CastInst &cast) const {
    const auto additionCost = [&](llvm::Type *type) {
      return analyses_.TTI.getArithmeticInstrCost(llvm::Instruction::Add, type);
    };
    llvm::Type *wide = cast.getDestTy();
    return llvm::isa<llvm::SExtInst, llvm::ZExtInst>(cast) && wide->isIntegerTy() &&
           cast.getDataLayout().isLegalInteger(bits(wide)) &&
           bits(wide) > bits(plan_.NarrowIV->getType()) &&
           additionCost(wide) <= additionCost(cast.getSrcTy());
  }

  llvm::WideIVInfo plan_;
  const Rehearsal::LoopAnalyses &analyses_;
};

bool hasGuards(llvm::Module &module) {
  const llvm::Function *guard =
      llvm::Intrinsic::getDeclarationIfExists(&module, llvm::Intrinsic::experimental_guard);
  return guard != nullptr && !guard->use_empty();
}

} // namespace

IndVarsSteps::IndVarsSteps(llvm::Loop &loop, Rehearsal::LoopAnalyses &analyses)
    : loop_(loop), analyses_(analyses), expander_(analyses.SE, "indvars") {
  expander_.disableCanonicalMode();
}

void IndVarsSteps::simplifyUsers() {
  if (!loop_.isLoopSimplifyForm())
    return;
  llvm::BasicBlock &header = *loop_.getHeader();
  auto variables = llvm::to_vector(llvm::make_pointer_range(header.phis()));
  while (!variables.empty()) {
    llvm::SmallVector<llvm::WideIVInfo> plans;
    for (llvm::PHINode *variable : llvm::reverse(variables)) {
      WideningPlanner planner(*variable, analyses_);
      llvm::simplifyUsersOfIV(variable, &analyses_.SE, &analyses_.DT, &analyses_.LI, &analyses_.TTI,
                              dead_, expander_, &planner);
      if (planner.plan().WidestNativeType != nullptr)
        plans.push_back(planner.plan());
    }
    variables.clear();
    unsigned statistic = 0;
    for (const llvm::WideIVInfo &plan : llvm::reverse(plans))
      if (llvm::PHINode *wide = llvm::createWideIV(
              plan, &analyses_.LI, &analyses_.SE, expander_, &analyses_.DT, dead_, statistic,
              statistic, hasGuards(*header.getModule()), /*UsePostIncrementRanges=*/true))
        variables.push_back(wide);
  }
}

void IndVarsSteps::rewriteExitValues() {
  if (!loop_.isLoopSimplifyForm())
    return;
  llvm::rewriteLoopExitValues(&loop_, &analyses_.LI, &analyses_.TLI, &analyses_.SE, &analyses_.TTI,
                              expander_, &analyses_.DT, llvm::OnlyCheapRepl, dead_);
  expander_.replaceCongruentIVs(&loop_, &analyses_.DT, dead_, &analyses_.TTI);
}

void IndVarsSteps::deleteDeadCode() {
  expander_.clear();
  for (llvm::Value *value : llvm::reverse(dead_)) {
    if (auto *phi = llvm::dyn_cast_or_null<llvm::PHINode>(value))
      llvm::RecursivelyDeleteDeadPHINode(phi, &analyses_.TLI);
    else if (value != nullptr)
      llvm::RecursivelyDeleteTriviallyDeadInstructions(value, &analyses_.TLI);
  }
  dead_.clear();
}

} // namespace scevd
