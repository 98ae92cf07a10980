// An iterator that is no pointer gets two shadows: its position, and the version of its container
// in which that position is true. Two iterators are equal just if their positions are, provided
// that the container still has the version of both. Only a working copy can tell that, so the
// comparison stays behind a call; see ir/versions.h.

#include "analysis/library/positions.h"

#include "analysis/ir/tags.h"
#include "analysis/ir/versions.h"
#include "analysis/library/cells.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace scevd {
namespace {

/// The same word, before it was passed as a number or in a pair.
llvm::Value *unwrapped(llvm::Value *word) {
  while (true) {
    auto *part = llvm::dyn_cast<llvm::ExtractValueInst>(word);
    llvm::Value *inner =
        part != nullptr ? llvm::FindInsertedValue(part->getAggregateOperand(), part->getIndices())
                        : nullptr;
    if (auto *cast = llvm::dyn_cast<llvm::CastInst>(word);
        cast != nullptr && cast->isNoopCast(cast->getDataLayout()))
      inner = cast->getOperand(0);
    if (inner == nullptr)
      return word;
    word = inner;
  }
}

/// The origins that the word comes from. None if it may come from anything else.
llvm::SmallVector<llvm::CallBase *> originsOf(llvm::Value *word) {
  llvm::SmallVector<llvm::CallBase *> origins;
  llvm::SmallSetVector<llvm::Value *, 8> reached;
  reached.insert(unwrapped(word));
  for (std::size_t next = 0; next < reached.size(); ++next) {
    llvm::Value &each = *reached[next];
    if (llvm::CallBase *origin = asMarker(each, ModelMarker::Origin))
      origins.push_back(origin);
    else if (asMarker(each, ModelMarker::Step) != nullptr ||
             asMarker(each, ModelMarker::Successor) != nullptr)
      reached.insert(unwrapped(llvm::cast<llvm::CallBase>(each).getArgOperand(0)));
    else if (auto *phi = llvm::dyn_cast<llvm::PHINode>(&each))
      reached.insert_range(llvm::map_range(phi->incoming_values(), unwrapped));
    else
      return {};
  }
  return origins;
}

class Shadows {
public:
  void rewrite(llvm::CallBase &equal, const llvm::DominatorTree &tree) {
    const auto origins = originsOf(equal.getArgOperand(0));
    const auto others = originsOf(equal.getArgOperand(1));
    const auto *first =
        llvm::find_if(origins, [&](auto *each) { return tree.dominates(each, &equal); });
    auto *read = first != origins.end() ? llvm::dyn_cast<llvm::LoadInst>((*first)->getArgOperand(0))
                                        : nullptr;
    if (read == nullptr || others.empty() ||
        llvm::any_of(llvm::concat<llvm::CallBase *const>(origins, others), [&](auto *each) {
          return each->getArgOperand(0)->getType() != read->getType();
        }))
      return;
    versionType_ = read->getType();
    const Shadow left = of(equal.getArgOperand(0));
    const Shadow right = of(equal.getArgOperand(1));
    ModelBuilder b(equal);
    llvm::Instruction *now = b.Insert(read->clone());
    auto *byPosition =
        b.Insert(new llvm::ICmpInst(llvm::CmpInst::ICMP_EQ, left.position, right.position));
    llvm::CallInst *guarded =
        b.marker(versionGuard, *b.getInt1Ty(), {byPosition, left.version, now, right.version, now});
    for (llvm::Instruction *added :
         {static_cast<llvm::Instruction *>(byPosition), static_cast<llvm::Instruction *>(guarded)})
      tag(*added, Tag::Inlined);
    equal.replaceAllUsesWith(guarded);
    equal.eraseFromParent();
  }

private:
  struct Shadow {
    llvm::Value *position = nullptr;
    llvm::Value *version = nullptr;
  };

  Shadow of(llvm::Value *wrapped) {
    llvm::Value &word = *unwrapped(wrapped);
    if (const auto known = shadows_.find(&word); known != shadows_.end())
      return known->second;
    if (auto *phi = llvm::dyn_cast<llvm::PHINode>(&word))
      return ofJoin(*phi);
    auto &call = llvm::cast<llvm::CallBase>(word);
    if (asMarker(call, ModelMarker::Origin) != nullptr)
      return {call.getArgOperand(1), call.getArgOperand(0)};
    Shadow shadow = of(call.getArgOperand(0));
    if (const auto known = shadows_.find(&word); known != shadows_.end())
      return known->second;
    ModelBuilder b(call);
    llvm::Instruction *added = nullptr;
    if (asMarker(call, ModelMarker::Step) != nullptr)
      shadow.position = added =
          b.Insert(llvm::BinaryOperator::CreateAdd(shadow.position, call.getArgOperand(1)));
    else
      shadow.version = added =
          b.marker(versionGuard, *shadow.version->getType(),
                   {call.getArgOperand(2), shadow.version, call.getArgOperand(1)});
    tag(*added, Tag::Inlined);
    return shadows_[&word] = shadow;
  }

  Shadow ofJoin(llvm::PHINode &phi) {
    ModelBuilder b(phi);
    llvm::PHINode *position = b.CreatePHI(b.sizeType(), phi.getNumIncomingValues(), phi.getName());
    llvm::PHINode *version = b.CreatePHI(versionType_, phi.getNumIncomingValues(), phi.getName());
    shadows_[&phi] = {position, version};
    for (const auto [value, block] : llvm::zip(phi.incoming_values(), phi.blocks())) {
      const Shadow incoming = of(value);
      position->addIncoming(incoming.position, block);
      version->addIncoming(incoming.version, block);
    }
    return {position, version};
  }

  llvm::Type *versionType_ = nullptr;
  llvm::DenseMap<const llvm::Value *, Shadow> shadows_;
};

llvm::SmallVector<llvm::CallBase *> callsOf(llvm::Function &function, llvm::StringRef marker) {
  llvm::SmallVector<llvm::CallBase *> calls;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (llvm::CallBase *call = asMarker(instruction, marker))
      calls.push_back(call);
  return calls;
}

/// The position that an iterator was given just before, so that its container is still the same.
llvm::Value *freshPosition(llvm::Value *word, const llvm::Instruction &use) {
  const llvm::CallBase *origin = asMarker(*unwrapped(word), ModelMarker::Origin);
  const bool isFresh =
      origin != nullptr && origin->getParent() == use.getParent() &&
      std::none_of(origin->getIterator(), use.getIterator(), [](const llvm::Instruction &each) {
        const auto *call = llvm::dyn_cast<llvm::CallBase>(&each);
        return call != nullptr
                   ? !call->onlyAccessesInaccessibleMemory() && !call->isLifetimeStartOrEnd()
                   : hasTag(each, Tag::Cell) && each.mayWriteToMemory();
      });
  return isFresh ? origin->getArgOperand(1) : nullptr;
}

} // namespace

void compareByPosition(llvm::Function &function) {
  // No position is below 0.
  for (llvm::CallBase *distance : callsOf(function, ModelMarker::Distance))
    if (llvm::Value *last = freshPosition(distance->getArgOperand(1), *distance))
      distance->replaceAllUsesWith(last);
  const auto comparisons = callsOf(function, ModelMarker::Equal);
  if (comparisons.empty())
    return;
  const llvm::DominatorTree tree(function);
  Shadows shadows;
  for (llvm::CallBase *equal : comparisons)
    shadows.rewrite(*equal, tree);
}

void removePins(llvm::Function &function) {
  for (llvm::CallBase *pin : callsOf(function, ModelMarker::Pin))
    pin->eraseFromParent();
}

} // namespace scevd
