#include "analysis/program/memory/effects.h"

#include "analysis/ir/analyses.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

using Access = Effects::Access;
using Summary = Effects::Summary;

constexpr std::size_t mostWrites = 256;

/// The access, were its base this pointer.
Access through(const llvm::Value &pointer, Access access, const llvm::DataLayout &layout) {
  constexpr unsigned offsetBits = 32;
  llvm::APInt offset(layout.getIndexTypeSizeInBits(pointer.getType()), 0);
  const llvm::Value *start = pointer.stripAndAccumulateInBoundsConstantOffsets(layout, offset);
  access.base = llvm::getUnderlyingObject(start);
  if (access.bytes && access.base == start && offset.isSignedIntN(offsetBits))
    access.bytes = {access.bytes->first + offset.getSExtValue(),
                    access.bytes->second + offset.getSExtValue()};
  else
    access.bytes.reset();
  return access;
}

Access accessTo(const llvm::MemoryLocation &location, const llvm::DataLayout &layout) {
  Access access{.type = location.AATags.TBAA};
  if (location.Size.hasValue() && !location.Size.isScalable() &&
      llvm::isUInt<32>(location.Size.getValue()))
    access.bytes = {0, location.Size.getValue()};
  return through(*location.Ptr, access, layout);
}

/// Clang tags a member of a struct that ends in a flexible array with the member's type alone. A
/// struct that it does name in a tag cannot hold such a struct, so their members are distinct.
bool isOfAnotherStruct(const Access &write, const llvm::LoadInst &load) {
  const llvm::MDNode *read = load.getMetadata(llvm::LLVMContext::MD_tbaa);
  const auto *member = llvm::dyn_cast<llvm::GetElementPtrInst>(load.getPointerOperand());
  if (read == nullptr || write.type == nullptr || member == nullptr ||
      !load.getFunction()->hasFnAttribute(Label::Source) || member->getNumIndices() != 2 ||
      member->getResultElementType() != load.getType() || load.getType()->isIntegerTy(8))
    return false;
  const auto *record = llvm::dyn_cast<llvm::StructType>(member->getSourceElementType());
  const auto namesAStruct = [](const llvm::MDNode &tag) {
    return tag.getOperand(0) != tag.getOperand(1);
  };
  const auto *scalar = llvm::cast<llvm::MDNode>(read->getOperand(1));
  return record != nullptr && record->elements().back()->isArrayTy() &&
         record->elements().back()->getArrayNumElements() == 0 && !namesAStruct(*read) &&
         !scalar->getOperand(0).equalsStr("omnipotent char") && namesAStruct(*write.type);
}

Summary opaque() { return {.isOpaque = true, .writesAnything = true}; }

/// What a callee writes, in its caller's terms.
void addWritesOf(const Summary &callee, const llvm::CallBase &call, Summary &summary) {
  const llvm::DataLayout &layout = call.getDataLayout();
  for (const Access &write : callee.writes) {
    const auto *argument = llvm::dyn_cast_or_null<llvm::Argument>(write.base);
    const llvm::Value *passed =
        argument != nullptr ? call.getArgOperand(argument->getArgNo()) : nullptr;
    // Null is passed for a result that is not wanted.
    const bool isSkipped = llvm::isa_and_nonnull<llvm::ConstantPointerNull>(passed) &&
                           write.bytes &&
                           !llvm::NullPointerIsDefined(call.getFunction(),
                                                       passed->getType()->getPointerAddressSpace());
    if (!isSkipped)
      summary.writes.insert(passed != nullptr ? through(*passed, write, layout) : write);
  }
}

} // namespace

bool typesMayAlias(llvm::MDNode *tag, const llvm::LoadInst &load) {
  const llvm::TargetLibraryInfo library = libraryInfoFor(*load.getFunction());
  llvm::TypeBasedAAResult typeBased(false);
  llvm::AAResults types(library);
  types.addAAResult(typeBased);
  const llvm::MemoryLocation read = llvm::MemoryLocation::get(&load);
  llvm::MemoryLocation written = read.getWithoutAATags();
  written.AATags.TBAA = tag;
  return !types.isNoAlias(written, read);
}

