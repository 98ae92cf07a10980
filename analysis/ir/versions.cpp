#include "analysis/ir/versions.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace scevd {
namespace {

/// The one value that reaches a phi by way of other phis, or else the value itself.
const llvm::Value *sourceOf(const llvm::Value *value) {
  const llvm::Value *only = nullptr;
  llvm::SmallSetVector<const llvm::Value *, 8> reached;
  reached.insert(value);
  for (std::size_t next = 0; next < reached.size(); ++next)
    if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(reached[next]))
      reached.insert_range(phi->incoming_values());
    else if (std::exchange(only, reached[next]) != nullptr)
      return value;
  return only != nullptr ? only : value;
}

/// Proves versions the same by induction: two phis of one block are, if what they get is.
class Sameness {
public:
  bool holdsFor(const llvm::CallBase &guard) {
    for (unsigned index = 1; index + 1 < guard.arg_size(); index += 2)
      if (!areSame(guard.getArgOperand(index), guard.getArgOperand(index + 1)))
        return false;
    return true;
  }

private:
  bool areSame(const llvm::Value *one, const llvm::Value *other) {
    one = sourceOf(one);
    other = sourceOf(other);
    if (one == other || !assumed_.insert({one, other}).second)
      return true;
    if (isVersionGuard(*one)) {
      const auto &guard = *llvm::cast<llvm::CallBase>(one);
      return holdsFor(guard) && areSame(guard.getArgOperand(0), other);
    }
    const auto *first = llvm::dyn_cast<llvm::PHINode>(one);
    const auto *second = llvm::dyn_cast<llvm::PHINode>(other);
    return first != nullptr && second != nullptr && first->getParent() == second->getParent() &&
           llvm::all_of(first->blocks(), [&](const llvm::BasicBlock *from) {
             return areSame(first->getIncomingValueForBlock(from),
                            second->getIncomingValueForBlock(from));
           });
  }

  llvm::DenseSet<std::pair<const llvm::Value *, const llvm::Value *>> assumed_;
};

} // namespace

bool isVersionGuard(const llvm::Value &value) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&value);
  return call != nullptr && call->getCalledOperand()->getName().starts_with(versionGuard);
}

void liftVersionGuards(llvm::Function &function, MemoryNotes &notes) {
  for (llvm::Instruction &guard : llvm::instructions(function)) {
    if (!isVersionGuard(guard) || !guard.getType()->isIntegerTy(1) ||
        !Sameness().holdsFor(llvm::cast<llvm::CallBase>(guard)))
      continue;
    llvm::Value *test = guard.getOperand(0);
    guard.replaceAllUsesWith(test);
    if (const llvm::LoadInst *load = notes.restsOnTypes.lookup(&guard))
      notes.restsOnTypes.try_emplace(test, load);
  }
}

} // namespace scevd
