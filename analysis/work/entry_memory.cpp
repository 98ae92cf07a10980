#include "analysis/work/entry_memory.h"

#include "analysis/causes/doubts.h"
#include "analysis/ir/tags.h"
#include "analysis/program/memory/effects.h"
#include "analysis/work/writes.h"

#include <llvm/Analysis/ValueTracking.h>

namespace scevd {
namespace {

/// For one function.
constexpr std::size_t mostWritersSeen = 40'000;

/// Whether code without a body is handed the variable, which it will then be there to fill.
bool isHanded(const llvm::Instruction &writer, const llvm::Value &root) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&writer);
  return call != nullptr && llvm::any_of(call->args(), [&](const llvm::Use &argument) {
           return argument->getType()->isPointerTy() &&
                  llvm::getUnderlyingObject(argument) == &root &&
                  !call->onlyReadsMemory(argument.getOperandNo());
         });
}

} // namespace

std::optional<bool> EntryMemory::walkBack(llvm::Instruction &place,
                                          llvm::function_ref<Step(llvm::Instruction &)> visit) {
  llvm::SmallVector<std::pair<llvm::BasicBlock *, llvm::BasicBlock::reverse_iterator>> pending{
      {place.getParent(), std::next(place.getReverseIterator())}};
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> seen;
  bool reachesEntry = false;
  while (!pending.empty()) {
    auto [block, at] = pending.pop_back_val();
    Step step = Step::GoOn;
    for (; at != block->rend() && step == Step::GoOn; ++at)
      if (at->mayWriteToMemory())
        step = ++writersSeen_ > mostWritersSeen || returnsTwice(*at) ? Step::Fail : visit(*at);
    if (step == Step::Fail)
      return std::nullopt;
    if (step == Step::Stop)
      continue;
    reachesEntry = reachesEntry || block->isEntryBlock();
    for (llvm::BasicBlock *previous : llvm::predecessors(block))
      if (seen.insert(previous).second)
        pending.emplace_back(previous, previous->rbegin());
  }
  return reachesEntry;
}

const std::optional<EntryMemory::Sources> &EntryMemory::sourcesOf(llvm::LoadInst &load) {
  // The entry is empty while it is worked out, which ends a recursion.
  const auto [known, isNew] = sources_.try_emplace(&load);
  if (isNew && load.isSimple())
    known->second = findSources(load);
  return known->second;
}

std::optional<Trail> EntryMemory::trueTrailOf(llvm::Value &pointer, Grounds &grounds) {
  Trail trail = trailOf(pointer);
  for (std::size_t step = trail.loads.size(); step-- > 0;) {
    const std::optional<Sources> &sources = sourcesOf(*trail.loads[step]);
    if (!sources)
      return std::nullopt;
    grounds.add(sources->grounds);
    if (sources->isUntouched())
      continue;
    llvm::StoreInst *store =
        sources->stores.size() == 1 && !sources->isFromEntry ? sources->stores[0] : nullptr;
    if (store == nullptr || copy_.analyses().loops.getLoopFor(store->getParent()) != nullptr)
      return std::nullopt;
    std::optional<Trail> start = trueTrailOf(*store->getValueOperand(), grounds);
    if (!start)
      return std::nullopt;
    const auto skipped = static_cast<std::ptrdiff_t>(step + 1);
    Trail whole =
        start->followedBy({.offsets = {trail.offsets.begin() + skipped, trail.offsets.end()}});
    whole.loads = start->loads;
    whole.loads.insert(whole.loads.end(), trail.loads.begin() + skipped, trail.loads.end());
    return whole;
  }
  const auto *made = llvm::dyn_cast<llvm::Instruction>(trail.root);
  const bool isFixed =
      made == nullptr || (copy_.analyses().hasOnlyLoops() &&
                          copy_.analyses().loops.getLoopFor(made->getParent()) == nullptr);
  return isFixed ? std::optional(trail) : std::nullopt;
}

