// OpenMP as sequential code.
//
// A region stays where it is, and a loop whose trips are dealt out runs them all, so its count is
// that over all threads. What other threads do is added as unknown values:
//
// - Plain local variables are followed one by one; see sharing.h.
// - All other memory stays memory. No store in a region says what a later load reads, since another
//   thread or another trip may have run it last.
// - In a program without races, a thread sees another's write only after both have synchronised.
//   There, all memory may change. The start and end of a team and of its shared work need no such
//   change: every thread passes them in the same order, so a write between two of them lies on a
//   path between them, where the analysis meets it anyway.

#include "analysis/input/source/lowering/flags/threads.h"

#include "analysis/input/source/lowering/flags/sharing.h"
#include "analysis/input/source/lowering/flags/unknowns.h"
#include "analysis/input/source/lowering/generator.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/unsupported.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace scevd {
namespace {

using llvm::Instruction;

// On terminators, until the loops are located.
constexpr llvm::StringLiteral inRegionTag = "scevd.region";
constexpr llvm::StringLiteral replicatedTag = "scevd.replicated";

const Region *teamAround(const Region &region) {
  const Region *around = region.parent;
  while (around != nullptr && !around->makesTeam())
    around = around->parent;
  return around;
}

/// Whether other threads' writes may come into sight at the region's start and end.
bool synchronizes(const Region &region, const ThreadModel &model) {
  if (region.name == "atomic")
    return region.has({"read", "capture", "compare", "seq_cst", "acquire", "acq_rel"});
  if (region.has({"target", "task", "taskgroup", "nogroup", "critical"}) ||
      region.name == "ordered")
    return true;
  if (!region.hasStatement)
    return region.name != "section";
  if (region.makesTeam() || region.has({"taskloop"}))
    return model.hasThreadVariables;
  // The end of shared work also waits for tasks, and for threads that have been in the caller.
  return region.has({"for", "sections", "single", "scope", "distribute"}) &&
         (teamAround(region) == nullptr || model.hasThreadVariables);
}

/// Whether the statement runs in each thread, or in each team.
bool isReplicated(const Region *region) {
  bool isSplitOverThreads = false;
  bool isSplitOverTeams = false;
  for (; region != nullptr; region = region->parent) {
    isSplitOverThreads |= region->has({"for", "sections"}) || region->picksThread() ||
                          (region->has({"loop"}) && region->has({"parallel"}));
    isSplitOverTeams |=
        region->has({"distribute"}) || (region->has({"loop"}) && region->has({"teams"}));
    if ((region->has({"parallel"}) && !std::exchange(isSplitOverThreads, false)) ||
        (region->has({"teams"}) && !std::exchange(isSplitOverTeams, false)))
      return true;
  }
  return false;
}

/// Whether one of the `writers` may write the memory, or its address goes out of sight.
bool mayWrite(const llvm::Value &address, llvm::function_ref<bool(const Instruction &)> writers) {
  return llvm::any_of(address.uses(), [&](const llvm::Use &use) {
    const auto &user = *llvm::cast<Instruction>(use.getUser());
    if (llvm::isa<llvm::GetElementPtrInst>(user))
      return mayWrite(user, writers);
    if (llvm::isa<llvm::MemIntrinsic>(user) ||
        (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1))
      return writers(user);
    return !llvm::isa<llvm::LoadInst>(user) && pinnedBy(user) == nullptr;
  });
}

/// Each region is an access group, because the inliner hands a call's groups on to the callee's
/// code.
void join(Instruction &instruction, llvm::MDNode *group) {
  constexpr auto kind = llvm::LLVMContext::MD_access_group;
  instruction.setMetadata(kind, llvm::uniteAccessGroups(instruction.getMetadata(kind), group));
}

class Sequentializer {
public:
  Sequentializer(llvm::Function &function, const std::list<Region> &regions,
                 const ThreadModel &model)
      : regions_(regions), model_(model), tree_(function), loops_(tree_) {
    for (Instruction &instruction : llvm::instructions(function))
      if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
        sort(*local);
    for (const Region &region : regions) {
      dealt_[&region] = dealtLoopsOf(region, loops_);
      groups_[&region] = llvm::MDNode::getDistinct(function.getContext(), {});
      waits_ |= synchronizes(region, model);
    }
  }

  bool run() {
    for (const Region &region : regions_)
      tagCode(region);
    // They are added last, since a pin is a use outside every region.
    std::vector<std::pair<llvm::AllocaInst *, const Region *>> pins;
    for (llvm::AllocaInst *local : inMemory_)
      for (const Region &region : regions_)
        if (needsPin(*local, region))
          pins.emplace_back(local, &region);
    std::vector<const DealtLoop *> wrapping;
    for (const Region &region : regions_)
      for (const DealtLoop &dealt : dealt_.at(&region))
        if (!countBeforehand(dealt))
          wrapping.push_back(&dealt);
    for (llvm::AllocaInst *variable : plain_)
      shareVariable(*variable, regions_, dealt_, !model_.onlySimd, model_.cause);
    for (const DealtLoop *dealt : wrapping)
      for (llvm::AllocaInst *counter : dealt->counters)
        before(dealt->loop->getHeader()->front()).overwrite(*counter);
    for (const Region &region : regions_)
      changeMemory(region);
    for (const auto &[local, region] : pins) {
      // Within a trip that is dealt out, only an explicit directive may wait for another thread.
      const bool mayWait = waits_ || (region->makesTeam() && !region->dealsTrips());
      join(before(*local->getNextNode()).pin(*local, mayWait), groups_.at(region));
    }
    for (const Region &region : regions_)
      route(region);
    return waits_;
  }

private:
  /// A scalar without a declaration is the compiler's, and no thread sees another's.
  void sort(llvm::AllocaInst &local) {
    if (!local.isStaticAlloca() || !local.getAllocatedType()->isSingleValueType() ||
        !llvm::isAllocaPromotable(&local))
      inMemory_.push_back(&local);
    else if (declarationOf(local) != nullptr)
      plain_.push_back(&local);
  }

