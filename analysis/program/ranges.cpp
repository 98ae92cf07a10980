#include "analysis/program/ranges.h"

#include "analysis/ir/scope_facts.h"
#include "analysis/program/contexts/results.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/SaveAndRestore.h>

namespace scevd {
namespace {

using llvm::ConstantRange;

constexpr unsigned widest = 64;
constexpr unsigned deepest = 96;
constexpr std::size_t largestSlice = 96;

/// The union of what `find` gives for each item. It stops once that is everything.
template <class Items, class Find> ConstantRange unionOf(Items &&items, unsigned bits, Find find) {
  ConstantRange all = ConstantRange::getEmpty(bits);
  for (auto &&item : items) {
    all = all.unionWith(find(item));
    if (all.isFullSet())
      break;
  }
  return all;
}

ConstantRange rangeOfConstant(const llvm::Constant *constant, unsigned bits) {
  const auto *number = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant);
  return number != nullptr ? ConstantRange(number->getValue()) : ConstantRange::getFull(bits);
}

bool haveOneAddress(const llvm::LoadInst &load, const llvm::StoreInst &store) {
  return load.getPointerOperand()->getPointerOffsetFrom(store.getPointerOperand(),
                                                        load.getDataLayout()) == 0;
}

/// ScalarEvolution takes it that a counter tested with `!=` hits its limit if it would overflow
/// otherwise. That rests on behaviour yet to come, unless its steps are too small to pass it.
bool mayStepOverItsLimit(const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
  const auto strides = [&](llvm::Value *operand) {
    const auto *counter = evolution.isSCEVable(operand->getType())
                              ? llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(operand))
                              : nullptr;
    return counter != nullptr && !counter->getStepRecurrence(evolution)->isOne() &&
           !counter->getStepRecurrence(evolution)->isAllOnesValue();
  };
  for (llvm::BasicBlock *block : loop.blocks())
    for (llvm::Instruction &instruction : *block) {
      const auto *test = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
      if (((test != nullptr && test->isEquality()) || llvm::isa<llvm::SwitchInst>(instruction)) &&
          llvm::any_of(instruction.operand_values(), strides))
        return true;
    }
  return false;
}

} // namespace

std::vector<llvm::Value *> sliceOf(llvm::ArrayRef<llvm::Value *> roots, std::size_t most,
                                   bool throughLoads) {
  llvm::SetVector<llvm::Value *, std::vector<llvm::Value *>> slice(roots.begin(), roots.end());
  for (std::size_t next = 0; next < slice.size() && slice.size() < most; ++next) {
    auto *instruction = llvm::dyn_cast<llvm::Instruction>(slice[next]);
    if (instruction == nullptr ||
        (!throughLoads && llvm::isa<llvm::LoadInst, llvm::CallBase>(instruction) &&
         !llvm::isa<llvm::IntrinsicInst>(instruction)))
      continue;
    for (llvm::Value *operand : instruction->operand_values())
      if (llvm::isa<llvm::Instruction, llvm::Argument>(operand))
        slice.insert(operand);
  }
  return slice.takeVector();
}

llvm::SmallVector<llvm::Value *> branchesAbove(const llvm::BasicBlock &block,
                                               const llvm::DominatorTree &tree) {
  constexpr std::size_t most = 8;
  llvm::SmallVector<llvm::Value *> branches;
  for (const llvm::DomTreeNode *node = tree[&block]->getIDom();
       node != nullptr && branches.size() < most; node = node->getIDom())
    if (auto *branch = llvm::dyn_cast<llvm::BranchInst>(node->getBlock()->getTerminator());
        branch != nullptr && branch->isConditional())
      branches.push_back(branch);
  return branches;
}

Ranges::Local::Local(llvm::Function &function)
    : analyses(function), lazy(&analyses.assumptions, &function.getDataLayout()) {}

ConstantRange Ranges::once(const void *subject, std::int64_t offset, unsigned bits,
                           llvm::function_ref<ConstantRange()> find) {
  if (depth_ == deepest)
    return ConstantRange::getFull(bits);
  const auto [known, isNew] =
      known_.try_emplace({subject, offset, bits}, ConstantRange::getFull(bits));
  if (isNew) {
    ++depth_;
    known->second = find();
    --depth_;
  }
  return known->second;
}

