#include "analysis/program/pointers/footprints.h"

#include "analysis/ir/analyses.h"
#include "analysis/ir/members.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

constexpr std::size_t mostContexts = 192;
constexpr unsigned mostArguments = 64;

/// The value, if it is a constant once these arguments are 0.
llvm::Constant *constantGiven(std::uint64_t zeros, llvm::Value &value, unsigned depth = 0) {
  constexpr unsigned deepest = 4;
  if (const auto *argument = llvm::dyn_cast<llvm::Argument>(&value))
    return argument->getArgNo() < mostArguments && (zeros >> argument->getArgNo() & 1) != 0
               ? llvm::Constant::getNullValue(value.getType())
               : nullptr;
  if (zeros == 0 || depth == deepest ||
      !llvm::isa<llvm::ICmpInst, llvm::CastInst, llvm::BinaryOperator>(value))
    return llvm::dyn_cast<llvm::ConstantData>(&value);
  auto &instruction = llvm::cast<llvm::Instruction>(value);
  llvm::SmallVector<llvm::Constant *, 2> operands;
  for (llvm::Value *operand : instruction.operand_values())
    if (operands.emplace_back(constantGiven(zeros, *operand, depth + 1)) == nullptr)
      return nullptr;
  return llvm::ConstantFoldInstOperands(&instruction, operands, instruction.getDataLayout());
}

std::uint64_t zerosIn(const llvm::CallBase &call, std::uint64_t zeros) {
  std::uint64_t passed = 0;
  for (unsigned index = 0; index < std::min(call.arg_size(), mostArguments); ++index)
    if (const llvm::Constant *known = constantGiven(zeros, *call.getArgOperand(index));
        known != nullptr && known->isNullValue() && !call.isPassPointeeByValueArgument(index))
      passed |= std::uint64_t{1} << index;
  return passed;
}

llvm::SetVector<llvm::BasicBlock *> blocksGiven(std::uint64_t zeros, llvm::Function &function) {
  llvm::SetVector<llvm::BasicBlock *> blocks;
  blocks.insert(&function.getEntryBlock());
  for (std::size_t next = 0; next < blocks.size(); ++next) {
    const auto *branch = llvm::dyn_cast<llvm::BranchInst>(blocks[next]->getTerminator());
    const auto *truth = branch != nullptr && branch->isConditional()
                            ? llvm::dyn_cast_or_null<llvm::ConstantInt>(
                                  constantGiven(zeros, *branch->getCondition()))
                            : nullptr;
    if (truth != nullptr)
      blocks.insert(branch->getSuccessor(truth->isOne() ? 0 : 1));
    else
      blocks.insert_range(llvm::successors(blocks[next]));
  }
  return blocks;
}

/// Whether the call is given the address that is read, and the store may be through that as a
/// scalar of another type. Real code does this on purpose.
bool mayPun(const llvm::StoreInst &store, const llvm::Instruction &writer,
            const llvm::LoadInst &load) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&writer);
  const llvm::Value *object = llvm::getUnderlyingObject(load.getPointerOperand());
  return call != nullptr && asMember(*store.getPointerOperand()) == nullptr &&
         llvm::isa<llvm::Argument>(llvm::getUnderlyingObject(store.getPointerOperand())) &&
         llvm::any_of(call->args(), [&](const llvm::Use &argument) {
           return argument->getType()->isPointerTy() &&
                  llvm::getUnderlyingObject(argument.get()) == object;
         });
}

bool differInType(const llvm::Instruction &write, const llvm::Instruction &writer,
                  const llvm::LoadInst &load) {
  const auto *store = llvm::dyn_cast<llvm::StoreInst>(&write);
  return store != nullptr &&
         (areDistinctMembers(*store, load) ||
          (!mayPun(*store, writer, load) &&
           !typesMayAlias(store->getMetadata(llvm::LLVMContext::MD_tbaa), load)));
}

} // namespace

