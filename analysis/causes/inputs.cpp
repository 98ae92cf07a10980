#include "analysis/causes/inputs.h"

#include "analysis/bounds/count.h"
#include "analysis/ir/aliasing.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/trust.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace scevd {
namespace {

/// Whether nothing is known of it. The library's results have limits.
bool isForeign(const llvm::Function &callee) {
  return !callee.isIntrinsic() && !isInSight(callee) && !callee.hasFnAttribute(Label::StandIn) &&
         !callee.hasFnAttribute(Label::Model) && !hasLibraryName(callee);
}

/// Unknown code may store anything, so what it leaves is an input too.
bool storesItsOwnChoice(const llvm::Instruction &writer) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&writer);
  return call == nullptr || call->onlyAccessesArgMemory() || call->getCalledFunction() == nullptr ||
         !isForeign(*call->getCalledFunction());
}

bool readOnePlace(const llvm::Value &one, const llvm::Value &other) {
  const auto *first = llvm::dyn_cast<llvm::LoadInst>(&one);
  const auto *second = llvm::dyn_cast<llvm::LoadInst>(&other);
  return first != nullptr && second != nullptr &&
         first->getPointerOperand()->getPointerOffsetFrom(second->getPointerOperand(),
                                                          first->getDataLayout()) == 0;
}

using Objects = llvm::SmallVector<const llvm::Value *>;

Objects objectsOf(const llvm::Value &value) {
  Objects objects;
  if (value.getType()->isPointerTy())
    llvm::getUnderlyingObjects(&value, objects);
  return objects;
}

/// The objects that a load or a call is aimed at, and those that the function compares their
/// addresses with.
Objects objectsReadBy(const llvm::Instruction &reader) {
  Objects objects;
  for (const llvm::Value *operand : reader.operand_values())
    if (!llvm::isa<llvm::Function, llvm::PoisonValue>(operand))
      llvm::append_range(objects, objectsOf(*operand));
  for (const llvm::Instruction &each : llvm::instructions(*reader.getFunction()))
    if (llvm::isa<llvm::ICmpInst>(each)) {
      Objects both = objectsOf(*each.getOperand(0));
      llvm::append_range(both, objectsOf(*each.getOperand(1)));
      if (llvm::any_of(both, [&](auto *one) { return llvm::is_contained(objects, one); }))
        llvm::copy_if(both, std::back_inserter(objects),
                      [](auto *one) { return !llvm::isa<llvm::ConstantData>(one); });
    }
  return objects;
}

/// Whether a write is aimed at an object that is read, and does not merely risk hitting it.
bool aimsAt(const llvm::Instruction &writer, const Objects &read) {
  const bool isCall = llvm::isa<llvm::CallBase>(writer);
  const auto isRead = [&](const llvm::Value *other) {
    // A local that a call is given may hold a pointer to the object.
    return (isCall && llvm::isa<llvm::AllocaInst>(other)) || llvm::any_of(read, [&](auto *one) {
             return one == other || readOnePlace(*one, *other);
           });
  };
  return llvm::any_of(writer.operand_values(),
                      [&](auto *operand) { return llvm::any_of(objectsOf(*operand), isRead); }) ||
         (isCall && llvm::any_of(read, llvm::IsaPred<llvm::GlobalVariable>));
}

bool areApart(const llvm::Value &one, const llvm::Value &other) {
  const auto *first = llvm::dyn_cast<llvm::LoadInst>(&one);
  const auto *second = llvm::dyn_cast<llvm::LoadInst>(&other);
  if (first == nullptr || second == nullptr)
    return false;
  const llvm::DataLayout &layout = first->getDataLayout();
  const std::optional<std::int64_t> lead =
      first->getPointerOperand()->getPointerOffsetFrom(second->getPointerOperand(), layout);
  const llvm::LoadInst *lower = lead < 0 ? first : second;
  return lead && std::cmp_greater_equal(
                     std::abs(*lead), layout.getTypeStoreSize(lower->getType()).getKnownMinValue());
}

class Reach {
public:
  Reach(LoopModel &model, llvm::ArrayRef<llvm::Value *> inputs)
      : model_(model), lifter_(model.lifter()), inputs_(inputs) {
    for (const llvm::Value *input : inputs)
      if (const auto *reader = llvm::dyn_cast<llvm::Instruction>(input))
        objects_[input] = objectsReadBy(*reader);
    areStored_ = llvm::any_of(lifter_.copy().analyses().writers(), [&](auto *each) {
      const auto *store = llvm::dyn_cast<llvm::StoreInst>(each);
      return store != nullptr && !model.loop().contains(store) &&
             dependsOnInputs(*store->getValueOperand());
    });
  }

