#include "analysis/ir/access_path.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <numeric>

namespace scevd {
namespace {

constexpr std::int64_t endless = std::int64_t{1} << 40;
constexpr std::size_t mostSteps = 6;
constexpr std::size_t mostPaths = 8;
constexpr unsigned deepest = 24;

Span operator+(const Span &one, const Span &other) {
  return {std::clamp(one.first + other.first, -endless, endless),
          std::clamp(one.last + other.last, -endless, endless), std::gcd(one.stride, other.stride)};
}

bool meet(const Span &one, std::int64_t oneBytes, const Span &other, std::int64_t otherBytes) {
  if (one.last + oneBytes <= other.first || other.last + otherBytes <= one.first)
    return false;
  const std::int64_t stride = std::gcd(one.stride, other.stride);
  const std::int64_t lead = stride != 0 ? llvm::mod(other.first - one.first, stride) : 0;
  return lead < oneBytes || stride - lead < otherBytes;
}

/// An index stays within its array, unless that is too short to be meant as it is declared.
Span spanOf(const llvm::GEPOperator &step, const llvm::DataLayout &layout) {
  Span span;
  const llvm::Type *around = nullptr;
  for (auto index = llvm::gep_type_begin(step); index != llvm::gep_type_end(step);
       around = index.getIndexedType(), ++index) {
    const auto *number = llvm::dyn_cast<llvm::ConstantInt>(index.getOperand());
    if (index.getIndexedType()->isScalableTy() ||
        (number != nullptr && !number->getValue().isSignedIntN(24)))
      return {0, endless, 1};
    const auto stride = static_cast<std::int64_t>(
        index.isStruct()
            ? 0
            : std::min<std::uint64_t>(index.getSequentialElementStride(layout), 1U << 30));
    if (number == nullptr) {
      const bool isSized = around != nullptr && around->isArrayTy() &&
                           around->getArrayNumElements() > 1 &&
                           llvm::isUInt<30>(around->getArrayNumElements());
      span = span + Span{0,
                         isSized
                             ? stride * static_cast<std::int64_t>(around->getArrayNumElements() - 1)
                             : endless,
                         stride};
      continue;
    }
    const std::int64_t offset =
        index.isStruct() ? static_cast<std::int64_t>(layout.getStructLayout(index.getStructType())
                                                         ->getElementOffset(number->getZExtValue()))
                         : stride * number->getSExtValue();
    span = span + Span{offset, offset};
  }
  return span;
}

const llvm::DataLayout &layoutOf(const llvm::Value &root) {
  if (const auto *argument = llvm::dyn_cast<llvm::Argument>(&root))
    return argument->getParent()->getDataLayout();
  if (const auto *global = llvm::dyn_cast<llvm::GlobalValue>(&root))
    return global->getDataLayout();
  return llvm::cast<llvm::Instruction>(root).getDataLayout();
}

AccessPaths sized(AccessPaths paths, std::int64_t bytes) {
  for (AccessPath &path : paths)
    path.bytes = bytes;
  return paths;
}

std::int64_t bytesOf(const llvm::Instruction &access) {
  return static_cast<std::int64_t>(
      access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access)).getKnownMinValue());
}

/// How far a routine may write from the pointer: to the end of a member, and else without end.
std::int64_t extentAt(const llvm::Value &pointer, const llvm::DataLayout &layout) {
  const auto *step = llvm::dyn_cast<llvm::GEPOperator>(&pointer);
  llvm::Type *member = step == nullptr                             ? nullptr
                       : step->getSourceElementType()->isArrayTy() ? step->getSourceElementType()
                                                                   : step->getResultElementType();
  return member != nullptr && step->getNumIndices() > 1 && !member->isScalableTy()
             ? std::max<std::int64_t>(static_cast<std::int64_t>(layout.getTypeAllocSize(member)), 1)
             : endless;
}

using Held = llvm::SmallVector<std::pair<std::int64_t, const llvm::Value *>>;

/// As a constructor does that keeps what it is given.
void addStoredBy(const llvm::CallBase &call, const llvm::Use &object, std::int64_t start,
                 Held &held) {
  const llvm::Function *callee = call.getCalledFunction();
  if (callee == nullptr || callee->empty() || object.getOperandNo() != 0 || callee->arg_empty())
    return;
  for (const llvm::Instruction &each : callee->getEntryBlock())
    if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&each)) {
      const llvm::Value *value = store->getValueOperand();
      // `std::addressof` and the like.
      if (const auto *passed = llvm::dyn_cast<llvm::CallBase>(value);
          passed && passed->arg_size() == 1)
        value = passed->getArgOperand(0);
      const auto *parameter = llvm::dyn_cast<llvm::Argument>(value);
      const auto offset =
          store->getPointerOperand()->getPointerOffsetFrom(callee->getArg(0), call.getDataLayout());
      if (parameter != nullptr && parameter->getType()->isPointerTy() && offset)
        held.emplace_back(start + *offset, call.getArgOperand(parameter->getArgNo()));
    }
}

