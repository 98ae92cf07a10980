// A variable that each trip sets to a constant, or to an entry of a constant table.
//
// It has few values, so each is tried: what can it be after a trip that starts with this one? That
// gives all the values that it can have after 1, 2, … trips. If after some number none is left, no
// more trips go round.

#include "analysis/bounds/caps/caps.h"
#include "analysis/ir/known_trip.h"

#include <llvm/Analysis/ValueTracking.h>

namespace scevd {
namespace {

using States = llvm::SmallSetVector<llvm::ConstantInt *, 8>;
using Edge = std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>;

constexpr std::size_t mostStates = 512;
constexpr std::size_t mostBlocks = 200;
/// States times blocks.
constexpr std::size_t mostWork = 20000;

const llvm::LoadInst *tableReadIn(const llvm::Value *value) {
  while (llvm::isa<llvm::ZExtInst, llvm::SExtInst, llvm::TruncInst>(value))
    value = llvm::cast<llvm::CastInst>(value)->getOperand(0);
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(value);
  const auto *table = load != nullptr ? llvm::dyn_cast<llvm::GlobalVariable>(
                                            llvm::getUnderlyingObject(load->getPointerOperand()))
                                      : nullptr;
  return table != nullptr && table->isConstant() && table->hasDefinitiveInitializer() ? load
                                                                                      : nullptr;
}

bool missesTable(const llvm::LoadInst &read, const KnownTrip &trip) {
  const llvm::Constant *address = trip.constantOf(*read.getOperand(0));
  std::int64_t offset = 0;
  const std::optional<std::uint64_t> size =
      address != nullptr ? sizeOfVariable(*llvm::GetPointerBaseWithConstantOffset(
                               address, offset, read.getDataLayout()))
                         : std::nullopt;
  return size && (offset < 0 || std::cmp_greater_equal(offset, *size));
}

/// The values of which `value` is one, behind the joins and choices that `opens` accepts.
llvm::SmallVector<llvm::Value *> choicesOf(llvm::Value &value,
                                           llvm::function_ref<bool(llvm::Value &)> opens,
                                           llvm::function_ref<bool(const Edge &)> isTaken) {
  llvm::SmallSetVector<llvm::Value *, 8> all;
  all.insert(&value);
  llvm::SmallVector<llvm::Value *> choices;
  for (std::size_t next = 0; next < all.size(); ++next) {
    llvm::Value *each = all[next];
    if (!llvm::isa<llvm::PHINode, llvm::SelectInst>(each) || !opens(*each))
      choices.push_back(each);
    else if (auto *select = llvm::dyn_cast<llvm::SelectInst>(each))
      all.insert_range(std::array{select->getTrueValue(), select->getFalseValue()});
    else
      for (auto &join = *llvm::cast<llvm::PHINode>(each); const llvm::Use &way : join.operands())
        if (isTaken({join.getIncomingBlock(way), join.getParent()}))
          all.insert(way.get());
  }
  return choices;
}

class Machine {
public:
  Machine(llvm::PHINode &state, const LoopFacts &given)
      : state_(state), loop_(given.loop), lifter_(given.lifter),
        next_(*state.getIncomingValueForBlock(loop_.getLoopLatch())) {}

  std::optional<Cap> cap() {
    const auto isFinite = [&](const llvm::Value *each) {
      return each == &state_ || llvm::isa<llvm::ConstantInt>(each) || tableReadIn(each) != nullptr;
    };
    const auto isJoin = [&](llvm::Value &each) { return isWithinTrip(each); };
    const auto choices = choicesOf(next_, isJoin, [](auto &) { return true; });
    // A flag that is set once has a rule of its own.
    if (!llvm::all_of(choices, isFinite) ||
        (choices.size() <= 2 && llvm::is_contained(choices, &state_)))
      return std::nullopt;
    States now = firstStates();
    // With more rounds than states, one of them has come again.
    for (std::size_t rounds = 0; !now.empty() && rounds <= trips_.size(); ++rounds) {
      States later;
      for (llvm::ConstantInt *each : now) {
        const Trip *trip = tripFrom(*each);
        if (trip == nullptr)
          return std::nullopt;
        later.insert_range(trip->next);
      }
      if (later.empty())
        return capOf(rounds, now);
      now = std::move(later);
    }
    return std::nullopt;
  }

private:
  struct Trip {
    States next;
    llvm::SmallPtrSet<const llvm::BasicBlock *, 16> reached;
  };

