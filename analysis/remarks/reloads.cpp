#include "analysis/remarks/reloads.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

/// The loads of a fixed address that the value is computed from, within one trip or from the last.
void addLoadsBehind(const llvm::Value &value, const llvm::Loop &loop, bool isBound,
                    std::vector<RepeatedLoad> &found) {
  llvm::SmallSetVector<const llvm::Value *, 16> slice;
  slice.insert(&value);
  for (std::size_t next = 0; next < slice.size(); ++next) {
    if (loop.isLoopInvariant(slice[next]))
      continue;
    const auto *load = llvm::dyn_cast<llvm::LoadInst>(slice[next]);
    const auto *element = llvm::dyn_cast<llvm::GetElementPtrInst>(slice[next]);
    if (element != nullptr && !isBound)
      slice.insert(element->getPointerOperand());
    else if (load == nullptr)
      slice.insert_range(llvm::cast<llvm::User>(slice[next])->operand_values());
    else if (loop.isLoopInvariant(load->getPointerOperand()) &&
             std::ranges::count(found, load, &RepeatedLoad::load) == 0)
      found.push_back({load, isBound});
  }
}

} // namespace

std::vector<RepeatedLoad> reloadsIn(const llvm::Loop &loop) {
  std::vector<RepeatedLoad> found;
  llvm::SmallVector<const llvm::Value *> addresses;
  llvm::SmallVector<const llvm::Value *> written;
  for (const llvm::BasicBlock *block : loop.blocks())
    for (const llvm::Instruction &instruction : *block) {
      if (instruction.isVolatile() || instruction.isAtomic() ||
          (llvm::isa<llvm::CallBase>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction)))
        return {};
      if (const llvm::Value *address = llvm::getLoadStorePointerOperand(&instruction))
        addresses.push_back(address);
      if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
        written.push_back(store->getPointerOperand());
    }
  // With a second exit, the loop would stay as it is anyway.
  const llvm::BasicBlock *exiting = loop.getExitingBlock();
  if (exiting == nullptr || written.empty())
    return {};
  addLoadsBehind(*exiting->getTerminator()->getOperand(0), loop, true, found);
  for (const llvm::Value *address : addresses)
    addLoadsBehind(*address, loop, false, found);
  // What the loop sets by name is meant to change.
  if (llvm::any_of(found, [&](const RepeatedLoad &each) {
        return llvm::is_contained(written, each.load->getPointerOperand());
      }))
    return {};
  return found;
}

} // namespace scevd
