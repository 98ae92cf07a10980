#include "analysis/program/contexts/last_writes.h"

#include "analysis/ir/analyses.h"

#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

constexpr unsigned mostSteps = 3000;
constexpr unsigned deepestCall = 6;

struct Cell {
  const llvm::Value *base = nullptr;
  std::int64_t offset = 0;

  auto operator<=>(const Cell &) const = default;
};

Cell cellAt(const llvm::Value &pointer, const llvm::DataLayout &layout) {
  constexpr unsigned offsetBits = 32;
  llvm::APInt offset(layout.getIndexTypeSizeInBits(pointer.getType()), 0);
  const llvm::Value *base = pointer.stripAndAccumulateInBoundsConstantOffsets(layout, offset);
  return offset.isSignedIntN(offsetBits) ? Cell{base, offset.getSExtValue()} : Cell{&pointer};
}

} // namespace

class LastWrites::Walk {
public:
  Walk(LastWrites &owner, llvm::LoadInst &load, bool trustsLibrary)
      : owner_(owner), load_(load), layout_(load.getDataLayout()),
        size_(static_cast<std::int64_t>(layout_.getTypeStoreSize(load.getType()))),
        trustsLibrary_(trustsLibrary) {}

  std::vector<LastWrite> run() {
    std::vector<std::pair<llvm::Instruction *, Cell>> pending{
        {&load_, cellAt(*load_.getPointerOperand(), layout_)}};
    std::set<std::pair<const llvm::Function *, Cell>> left;
    while (!pending.empty()) {
      const auto [start, cell] = pending.back();
      pending.pop_back();
      llvm::Function &function = *start->getFunction();
      if (llvm::isa<llvm::GlobalVariable>(cell.base) && owner_.world_.isUsedByHandler(*cell.base))
        return {};
      const Outcome outcome = within(start, cell, 0);
      if (outcome == Outcome::Lost)
        return {};
      if (outcome == Outcome::Written || !left.emplace(&function, cell).second)
        continue;
      const auto *argument = llvm::dyn_cast<llvm::Argument>(cell.base);
      if (owner_.world_.isEntry(function) ||
          (argument == nullptr && !llvm::isa<llvm::GlobalVariable>(cell.base)))
        return {};
      for (llvm::CallBase *call : directCallsOf(function)) {
        const Cell passed = argument != nullptr
                                ? cellAt(*call->getArgOperand(argument->getArgNo()), layout_)
                                : Cell{cell.base};
        pending.push_back({call, {passed.base, passed.offset + cell.offset}});
      }
    }
    return std::move(found_);
  }

private:
  /// Of all paths through some code, the worst.
  enum class Outcome : std::uint8_t { Written, Passed, Lost };

  /// From just before the starts, back to their function's entry.
  Outcome within(llvm::ArrayRef<llvm::Instruction *> starts, const Cell &cell, unsigned depth) {
    llvm::SmallVector<std::pair<llvm::BasicBlock *, llvm::Instruction *>> pending;
    for (llvm::Instruction *start : starts)
      pending.emplace_back(start->getParent(), start->getPrevNode());
    llvm::SmallPtrSet<const llvm::BasicBlock *, 16> seen;
    Outcome worst = Outcome::Written;
    while (!pending.empty()) {
      auto [block, at] = pending.pop_back_val();
      Outcome outcome = Outcome::Passed;
      for (; at != nullptr && outcome == Outcome::Passed; at = at->getPrevNode())
        outcome = across(*at, cell, depth);
      if (outcome == Outcome::Written)
        continue;
      if (outcome == Outcome::Lost || !isSparedByThrowers(*block, cell))
        return Outcome::Lost;
      if (block->isEntryBlock())
        worst = Outcome::Passed;
      for (llvm::BasicBlock *previous : llvm::predecessors(block))
        if (seen.insert(previous).second)
          pending.emplace_back(previous, previous->getTerminator());
    }
    return worst;
  }

  /// A callee that throws may have stopped anywhere.
  bool isSparedByThrowers(llvm::BasicBlock &block, const Cell &cell) {
    return !block.isEHPad() || llvm::all_of(llvm::predecessors(&block), [&](auto *previous) {
      return spares(*previous->getTerminator(), cell);
    });
  }

  Outcome across(llvm::Instruction &instruction, const Cell &cell, unsigned depth) {
    if (++steps_ > mostSteps || returnsTwice(instruction))
      return Outcome::Lost;
    // A local variable must not be read before it is written.
    if (&instruction == cell.base)
      return llvm::isa<llvm::AllocaInst>(instruction) ? Outcome::Written : Outcome::Lost;
    if (!mayWriteIfReplaced(instruction))
      return Outcome::Passed;
    if (noteIfCovers(instruction, cell))
      return Outcome::Written;
    if (spares(instruction, cell))
      return Outcome::Passed;
    auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && depth < deepestCall ? into(*call, cell, depth + 1) : Outcome::Lost;
  }