std::optional<ConstantRange> Ranges::of(llvm::Value &value) {
  if (!value.getType()->isIntegerTy() || value.getType()->getIntegerBitWidth() > widest ||
      !llvm::isa<llvm::Argument, llvm::LoadInst, llvm::CallInst, llvm::InvokeInst>(value))
    return std::nullopt;
  const unsigned bits = value.getType()->getIntegerBitWidth();
  const ConstantRange range = once(&value, 0, bits, [&] {
    ConstantRange found = ConstantRange::getFull(bits);
    if (auto *argument = llvm::dyn_cast<llvm::Argument>(&value))
      found = ofArgument(*argument);
    else if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&value))
      found = ofLoad(*load, false);
    else if (auto &call = llvm::cast<llvm::CallBase>(value); bodyOf(call) != nullptr)
      found = ofCall(call);
    narrow(value, found);
    return found;
  });
  return range.isFullSet() || range.isEmptySet() ? std::nullopt : std::optional(range);
}

ConstantRange Ranges::ofArgument(llvm::Argument &argument) {
  const unsigned bits = argument.getType()->getIntegerBitWidth();
  if (world_.isEntry(*argument.getParent()))
    return ConstantRange::getFull(bits);
  return unionOf(directCallsOf(*argument.getParent()), bits, [&](llvm::CallBase *call) {
    llvm::Use &passed = call->getArgOperandUse(argument.getArgNo());
    return passed.get() == &argument ? ConstantRange::getEmpty(bits) : at(passed);
  });
}

ConstantRange Ranges::ofResult(llvm::Function &function) {
  const unsigned bits = function.getReturnType()->getIntegerBitWidth();
  return once(&function, 0, bits, [&] {
    return unionOf(returnsOf(function), bits,
                   [&](llvm::ReturnInst *exit) { return at(exit->getOperandUse(0)); });
  });
}

ConstantRange Ranges::ofCall(llvm::CallBase &call) {
  const ConstantRange general = ofResult(*bodyOf(call));
  return openCells_ > 0 || general.isSingleElement() ? general
                                                     : general.intersectWith(resultOf(call, *this));
}

ConstantRange Ranges::ofLoad(llvm::LoadInst &load, bool trustsLibrary) {
  auto &type = llvm::cast<llvm::IntegerType>(*load.getType());
  const unsigned bits = type.getBitWidth();
  ConstantRange range = ConstantRange::getFull(bits);
  if (!load.isSimple())
    return range;
  auto all = objects_.cellsAt(*load.getPointerOperand());
  if (!all) {
    const PointsTo &pointsTo = (trustsLibrary ? pointers_.trusting() : pointers_.wary()).pointsTo;
    all = regions_.try_emplace(&pointsTo, pointsTo).first->second.cellsOf(load);
  }
  if (all)
    range = unionOf(*all, bits, [&](const Cells &cells) { return ofCells(cells, type); });
  if (openCells_ > 0 || range.isSingleElement())
    return range;
  std::vector<LastWrite> last = lastWrites_.before(load, trustsLibrary);
  // The range moves with the load to before its loops, where their own stores have not yet run.
  if (const llvm::Loop *loop =
          last.empty() ? nullptr
                       : analysesOf(*load.getFunction()).loops.getLoopFor(load.getParent());
      loop != nullptr && llvm::any_of(last, [&](const LastWrite &write) {
        return loop->getOutermostLoop()->contains(write.instruction);
      }))
    last.clear();
  return last.empty() ? range
                      : range.intersectWith(unionOf(last, bits, [&](const LastWrite &write) {
                          return write.value != nullptr
                                     ? at(*write.value)
                                     : written({write.instruction}, write.skipped, type);
                        }));
}

std::optional<ConstantRange> Ranges::onTrust(llvm::LoadInst &load) {
  if (!load.getType()->isIntegerTy() || load.getType()->getIntegerBitWidth() > widest)
    return std::nullopt;
  const ConstantRange certain =
      of(load).value_or(ConstantRange::getFull(load.getType()->getIntegerBitWidth()));
  const ConstantRange range = ofLoad(load, true).intersectWith(certain);
  return !range.isEmptySet() && range.isSizeStrictlySmallerThan(certain) ? std::optional(range)
                                                                         : std::nullopt;
}

ConstantRange Ranges::ofCells(const Cells &cells, llvm::IntegerType &type) {
  const std::int64_t size = llvm::divideCeil(type.getBitWidth(), 8);
  const auto starts = cells.offsets.between(0, cells.object->size - size);
  if (!starts || starts->empty())
    return ConstantRange::getFull(type.getBitWidth());
  return unionOf(*starts, type.getBitWidth(), [&](std::int64_t start) {
    return once(cells.object, start, type.getBitWidth(), [&] {
      const llvm::SaveAndRestore open(openCells_, openCells_ + 1);
      const std::vector<OwnStep> steps = ownStepsOf(*cells.object, start, type);
      const ConstantRange range = ofCell(*cells.object, start, type, {});
      const ConstantRange others =
          steps.empty() ? range : ofCell(*cells.object, start, type, steps);
      return others == range ? range : range.intersectWith(rangeOfRing(steps, others));
    });
  });
}

