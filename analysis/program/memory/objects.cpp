#include "analysis/program/memory/objects.h"

#include "analysis/ir/analyses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace scevd {
namespace {

constexpr std::size_t mostPointers = 20000;
constexpr std::size_t mostOrigins = 200;

bool isThreadLocalAddress(const llvm::Value &value) {
  const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::threadlocal_address;
}

/// Finds one object's pointers and writes.
class Tracker {
public:
  Tracker(const World &world, Object &object, llvm::Type *type)
      : world_(world), layout_(world.module.getDataLayout()), object_(object), type_(type) {}

  /// False if it gave up.
  bool run() {
    reach(*object_.variable, {});
    while (!pending_.empty()) {
      if (object_.pointers.size() > mostPointers)
        return false;
      llvm::Value *pointer = pending_.pop_back_val();
      for (llvm::Use &use : pointer->uses())
        follow(use, object_.pointers.lookup(pointer));
    }
    for (const llvm::Use *use : written_) {
      auto *writer = llvm::cast<llvm::Instruction>(use->getUser());
      object_.writes.push_back({writer, object_.pointers.lookup(use->get()), bytesOf(*writer)});
    }
    return true;
  }

private:
  void reach(llvm::Value &pointer, const Offsets &offsets) {
    constexpr unsigned mostChanges = 6;
    const auto [known, isNew] = object_.pointers.try_emplace(&pointer, offsets);
    if (!isNew) {
      Offsets both = known->second.joined(offsets);
      if (!known->second.last && both.stride == known->second.stride)
        return;
      if (both == known->second)
        return;
      if (++changes_[&pointer] > mostChanges)
        both.last.reset();
      known->second = both;
    }
    pending_.push_back(&pointer);
  }

  void follow(llvm::Use &use, const Offsets offsets) {
    llvm::User &user = *use.getUser();
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&user);
    if (const auto *step = llvm::dyn_cast<llvm::GEPOperator>(&user);
        step != nullptr && user.getType()->isPointerTy()) {
      const bool isC =
          instruction != nullptr && instruction->getFunction()->hasFnAttribute(Label::Source);
      reach(user, offsets.after(*step, layout_, isC ? type_ : nullptr));
    } else if (llvm::isa<llvm::PHINode, llvm::SelectInst>(user) || isThreadLocalAddress(user)) {
      reach(user, offsets);
    } else if (auto *call = llvm::dyn_cast<llvm::CallBase>(&user)) {
      followInto(*call, use, offsets);
    } else if (auto *exit = llvm::dyn_cast<llvm::ReturnInst>(&user)) {
      escapeIf(world_.isEntry(*exit->getFunction()));
      for (llvm::CallBase *caller : directCallsOf(*exit->getFunction()))
        reach(*caller, offsets);
    } else if (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1) {
      written_.insert(&use);
    } else {
      escapeIf(!llvm::isa<llvm::LoadInst, llvm::ICmpInst>(user));
    }
  }

  void followInto(llvm::CallBase &call, llvm::Use &use, const Offsets &offsets) {
    const unsigned index = use.getOperandNo();
    if (call.isLifetimeStartOrEnd())
      return;
    if (!call.isArgOperand(&use)) {
      escapeIf(true);
    } else if (llvm::Function *callee = bodyOf(call);
               callee != nullptr && index < callee->arg_size()) {
      reach(*callee->getArg(index), offsets);
    } else if (llvm::isa<llvm::MemIntrinsic>(call) && index == 0) {
      written_.insert(&use);
    } else {
      escapeIf(!call.doesNotCapture(index) ||
               !(call.onlyReadsMemory(index) || call.onlyReadsMemory()));
    }
  }

  void escapeIf(bool escapes) { object_.isSeen = object_.isSeen && !escapes; }

  [[nodiscard]] std::optional<std::int64_t> bytesOf(const llvm::Instruction &writer) const {
    if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&writer)) {
      const llvm::TypeSize size = layout_.getTypeStoreSize(store->getValueOperand()->getType());
      return size.isScalable() ? std::nullopt : std::optional<std::int64_t>(size.getFixedValue());
    }
    const auto *length =
        llvm::dyn_cast<llvm::ConstantInt>(llvm::cast<llvm::MemIntrinsic>(writer).getLength());
    return length != nullptr && length->getValue().ule(object_.size)
               ? std::optional<std::int64_t>(length->getZExtValue())
               : std::nullopt;
  }

  const World &world_;
  const llvm::DataLayout &layout_;
  Object &object_;
  llvm::Type *type_;
  llvm::SmallVector<llvm::Value *> pending_;
  llvm::DenseMap<const llvm::Value *, unsigned> changes_;
  llvm::SetVector<const llvm::Use *> written_;
};

