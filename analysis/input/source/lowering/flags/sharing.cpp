#include "analysis/input/source/lowering/flags/sharing.h"

#include "analysis/input/source/lowering/flags/unknowns.h"
#include "analysis/input/source/lowering/generator.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>

namespace scevd {
namespace {

using llvm::Instruction;
using Accesses = llvm::SmallVector<Instruction *>;

bool anyStore(const Accesses &accesses) {
  return llvm::any_of(accesses, llvm::IsaPred<llvm::StoreInst>);
}

/// Whether one may run after the other, without passing `end`.
bool mayFollow(const Instruction &from, const Instruction &to, llvm::BasicBlock *end = nullptr) {
  llvm::SmallPtrSet<llvm::BasicBlock *, 1> ends;
  if (end != nullptr)
    ends.insert(end);
  return llvm::isPotentiallyReachable(&from, &to, &ends);
}

class Sharing {
public:
  Sharing(llvm::AllocaInst &variable, const std::list<Region> &regions, const DealtLoops &dealt,
          llvm::StringRef cause)
      : variable_(variable), regions_(regions), dealt_(dealt), cause_(cause) {
    for (llvm::User *user : variable.users())
      if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(user))
        accesses_.push_back(llvm::cast<Instruction>(user));
    for (const Region &region : regions)
      if (isDeclaredIn(region, variable))
        homes_.insert(&region);
  }

  void rewrite(bool restores) {
    for (const Region &region : regions_) {
      if (region.makesTeam())
        findRacesInTeam(region);
      if (region.makesTasks())
        findRacesWithTasks(region);
    }
    for (const Region &region : regions_)
      if (!homes_.contains(&region))
        rewriteEdges(region, restores);
    for (Instruction *access : racing_)
      if (llvm::isa<llvm::LoadInst>(access))
        access->replaceAllUsesWith(Unknowns(*access, cause_).value(*access->getType()));
      else
        overwrite(access->getNextNode());
  }

private:
  void overwrite(Instruction *before) {
    if (before != nullptr)
      Unknowns(*before, cause_).overwrite(variable_);
  }

  [[nodiscard]] bool isCounterOf(const Region &region) const {
    return llvm::any_of(dealt_.at(&region), [&](const DealtLoop &dealt) {
      return llvm::is_contained(dealt.counters, &variable_);
    });
  }

  /// A task copies what it is not told to share, unless its team shares it.
  [[nodiscard]] bool isCopiedByDefault(const Region &task) const {
    if (!task.has({"task", "taskloop"}))
      return false;
    for (const Region *around = &task; around != nullptr; around = around->parent) {
      if (around != &task && hasOwn(*around))
        return true;
      if (around->makesTeam() || (around->makesTasks() && around->has({"shared", "default"})))
        return false;
    }
    return true;
  }

  /// Whether the name means another object in the region than around it.
  [[nodiscard]] bool hasOwn(const Region &region) const {
    return homes_.contains(&region) || isCounterOf(region) ||
           region.lists(variable_, {"private", "firstprivate", "lastprivate", "reduction",
                                    "in_reduction", "linear"}) ||
           isCopiedByDefault(region);
  }

  /// Whether the region ends by giving the object around it a value.
  [[nodiscard]] bool handsBack(const Region &region) const {
    return region.lists(variable_, {"lastprivate", "reduction", "in_reduction", "task_reduction",
                                    "linear", "copyprivate", "map", "from", "detach"}) ||
           (isCounterOf(region) && region.has({"simd", "loop", "tile"}));
  }

  /// The innermost region, from `region` outwards, that has an object of its own.
  [[nodiscard]] const Region *ownerFrom(const Region *region) const {
    while (region != nullptr && !hasOwn(*region))
      region = region->parent;
    return region;
  }

  [[nodiscard]] const Region *regionOf(const Instruction &access) const {
    const auto found = llvm::find_if(llvm::reverse(regions_),
                                     [&](const Region &region) { return region.contains(access); });
    return found != regions_.rend() ? &*found : nullptr;
  }

