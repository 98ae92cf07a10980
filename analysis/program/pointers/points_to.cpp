#include "analysis/program/pointers/points_to.h"

#include "analysis/ir/analyses.h"
#include "analysis/program/pointers/allocators.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace scevd {
namespace {

using Node = FlowGraph::Node;
using Access = FlowGraph::Access;
using Reach = Access::Reach;
constexpr Node outside = FlowGraph::outside;

Access elementAccess(const llvm::Instruction &instruction, Node value = outside) {
  const llvm::TypeSize size =
      instruction.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&instruction));
  return {llvm::isa<llvm::StoreInst>(instruction), value, Reach::Element,
          size.isScalable() ? std::nullopt : std::optional<std::int64_t>(size.getFixedValue())};
}

std::optional<std::int64_t> lengthOf(const llvm::MemIntrinsic &bulk) {
  const auto *length = llvm::dyn_cast<llvm::ConstantInt>(bulk.getLength());
  return length != nullptr && length->getValue().isIntN(32)
             ? std::optional<std::int64_t>(length->getZExtValue())
             : std::nullopt;
}

bool isZero(const llvm::Value &value) {
  const auto *constant = llvm::dyn_cast<llvm::Constant>(&value);
  return constant != nullptr && constant->isNullValue();
}

/// The longest string that starts anywhere in a constant.
std::uint32_t longestStringIn(const llvm::Constant &data) {
  if (data.isNullValue() && data.getType()->getArrayNumElements() > 0)
    return 0;
  const auto *bytes = llvm::dyn_cast<llvm::ConstantDataArray>(&data);
  if (bytes == nullptr || !bytes->isString() || bytes->getAsString().back() != '\0')
    return Targets::noString;
  std::size_t longest = 0;
  for (const llvm::StringRef part : llvm::split(bytes->getAsString(), '\0'))
    longest = std::max(longest, part.size());
  return std::min<std::size_t>(longest, Targets::noString);
}

bool isText(const llvm::GlobalVariable &variable) {
  const llvm::Type *type = variable.getValueType();
  return variable.isConstant() && type->isArrayTy() &&
         type->getArrayElementType()->isIntegerTy(8) &&
         llvm::isa<llvm::ConstantData>(variable.getInitializer());
}

/// The slot of a pure virtual function holds one that ends the program.
bool isPureVirtual(const llvm::Value &value) {
  const auto *function = llvm::dyn_cast<llvm::Function>(&value);
  return function != nullptr && function->isDeclaration() &&
         function->getName() == "__cxa_pure_virtual";
}

} // namespace

/// Turns the module into inclusions.
class PointsTo::Builder {
public:
  Builder(PointsTo &result, const World &world, bool trustsLibrary)
      : result_(result), graph_(result.graph_), world_(world),
        layout_(world.module.getDataLayout()), trustsLibrary_(trustsLibrary) {}

  void run() {
    for (llvm::Function &function : world_.module)
      declare(function);
    for (llvm::GlobalVariable &variable : world_.module.globals())
      declare(variable);
    for (llvm::GlobalValue &global : world_.module.global_values())
      define(global);
    graph_.solve();
    // An address that is taken and never called must be called in some way that is not seen.
    for (const auto [index, region] : llvm::enumerate(graph_.regions()))
      if (region.function && !region.isCalledIndirectly &&
          world_.isEntry(*llvm::cast<llvm::Function>(region.origin)))
        graph_.escape(index);
    graph_.solve();
  }

private:
  unsigned addRegion(FlowGraph::Region region) {
    llvm::Value &origin = *region.origin;
    const unsigned index = regions_[&origin] = graph_.addRegion(std::move(region));
    graph_.point(result_.nodes_[&origin] =
                     llvm::isa<llvm::Constant>(origin) ? graph_.addNode() : nodeOf(origin),
                 {index});
    if (world_.hasTeams)
      graph_.escape(index);
    return index;
  }

  void declare(llvm::Function &function) {
    if (!hasKnownBody(function)) {
      for (llvm::Argument &parameter : function.args())
        graph_.flow(outside, nodeOf(parameter));
      return;
    }
    FlowGraph::Signature signature{function.getFunctionType()};
    for (llvm::Argument &parameter : function.args())
      signature.arguments.push_back(nodeOf(parameter));
    if (function.getReturnType()->isPointerTy())
      signature.result = graph_.addNode();
    const unsigned index = addRegion({.origin = &function, .function = std::move(signature)});
    if (world_.isEnteredUnseen(function))
      graph_.escape(index);
  }

