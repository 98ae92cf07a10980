// This looks at how the code names its data, and proves nothing. It errs towards silence.

#include "analysis/work/quadratic.h"

#include "analysis/ir/tags.h"
#include "analysis/ir/word_list.h"
#include "analysis/program/ranges.h"
#include "analysis/work/growth.h"
#include "analysis/work/scans.h"
#include "analysis/work/writes.h"

#include <llvm/Analysis/ValueTracking.h>

namespace scevd {
namespace {

struct Cure {
  llvm::StringLiteral routines;
  llvm::StringLiteral text;
};

constexpr Cure cures[] = {
    {"strlen strrchr strdup", "Take the length once, before the loop."},
    {"strcat strncat", "Keep a pointer to the end of the string, and copy to there."},
    {"find find_if find_if_not count count_if any_of all_of none_of",
     "Keep a set or a hash table beside it, or sort it once and use a binary search."},
    {"erase remove remove_if",
     "Remove the elements in one pass with std::erase_if, or take them from a std::deque."},
    {"insert emplace", "Append, and reverse or sort once afterwards, or use a std::deque."},
    {"min_element max_element sort stable_sort", "Sort it once, or keep a heap."},
    {"accumulate reduce", "Keep a running sum."},
};

std::string textFor(const std::string &routine, const Pass &scan, bool isLoopedOver) {
  std::string data = scan.kind == Input::Kind::String ? "string" : "list";
  if (scan.kind == Input::Kind::Value)
    data = hasTag(*scan.value, Tag::Cell) ? "container" : "collection";
  return (routine == "copy constructor" ? "This copies" : routine + " goes through") +
         " the whole " + data + " on each trip of a loop that " +
         (isLoopedOver ? "runs over it" : "adds to it") + ", so the work is quadratic.";
}

std::string cureFor(const std::string &routine, const Pass &scan) {
  for (const Cure &cure : cures)
    if (isListed(routine, cure.routines))
      return cure.text.str();
  if (routine == "copy constructor")
    return "Pass it by const reference, or move it.";
  if (routine.ends_with("operator+"))
    return "Append with +=.";
  if (scan.isAppended)
    return "Keep a pointer to the last node, or add at the front and reverse once.";
  return "Make the call once before the loop, or keep an index for it to look in.";
}

Trail trailOfSize(llvm::Value &load) {
  return trailOf(*llvm::cast<llvm::LoadInst>(load).getPointerOperand());
}

Trail trailOfObject(llvm::Value &pointer) {
  return trailToArrayOf(*const_cast<llvm::Value *>(llvm::getUnderlyingObjectAggressive(&pointer)));
}

/// A scan from a cursor goes through the rest of the cursor's string.
llvm::Value &startOf(const Pass &scan) {
  return scan.kind == Input::Kind::String
             ? *const_cast<llvm::Value *>(llvm::getUnderlyingObjectAggressive(scan.value))
             : *scan.value;
}

/// Whether the call's result moves its own cursor on, as in `p += strlen(p) + 1`.
bool skipsAhead(const Call &call, const Pass &scan) {
  return scan.kind == Input::Kind::String &&
         llvm::is_contained(sliceOf(scan.value, largestSlice, true), call.instruction);
}

/// One loop of the written function, and one scan in it.
class Tie {
public:
  Tie(const Pass &scan, const llvm::Loop &loop, const llvm::BasicBlock &body,
      const WorkingCopy &copy, const Calls &calls)
      : scan_(scan), calls_(calls),
        trail_(scan.kind == Input::Kind::Value ? trailOfSize(*scan.value)
                                               : trailOf(startOf(scan))) {
    for (const llvm::BasicBlock *block : loop.blocks())
      if (const llvm::Value *written = copy.writtenOf(*block)) {
        auto &own = *const_cast<llvm::BasicBlock *>(llvm::cast<llvm::BasicBlock>(written));
        blocks_.insert(&own);
        // A test further down the body is mostly for an error or a find.
        if (loop.isLoopExiting(block) && !llvm::isa<llvm::CallBase>(own.getTerminator()) &&
            (loop.isLoopLatch(block) || copy.analyses().dominators.dominates(block, &body)))
          tests_.push_back(own.getTerminator());
      }
  }

  /// Whether it is the same object on every trip, and is not made or filled anew.
  [[nodiscard]] bool isSameEachTrip(bool mayBeAssigned) const {
    const auto *made = llvm::dyn_cast<llvm::Instruction>(trail_.root);
    // The head of a list that is appended to may be carried from trip to trip.
    if (made != nullptr && blocks_.contains(const_cast<llvm::BasicBlock *>(made->getParent())) &&
        !(scan_.isAppended && llvm::isa<llvm::PHINode>(made)))
      return false;
    return !anyInstruction([&](llvm::Instruction &each) {
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&each);
          call != nullptr && call->isLifetimeStartOrEnd())
        return call->getArgOperand(call->arg_size() - 1) == trail_.root;
      auto *store = llvm::dyn_cast<llvm::StoreInst>(&each);
      if (store == nullptr || scan_.isAppended)
        return false;
      const Trail target = trailOf(*store->getPointerOperand());
      const bool isOnTheWay =
          target.root == trail_.root && target.offsets.size() < trail_.offsets.size() &&
          std::ranges::equal(target.offsets,
                             llvm::ArrayRef(trail_.offsets).take_front(target.offsets.size()));
      return isOnTheWay || (scan_.kind == Input::Kind::Value && target.isSame(trail_) &&
                            !isStep(*store) && !mayBeAssigned);
    });
  }