/// An argument's `noalias` is left to the function's own unit.
bool areDistinctObjects(const llvm::Value *one, const llvm::Value *other) {
  const auto isObject = [](const llvm::Value *base) {
    return base != nullptr && llvm::isIdentifiedObject(base) && !llvm::isa<llvm::Argument>(base);
  };
  return one != other && isObject(one) && isObject(other);
}

/// Callees come first. The functions of a recursion start with no effects, and grow until they
/// agree; their writes are finitely many, since too many count as anything.
Effects::Effects(const World &world, Objects &objects) : world_(world), objects_(objects) {
  llvm::CallGraph graph(world.module);
  for (llvm::Function &function : world.module)
    graph.getExternalCallingNode()->addCalledFunction(nullptr, graph[&function]);
  for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group) {
    llvm::SmallVector<const llvm::Function *> functions;
    for (const llvm::CallGraphNode *node : *group)
      if (node->getFunction() != nullptr && !node->getFunction()->isDeclaration())
        functions.push_back(node->getFunction());
    const bool recurses = group.hasCycle();
    for (const llvm::Function *function : functions)
      summaries_[function] = {.mayNotReturn = recurses || hasCycle(*function)};
    for (bool grew = true; std::exchange(grew, false);)
      for (const llvm::Function *function : functions)
        if (Summary next = summarise(*function); next != summaries_[function]) {
          summaries_[function] = std::move(next);
          grew = recurses;
        }
  }
}

Summary Effects::summarise(const llvm::Function &function) const {
  Summary all = summaries_.lookup(&function);
  for (const llvm::Instruction &instruction : llvm::instructions(function)) {
    if (!instruction.mayHaveSideEffects() && !llvm::isa<llvm::CallBase>(instruction))
      continue;
    const Summary one = of(instruction);
    all.isOpaque |= one.isOpaque;
    all.writesAnything |= one.writesAnything;
    all.mayNotReturn |= one.mayNotReturn;
    all.mayThrow |= one.mayThrow;
    all.setsErrno |= one.setsErrno;
    all.trust |= one.trust;
    for (const Access &write : one.writes) {
      // What is made during the call is nothing that the caller was reading.
      if (all.writesAnything ||
          (write.base != nullptr &&
           (llvm::isa<llvm::AllocaInst>(write.base) || llvm::isNoAliasCall(write.base))))
        continue;
      const bool isNamed = llvm::isa_and_nonnull<llvm::Argument, llvm::GlobalVariable>(write.base);
      all.writes.insert(isNamed ? write : Access{.type = write.type});
      all.writesAnything = all.writes.size() > mostWrites || (!isNamed && write.type == nullptr);
    }
  }
  if (all.writesAnything)
    all.writes.clear();
  if (all.isOpaque)
    all.trust = Trust::None;
  return all;
}

Summary Effects::of(const llvm::Instruction &instruction) const {
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
    return ofCall(*call);
  Summary summary;
  if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
      store != nullptr && !store->isAtomic())
    summary.writes = {accessTo(llvm::MemoryLocation::get(store), store->getDataLayout())};
  else if (instruction.isAtomic() ||
           (instruction.mayWriteToMemory() && !llvm::isa<llvm::LoadInst>(instruction)))
    summary = opaque();
  summary.mayThrow = instruction.mayThrow();
  return summary;
}