  void declare(llvm::GlobalVariable &variable) {
    if (!variable.hasDefinitiveInitializer() || isPlacedByHand(variable))
      return;
    if (isText(variable)) {
      graph_.pointToText(result_.nodes_[&variable] = graph_.addNode(),
                         {longestStringIn(*variable.getInitializer()),
                          variable.getValueType()->getArrayNumElements()});
      return;
    }
    const unsigned index = addRegion({&variable, variable.getValueType(), variable.isConstant()});
    // What nothing names is there for the linker or the hardware.
    if (world_.isExposed(variable) || variable.use_empty())
      graph_.escape(index);
  }

  void define(llvm::GlobalValue &global) {
    auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
    if (variable != nullptr && regions_.contains(variable))
      initialise(regions_.at(variable), {}, *variable->getInitializer());
    else
      releaseOperands(global);
    if (auto *function = llvm::dyn_cast<llvm::Function>(&global)) {
      nullIsAnAddress_ = function->nullPointerIsDefined();
      for (llvm::Instruction &instruction : llvm::instructions(*function))
        visit(instruction);
      nullIsAnAddress_ = false;
    }
  }

  void initialise(unsigned region, const Offsets &at, llvm::Constant &value) {
    constexpr unsigned mostApart = 16;
    if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value))
      return;
    llvm::Type *type = value.getType();
    if (!llvm::isa<llvm::ConstantStruct, llvm::ConstantArray>(value)) {
      graph_.connect(region, {at, layout_.getTypeStoreSize(type)}, true, nodeOf(value));
      return;
    }
    auto *record = llvm::dyn_cast<llvm::StructType>(type);
    const auto shifted = [&](unsigned index) {
      const auto by = static_cast<std::int64_t>(
          record != nullptr ? layout_.getStructLayout(record)->getElementOffset(index)
                            : layout_.getTypeAllocSize(type->getArrayElementType()) * index);
      return Offsets{at.first + by, *at.last + by, at.stride};
    };
    const unsigned parts = value.getNumOperands();
    for (unsigned index = 0; index < parts; ++index)
      initialise(region,
                 record == nullptr && parts > mostApart
                     ? at.joined(shifted(1)).joined(shifted(parts - 1))
                     : shifted(index),
                 *value.getAggregateElement(index));
  }

  /// `outside` for what is no pointer. The addresses in such a constant escape.
  Node nodeOf(llvm::Value &value) {
    auto *constant = llvm::dyn_cast<llvm::Constant>(&value);
    if ((constant == nullptr && !value.getType()->isPointerTy()) ||
        (llvm::isa<llvm::ConstantData>(value) && !value.getType()->isPointerTy()))
      return outside;
    if (llvm::isa<llvm::ConstantPointerNull>(value) &&
        (nullIsAnAddress_ || value.getType()->getPointerAddressSpace() != 0))
      return outside;
    if (const auto known = result_.nodes_.find(&value); known != result_.nodes_.end())
      return known->second;
    const auto *step = llvm::dyn_cast<llvm::GEPOperator>(&value);
    const bool isFollowed =
        value.getType()->isPointerTy() &&
        (constant == nullptr
             ? llvm::isa<llvm::Instruction, llvm::Argument>(value)
             : step != nullptr || llvm::isa<llvm::ConstantData>(value) || isPureVirtual(value));
    const Node node = result_.nodes_[&value] = isFollowed ? graph_.addNode() : outside;
    if (constant != nullptr && step != nullptr && isFollowed)
      visitStep(*step, node);
    else if (constant != nullptr && !llvm::isa<llvm::GlobalValue>(value))
      releaseOperands(*constant);
    return node;
  }

  void releaseOperands(llvm::User &user) {
    for (llvm::Value *operand : user.operand_values())
      if (operand != nullptr)
        graph_.flow(nodeOf(*operand), outside);
  }

  void visitStep(const llvm::GEPOperator &step, Node node) {
    llvm::Value &base = *step.getOperand(0);
    for (const llvm::Use &index : step.indices())
      nodeOf(*index);
    graph_.flow(isZero(base) ? outside : nodeOf(base), node, &step);
  }

  void visit(llvm::Instruction &instruction) {
    llvm::append_range(result_.writes_, ownWritesOf(instruction));
    const Node node = nodeOf(instruction);
    if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      visitCall(*call);
    } else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
      visitAccess(instruction);
    } else if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      const bool isPlain =
          !local->isArrayAllocation() && !local->getAllocatedType()->isScalableTy();
      addRegion({local, isPlain ? local->getAllocatedType() : nullptr});
    } else if (llvm::isa<llvm::GetElementPtrInst>(instruction) && node != outside) {
      visitStep(llvm::cast<llvm::GEPOperator>(instruction), node);
    } else if (llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::FreezeInst>(instruction)) {
      for (llvm::Value *operand : instruction.operand_values())
        if (const Node from = nodeOf(*operand); operand->getType() == instruction.getType())
          graph_.flow(from, node);
    } else if (llvm::isa<llvm::ReturnInst>(instruction) && instruction.getNumOperands() > 0) {
      graph_.flow(nodeOf(*instruction.getOperand(0)),
                  signatureOf(*instruction.getFunction()).result);
    } else if (isOnlyCompared(instruction)) {
      for (llvm::Value *operand : instruction.operand_values())
        nodeOf(*operand);
    } else {
      releaseOperands(instruction);
      graph_.flow(outside, node);
    }
  }

  /// The difference of two pointers into one object gives no way to reach it.
  static bool isOnlyCompared(const llvm::Instruction &instruction) {
    return llvm::isa<llvm::ICmpInst>(instruction) ||
           (llvm::isa<llvm::PtrToIntInst>(instruction) &&
            llvm::all_of(instruction.users(), [](const llvm::User *user) {
              return hasTag(*user, Tag::PointerDifference);
            }));
  }

  void visitAccess(llvm::Instruction &instruction) {
    auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    llvm::Value &moved = store != nullptr ? *store->getValueOperand() : instruction;
    const Node value = nodeOf(moved);
    const Node pointer = nodeOf(*llvm::getLoadStorePointerOperand(&instruction));
    if (instruction.isVolatile())
      graph_.flow(store != nullptr ? value : outside, store != nullptr ? outside : value);
    if (!isZero(moved) || nullIsAnAddress_)
      addAccess(pointer, elementAccess(instruction, value));
  }

  void addAccess(Node pointer, const Access &access) {
    if (pointer != outside)
      graph_.access(pointer, access);
    else if (access.isWrite)
      graph_.flow(access.value, outside);
    else
      graph_.flow(outside, access.value);
  }

  [[nodiscard]] const FlowGraph::Signature &signatureOf(const llvm::Function &function) const {
    static const FlowGraph::Signature unknown;
    const auto region = regions_.find(&function);
    return region != regions_.end() ? *graph_.regions()[region->second].function : unknown;
  }

  void visitCall(llvm::CallBase &call) {
    FlowGraph::Signature signature{call.getFunctionType(), {}, nodeOf(call)};
    for (const llvm::Use &operand : call.data_ops())
      if (call.isArgOperand(&operand))
        signature.arguments.push_back(nodeOf(*operand));
      else
        graph_.flow(nodeOf(*operand), outside);
    if (trustsLibrary_ && visitAllocation(call, signature))
      return;
    if (const llvm::Function *callee = bodyOf(call))
      graph_.bind(signature, signatureOf(*callee));
    else if (call.getCalledFunction() != nullptr)
      visitDeclared(call, signature);
    else if (const Node callee = nodeOf(*call.getCalledOperand());
             callee == outside || llvm::isa<llvm::ConstantData>(call.getCalledOperand()))
      graph_.bind(signature, {});
    else
      graph_.call(callee, std::move(signature));
  }

  bool visitAllocation(llvm::CallBase &call, FlowGraph::Signature &signature) {
    const Allocators::Role role = allocators_.roleOf(call);
    if (role == Allocators::Role::None)
      return false;
    result_.trust_ = Trust::Library;
    if (role != Allocators::Role::Frees)
      addRegion({&call});
    // One region stands for the old object and the new, which has the same contents.
    if (role == Allocators::Role::Reallocates)
      graph_.flow(signature.arguments.front(), signature.result);
    if (const llvm::Function *wrapper = bodyOf(call)) {
      signature.result = graph_.addNode();
      graph_.bind(signature, signatureOf(*wrapper));
    }
    return true;
  }

  void visitDeclared(llvm::CallBase &call, const FlowGraph::Signature &signature) {
    const auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&call);
    if (call.getIntrinsicID() == llvm::Intrinsic::threadlocal_address) {
      graph_.flow(signature.arguments.front(), signature.result);
      return;
    }
    if (bulk != nullptr && !call.hasFnAttr(Label::Defined)) {
      visitBulk(*bulk, signature);
      return;
    }
    if (call.isLifetimeStartOrEnd() ||
        (trustIn(call) == Trust::NoInterposition && call.use_empty()))
      return;
    graph_.flow(outside, signature.result);
    for (const auto [index, pointer] : llvm::enumerate(signature.arguments)) {
      const bool onlyReads = call.onlyReadsMemory(index) || call.onlyReadsMemory();
      if (pointer == outside || trustIn(call) != Trust::Library || !call.doesNotCapture(index) ||
          !(onlyReads || trustsLibrary_)) {
        graph_.flow(pointer, outside);
        continue;
      }
      graph_.access(pointer, {.isWrite = false});
      if (!onlyReads) {
        graph_.access(pointer, {.isWrite = true});
        result_.trust_ = Trust::Library;
      }
    }
  }

  /// A short copy goes word by word, which keeps a struct's members apart.
  void visitBulk(const llvm::MemIntrinsic &bulk, const FlowGraph::Signature &signature) {
    constexpr std::int64_t mostWords = 32;
    const std::optional<std::int64_t> length = lengthOf(bulk);
    const Node target = signature.arguments[0];
    if (!llvm::isa<llvm::MemTransferInst>(bulk)) {
      if (!isZero(*bulk.getArgOperand(1)) || nullIsAnAddress_)
        addAccess(target, {true, outside, Reach::Bulk, length});
      return;
    }
    const auto copy = [&](std::optional<std::int64_t> size, std::int64_t skipped) {
      const Node moved = bulk.isVolatile() ? outside : graph_.addNode();
      addAccess(signature.arguments[1], {false, moved, Reach::Bulk, size, skipped});
      addAccess(target, {true, moved, Reach::Bulk, size, skipped});
    };
    const std::int64_t word = layout_.getPointerSize();
    if (!length || *length > mostWords * word)
      copy(length, 0);
    else
      for (std::int64_t skipped = 0; skipped < *length; skipped += word)
        copy(std::min(word, *length - skipped), skipped);
  }

  PointsTo &result_;
  FlowGraph &graph_;
  const World &world_;
  const llvm::DataLayout &layout_;
  bool trustsLibrary_;
  bool nullIsAnAddress_ = false;
  Allocators allocators_;
  llvm::DenseMap<const llvm::Value *, unsigned> regions_;
};

