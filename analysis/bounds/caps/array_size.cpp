// An index or an address that moves by a fixed step, and that every trip reads or writes through.
//
// It must stay within its array, so at most floor((last - first) / step) + 1 trips make the access.
// The size is that of a whole object, of the largest that callers pass, or of an array that the
// source subscripts (which leaves out a struct's last member). A trip that comes to the access too
// late is undefined from the point where it can no longer leave.

#include "analysis/bounds/caps/caps.h"
#include "analysis/formula/polynomial.h"
#include "analysis/ir/tags.h"

#include <llvm/Analysis/ValueTracking.h>

namespace scevd {
namespace {

/// Whether a trip that reaches `block` may end before it comes to the access.
bool mayLeaveBetween(const llvm::BasicBlock &block, const llvm::Instruction &access,
                     const llvm::Loop &loop, const llvm::DominatorTree &tree) {
  const llvm::BasicBlock *place = access.getParent();
  if (!tree.dominates(&block, place))
    return !tree.dominates(place, &block);
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock *between) {
    if (!tree.dominates(&block, between) || tree.properlyDominates(place, between))
      return false;
    const auto end = between == place ? access.getIterator() : between->end();
    return (between != place && loop.isLoopExiting(between)) ||
           std::any_of(between->begin(), end, [](const llvm::Instruction &instruction) {
             return llvm::isa<llvm::CallBase>(instruction) &&
                    !llvm::isGuaranteedToTransferExecutionToSuccessor(&instruction);
           });
  });
}

class Accesses {
public:
  explicit Accesses(const LoopFacts &given) : given_(given), lifter_(given.lifter) {}

  void add(llvm::Instruction &access, llvm::Value &address) {
    if (given_.loop.isLoopInvariant(&address))
      return;
    for (auto *gep = llvm::dyn_cast<llvm::GetElementPtrInst>(&address); gep != nullptr;
         gep = llvm::dyn_cast<llvm::GetElementPtrInst>(gep->getPointerOperand())) {
      // `(&a[n])[-1]` is within a.
      const auto *first = llvm::dyn_cast<llvm::ConstantInt>(gep->getOperand(gep->hasIndices()));
      if (first == nullptr || !first->isZero())
        break;
      if (hasTag(*gep, Tag::Subscript))
        bound(access, given_.recurrences.closedForm(*gep->getOperand(2), Sign::Signed),
              gep->getSourceElementType()->getArrayNumElements() - 1);
    }
    const llvm::DataLayout &layout = access.getDataLayout();
    auto *object = const_cast<llvm::Value *>(llvm::getUnderlyingObjectAggressive(&address));
    const std::optional<std::uint64_t> own = sizeOfVariable(*object);
    const std::optional<std::uint64_t> size = own ? own : largestObjectAt(*object);
    const std::uint64_t width =
        layout.getTypeStoreSize(llvm::getLoadStoreType(&access)).getKnownMinValue();
    if (!size || *size < width || !given_.loop.isLoopInvariant(object))
      return;
    std::optional<Derived> offset = given_.recurrences.closedForm(address, Sign::Unsigned);
    if (offset)
      offset->value = offset->value - lifter_.lift(*object, Sign::Unsigned, offset->premises);
    bound(access, offset, *size - width, own.has_value());
  }

  std::vector<Cap> caps;

private:
  /// The position must lie in 0 … last, or if it does not count from the array's start, in some
  /// range of that length.
  void bound(llvm::Instruction &access, std::optional<Derived> position, std::uint64_t last,
             bool isFromStart = true) {
    const std::optional<Expr> straight =
        position ? withoutWraps(position->value, lifter_, access, position->premises)
                 : std::nullopt;
    const std::optional<Line> line = straight ? asLine(*straight, lifter_.trip()) : std::nullopt;
    if (!line)
      return;
    const Facts &facts = lifter_.facts();
    const Expr end = static_cast<std::int64_t>(last);
    const bool rises = facts.proves(line->step);
    const Int speed = facts.least(rises ? line->step : -line->step);
    if (speed < 1)
      return;
    const Int room = isFromStart ? std::min(facts.greatest(rises ? end - line->start : line->start),
                                            end.offset())
                                 : end.offset();
    if (room < 0)
      return;
    Premises premises = position->premises.without(Premise::Kind::InBounds);
    premises.add({Premise::Kind::InBounds, llvm::getLoadStorePointerOperand(&access)});
    const llvm::DominatorTree &tree = lifter_.copy().analyses().dominators;
    caps.push_back({room / speed + 1, premises,
                    [&access, &loop = given_.loop, &tree](const llvm::BasicBlock &block) {
                      return mayLeaveBetween(block, access, loop, tree);
                    }});
  }

  const LoopFacts &given_;
  Lifter &lifter_;
};

} // namespace

std::vector<Cap> capsByArraySize(const LoopFacts &given) {
  const Analyses &analyses = given.lifter.copy().analyses();
  Accesses accesses(given);
  for (llvm::BasicBlock *block : given.loop.blocks())
    if (analyses.dominators.dominates(block, given.loop.getLoopLatch()) &&
        analyses.loops.getLoopFor(block) == &given.loop)
      for (llvm::Instruction &instruction : *block)
        // A read that was moved before an inner loop need not really happen.
        if (llvm::Value *address = llvm::getLoadStorePointerOperand(&instruction);
            address != nullptr && !given.lifter.copy().memory().addedFor.contains(&instruction))
          accesses.add(instruction, *address);
  return std::move(accesses.caps);
}

} // namespace scevd