  [[nodiscard]] Unknowns before(Instruction &place) const { return {place, model_.cause}; }

  void tagCode(const Region &region) const {
    const bool replicated = isReplicated(&region);
    for (llvm::BasicBlock *block : region.blocks) {
      Instruction &end = *block->getTerminator();
      tag(end, inRegionTag);
      end.setMetadata(replicatedTag, replicated ? end.getMetadata(inRegionTag) : nullptr);
      for (Instruction &instruction : *block)
        if (instruction.mayWriteToMemory())
          join(instruction, groups_.at(&region));
    }
  }

  /// As a value, it would be followed from one trip to the next, and past other threads' writes.
  [[nodiscard]] bool needsPin(const llvm::AllocaInst &local, const Region &region) const {
    const bool isCounter = llvm::any_of(dealt_.at(&region), [&](const DealtLoop &dealt) {
      return llvm::is_contained(dealt.counters, &local);
    });
    return region.runsApart() && !isCounter && !isDeclaredIn(region, local) &&
           mayWrite(local, [&](const Instruction &each) { return region.contains(each); });
  }

  void changeMemory(const Region &region) const {
    for (const DealtLoop &dealt : dealt_.at(&region))
      for (llvm::AllocaInst *counter : dealt.counters)
        if (region.exit != nullptr && llvm::is_contained(inMemory_, counter) &&
            !isDeclaredIn(region, *counter))
          before(*region.exit).overwrite(*counter);
    for (const Region::Item &item : region.items)
      if (item.clause == "linear" && !llvm::is_contained(plain_, item.address))
        for (const DealtLoop &dealt : dealt_.at(&region))
          before(dealt.loop->getHeader()->front()).overwrite(*item.address);
    Instruction *skipped = region.test->getSuccessor(0)->getTerminator();
    for (Instruction *place : {region.entry, region.exit, skipped}) {
      if (place == nullptr)
        continue;
      if (synchronizes(region, model_))
        before(*place).synchronize();
      for (const Region::Item &item : region.items)
        if (item.clause == "section")
          before(*place).overwriteAll(*item.address);
        else if (!llvm::is_contained(plain_, item.address) && item.clause != "firstprivate")
          before(*place).overwrite(*item.address);
    }
  }

  /// A thread may skip a statement that others run, and go on though that never ends.
  void route(const Region &region) const {
    llvm::BranchInst &test = *region.test;
    llvm::Type &truth = *test.getCondition()->getType();
    if (region.picksThread() || region.has({"task", "sections"}) ||
        (region.makesTasks() && region.name == "target")) {
      test.setCondition(before(test).value(truth));
    } else {
      llvm::BranchInst::Create(test.getSuccessor(1), test.getIterator())->copyMetadata(test);
      test.eraseFromParent();
    }
  }

  const std::list<Region> &regions_;
  const ThreadModel &model_;
  llvm::DominatorTree tree_;
  llvm::LoopInfo loops_;
  std::vector<llvm::AllocaInst *> plain_;
  std::vector<llvm::AllocaInst *> inMemory_;
  DealtLoops dealt_;
  std::map<const Region *, llvm::MDNode *> groups_;
  bool waits_ = false;
};

} // namespace

bool sequentialize(llvm::Function &function, const std::list<Region> &regions,
                   const ThreadModel &model) {
  function.addFnAttr(threadsAttribute);
  return Sequentializer(function, regions, model).run();
}

bool isRunByEachThread(const llvm::BasicBlock &header) {
  return hasTag(*header.getTerminator(), replicatedTag);
}

bool isUnderDirective(const llvm::BasicBlock &block) {
  return hasTag(*block.getTerminator(), inRegionTag);
}

bool unpinVariables(llvm::Function &function) {
  if (!function.hasFnAttribute(threadsAttribute))
    return false;
  bool unpinned = false;
  for (Instruction &pin : llvm::make_early_inc_range(llvm::instructions(function)))
    if (const llvm::Value *local = pinnedBy(pin);
        local != nullptr && !mayWrite(*local, [&](const Instruction &writer) {
          return llvm::intersectAccessGroups(&pin, &writer) != nullptr;
        })) {
      pin.eraseFromParent();
      unpinned = true;
    }
  return unpinned;
}

void finishThreads(llvm::Function &function) {
  if (!function.hasFnAttribute(threadsAttribute))
    return;
  for (Instruction &instruction : llvm::instructions(function))
    if (llvm::isa<llvm::StoreInst>(instruction) &&
        instruction.hasMetadata(llvm::LLVMContext::MD_access_group))
      tag(instruction, concurrentTag);
  removeIdleUnknowns(function);
}

} // namespace scevd