/// The values that a pointer is one of, or an offset from: the Tracker's steps, backwards. Absent
/// if it may come from elsewhere.
std::optional<llvm::SmallVector<llvm::Value *>> sourcesOf(llvm::Value &pointer,
                                                          const World &world) {
  llvm::SmallVector<llvm::Value *> sources;
  auto *argument = llvm::dyn_cast<llvm::Argument>(&pointer);
  auto *call = llvm::dyn_cast<llvm::CallBase>(&pointer);
  if (llvm::isa<llvm::GEPOperator>(pointer) || isThreadLocalAddress(pointer)) {
    sources.push_back(llvm::cast<llvm::User>(pointer).getOperand(0));
  } else if (auto *phi = llvm::dyn_cast<llvm::PHINode>(&pointer)) {
    llvm::append_range(sources, phi->incoming_values());
  } else if (auto *choice = llvm::dyn_cast<llvm::SelectInst>(&pointer)) {
    sources = {choice->getTrueValue(), choice->getFalseValue()};
  } else if (argument != nullptr && !world.isEntry(*argument->getParent())) {
    for (const llvm::CallBase *caller : directCallsOf(*argument->getParent())) {
      if (bodyOf(*caller) == nullptr)
        return std::nullopt;
      sources.push_back(caller->getArgOperand(argument->getArgNo()));
    }
  } else if (call != nullptr && bodyOf(*call) != nullptr) {
    for (const llvm::ReturnInst *exit : returnsOf(*bodyOf(*call)))
      sources.push_back(exit->getReturnValue());
  } else {
    return std::nullopt;
  }
  return sources;
}

} // namespace

const Object &Objects::objectOf(llvm::Value &variable) {
  constexpr std::uint64_t largest = std::uint64_t{1} << 32;
  const auto [known, isNew] = objects_.try_emplace(&variable);
  Object &object = known->second;
  if (!isNew)
    return object;
  object.variable = &variable;
  const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(&variable);
  const auto *local = llvm::dyn_cast<llvm::AllocaInst>(&variable);
  llvm::Type *type = global != nullptr ? global->getValueType() : local->getAllocatedType();
  object.isSeen = global != nullptr
                      ? global->hasDefinitiveInitializer() && !isPlacedByHand(*global) &&
                            (global->isConstant() || !world_.isExposed(*global))
                      : !local->isArrayAllocation() && !type->isScalableTy();
  if (!object.isSeen)
    return object;
  const std::uint64_t size = world_.module.getDataLayout().getTypeAllocSize(type);
  object.size = static_cast<std::int64_t>(size);
  if (size > largest || !Tracker(world_, object, type).run())
    object.isSeen = false;
  else if (global != nullptr && global->isConstant())
    object.isSeen = true;
  return object;
}

std::optional<llvm::SmallVector<Cells, 2>> Objects::cellsAt(llvm::Value &pointer) {
  llvm::SmallVector<Cells, 2> cells;
  llvm::SetVector<llvm::Value *> origins;
  origins.insert(&pointer);
  for (std::size_t next = 0; next < origins.size(); ++next) {
    llvm::Value &origin = *origins[next];
    if (llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(origin)) {
      const Object &object = objectOf(origin);
      if (!object.isSeen || !object.pointers.contains(&pointer))
        return std::nullopt;
      cells.push_back({&object, object.pointers.lookup(&pointer)});
      continue;
    }
    const auto sources = sourcesOf(origin, world_);
    if (!sources || origins.size() > mostOrigins)
      return std::nullopt;
    origins.insert_range(*sources);
  }
  return cells.empty() ? std::nullopt : std::optional(cells);
}

bool overlaps(const Write &write, const Cells &cells, std::int64_t size) {
  const auto starts = cells.offsets.between(0, cells.object->size - size);
  return !starts || llvm::any_of(*starts, [&](std::int64_t start) {
    const auto hits =
        write.offsets.between(write.size ? start - *write.size + 1 : 0, start + size - 1);
    return !hits || !hits->empty();
  });
}

} // namespace scevd