Summary Effects::ofCall(const llvm::CallBase &call) const {
  const llvm::DataLayout &layout = call.getDataLayout();
  Summary summary;
  if (const auto known = summaries_.find(bodyOf(call)); known != summaries_.end()) {
    const Summary &callee = known->second;
    summary = {callee.isOpaque,     callee.writesAnything,
               callee.mayNotReturn, callee.mayThrow && !call.doesNotThrow(),
               callee.setsErrno,    callee.trust};
    addWritesOf(callee, call, summary);
    return summary;
  }
  const llvm::MemoryEffects elsewhere = call.getMemoryEffects()
                                            .getWithoutLoc(llvm::IRMemLocation::ArgMem)
                                            .getWithoutLoc(llvm::IRMemLocation::InaccessibleMem);
  const auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&call);
  if (bulk != nullptr && !call.hasFnAttr(Label::Defined)) {
    summary.writes = {accessTo(llvm::MemoryLocation::getForDest(bulk).getWithoutAATags(), layout)};
  } else if (bulk != nullptr || !elsewhere.onlyReadsMemory()) {
    summary = opaque();
  } else if (!call.onlyReadsMemory() && !call.onlyAccessesInaccessibleMemory()) {
    for (const llvm::Use &argument : call.args())
      if (argument->getType()->isPtrOrPtrVectorTy() &&
          !call.onlyReadsMemory(argument.getOperandNo()))
        summary.writes.insert(argument->getType()->isPointerTy() ? through(*argument, {}, layout)
                                                                 : Access());
  }
  // What the call's own attributes say was declared by the program.
  if (!summary.isOpaque && !call.getAttributes().getMemoryEffects().onlyReadsMemory())
    summary.trust = trustIn(call) & Trust::Library;
  summary.setsErrno = maySetErrno(call);
  summary.mayNotReturn = !call.willReturn();
  summary.mayThrow = !call.doesNotThrow();
  return summary;
}

const Effects::Writers &Effects::writersOf(const Cells &cells, std::int64_t size) {
  const auto [known, isNew] = writers_.try_emplace({cells.object, cells.offsets, size});
  Writers &writers = known->second;
  if (!isNew)
    return writers;
  llvm::SmallVector<llvm::Instruction *> pending;
  for (const Write &write : cells.object->writes)
    if (overlaps(write, cells, size))
      pending.push_back(write.instruction);
  while (!pending.empty()) {
    llvm::Instruction *writer = pending.pop_back_val();
    llvm::Function &function = *writer->getFunction();
    writers.instructionsAndFunctions.insert(writer);
    if (!writers.instructionsAndFunctions.insert(&function).second)
      continue;
    if (world_.isEntry(function) && llvm::isa<llvm::GlobalVariable>(cells.object->variable)) {
      writers.entries.push_back(&function);
      writers.mayInterrupt |= world_.mayInterrupt(function);
    }
    llvm::append_range(pending, directCallsOf(function));
  }
  return writers;
}

llvm::ArrayRef<const Effects::Writers *> Effects::writersOf(llvm::LoadInst &load) {
  const auto [known, isNew] = byLoad_.try_emplace(&load);
  const llvm::TypeSize size = load.getDataLayout().getTypeStoreSize(load.getType());
  if (isNew && !size.isScalable())
    if (const auto all = objects_.cellsAt(*load.getPointerOperand()))
      for (const Cells &cells : *all)
        known->second.push_back(&writersOf(cells, static_cast<std::int64_t>(size.getFixedValue())));
  return known->second;
}

bool Effects::missesEveryWrite(const llvm::Instruction &writer, bool isOpaque,
                               llvm::LoadInst &load) {
  if (returnsTwice(writer))
    return false;
  const auto mayRun = [&](const llvm::Function *entry) {
    return world_.mayRunDuring(*entry, *writer.getFunction());
  };
  const llvm::ArrayRef<const Writers *> seen = writersOf(load);
  return !seen.empty() && llvm::none_of(seen, [&](const Writers *writers) {
    return writers->instructionsAndFunctions.contains(&writer) ||
           (isOpaque && llvm::any_of(writers->entries, mayRun));
  });
}

bool Effects::mayBeInterrupted(llvm::LoadInst &load) {
  return llvm::any_of(writersOf(load), std::mem_fn(&Writers::mayInterrupt));
}