PointsTo::PointsTo(const World &world, bool trustsLibrary) : graph_(world.module.getDataLayout()) {
  Builder(*this, world, trustsLibrary).run();
  findShared();
}

void PointsTo::findShared() {
  shared_.resize(graph_.regions().size());
  llvm::SmallVector<unsigned> pending;
  for (const auto [index, region] : llvm::enumerate(graph_.regions()))
    if (llvm::isa<llvm::GlobalVariable>(region.origin))
      pending.push_back(index);
  while (!pending.empty()) {
    const unsigned index = pending.pop_back_val();
    if (shared_.test(index))
      continue;
    shared_.set(index);
    for (const auto &[extent, node] : graph_.regions()[index].written)
      for (const Spot &place : graph_.targetsOf(node).places)
        pending.push_back(place.region);
  }
}

const Targets &PointsTo::of(const llvm::Value &pointer) const {
  return graph_.targetsOf(llvm::isa<llvm::ConstantData>(pointer) ? outside
                                                                 : nodes_.lookup(&pointer));
}

bool PointsTo::isExposed(const Targets &targets) const {
  return targets.isUnknown || llvm::any_of(targets.places, [&](const Spot &place) {
           return regionAt(place).hasEscaped;
         });
}

bool PointsTo::isPrivate(const Targets &targets) const {
  return !isExposed(targets) &&
         llvm::none_of(targets.places, [&](const Spot &place) { return shared_[place.region]; });
}