  /// Whether the loop's own count comes from it.
  [[nodiscard]] bool isLoopedOver() const {
    const auto slice = sliceOf(tests_, largestSlice, false);
    // A number in the user's own struct may be the size of one element, which a test divides by.
    const bool isScaled =
        !hasTag(*scan_.value, Tag::Cell) && llvm::any_of(slice, [](const llvm::Value *part) {
          const auto *operation = llvm::dyn_cast<llvm::Instruction>(part);
          return operation != nullptr &&
                 (operation->isIntDivRem() || operation->getOpcode() == llvm::Instruction::Mul);
        });
    return llvm::any_of(slice, [&](llvm::Value *part) {
      if (scan_.kind == Input::Kind::Value)
        return !isScaled && isSize(part) && trailOfSize(*part).isSame(trail_);
      auto *load = llvm::dyn_cast<llvm::LoadInst>(part);
      if (scan_.kind == Input::Kind::List)
        return part->getType()->isPointerTy() && !llvm::isa<llvm::Constant>(part) &&
               trailOf(*part).isSame(trail_) &&
               llvm::any_of(part->users(), [&](const llvm::User *user) {
                 const auto *cursor = llvm::dyn_cast<llvm::PHINode>(user);
                 return llvm::isa<llvm::ICmpInst>(user) ||
                        (cursor != nullptr &&
                         blocks_.contains(const_cast<llvm::BasicBlock *>(cursor->getParent())));
               });
      const Call *call = calls_.find(part);
      if (call != nullptr && call->charge && call->charge->routine == "strlen")
        return trailOfObject(*call->charge->sizes[0]).isSame(trail_);
      return load != nullptr && load->getType()->isIntegerTy(8) &&
             blocks_.contains(load->getParent()) &&
             trailOfObject(*load->getPointerOperand()).isSame(trail_);
    });
  }

  [[nodiscard]] bool isGrown(const std::string &routine) const {
    if (scan_.kind != Input::Kind::Value)
      return scan_.isAppended || (isListed(routine, "strcat strncat") && !isRefilled());
    return anyInstruction([&](llvm::Instruction &each) {
      auto *store = llvm::dyn_cast<llvm::StoreInst>(&each);
      if (store != nullptr)
        return trailOf(*store->getPointerOperand()).isSame(trail_) && hasTag(*store, Tag::Cell) &&
               (routine.ends_with("operator+") ||
                (isStep(*store) && !llvm::isa<llvm::SubOperator>(store->getValueOperand())));
      return false;
    });
  }

private:
  [[nodiscard]] bool anyInstruction(llvm::function_ref<bool(llvm::Instruction &)> test) const {
    return llvm::any_of(blocks_,
                        [&](llvm::BasicBlock *block) { return llvm::any_of(*block, test); });
  }

  /// Whether it stores the size that was there, more or less something. A model that forgets the
  /// size before it sets that does no more than the second store says.
  [[nodiscard]] bool isStep(llvm::StoreInst &store) const {
    return llvm::isa<llvm::CallBase>(store.getValueOperand()) ||
           llvm::any_of(sliceOf(store.getValueOperand(), largestSlice, false),
                        [&](llvm::Value *part) {
                          return isSize(part) && trailOfSize(*part).isSame(trail_);
                        });
  }

  [[nodiscard]] bool isRefilled() const {
    return anyInstruction([&](llvm::Instruction &each) {
      const Call *call = calls_.find(&each);
      return !(call != nullptr && call->charge &&
               isListed(call->charge->routine, "strcat strncat")) &&
             llvm::any_of(shownWritesOf(each, calls_),
                          [&](const auto &place) { return place.first.isSame(trail_); });
    });
  }

  const Pass &scan_;
  const Calls &calls_;
  Trail trail_;
  llvm::SmallSetVector<llvm::BasicBlock *, 16> blocks_;
  llvm::SmallVector<llvm::Value *> tests_;
};

bool isFixed(const Amount &amount, const Inputs &inputs) {
  return Growth(amount.value, inputs).degree().value_or(1) < 1;
}

} // namespace

std::optional<WorkWarning> hiddenQuadraticOf(const Call &call, const CallWork &work,
                                             LoopTrips &trips, const WorkContext &context) {
  WorkBench &bench = trips.certain;
  const auto &instruction = *llvm::cast<llvm::Instruction>(bench.copy.copyOf(*call.instruction));
  const llvm::Loop *innermost = bench.copy.analyses().loops.getLoopFor(instruction.getParent());
  const std::optional<Range> range = bench.words.rangeOf(instruction);
  if (innermost == nullptr || !range || isFixed(work.each, context.inputs) ||
      (call.charge && !goesFar(*call.charge, bench)))
    return std::nullopt;
  for (const Pass &scan : passesOf(call))
    for (const llvm::Loop *loop = innermost; loop != nullptr; loop = loop->getParentLoop()) {
      const Site *site = trips.siteOf(*loop);
      const LoopTrips::Trips &own = trips.of(*loop);
      if (site == nullptr || skipsAhead(call, scan) || site->loop.label.ends_with(":") ||
          (scan.kind == Input::Kind::Value && !isSize(scan.value)) ||
          isFixed(own.each.value_or(own.total), context.inputs))
        continue;
      const Tie tie(scan, *loop, bench.words.bodyOf(*loop), bench.copy, context.calls);
      const bool isLoopedOver = tie.isLoopedOver();
      if (!tie.isSameEachTrip(work.label.ends_with("operator+")) ||
          (!isLoopedOver && !tie.isGrown(work.label)))
        continue;
      return WorkWarning{Code::QuadraticWork, textFor(work.label, scan, isLoopedOver),
                         cureFor(work.label, scan), range, site->loop.head};
    }
  return std::nullopt;
}

} // namespace scevd