  Outcome into(llvm::CallBase &call, const Cell &cell, unsigned depth) {
    llvm::Function *callee = bodyOf(call);
    if (callee == nullptr)
      return Outcome::Lost;
    Cell inner = llvm::isa<llvm::GlobalVariable>(cell.base) ? cell : Cell();
    for (const llvm::Argument &parameter : callee->args())
      if (parameter.getType()->isPointerTy() && !parameter.hasPassPointeeByValueCopyAttr())
        if (const Cell passed = cellAt(*call.getArgOperand(parameter.getArgNo()), layout_);
            passed.base == cell.base && passed.offset <= cell.offset)
          inner = {&parameter, cell.offset - passed.offset};
    if (inner.base == nullptr)
      return Outcome::Lost;
    const std::size_t before = found_.size();
    const Outcome outcome =
        within(llvm::to_vector_of<llvm::Instruction *>(returnsOf(*callee)), inner, depth);
    for (LastWrite &write : llvm::drop_begin(found_, before))
      if (const auto *parameter =
              write.value != nullptr ? llvm::dyn_cast<llvm::Argument>(write.value->get()) : nullptr;
          parameter != nullptr && parameter->getParent() == callee && !callsSetjmp(*callee))
        write.value = &call.getArgOperandUse(parameter->getArgNo());
    // A callee that never returns hides no earlier write from a load that is moved before it.
    return outcome == Outcome::Written && found_.size() == before ? Outcome::Passed : outcome;
  }

  bool noteIfCovers(llvm::Instruction &instruction, const Cell &cell) {
    auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    const auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
    if (instruction.isVolatile() || instruction.isAtomic() ||
        (store == nullptr && (bulk == nullptr || bulk->hasFnAttr(Label::Defined))))
      return false;
    const PointsTo::Write write = ownWritesOf(instruction).front();
    const Cell start = cellAt(*write.pointer, layout_);
    const std::int64_t skipped = cell.offset - start.offset;
    if (start.base != cell.base || skipped < 0 || skipped + size_ > write.access.size.value_or(0))
      return false;
    const bool isWhole = store != nullptr && store->getValueOperand()->getType() == load_.getType();
    found_.push_back({&instruction, skipped, isWhole ? &store->getOperandUse(0) : nullptr});
    return true;
  }

  bool spares(llvm::Instruction &writer, const Cell &cell) {
    const auto [known, isNew] = owner_.summaries_.try_emplace(&writer);
    if (isNew)
      known->second = owner_.effects_.of(writer);
    const Effects::Summary &summary = known->second;
    const bool isBelieved = trustsLibrary_ || summary.trust == Trust::None;
    const auto misses = [&](const Effects::Access &write) {
      return write.base != cell.base ? areDistinctObjects(write.base, cell.base)
                                     : write.bytes && (write.bytes->second <= cell.offset ||
                                                       cell.offset + size_ <= write.bytes->first);
    };
    if (isBelieved && !summary.writesAnything && !(summary.setsErrno && mayBeErrno(load_)) &&
        llvm::all_of(summary.writes, misses))
      return true;
    if (owner_.effects_.missesEveryWrite(writer, summary.isOpaque || !isBelieved, load_))
      return true;
    Footprints &footprints = trustsLibrary_ ? owner_.pointers_.trusting() : owner_.pointers_.wary();
    const auto grounds = footprints.spares(writer, load_, false);
    return grounds && (trustsLibrary_ || grounds->trust == Trust::None);
  }

  LastWrites &owner_;
  llvm::LoadInst &load_;
  const llvm::DataLayout &layout_;
  std::int64_t size_;
  bool trustsLibrary_;
  unsigned steps_ = 0;
  std::vector<LastWrite> found_;
};

std::vector<LastWrite> LastWrites::before(llvm::LoadInst &load, bool trustsLibrary) {
  // Another base is computed in the function, whose own unit can follow it as far.
  const llvm::Value *base = cellAt(*load.getPointerOperand(), load.getDataLayout()).base;
  if (!load.isSimple() || world_.hasTeams ||
      !llvm::isa<llvm::Argument, llvm::GlobalVariable, llvm::AllocaInst>(base) ||
      effects_.mayBeInterrupted(load))
    return {};
  return Walk(*this, load, trustsLibrary).run();
}

} // namespace scevd