llvm::SmallVector<llvm::Function *, 2> PointsTo::calleesOf(const llvm::CallBase &call) const {
  if (llvm::Function *callee = bodyOf(call))
    return {callee};
  const Targets &targets = of(*call.getCalledOperand());
  if (call.getCalledFunction() != nullptr || targets.isUnknown || targets.text)
    return {};
  llvm::SmallVector<llvm::Function *, 2> callees;
  for (const Spot &place : targets.places) {
    const FlowGraph::Region &region = regionAt(place);
    if (!region.function || region.function->type != call.getFunctionType())
      return {};
    callees.push_back(llvm::cast<llvm::Function>(region.origin));
  }
  return callees;
}

llvm::SmallVector<PointsTo::Write, 1> ownWritesOf(llvm::Instruction &instruction) {
  if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return {{&instruction, store->getPointerOperand(), elementAccess(instruction)}};
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (const auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
    return {{&instruction, bulk->getRawDest(), {true, outside, Reach::Bulk, lengthOf(*bulk)}}};
  llvm::SmallVector<PointsTo::Write, 1> writes;
  if (call == nullptr || call->getCalledFunction() == nullptr || bodyOf(*call) != nullptr ||
      call->onlyReadsMemory() || call->onlyAccessesInaccessibleMemory())
    return writes;
  for (const llvm::Use &argument : call->args())
    if (argument->getType()->isPtrOrPtrVectorTy() && !isZero(*argument) &&
        !call->onlyReadsMemory(argument.getOperandNo()))
      writes.push_back({&instruction, argument.get(), {.isWrite = true}});
  return writes;
}

} // namespace scevd
