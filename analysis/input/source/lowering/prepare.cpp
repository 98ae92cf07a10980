#include "analysis/input/source/lowering/prepare.h"

#include "analysis/input/source/lowering/packing.h"
#include "analysis/ir/analyses.h"
#include "analysis/ir/libc.h"
#include "analysis/ir/promotion.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/trust.h"
#include "analysis/library/charges.h"
#include "analysis/library/orderings.h"
#include "analysis/program/world.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/BuildLibCalls.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace scevd {
namespace {

// In instructions.
constexpr unsigned largestRawCallee = 200;
constexpr unsigned largestCallee = 60;
constexpr unsigned deepestInlining = 40;

void promoteAggregates(llvm::Function &function) {
  if (llvm::none_of(function.getEntryBlock(), llvm::IsaPred<llvm::AllocaInst>))
    return;
  llvm::FunctionAnalysisManager analyses;
  analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
  analyses.registerPass([] { return llvm::AssumptionAnalysis(); });
  analyses.registerPass([] { return llvm::TargetIRAnalysis(); });
  llvm::SROAPass(llvm::SROAOptions::PreserveCFG).run(function, analyses);
}

/// Clang joins the two ways of `a && b` before it branches on the result. Sending the short way
/// straight on shows that a step within `b` is made on every trip that goes round.
void threadShortCircuit(llvm::BasicBlock &join) {
  auto *result = llvm::dyn_cast<llvm::PHINode>(&join.front());
  auto *branch = llvm::dyn_cast<llvm::BranchInst>(join.getTerminator());
  if (result == nullptr || branch == nullptr || result->getNextNode() != branch ||
      !result->hasOneUse() || !branch->isConditional() || branch->getCondition() != result)
    return;
  for (unsigned index = result->getNumIncomingValues(); index-- > 0;) {
    const auto *known = llvm::dyn_cast<llvm::ConstantInt>(result->getIncomingValue(index));
    llvm::BasicBlock *from = result->getIncomingBlock(index);
    llvm::BasicBlock *to =
        known != nullptr ? branch->getSuccessor(known->isOne() ? 0 : 1) : nullptr;
    if (to == nullptr || !to->phis().empty() || result->getNumIncomingValues() == 1 ||
        llvm::count(result->blocks(), from) > 1)
      continue;
    from->getTerminator()->replaceSuccessorWith(&join, to);
    result->removeIncomingValue(index);
  }
  if (join.getSinglePredecessor() != nullptr)
    llvm::FoldSingleEntryPHINodes(&join);
}

/// A routine that fills a buffer may return it, though LLVM says otherwise of `ctermid`.
void describeAsLibrary(llvm::Function &function) {
  llvm::inferNonMandatoryLibFuncAttrs(function, libraryInfoFor(function));
  if (function.getReturnType()->isPointerTy() && !function.returnDoesNotAlias() &&
      !function.isIntrinsic() && function.arg_size() > 0 &&
      !function.getArg(0)->onlyReadsMemory() && !function.onlyReadsMemory())
    function.getArg(0)->removeAttr(llvm::Attribute::Captures);
}

/// `__builtin_constant_p` depends on the compiler's inlining, and must not on ours.
void leaveUndecided(llvm::Function &isConstant) {
  for (llvm::CallBase *call : directCallsOf(isConstant))
    llvm::ReplaceInstWithInst(call, new llvm::FreezeInst(llvm::PoisonValue::get(call->getType())));
}

/// What a paid call holds is paid too.
void inlineCall(llvm::CallBase &call) {
  llvm::Function &function = *call.getFunction();
  const llvm::StringRef payment = paymentOf(call);
  llvm::SmallPtrSet<const llvm::Instruction *, 32> earlier;
  if (!payment.empty())
    earlier.insert_range(llvm::make_pointer_range(llvm::instructions(function)));
  earlier.erase(&call); // Its address may be used again.
  llvm::InlineFunctionInfo info;
  (void)llvm::InlineFunction(call, info, /*MergeAttributes=*/false, nullptr,
                             /*InsertLifetime=*/false);
  if (!payment.empty())
    for (llvm::Instruction &each : llvm::instructions(function))
      if (auto *inner = llvm::dyn_cast<llvm::CallBase>(&each);
          inner != nullptr && !earlier.contains(inner))
        pay(*inner, payment);
}

bool isCaught(const llvm::CallBase &call) {
  const auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(&call);
  return invoke != nullptr && (!invoke->getUnwindDest()->isLandingPad() ||
                               invoke->getLandingPadInst()->getNumClauses() > 0);
}

} // namespace

