#include "analysis/work/writes.h"

#include "analysis/ir/tags.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

constexpr std::size_t mostShown = 96;
constexpr std::int64_t anyLength = std::int64_t{1} << 40;

/// The pointers through which a call writes, if it writes through nothing else.
std::optional<llvm::SmallVector<llvm::Value *, 2>> writtenThrough(llvm::CallBase &call) {
  if (!call.onlyAccessesInaccessibleMemOrArgMem() &&
      llvm::isModSet(call.getMemoryEffects().getModRef(llvm::IRMemLocation::Other)))
    return std::nullopt;
  llvm::SmallVector<llvm::Value *, 2> pointers;
  if (llvm::isModSet(call.getMemoryEffects().getModRef(llvm::IRMemLocation::ArgMem)) &&
      !call.isLifetimeStartOrEnd())
    for (llvm::Use &argument : call.args())
      if (argument->getType()->isPointerTy() && !call.onlyReadsMemory(argument.getOperandNo()))
        pointers.push_back(argument);
  return pointers;
}

Writes kindsOf(llvm::Instruction &writer, const Calls &calls) {
  if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&writer);
      store != nullptr && !store->isAtomic()) {
    if (isLocal(store->getPointerOperand()))
      return {};
    const std::string tag = tagText(store->getMetadata(llvm::LLVMContext::MD_tbaa));
    Writes writes{.anything = tag.empty(), .tags = {tag}};
    if (const Trail trail = trailOf(*store->getPointerOperand());
        store->getValueOperand()->getType()->isPointerTy() && llvm::isa<llvm::PHINode>(trail.root))
      writes.links = {trail.offsets.back()};
    return writes;
  }
  auto *instruction = llvm::dyn_cast<llvm::CallBase>(&writer);
  if (instruction == nullptr)
    return {.anything = !llvm::isa<llvm::LoadInst>(writer) || writer.isAtomic()};
  if (paymentOf(*instruction) == Payment::Reads)
    return {};
  if (paymentOf(*instruction) == Payment::Elements || hasTag(writer, Tag::SparesCells))
    return {.elements = true};
  Writes writes;
  const Call *call = calls.find(instruction);
  if (call != nullptr)
    for (const Target &target : call->targets)
      if (!target.link->isInCycle)
        writes.addKinds(target.summary->writes);
  if (call != nullptr && !call->charge && call->unseen.empty())
    return writes;
  const auto pointers = writtenThrough(*instruction);
  writes.addKinds({.anything = !pointers || !llvm::all_of(*pointers, isLocal)});
  return writes;
}

} // namespace

bool isLocal(const llvm::Value *pointer) {
  return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer));
}

std::vector<std::pair<Trail, Writes::Shown>> shownWritesOf(llvm::Instruction &writer,
                                                           const Calls &calls) {
  std::vector<std::pair<Trail, Writes::Shown>> places;
  if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&writer)) {
    const auto bytes =
        static_cast<std::int64_t>(store->getDataLayout()
                                      .getTypeStoreSize(store->getValueOperand()->getType())
                                      .getKnownMinValue());
    Trail trail = trailToArrayOf(*store->getPointerOperand());
    // A pointer that steps through an array writes that array.
    if (llvm::isa<llvm::PHINode>(trail.root) && trail.loads.empty() && bytes == 1)
      trail = trailOf(*const_cast<llvm::Value *>(llvm::getUnderlyingObjectAggressive(trail.root)));
    places.emplace_back(std::move(trail), Writes::Shown{{}, bytes, bytes == 1});
  }
  auto *instruction = llvm::dyn_cast<llvm::CallBase>(&writer);
  if (instruction == nullptr)
    return places;
  const Call *call = calls.find(instruction);
  if (call != nullptr)
    for (const auto &[trail, shown] : calls.shownBy(*call))
      places.emplace_back(trail, Writes::Shown{{}, shown->bytes, shown->isText});
  const auto *copy = llvm::dyn_cast<llvm::MemIntrinsic>(instruction);
  const auto *length =
      copy != nullptr ? llvm::dyn_cast<llvm::ConstantInt>(copy->getLength()) : nullptr;
  const bool isModels = instruction->getCalledFunction() != nullptr &&
                        instruction->getCalledFunction()->hasFnAttribute(Label::Model);
  if ((call == nullptr || call->targets.empty()) && !isModels)
    for (llvm::Value *pointer :
         writtenThrough(*instruction).value_or(llvm::SmallVector<llvm::Value *, 2>()))
      places.emplace_back(
          trailToArrayOf(*pointer),
          Writes::Shown{
              {},
              length != nullptr ? static_cast<std::int64_t>(length->getLimitedValue(anyLength)) : 1,
              true});
  return places;
}

Writes writesOf(llvm::Function &function, const Calls &calls, const std::string &file) {
  Writes writes;
  std::set<std::pair<std::size_t, Writes::Shown>> nearestFirst;
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    if (!instruction.mayWriteToMemory())
      continue;
    writes.addKinds(kindsOf(instruction, calls));
    for (auto &[trail, shown] : shownWritesOf(instruction, calls))
      if (std::optional<Route> route = routeOf(trail, file)) {
        shown.route = std::move(*route);
        nearestFirst.emplace(trail.offsets.size(), std::move(shown));
      }
  }
  for (auto next = nearestFirst.begin();
       next != nearestFirst.end() && writes.shown.size() < mostShown; ++next)
    writes.shown.insert(next->second);
  return writes;
}

} // namespace scevd