void addHeld(const llvm::Value &address, std::int64_t offset, unsigned copies, Held &held) {
  constexpr unsigned mostCopies = 3;
  for (const llvm::Use &use : address.uses()) {
    const auto *user = llvm::cast<llvm::Instruction>(use.getUser());
    const auto *store = llvm::dyn_cast<llvm::StoreInst>(user);
    const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(user);
    if (llvm::isa<llvm::GetElementPtrInst>(user)) {
      if (const auto further = user->getPointerOffsetFrom(&address, user->getDataLayout()))
        addHeld(*user, offset + *further, copies, held);
    } else if (store != nullptr && use.getOperandNo() == 1 &&
               store->getOperand(0)->getType()->isPointerTy()) {
      held.emplace_back(offset, store->getValueOperand());
    } else if (copy != nullptr) {
      if (use.getOperandNo() == 0 && copies < mostCopies &&
          llvm::isa<llvm::AllocaInst>(copy->getRawSource()))
        addHeld(*copy->getRawSource(), offset, copies + 1, held);
    } else if (const auto *call = llvm::dyn_cast<llvm::CallBase>(user)) {
      addStoredBy(*call, use, offset, held);
    }
  }
}

} // namespace

bool AccessPath::overlaps(const AccessPath &other) const {
  if (root != other.root || steps.size() != other.steps.size())
    return false;
  for (std::size_t index = 0; index + 1 < steps.size(); ++index)
    if (!meet(steps[index], 1, other.steps[index], 1))
      return false;
  return meet(steps.back(), bytes, other.steps.back(), other.bytes);
}

std::optional<AccessPath> AccessPath::from(const AccessPath &start) const {
  const std::size_t shared = start.steps.size() - 1;
  if (root != start.root || shared >= steps.size())
    return std::nullopt;
  for (std::size_t index = 0; index < shared; ++index)
    if (!meet(steps[index], 1, start.steps[index], 1))
      return std::nullopt;
  AccessPath rest{
      nullptr, {steps.begin() + static_cast<std::ptrdiff_t>(shared), steps.end()}, bytes};
  Span &next = rest.steps.front();
  const Span &there = start.steps.back();
  if (next.last < there.first)
    return std::nullopt;
  // From one element of an array, only that element is in view.
  if (there.stride != 0 &&
      (next.stride % there.stride != 0 || next.first > there.last + there.stride))
    next = {next.first - there.first, next.last - there.first, std::gcd(next.stride, there.stride)};
  else if (there.stride != 0)
    next = {llvm::mod(next.first - there.first, there.stride),
            llvm::mod(next.first - there.first, there.stride)};
  else
    next = next + Span{-there.first, -there.first};
  return rest;
}

AccessPath AccessPath::followedBy(const AccessPath &rest) const {
  AccessPath whole{root, steps, rest.bytes};
  whole.steps.back() = whole.steps.back() + rest.steps.front();
  llvm::append_range(whole.steps, llvm::drop_begin(rest.steps));
  return whole;
}

AccessPaths PathFinder::of(const llvm::Value &pointer) {
  if (const auto known = known_.find(&pointer); known != known_.end())
    return known->second;
  if (llvm::isa<llvm::Instruction>(pointer) &&
      (llvm::is_contained(open_, &pointer) || open_.size() >= deepest))
    return {{&pointer}};
  const bool isInCycle = llvm::any_of(open_, llvm::IsaPred<llvm::PHINode>);
  open_.push_back(&pointer);
  AccessPaths paths = trace(pointer);
  open_.pop_back();
  llvm::erase_if(paths, [](const AccessPath &each) { return each.steps.size() > mostSteps; });
  paths.truncate(std::min(paths.size(), mostPaths));
  if (llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::CallBase>(pointer) ||
      (llvm::isa<llvm::LoadInst>(pointer) && !isInCycle))
    known_.emplace(&pointer, paths);
  return paths;
}