bool Effects::isSureToHit(const llvm::Instruction &writer, const llvm::LoadInst &load) const {
  const Access read = accessTo(llvm::MemoryLocation::get(&load), load.getDataLayout());
  return llvm::any_of(of(writer).writes, [&](const Access &write) {
    return write.base == read.base && write.bytes && read.bytes &&
           write.bytes->first < read.bytes->second && read.bytes->first < write.bytes->second;
  });
}

llvm::LoadInst *Effects::earlierRead(llvm::LoadInst &load) {
  constexpr unsigned farthest = 100;
  const Access read = accessTo(llvm::MemoryLocation::get(&load), load.getDataLayout());
  if (!load.isSimple() || !read.bytes || writersOf(load).empty() || mayBeInterrupted(load))
    return nullptr;
  llvm::LoadInst *earliest = nullptr;
  llvm::Instruction *at = &load;
  for (unsigned steps = 0; steps < farthest; ++steps) {
    llvm::BasicBlock *before = at->getParent()->getUniquePredecessor();
    at = at->getPrevNode() != nullptr || before == nullptr ? at->getPrevNode()
                                                           : before->getTerminator();
    if (at == nullptr || at == &load)
      break;
    auto *other = llvm::dyn_cast<llvm::LoadInst>(at);
    if (other == nullptr || !other->isSimple()) {
      // A range cannot list an assumption.
      const Summary summary = mayWriteIfReplaced(*at) ? of(*at) : Summary();
      if (mayWriteIfReplaced(*at) &&
          !missesEveryWrite(*at, summary.isOpaque || summary.trust != Trust::None, load))
        break;
    } else if (const Access same = accessTo(llvm::MemoryLocation::get(other), load.getDataLayout());
               same.base == read.base && same.bytes == read.bytes &&
               other->getType() == load.getType()) {
      earliest = other;
    }
  }
  return earliest;
}

std::optional<Fact::Kind> Effects::spares(const llvm::Instruction &writer, const Summary &summary,
                                          llvm::LoadInst &load) {
  if (mayBeInterrupted(load))
    return std::nullopt;
  if (missesEveryWrite(writer, summary.isOpaque, load))
    return Fact::Kind::Spares;
  if (summary.writesAnything || (summary.setsErrno && mayBeErrno(load)))
    return std::nullopt;
  // Of an instruction that is no call of a body, the function's own unit can tell most.
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&writer);
  bool isNews = call != nullptr && bodyOf(*call) != nullptr;
  const Access read = accessTo(llvm::MemoryLocation::get(&load), load.getDataLayout());
  Fact::Kind kind = Fact::Kind::Spares;
  for (const Access &write : summary.writes) {
    if (write.base == read.base && write.bytes && read.bytes) {
      if (write.bytes->first < read.bytes->second && read.bytes->first < write.bytes->second)
        return std::nullopt; // Whatever the types say: real code puns on purpose.
    } else if (areDistinctObjects(write.base, read.base)) {
      continue;
    } else if (isOutOfReach(write, load)) {
      isNews |= !llvm::isa<llvm::AllocaInst>(write.base);
    } else if (const bool other = isOfAnotherStruct(write, load);
               other || !typesMayAlias(write.type, load)) {
      isNews |= other;
      kind = Fact::Kind::SparesByType;
    } else {
      return std::nullopt;
    }
  }
  return isNews ? std::optional(kind) : std::nullopt;
}

bool Effects::isOutOfReach(const Access &write, const llvm::LoadInst &load) {
  if (write.base == nullptr)
    return false;
  const auto [known, isNew] = cellsByBase_.try_emplace(write.base);
  if (isNew)
    known->second = objects_.cellsAt(const_cast<llvm::Value &>(*write.base));
  return known->second && llvm::none_of(*known->second, [&](const Cells &cells) {
           return cells.object->pointers.contains(load.getPointerOperand());
         });
}

} // namespace scevd