  /// Whether each input can be chosen by itself.
  [[nodiscard]] bool areIndependent() const {
    return llvm::all_of(inputs_, [&](const llvm::Value *one) {
      return llvm::none_of(inputs_,
                           [&](auto *other) { return other != one && maySee(*one, *other); });
    });
  }

  /// Searches backwards for one path from the entry whose tests can all hold together.
  bool isReached(llvm::BasicBlock &block, const Facts &later) {
    constexpr unsigned mostSteps = 2000;
    if (++steps_ > mostSteps || mayStopIn(block) || dividesByZero(block) ||
        !onPath_.insert(&block).second)
      return false;
    const bool found =
        block.isEntryBlock() || llvm::any_of(llvm::predecessors(&block), [&](auto *from) {
          Facts path = later;
          return !onPath_.contains(from) && isOpen(*from, block, path) && isReached(*from, path);
        });
    onPath_.erase(&block);
    return found;
  }

  bool isOpen(llvm::BasicBlock &from, const llvm::BasicBlock &to, Facts &path) {
    llvm::Instruction &last = *from.getTerminator();
    const llvm::Loop *left = lifter_.copy().analyses().loops.getLoopFor(&from);
    for (; left != nullptr && !left->contains(&to); left = left->getParentLoop()) {
      if (left->getExitingBlock() == &from && left->getUniqueExitBlock() != nullptr &&
          !left->contains(&model_.loop()))
        return countRuns(model_.function().of(*left), *left->getHeader()).ceiling ||
               !dependsOnInputs(last);
      llvm::SmallVector<llvm::BasicBlock *> exiting;
      left->getExitingBlocks(exiting);
      if (llvm::any_of(exiting,
                       [&](auto *each) { return dependsOnInputs(*each->getTerminator()); }))
        return false;
    }
    if (const auto tests = conditionsToReach(last, [&](auto *each) { return each == &to; }))
      return llvm::all_of(*tests, [&](const Comparison &test) { return mayHold(test, path); });
    auto *choice = llvm::dyn_cast<llvm::SwitchInst>(&last);
    if (choice == nullptr)
      return true;
    return llvm::any_of(choice->cases(), [&](auto &each) {
      return each.getCaseSuccessor() == &to &&
             mayHold({llvm::CmpInst::ICMP_EQ, choice->getCondition(), each.getCaseValue()}, path);
    });
  }

  bool dividesByZero(llvm::BasicBlock &block) {
    return llvm::any_of(block, [&](llvm::Instruction &each) {
      Premises ignored;
      return each.isIntDivRem() && lifter_.canLift(each) &&
             lifter_.lift(*each.getOperand(1), Sign::Unsigned, ignored).is(0);
    });
  }

  /// Whether a callee in sight is given an input, and may refuse it.
  [[nodiscard]] bool mayStopIn(const llvm::BasicBlock &block) const {
    return llvm::any_of(block, [&](const llvm::Instruction &each) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(&each);
      return call != nullptr && call->getCalledFunction() != nullptr && !call->willReturn() &&
             isInSight(*call->getCalledFunction()) && llvm::any_of(call->args(), [&](auto &passed) {
               return areStored_ || dependsOnInputs(*passed);
             });
    });
  }