  [[nodiscard]] bool isWithinTrip(const llvm::Value &value) const {
    return !loop_.isLoopInvariant(&value) &&
           (!llvm::isa<llvm::PHINode>(value) ||
            llvm::cast<llvm::PHINode>(value).getParent() != loop_.getHeader());
  }

  /// None if they are too many.
  States firstStates() {
    const Expr start = lifter_.lift(*state_.getIncomingValueForBlock(loop_.getLoopPreheader()),
                                    Sign::Signed, premises_);
    const Int last = lifter_.facts().greatest(start);
    Int each = lifter_.facts().least(start);
    States states;
    if (last - each < static_cast<std::int64_t>(mostStates))
      for (; each <= last; ++each)
        states.insert(
            llvm::ConstantInt::get(state_.getContext(), toBits(each, lifter_.bitsOf(state_))));
    return states;
  }

  /// Null if the next state is not known, or may be the same.
  const Trip *tripFrom(llvm::ConstantInt &value) {
    if (const auto known = trips_.find(&value); known != trips_.end())
      return &known->second;
    if (trips_.size() == mostStates || trips_.size() * loop_.getNumBlocks() > mostWork)
      return nullptr;
    const KnownTrip known = tripWith(loop_, {{&state_, &value}}, lifter_.copy().analyses());
    Trip &trip = trips_[&value] = {.reached = known.reached};
    if (!known.goesRound)
      return &trip;
    const auto isOpen = [&](llvm::Value &each) {
      return isWithinTrip(each) &&
             !llvm::isa_and_nonnull<llvm::ConstantInt>(known.constantOf(each));
    };
    const auto isTaken = [&](const Edge &edge) { return known.edges.contains(edge); };
    for (llvm::Value *choice : choicesOf(next_, isOpen, isTaken)) {
      llvm::Constant *next = known.constantOf(*choice);
      if (const llvm::LoadInst *read = tableReadIn(choice);
          read != nullptr && !loop_.isLoopInvariant(read) && missesTable(*read, known))
        premises_.add({Premise::Kind::InBounds, read->getPointerOperand()});
      else if (llvm::isa_and_nonnull<llvm::ConstantInt>(next) && next != &value)
        trip.next.insert(llvm::cast<llvm::ConstantInt>(next));
      else
        return nullptr;
    }
    return &trip;
  }

  Cap capOf(std::size_t rounds, const States &last) {
    llvm::SmallPtrSet<const llvm::BasicBlock *, 16> reached;
    for (llvm::ConstantInt *each : last)
      reached.insert_range(trips_.at(each).reached);
    return {static_cast<std::int64_t>(rounds), premises_,
            [reached](const llvm::BasicBlock &block) { return reached.contains(&block); }};
  }

  llvm::PHINode &state_;
  const llvm::Loop &loop_;
  Lifter &lifter_;
  llvm::Value &next_;
  std::map<const llvm::ConstantInt *, Trip> trips_;
  Premises premises_;
};

} // namespace

std::vector<Cap> capsByFiniteStates(const LoopFacts &given) {
  std::vector<Cap> caps;
  if (given.loop.getNumBlocks() <= mostBlocks && given.lifter.copy().analyses().hasOnlyLoops())
    for (llvm::PHINode &state : given.loop.getHeader()->phis())
      if (state.getType()->isIntegerTy() && given.lifter.canLift(state))
        if (std::optional<Cap> cap = Machine(state, given).cap())
          caps.push_back(std::move(*cap));
  return caps;
}

} // namespace scevd