  /// The accesses that `counts` accepts, to the object that the region shares with its
  /// surroundings.
  [[nodiscard]] Accesses sharedWith(const Region &region,
                                    llvm::function_ref<bool(const Instruction &)> counts) const {
    Accesses shared;
    if (!hasOwn(region))
      for (Instruction *access : accesses_)
        if (ownerFrom(regionOf(*access)) == ownerFrom(&region) && counts(*access))
          shared.push_back(access);
    return shared;
  }

  /// The regions that hand a value back to the object that `region` shares, among those that
  /// `counts` accepts. Each is a write that has no store.
  [[nodiscard]] llvm::SmallVector<const Region *>
  handersFor(const Region &region, llvm::function_ref<bool(const Instruction &)> counts) const {
    llvm::SmallVector<const Region *> handers;
    for (const Region &other : regions_)
      if (&other != &region && handsBack(other) && counts(*other.entry) &&
          ownerFrom(other.parent) == ownerFrom(&region))
        handers.push_back(&other);
    return handers;
  }

  /// A write in a `single`, and the result of a `for`, are complete at the barrier that ends it.
  static bool endsInBarrier(const Region *region, const Region &team) {
    return region != nullptr && region->parent == &team && !team.dealsTrips() &&
           region->has({"single", "for"}) && !region->has({"nowait"}) && !region->makesTeam();
  }

  void findRacesInTeam(const Region &team) {
    const auto isInTeam = [&](const Instruction &access) { return team.contains(access); };
    const Accesses shared = sharedWith(team, isInTeam);
    llvm::SmallVector<std::pair<const Instruction *, const Region *>> writes;
    for (const Instruction *access : shared)
      if (llvm::isa<llvm::StoreInst>(access))
        writes.emplace_back(access, regionOf(*access));
    for (const Region *hander : handersFor(team, isInTeam))
      writes.emplace_back(hander->entry, hander);
    if (writes.empty() || shared.empty())
      return;

    // One thread at a time has the variable to itself.
    const Region *only = regionOf(*shared.front());
    if (only != &team && only->parent == &team && !only->makesTeam() &&
        (only->name == "critical" || only->name == "master" ||
         (only->name == "single" && endsInBarrier(only, team))) &&
        !only->dealsTrips() &&
        llvm::all_of(shared, [&](const Instruction *each) { return only->contains(*each); }) &&
        llvm::all_of(writes, [&](const auto &write) { return only->contains(*write.first); }))
      return overwrite(only->entry);

    llvm::BasicBlock *end = team.test->getSuccessor(0)->getSingleSuccessor();
    for (Instruction *access : shared)
      if (llvm::isa<llvm::StoreInst>(access) || llvm::any_of(writes, [&](const auto &write) {
            const auto &[place, region] = write;
            return !endsInBarrier(region, team) || region->contains(*access) ||
                   mayFollow(*access, *place, end);
          }))
        racing_.insert(access);
  }

  void findRacesWithTasks(const Region &task) {
    const auto mayBeBeside = [&](const Instruction &access) {
      return task.contains(access) || mayFollow(*task.test, access);
    };
    // A task that hands a value back does so at any time.
    if (handsBack(task) && task.has({"nowait", "nogroup", "task"}))
      for (Instruction *access : accesses_)
        if (!task.contains(*access) && mayBeBeside(*access))
          racing_.insert(access);
    const Accesses shared = sharedWith(task, mayBeBeside);
    const bool isUsed =
        llvm::any_of(accesses_, [&](const Instruction *each) { return task.contains(*each); });
    if (isUsed && (anyStore(shared) || !handersFor(task, mayBeBeside).empty()))
      racing_.insert_range(shared);
  }

  [[nodiscard]] bool isWrittenIn(llvm::function_ref<bool(const Instruction &)> part) const {
    return llvm::any_of(accesses_,
                        [&](const Instruction *each) {
                          return llvm::isa<llvm::StoreInst>(each) && part(*each);
                        }) ||
           llvm::any_of(regions_, [&](const Region &region) {
             return handsBack(region) && part(*region.test);
           });
  }