void removeDeadEnds(llvm::Function &function) {
  for (llvm::BasicBlock &block : function) {
    const auto trap = llvm::find_if(block, [](const llvm::Instruction &instruction) {
      const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      return call != nullptr && call->doesNotReturn();
    });
    if (trap != block.end() && !llvm::isa<llvm::UnreachableInst>(trap->getNextNode()))
      llvm::changeToUnreachable(trap->getNextNode());
    threadShortCircuit(block);
    auto *choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator());
    if (choice != nullptr && choice->getNumCases() > 0 &&
        choice->getCondition()->getName().starts_with("cleanup.dest") &&
        choice->defaultDestUnreachable()) {
      choice->setDefaultDest(choice->case_begin()->getCaseSuccessor());
      choice->removeCase(choice->case_begin());
    }
  }
  llvm::EliminateUnreachableBlocks(function);
}

Preparation::Preparation(llvm::Module &module, llvm::DenseSet<const llvm::Function *> kept)
    : kept_(std::move(kept)) {
  const bool hasOwnAllocator = replacesAllocator(module);
  const bool hasOwnOutput = hooksOutput(module);
  for (llvm::Function &function : module) {
    if (hasOwnAllocator && isAllocator(function))
      function.addFnAttr(Label::Defined);
    else if (function.isDeclaration() && !function.hasFnAttribute(llvm::Attribute::NoBuiltin) &&
             !function.hasFnAttribute(Label::Model))
      describeAsLibrary(function);
    if (hasOwnOutput && isOutput(function))
      function.addFnAttr(hookedAttribute);
    if (function.getIntrinsicID() == llvm::Intrinsic::is_constant)
      leaveUndecided(function);
    if (function.isIntrinsic())
      for (llvm::CallBase *call : directCallsOf(function))
        if (isReplacedCopy(*call))
          call->addFnAttr(llvm::Attribute::get(module.getContext(), Label::Defined));
  }
}

void Preparation::prepare(llvm::Function &function) {
  promoteVariables(function);
  llvm::SmallVector<llvm::CallBase *> calls;
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::MemCpyInst>(instruction) &&
        instruction.hasMetadata(llvm::LLVMContext::MD_tbaa_struct))
      tag(instruction, Tag::Assignment);
    else if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      calls.push_back(call);
    else if (instruction.getName().starts_with("sub.ptr.sub"))
      tag(instruction, Tag::PointerDifference);
  }
  for (llvm::CallBase *call : calls) {
    llvm::Function *callee = call->getCalledFunction();
    if (callee == nullptr || call->isMustTailCall() || !prepareToInline(*callee))
      continue;
    if (mayBeReplaced(*callee)) {
      if (isCaught(*call)) // Another body may throw, and a stand-in cannot.
        continue;
      addStandIn(*call);
    }
    inlineCall(*call);
  }
  llvm::EliminateUnreachableBlocks(function);
  do
    promoteAggregates(function);
  while (unpackMembers(function));
  foldOrderings(function);
}

bool Preparation::prepareToInline(llvm::Function &callee) {
  // The entry is false while it is worked out, which ends a recursion.
  if (depth_ == deepestInlining || !inlinable_.try_emplace(&callee, false).second)
    return depth_ < deepestInlining && inlinable_[&callee];
  if (callee.isDeclaration() || callee.isInterposable() || callee.isPresplitCoroutine() ||
      callee.hasFnAttribute(llvm::Attribute::Naked) || kept_.contains(&callee) ||
      callee.hasFnAttribute(Label::Modelled) || callee.getInstructionCount() > largestRawCallee ||
      hasCycle(callee) || callsSetjmp(callee) || !llvm::isInlineViable(callee).isSuccess())
    return false;
  // Instructions without a line get that of the call.
  llvm::stripDebugInfo(callee);
  removeDeadEnds(callee);
  ++depth_;
  prepare(callee);
  --depth_;
  for (llvm::Instruction &instruction : llvm::instructions(callee))
    tag(instruction, Tag::Inlined);
  // A stand-in cannot take back what the caller learns from a path that never returns.
  const bool rulesOutInputs =
      mayBeReplaced(callee) && llvm::any_of(llvm::instructions(callee),
                                            llvm::IsaPred<llvm::UnreachableInst, llvm::AssumeInst>);
  return inlinable_[&callee] = callee.getInstructionCount() <= largestCallee && !rulesOutInputs;
}

} // namespace scevd