private:
  /// Adds the test to those of the path, if it may hold beside them.
  bool mayHold(const Comparison &test, Facts &path) {
    if (!lifter_.canLift(*test.left))
      return !dependsOnInputs(*test.left) && !dependsOnInputs(*test.right);
    Premises ignored;
    const Relation relation = lifter_.lift(test, ignored);
    if (const std::optional<bool> holds = relation.decidedBy({}))
      return *holds;
    // The model's facts hold the tests that all paths share, so they prove nothing here.
    if (relation.decidedBy(path) == false || relation.difference.any([&](const Atom &atom) {
          const llvm::Value *value = atom.symbol ? lifter_.meaningOf(atom).value : nullptr;
          return atom.op == Op::Product || (value != nullptr && dependsOnInputs(*value));
        }))
      return false;
    relation.addTo(path);
    return !path.contradictory();
  }

  [[nodiscard]] bool dependsOnInputs(const llvm::Value &value) const {
    const llvm::DominatorTree &tree = lifter_.copy().analyses().dominators;
    const llvm::LoopInfo &loops = lifter_.copy().analyses().loops;
    llvm::SmallSetVector<const llvm::Value *, 16> slice;
    slice.insert(&value);
    for (std::size_t next = 0; next < slice.size(); ++next) {
      const auto *instruction = llvm::dyn_cast<llvm::Instruction>(slice[next]);
      if (llvm::any_of(inputs_, [&](auto *input) { return maySee(*slice[next], *input); }))
        return true;
      if (instruction == nullptr)
        continue;
      if (areStored_ && instruction->mayReadFromMemory())
        return true;
      slice.insert_range(instruction->operand_values());
      // A join depends on the branches that choose among its values.
      if (const auto *join = llvm::dyn_cast<llvm::PHINode>(instruction);
          join != nullptr && tree.isReachableFromEntry(join->getParent())) {
        slice.insert(tree[join->getParent()]->getIDom()->getBlock()->getTerminator());
        // A counter's later values depend on every test that may end its loop before them.
        llvm::SmallVector<llvm::BasicBlock *> exiting;
        if (loops.isLoopHeader(join->getParent()))
          loops.getLoopFor(join->getParent())->getExitingBlocks(exiting);
        for (const llvm::BasicBlock *block : exiting)
          slice.insert(block->getTerminator());
      }
    }
    return false;
  }

  /// Another read of the same object, a call that is given it, or another call of the same function
  /// may see the input.
  [[nodiscard]] bool maySee(const llvm::Value &value, const llvm::Value &input) const {
    const auto objects = objects_.find(&input);
    if (&value == &input || objects == objects_.end() ||
        !llvm::isa<llvm::LoadInst, llvm::CallBase>(value))
      return &value == &input;
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&value);
    // What a model leaves open, such as a capacity, the real container keeps in step with its size.
    if (call != nullptr && call->hasFnAttr(Label::Model) && hasTag(input, Tag::Cell))
      return true;
    if (const auto *own = llvm::dyn_cast<llvm::CallBase>(&input);
        own != nullptr && call != nullptr && own->getCalledOperand() == call->getCalledOperand())
      return true;
    // A class keeps its members in step, as a vector does its size and its capacity.
    const bool isApart = areApart(value, input) && !hasTag(input, Tag::Inlined);
    return !objects->second.empty() && !isApart &&
           aimsAt(llvm::cast<llvm::Instruction>(value), objects->second);
  }

  LoopModel &model_;
  Lifter &lifter_;
  llvm::ArrayRef<llvm::Value *> inputs_;
  std::map<const llvm::Value *, Objects> objects_;
  /// Whether any read may see them.
  bool areStored_ = false;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> onPath_;
  unsigned steps_ = 0;
};

/// Whether a load or `strlen` reads what the caller has set, or unknown code.
bool readsCallersMemory(const llvm::Instruction &reader, LoopModel &model, unsigned depth = 0) {
  constexpr unsigned deepest = 4;
  const Objects read = objectsReadBy(reader);
  const auto isCallers = [&](const llvm::Value *object) {
    if (const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(object))
      return !global->isConstant() && llvm::isa<llvm::LoadInst>(reader);
    const auto *pointer = llvm::dyn_cast<llvm::LoadInst>(object);
    return llvm::isa<llvm::Argument>(object) || (pointer != nullptr && depth < deepest &&
                                                 readsCallersMemory(*pointer, model, depth + 1));
  };
  WorkingCopy &copy = model.function().copy;
  Aliasing aliasing(copy.function(), copy.analyses());
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&reader);
  const auto sets = [&](const llvm::Instruction &each) {
    bool usedTypes = false;
    return &each != &reader && !model.loop().contains(&each) && aimsAt(each, read) &&
           (load == nullptr ||
            (storesItsOwnChoice(each) && aliasing.mayChange(each, *load, usedTypes))) &&
           llvm::isPotentiallyReachable(&each, &reader, nullptr, &copy.analyses().dominators);
  };
  return llvm::all_of(read, isCallers) &&
         llvm::none_of(llvm::make_pointee_range(copy.analyses().writers()), sets);
}

} // namespace

bool isInput(const llvm::Value &value, LoopModel &model) {
  WorkingCopy &copy = model.function().copy;
  // The copy may have hidden its callee.
  if (const auto *call = llvm::dyn_cast_or_null<llvm::CallBase>(copy.writtenOf(value))) {
    const llvm::Function *callee = call->getCalledFunction();
    if (callee == nullptr || callee->getName() != "strlen")
      return callee != nullptr && isForeign(*callee) && !call->getType()->isPointerTy();
  } else if (!llvm::isa<llvm::LoadInst>(value)) {
    return llvm::isa<llvm::Argument>(value);
  }
  return readsCallersMemory(llvm::cast<llvm::Instruction>(value), model);
}

bool isReached(LoopModel &model, llvm::ArrayRef<llvm::Value *> inputs) {
  Reach reach(model, inputs);
  const auto dividesByZero = [&](llvm::BasicBlock *block) { return reach.dividesByZero(*block); };
  return reach.areIndependent() && llvm::none_of(model.loop().blocks(), dividesByZero) &&
         reach.isReached(*model.loop().getLoopPreheader(), model.facts());
}

} // namespace scevd