std::optional<EntryMemory::Sources> EntryMemory::findSources(llvm::LoadInst &load) {
  Sources sources;
  const std::optional<Trail> address = trueTrailOf(*load.getPointerOperand(), sources.grounds);
  if (!address || copy_.isInterrupted(load))
    return std::nullopt;
  const Trail written = trailOf(*load.getPointerOperand());
  const auto bytes = static_cast<std::int64_t>(
      load.getDataLayout().getTypeStoreSize(load.getType()).getKnownMinValue());
  const auto hits = [&](const Trail &trail, const Writes::Shown &shown) {
    return llvm::any_of(std::array{&*address, &written}, [&](const Trail *own) {
      return trail.hasBaseOf(*own) && trail.offsets.back() < own->offsets.back() + bytes &&
             own->offsets.back() < trail.offsets.back() + shown.bytes;
    });
  };
  const std::optional<bool> reachesEntry = walkBack(load, [&](llvm::Instruction &writer) {
    if (spares(writer, load, sources.grounds))
      return Step::GoOn;
    if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&writer);
        call != nullptr && call->isLifetimeStartOrEnd())
      return call->getArgOperand(call->arg_size() - 1) == address->root && address->loads.empty()
                 ? Step::Stop
                 : Step::GoOn;
    auto *store = llvm::dyn_cast<llvm::StoreInst>(&writer);
    if (store != nullptr && store->isSimple() &&
        store->getValueOperand()->getType() == load.getType() &&
        trailOf(*store->getPointerOperand()).offsets.back() == written.offsets.back()) {
      Grounds ofTarget;
      if (const std::optional<Trail> target = trueTrailOf(*store->getPointerOperand(), ofTarget);
          target && target->isSame(*address)) {
        sources.stores.push_back(store);
        sources.grounds.add(ofTarget);
        return Step::Stop;
      }
    }
    const Call *call = callOf(writer);
    const bool hasBodies = call != nullptr && !call->targets.empty() && call->unseen.empty();
    const auto *paid = llvm::dyn_cast<llvm::CallBase>(&writer);
    if (isShown(writer, hits) || copy_.isShown(writer, load) ||
        llvm::isa<llvm::FenceInst>(writer) ||
        (paid != nullptr && paymentOf(*paid) == Payment::Changes) ||
        (!hasBodies && address->loads.empty() && isLocal(address->root) &&
         isHanded(writer, *address->root)))
      return Step::Fail;
    doubt(sources.grounds, writer, words_.describeMemory(load));
    return Step::GoOn;
  });
  // What a local holds on entry is not to be read.
  sources.isFromEntry = reachesEntry == true && !(address->loads.empty() && isLocal(address->root));
  const bool isKnown =
      reachesEntry &&
      (sources.isFromEntry ? llvm::isa<llvm::Argument, llvm::GlobalVariable>(address->root)
                           : !sources.stores.empty());
  return isKnown ? std::optional(std::move(sources)) : std::nullopt;
}

bool EntryMemory::spares(llvm::Instruction &writer, llvm::LoadInst &load, Grounds &grounds) {
  bool usedTypes = false;
  bool isSpared = !copy_.mayChange(writer, load, usedTypes);
  const auto *paid = llvm::dyn_cast<llvm::CallBase>(&writer);
  const bool isCell = hasTag(load, Tag::Cell);
  if (!isSpared && paid != nullptr && paymentOf(*paid) == Payment::Reads)
    isSpared = isCell || !isLocal(load.getPointerOperand());
  if (!isSpared && paid != nullptr && paymentOf(*paid) == Payment::Elements)
    isSpared = isCell;
  if (const Call *call = callOf(writer);
      !isSpared && call != nullptr && !call->charge && call->unseen.empty()) {
    isSpared = llvm::all_of(call->targets, [&](const Target &target) {
      const Writes &writes = calls_.writesOf(target);
      usedTypes = usedTypes || !writes.tags.empty();
      return !writes.anything && (!writes.elements || isCell) &&
             llvm::none_of(writes.tags, [&](const std::string &tag) {
               return typesMayAlias(tagOf(tag, load.getContext()), load);
             });
    });
    // The very bytes may be written as another type.
    const Trail own = trailOf(*load.getPointerOperand());
    isSpared = isSpared && !isShown(writer, [&](const Trail &trail, const Writes::Shown &) {
                 return trail.isSame(own);
               });
  }
  if (isSpared && usedTypes)
    grounds.assume(Code::StrictAliasing,
                   "Assumes that no store of another type changes " + words_.describeMemory(load) +
                       ".",
                   words_.rangeOf(load));
  return isSpared;
}