std::vector<OwnStep> Ranges::ownStepsOf(const Object &object, std::int64_t start,
                                        const llvm::IntegerType &type) {
  constexpr std::size_t mostWrites = 64;
  const auto isThisCell = [&](const Cells &cells) {
    return cells.object == &object && cells.offsets == Offsets{start, start};
  };
  std::vector<OwnStep> steps;
  if (object.writes.size() > mostWrites)
    return steps;
  for (const Write &write : object.writes) {
    auto *store = llvm::dyn_cast<llvm::StoreInst>(write.instruction);
    if (store == nullptr || !store->isSimple() || store->getValueOperand()->getType() != &type ||
        write.offsets != Offsets{start, start} || callsSetjmp(*store->getFunction()))
      continue;
    mergeReadsOf(*store->getValueOperand());
    for (llvm::Value *input : sliceOf(store->getValueOperand(), largestSlice, false)) {
      auto *old = llvm::dyn_cast<llvm::LoadInst>(input);
      const auto read = old != nullptr && old->isSimple() && old->getType() == &type
                            ? objects_.cellsAt(*old->getPointerOperand())
                            : std::nullopt;
      if (read && llvm::all_of(*read, isThisCell)) {
        steps.push_back({store, old, &dominatorsOf(*store->getFunction())});
        break;
      }
    }
  }
  return steps;
}

/// A local variable has no first value: reading it before any store is undefined. A write that only
/// lowers the cell gives no new greatest value, by induction over the writes as they happen.
ConstantRange Ranges::ofCell(const Object &object, std::int64_t start, llvm::IntegerType &type,
                             llvm::ArrayRef<OwnStep> without) {
  const unsigned bits = type.getBitWidth();
  const std::int64_t size = llvm::divideCeil(bits, 8);
  ConstantRange full = ConstantRange::getFull(bits);
  std::set<Lowering> lowerings;
  ConstantRange range = unionOf(object.writes, bits, [&](const Write &write) {
    if (std::ranges::count(without, write.instruction, &OwnStep::store) > 0)
      return ConstantRange::getEmpty(bits);
    const auto hits =
        write.offsets.between(write.size ? start - *write.size + 1 : 0, start + size - 1);
    return !hits ? full : unionOf(*hits, bits, [&](std::int64_t hit) {
      if (!write.size || start < hit || hit + *write.size < start + size)
        return full;
      const Lowering lowering = loweringBy(write, object, start, type);
      if (lowering == Lowering::None)
        return written(write, start - hit, type);
      lowerings.insert(lowering);
      return ConstantRange::getEmpty(bits);
    });
  });
  if (auto *global = llvm::dyn_cast<llvm::GlobalVariable>(object.variable))
    range = range.unionWith(rangeOfConstant(
        llvm::ConstantFoldLoadFromConst(global->getInitializer(), &type, llvm::APInt(widest, start),
                                        global->getDataLayout()),
        bits));
  else if (llvm::isa<llvm::CallBase>(object.variable)) // It may be `calloc`.
    range = range.unionWith(llvm::APInt::getZero(bits));
  if (lowerings.empty())
    return range;
  return lowerings.size() > 1
             ? full
             : ConstantRange::makeAllowedICmpRegion(lowerings.contains(Lowering::Signed)
                                                        ? llvm::CmpInst::ICMP_SLE
                                                        : llvm::CmpInst::ICMP_ULE,
                                                    range);
}

Ranges::Lowering Ranges::loweringBy(const Write &write, const Object &object, std::int64_t start,
                                    const llvm::IntegerType &type) {
  auto *store = llvm::dyn_cast<llvm::StoreInst>(write.instruction);
  if (store == nullptr || store->getValueOperand()->getType() != &type ||
      callsSetjmp(*store->getFunction()))
    return Lowering::None;
  mergeReadsOf(*store->getValueOperand());
  auto *step = llvm::dyn_cast<llvm::BinaryOperator>(store->getValueOperand());
  auto *old = step != nullptr ? llvm::dyn_cast<llvm::LoadInst>(step->getOperand(0)) : nullptr;
  const auto *amount =
      old != nullptr ? llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(1)) : nullptr;
  if (amount == nullptr || !old->isSimple() ||
      !llvm::is_contained({llvm::Instruction::Add, llvm::Instruction::Sub}, step->getOpcode()))
    return Lowering::None;
  const llvm::APInt fall =
      step->getOpcode() == llvm::Instruction::Sub ? amount->getValue() : -amount->getValue();
  const auto read = objects_.cellsAt(*old->getPointerOperand());
  // One pointer to several objects reads the very object that it then writes.
  const auto isThisCell = [&](const Cells &cells) {
    return cells.object == &object && cells.offsets == Offsets{start, start};
  };
  if (!fall.isStrictlyPositive() || !read ||
      !(llvm::all_of(*read, isThisCell) || haveOneAddress(*old, *store)))
    return Lowering::None;
  if (step->hasNoSignedWrap())
    return Lowering::Signed;
  return at(step->getOperandUse(0)).getUnsignedMin().uge(fall) ? Lowering::Unsigned
                                                               : Lowering::None;
}