void Footprints::add(llvm::Instruction &instruction, std::uint64_t zeros, Part &part) const {
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
    if (const auto callees = pointsTo.calleesOf(*call); !callees.empty()) {
      for (llvm::Function *callee : callees)
        part.callees.emplace_back(callee, zerosIn(*call, zeros));
      return;
    }
  llvm::append_range(part.writes, ownWritesOf(instruction));
  if (!instruction.isAtomic() && llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
    return;
  const Effects::Summary summary = effects_.of(instruction);
  // Only a declaration's arguments are among the writes.
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  part.isOpaque |= summary.isOpaque || (call != nullptr && call->getCalledFunction() == nullptr &&
                                        !summary.writes.empty());
  part.setsErrno |= summary.setsErrno;
  part.trust |= summary.trust;
}

const Footprints::Part &Footprints::partOf(const Context &context) {
  const auto [known, isNew] = parts_.try_emplace(context);
  Part &part = known->second;
  if (!isNew)
    return part;
  auto [function, zeros] = context;
  // After `longjmp`, a parameter that was assigned may have either value.
  if (zeros != 0 && callsSetjmp(*function))
    zeros = 0;
  for (llvm::BasicBlock *block : blocksGiven(zeros, *function))
    for (llvm::Instruction &instruction : *block)
      if (mayWriteIfReplaced(instruction))
        add(instruction, zeros, part);
  // A local of the call is nothing that the caller was reading.
  llvm::erase_if(part.writes, [](const PointsTo::Write &write) {
    return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(write.pointer));
  });
  return part;
}

const Footprints::Footprint &Footprints::footprintOf(const Context &context) {
  const auto [known, isNew] = footprints_.try_emplace(context);
  Footprint &footprint = known->second;
  if (!isNew)
    return footprint;
  llvm::SetVector<Context> reached;
  reached.insert(context);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    if (reached.size() > mostContexts)
      return footprint = {};
    const Part &part = *footprint.parts.emplace_back(&partOf(reached[next]));
    footprint.isOpaque |= part.isOpaque;
    reached.insert_range(part.callees);
  }
  return footprint;
}

bool Footprints::mayOverlap(const PointsTo::Write &write, const llvm::LoadInst &load) const {
  const Targets &written = pointsTo.of(*write.pointer);
  const Targets &read = pointsTo.of(*load.getPointerOperand());
  if ((written.isUnknown && pointsTo.isExposed(read)) ||
      (read.isUnknown && pointsTo.isExposed(written)))
    return true;
  const auto size =
      static_cast<std::int64_t>(load.getDataLayout().getTypeStoreSize(load.getType()));
  return llvm::any_of(written.places, [&](const Spot &place) {
    const Spot *same = std::ranges::find(read.places, place.region, &Spot::region);
    return same != read.places.end() && write.access.at(place).overlaps(same->ofElement(size));
  });
}

bool Footprints::spares(const Part &part, const llvm::Instruction &writer,
                        const llvm::LoadInst &load, Grounds &grounds) const {
  const Targets &read = pointsTo.of(*load.getPointerOperand());
  if (part.isOpaque || part.setsErrno || part.trust != Trust::None)
    if (!pointsTo.isPrivate(read)) {
      if (part.isOpaque || (part.setsErrno && mayBeErrno(load)))
        return false;
      grounds.trust |= part.trust;
    }
  return llvm::all_of(part.writes, [&](const PointsTo::Write &write) {
    if (!mayOverlap(write, load))
      return true;
    grounds.usesTypes = true;
    return differInType(*write.instruction, writer, load);
  });
}

std::optional<Footprints::Grounds>
Footprints::spares(llvm::Instruction &writer, const llvm::LoadInst &load, bool mayUseTypes) {
  const Targets &read = pointsTo.of(*load.getPointerOperand());
  if (returnsTwice(writer) || load.getType()->isScalableTy() ||
      (!read.isUnknown && !read.text && read.places.empty()))
    return std::nullopt;
  Grounds grounds{.trust = pointsTo.trust()};
  const auto passes = [&](const Part *part) {
    return spares(*part, writer, load, grounds) && (mayUseTypes || !grounds.usesTypes);
  };
  Part own;
  add(writer, 0, own);
  if (!passes(&own))
    return std::nullopt;
  for (const Context &callee : own.callees) {
    const Footprint &footprint = footprintOf(callee);
    if (footprint.parts.empty() || (footprint.isOpaque && !pointsTo.isPrivate(read)) ||
        !llvm::all_of(footprint.parts, passes))
      return std::nullopt;
  }
  return grounds;
}

Footprints &Pointers::trusting() {
  return trusting_ ? *trusting_ : trusting_.emplace(world_, effects_, true);
}

Footprints &Pointers::wary() {
  if (trusting().pointsTo.trust() == Trust::None)
    return trusting();
  return wary_ ? *wary_ : wary_.emplace(world_, effects_, false);
}

} // namespace scevd