bool EntryMemory::writesNothing(const llvm::Instruction &writer) const {
  if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&writer))
    return isLocal(store->getPointerOperand());
  const auto *instruction = llvm::dyn_cast<llvm::CallBase>(&writer);
  if (instruction == nullptr)
    return llvm::isa<llvm::LoadInst>(writer) && !writer.isAtomic();
  if (paymentOf(*instruction) == Payment::Reads ||
      (instruction->onlyAccessesInaccessibleMemOrArgMem() &&
       (instruction->onlyAccessesInaccessibleMemory() ||
        llvm::all_of(instruction->args(), [&](const llvm::Use &each) {
          return !each->getType()->isPointerTy() ||
                 instruction->onlyReadsMemory(each.getOperandNo()) || isLocal(each);
        }))))
    return true;
  const Call *call = callOf(writer);
  return call != nullptr && !call->charge && call->unseen.empty() &&
         llvm::all_of(call->targets,
                      [&](const Target &each) { return calls_.writesOf(each).isEmpty(); });
}

std::optional<Grounds> EntryMemory::keepsString(llvm::Value &start, const std::string &name,
                                                llvm::Instruction &place) {
  Grounds grounds;
  const Trail own = trailOf(start);
  const auto hits = [&](const Trail &trail, const Writes::Shown &shown) {
    return shown.isText && trail.hasBaseOf(own);
  };
  const bool isKept = longestStringAt(start) || walkBack(place, [&](llvm::Instruction &writer) {
                                                  if (writesNothing(writer))
                                                    return Step::GoOn;
                                                  if (isShown(writer, hits))
                                                    return Step::Fail;
                                                  doubt(grounds, writer, name);
                                                  return Step::GoOn;
                                                }).has_value();
  return isKept ? std::optional(grounds) : std::nullopt;
}

std::optional<Grounds> EntryMemory::keepsList(std::optional<std::int64_t> link,
                                              const std::string &name, llvm::Instruction &place) {
  Grounds grounds;
  const auto pointerBytes = static_cast<std::int64_t>(place.getDataLayout().getPointerSize());
  const auto hits = [&](const Trail &trail, const Writes::Shown &shown) {
    return shown.bytes == pointerBytes && trail.offsets.back() == link &&
           !llvm::isa<llvm::AllocaInst>(trail.root);
  };
  const auto isLinker = [&](const Target &each) {
    return link && each.summary != nullptr && each.summary->writes.links.contains(*link);
  };
  const bool isKept =
      walkBack(place, [&](llvm::Instruction &writer) {
        if (writesNothing(writer))
          return Step::GoOn;
        if (const Call *call = callOf(writer);
            isShown(writer, hits) || (call != nullptr && llvm::any_of(call->targets, isLinker)))
          return Step::Fail;
        if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&writer);
            store == nullptr || !link || store->getValueOperand()->getType()->isPointerTy())
          doubt(grounds, writer, name);
        return Step::GoOn;
      }).has_value();
  return isKept ? std::optional(grounds) : std::nullopt;
}

std::optional<Grounds> EntryMemory::keepsAll(const std::string &name, llvm::Instruction &place) {
  Grounds grounds;
  const bool isKept =
      walkBack(place, [&](llvm::Instruction &writer) {
        if (writesNothing(writer))
          return Step::GoOn;
        if (!llvm::isa<llvm::CallBase>(writer) ||
            isShown(writer, [](const Trail &, const Writes::Shown &) { return true; }))
          return Step::Fail;
        doubt(grounds, writer, name);
        return Step::GoOn;
      }).has_value();
  return isKept ? std::optional(grounds) : std::nullopt;
}

bool EntryMemory::isShown(llvm::Instruction &writer,
                          llvm::function_ref<bool(const Trail &, const Writes::Shown &)> hits) {
  const auto [known, isNew] = shown_.try_emplace(&writer);
  if (const llvm::Value *written = isNew ? copy_.writtenOf(writer) : nullptr)
    for (auto &[trail, shown] : shownWritesOf(
             *const_cast<llvm::Instruction *>(llvm::cast<llvm::Instruction>(written)), calls_))
      known->second.emplace_back(inCopy(std::move(trail)), std::move(shown));
  return llvm::any_of(known->second,
                      [&](const auto &each) { return hits(each.first, each.second); });
}

Trail EntryMemory::inCopy(Trail trail) const {
  trail.root = copy_.copyOf(*trail.root);
  trail.loads.clear();
  return trail;
}

const Call *EntryMemory::callOf(const llvm::Instruction &writer) const {
  return calls_.find(copy_.writtenOf(writer));
}

void EntryMemory::doubt(Grounds &grounds, const llvm::Instruction &writer,
                        const std::string &memory) const {
  constexpr std::size_t enough = 4;
  if (grounds.doubts.size() < enough)
    grounds.add({.doubts = {doubtOf(writer, memory, words_)}});
}

} // namespace scevd