  /// The same, for the object that the name means in the region and not in those within it.
  [[nodiscard]] bool isChangedIn(const Region &region) const {
    return isWrittenIn([&](const Instruction &write) {
      return region.contains(write) && ownerFrom(regionOf(write)) == ownerFrom(&region);
    });
  }

  /// A trip or a section finds what another has left, and not always the one before it.
  void forgetBetweenShares(const Region &region) {
    for (const DealtLoop &dealt : dealt_.at(&region)) {
      const bool isCounter = llvm::is_contained(dealt.counters, &variable_);
      if ((!isCounter && region.lists(variable_, {"linear"})) ||
          isWrittenIn([&](const Instruction &write) {
            return dealt.loop->contains(&write) &&
                   (!isCounter || write.getParent() != dealt.loop->getLoopLatch());
          }))
        overwrite(&dealt.loop->getHeader()->front());
      llvm::BasicBlock *after = dealt.loop->getExitBlock();
      if (isCounter && after != nullptr && &dealt != &dealt_.at(&region).front())
        overwrite(&after->front());
    }
    if (region.name == "scan" && region.parent != nullptr && handsBack(*region.parent) &&
        !isCounterOf(*region.parent))
      overwrite(region.entry);
    const Region *sections = region.name == "section" ? region.parent : &region;
    if (sections != nullptr && sections->has({"sections"}) && isChangedIn(*sections))
      overwrite(region.entry);
  }

  void rewriteEdges(const Region &region, bool restores) {
    llvm::Value *saved = nullptr;
    if (restores && hasOwn(region) && !handsBack(region) && region.exit != nullptr)
      saved = llvm::IRBuilder<>(region.test).CreateLoad(variable_.getAllocatedType(), &variable_);
    if (region.lists(variable_, {"private", "reduction", "in_reduction", "map", "from"}) ||
        (region.lists(variable_, {"lastprivate"}) && !region.lists(variable_, {"firstprivate"})))
      overwrite(region.entry);
    forgetBetweenShares(region);

    if (region.has({"default"}) && region.words.at("default") == "private")
      overwrite(region.entry);
    if (saved != nullptr) {
      llvm::IRBuilder<>(region.exit).CreateStore(saved, &variable_);
    } else if (handsBack(region) || hasOwn(region) || (region.runsApart() && isChangedIn(region))) {
      overwrite(region.exit);
      // A thread that skips the statement sees its result too.
      overwrite(region.test->getSuccessor(0)->getTerminator());
    }
  }

  llvm::AllocaInst &variable_;
  const std::list<Region> &regions_;
  const DealtLoops &dealt_;
  llvm::StringRef cause_;
  Accesses accesses_;
  /// The regions that hold its declaration.
  llvm::SmallPtrSet<const Region *, 4> homes_;
  /// The accesses beside which another thread may write.
  llvm::SmallSetVector<Instruction *, 8> racing_;
};

} // namespace

bool isDeclaredIn(const Region &region, const llvm::AllocaInst &variable) {
  if (llvm::any_of(variable.users(),
                   [&](const llvm::User *user) {
                     return !region.contains(*llvm::cast<Instruction>(user));
                   }) ||
      llvm::any_of(region.items, [&](const auto &item) { return item.address == &variable; }))
    return false;
  const clang::Decl *declaration = declarationOf(variable);
  if (declaration == nullptr || declaration->isImplicit())
    return true;
  // A variable that is declared before the region is unused there only if no code initialises it.
  const auto *declared = llvm::dyn_cast<clang::VarDecl>(declaration);
  const clang::Expr *start = declared != nullptr ? declared->getInit() : nullptr;
  return (start != nullptr && !llvm::isa<clang::CXXConstructExpr>(start)) ||
         declaration->getASTContext().getSourceManager().getPresumedLineNumber(
             declaration->getLocation()) > region.line;
}

void shareVariable(llvm::AllocaInst &variable, const std::list<Region> &regions,
                   const DealtLoops &dealt, bool restores, llvm::StringRef cause) {
  Sharing(variable, regions, dealt, cause).rewrite(restores);
}

} // namespace scevd