/// In `if (n < 16) n++`, the test then says something of what is stored.
void Ranges::mergeReadsOf(llvm::Value &stored) {
  if (!llvm::isa<llvm::Instruction>(stored))
    return;
  for (llvm::Value *input : sliceOf(&stored, largestSlice, false))
    if (auto *load = llvm::dyn_cast<llvm::LoadInst>(input);
        load != nullptr && load->getType()->isIntegerTy())
      if (llvm::LoadInst *earlier = effects_.earlierRead(*load))
        load->replaceAllUsesWith(earlier);
}

bool Ranges::callsSetjmp(const llvm::Function &function) {
  const auto [known, isNew] = callsSetjmp_.try_emplace(&function);
  if (isNew)
    known->second = scevd::callsSetjmp(function);
  return known->second;
}

/// What the write leaves in a cell that lies within it, `skipped` bytes from its start.
ConstantRange Ranges::written(const Write &write, std::int64_t skipped, llvm::IntegerType &type) {
  const unsigned bits = type.getBitWidth();
  if (auto *store = llvm::dyn_cast<llvm::StoreInst>(write.instruction)) {
    if (store->getValueOperand()->getType() == &type)
      return at(store->getOperandUse(0));
    if (auto *constant = llvm::dyn_cast<llvm::Constant>(store->getValueOperand()))
      return rangeOfConstant(llvm::ConstantFoldLoadFromConst(constant, &type,
                                                             llvm::APInt(widest, skipped),
                                                             store->getDataLayout()),
                             bits);
  } else if (const auto *fill = llvm::dyn_cast<llvm::MemSetInst>(write.instruction)) {
    if (const auto *byte = llvm::dyn_cast<llvm::ConstantInt>(fill->getValue());
        byte != nullptr && bits % 8 == 0)
      return llvm::APInt::getSplat(bits, byte->getValue());
  } else if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(write.instruction);
             copy != nullptr && !copy->isVolatile()) {
    if (const auto sources = objects_.cellsAt(*copy->getRawSource()))
      return unionOf(*sources, bits, [&](Cells source) {
        source.offsets.first += skipped;
        if (source.offsets.last)
          *source.offsets.last += skipped;
        return ofCells(source, type);
      });
  }
  return ConstantRange::getFull(bits);
}

ConstantRange Ranges::at(llvm::Use &use) {
  const unsigned bits = use->getType()->getIntegerBitWidth();
  // After `longjmp`, a variable may hold a value that no path of the function gives it.
  if (callsSetjmp(*llvm::cast<llvm::Instruction>(use.getUser())->getFunction()))
    return ConstantRange::getFull(bits);
  if (const auto *constant = llvm::dyn_cast<llvm::Constant>(use.get()))
    return rangeOfConstant(constant, bits);
  return once(&use, 0, bits, [&] { return compute(use); });
}

ConstantRange Ranges::compute(llvm::Use &use) {
  auto &user = llvm::cast<llvm::Instruction>(*use.getUser());
  const unsigned bits = use->getType()->getIntegerBitWidth();
  Local &local = locals_.try_emplace(user.getFunction(), *user.getFunction()).first->second;
  Analyses &analyses = local.analyses;
  if (!analyses.dominators.isReachableFromEntry(user.getParent()))
    return ConstantRange::getEmpty(bits);

  llvm::SmallVector<llvm::Value *> roots{use.get()};
  llvm::append_range(roots, branchesAbove(*user.getParent(), analyses.dominators));
  for (llvm::Value *input : sliceOf(roots, largestSlice, false))
    of(*input);

  ConstantRange range = local.lazy.getConstantRangeAtUse(use, /*UndefAllowed=*/false);
  llvm::ScalarEvolution &evolution = analyses.evolution;
  const llvm::SCEV *expression = evolution.getSCEV(use.get());
  if (llvm::SCEVExprContains(expression, [&](const llvm::SCEV *part) {
        const auto *counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(part);
        return counter != nullptr && mayStepOverItsLimit(*counter->getLoop(), evolution);
      }))
    return range;
  return range.intersectWith(evolution.getSignedRange(expression))
      .intersectWith(evolution.getUnsignedRange(expression));
}

} // namespace scevd