AccessPaths PathFinder::trace(const llvm::Value &pointer) {
  if (const auto *step = llvm::dyn_cast<llvm::GEPOperator>(&pointer)) {
    AccessPaths paths = of(*step->getPointerOperand());
    for (AccessPath &path : paths)
      path.steps.back() = path.steps.back() + spanOf(*step, layoutOf(*path.root));
    return paths;
  }
  if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(&pointer))
    return behind(of(*load->getPointerOperand()));
  if (llvm::isa<llvm::PHINode, llvm::SelectInst>(pointer))
    return ofChoice(llvm::cast<llvm::Instruction>(pointer));
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&pointer))
    return ofResult(*call);
  if (llvm::isa<llvm::Argument, llvm::Instruction, llvm::GlobalValue>(pointer))
    return {{&pointer}};
  return {};
}

AccessPaths PathFinder::behind(const AccessPaths &addresses) {
  AccessPaths paths;
  for (const AccessPath &address : addresses) {
    paths.emplace_back(address).steps.emplace_back();
    const auto *local = llvm::dyn_cast<llvm::AllocaInst>(address.root);
    if (local != nullptr && address.steps.size() == 1)
      for (const auto &[offset, held] : pointersIn(*local))
        if (paths.size() < mostPaths && meet(address.steps[0], 1, {offset, offset}, 1))
          llvm::append_range(paths, of(*held));
  }
  return paths;
}

/// A pointer that a loop moves on may be at any of its steps from where it starts.
AccessPaths PathFinder::ofChoice(const llvm::Instruction &choice) {
  AccessPaths paths{{&choice}};
  std::int64_t stride = 0;
  for (const llvm::Value *operand : choice.operand_values())
    if (operand->getType()->isPointerTy())
      for (const AccessPath &path : of(*operand)) {
        if (path.root == &choice && path.steps.size() == 1)
          stride = std::gcd(stride, std::gcd(path.steps[0].first, path.steps[0].stride));
        else if (paths.size() < mostPaths && !llvm::is_contained(paths, path))
          paths.push_back(path);
      }
  if (stride != 0)
    for (AccessPath &path : llvm::drop_begin(paths))
      path.steps.back() = path.steps.back() + Span{0, endless, stride};
  return paths;
}

AccessPaths PathFinder::ofResult(const llvm::CallBase &call) {
  constexpr std::size_t mostBlocks = 6;
  if (call.getIntrinsicID() == llvm::Intrinsic::threadlocal_address)
    return of(*call.getArgOperand(0));
  AccessPaths paths{{&call}};
  const llvm::Function *callee = call.getCalledFunction();
  if (callee == nullptr || llvm::hasNItemsOrMore(*callee, mostBlocks + 1))
    return paths;
  for (const llvm::BasicBlock &block : *callee)
    if (const auto *exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator()))
      for (const AccessPath &inner : of(*exit->getReturnValue())) {
        if (const auto *parameter = llvm::dyn_cast<llvm::Argument>(inner.root);
            parameter != nullptr && parameter->getParent() == callee)
          for (const AccessPath &passed : of(*call.getArgOperand(parameter->getArgNo())))
            paths.push_back(passed.followedBy(inner));
        else if (llvm::isa<llvm::GlobalValue>(inner.root))
          paths.push_back(inner);
      }
  return paths;
}

AccessPaths PathFinder::readBy(const llvm::Instruction &reader) {
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&reader);
  return sized(of(*reader.getOperand(0)), load != nullptr ? bytesOf(*load) : endless);
}

AccessPaths PathFinder::writtenBy(const llvm::Instruction &writer) {
  if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&writer))
    return sized(of(*store->getPointerOperand()), bytesOf(writer));
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(writer))
    return of(*writer.getOperand(0));
  if (const auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&writer))
    if (const auto length = bulk->getLengthInBytes(); length && length->ult(endless))
      return sized(of(*bulk->getRawDest()), static_cast<std::int64_t>(length->getZExtValue()));
  AccessPaths paths;
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&writer);
  if (call == nullptr || !call->onlyAccessesInaccessibleMemOrArgMem() ||
      !llvm::isModSet(call->getMemoryEffects().getModRef(llvm::IRMemLocation::ArgMem)))
    return paths;
  for (const llvm::Use &argument : call->args())
    if (argument->getType()->isPointerTy() && !call->onlyReadsMemory(argument.getOperandNo()))
      llvm::append_range(paths, sized(of(*argument), extentAt(*argument, call->getDataLayout())));
  return paths;
}

Held pointersIn(const llvm::AllocaInst &local) {
  Held held;
  addHeld(local, 0, 0, held);
  return held;
}

} // namespace scevd
