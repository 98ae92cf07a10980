// A few trips are simply added up, if each computes the next one's states from its own alone.
// Every premise is checked on the trip that needs it.

#include "analysis/bounds/count.h"
#include "analysis/bounds/sums/methods.h"
#include "analysis/formula/operations.h"

namespace scevd {
namespace {

/// Enough for a value of 64 bits to be doubled or halved from one end of its type to the other.
constexpr std::int64_t mostTrips = 65;
constexpr unsigned largestSum = 24;
constexpr std::size_t mostStates = 4;
constexpr std::size_t mostPremises = 6;

class Run {
public:
  explicit Run(const Trips &trips)
      : model_(trips.model), lifter_(model_.lifter()), facts_(trips.facts()) {}

  /// Takes in the states that the value depends on. Fails if it depends on anything else.
  bool follow(const Derived &value) {
    return follow(value.value) && llvm::all_of(value.premises, [&](const Premise &each) {
             return !each.holds || follow(*each.holds);
           });
  }

  /// The value on the present trip. Nothing if one of its premises fails.
  std::optional<Expr> evaluate(const Derived &derived) {
    for (Premise premise : derived.premises) {
      if (premise.holds) {
        premise.holds = now(*premise.holds);
        if (!premise.holds || facts_.refutes(*premise.holds))
          return std::nullopt;
        if (facts_.proves(*premise.holds))
          continue;
      }
      if (premise.kind != Premise::Kind::Condition)
        premise.holds.reset();
      premises.add(premise);
    }
    return premises.size() <= mostPremises ? now(derived.value) : std::nullopt;
  }

  bool advance() {
    std::vector<Expr> after;
    for (const State &state : states_) {
      const std::optional<Expr> next = evaluate(state.next);
      if (!next || next->size() > largestSum)
        return false;
      after.push_back(*next);
    }
    for (auto [state, value] : llvm::zip(states_, after))
      state.value = value;
    ++trip_;
    return true;
  }

  Premises premises;

private:
  struct State {
    const Meaning *meaning;
    Expr value;
    Derived next;
  };
  /// `value << amount` or `value >> amount`, which is arithmetic once the amount is a number.
  struct Shift {
    Derived value;
    Derived amount;
    bool isLeft;
  };

  bool follow(const Expr &value) {
    return !value.any([&](const Atom &atom) {
      if (!atom.symbol)
        return false;
      const Meaning &meaning = lifter_.meaningOf(atom);
      return (meaning.role == Role::State && !addState(meaning)) ||
             (meaning.role == Role::Varying && !addShift(meaning));
    });
  }

  bool addState(const Meaning &meaning) {
    if (std::ranges::count(states_, &meaning, &State::meaning) > 0)
      return true;
    Premises beforeEntry;
    State state{&meaning, model_.recurrences().startOf(meaning, beforeEntry)};
    premises.add(beforeEntry.stated());
    state.next.value = model_.recurrences().nextOf(meaning, state.next.premises);
    states_.push_back(state);
    return states_.size() <= mostStates && follow(state.next);
  }

  bool addShift(const Meaning &meaning) {
    if (shifts_.contains(&meaning))
      return true;
    auto *made = llvm::dyn_cast_or_null<llvm::BinaryOperator>(meaning.value);
    if (made == nullptr || !made->isShift())
      return false;
    Shift &shift = shifts_[&meaning];
    shift.isLeft = made->getOpcode() == llvm::Instruction::Shl;
    const Sign read = made->getOpcode() == llvm::Instruction::AShr ? Sign::Signed : Sign::Unsigned;
    shift.value.value = lifter_.lift(*made->getOperand(0), shift.isLeft ? meaning.sign : read,
                                     shift.value.premises);
    shift.amount.value = lifter_.lift(*made->getOperand(1), Sign::Unsigned, shift.amount.premises);
    return follow(shift.value) && follow(shift.amount);
  }

  std::optional<Expr> shifted(const Meaning &meaning) {
    const Shift &shift = shifts_.at(&meaning);
    const std::optional<Expr> value = evaluate(shift.value);
    const std::optional<Expr> amount = evaluate(shift.amount);
    const unsigned bits = lifter_.bitsOf(*meaning.value);
    if (!value || !amount || !amount->isConstant() || amount->offset() < 0 ||
        amount->offset() >= bits)
      return std::nullopt;
    const Expr factor = powerOfTwo(static_cast<std::int64_t>(amount->offset()));
    return facts_.wrapped(shift.isLeft ? *value * factor : floorOf(*value, factor), bits,
                          meaning.sign);
  }

  std::optional<Expr> now(const Expr &value) {
    bool known = true;
    const Expr result = value.replace([&](const Atom &atom) -> std::optional<Expr> {
      if (!atom.symbol || lifter_.meaningOf(atom).role == Role::Entry)
        return std::nullopt;
      const Meaning &meaning = lifter_.meaningOf(atom);
      if (meaning.role == Role::Trip)
        return trip_;
      if (meaning.role == Role::State)
        return std::ranges::find(states_, &meaning, &State::meaning)->value;
      std::optional<Expr> own = shifted(meaning);
      known = known && own;
      return own;
    });
    return known ? std::optional(facts_.simplify(result)) : std::nullopt;
  }

  LoopModel &model_;
  Lifter &lifter_;
  Facts facts_;
  std::int64_t trip_ = 0;
  std::vector<State> states_;
  std::map<const Meaning *, Shift> shifts_;
};

} // namespace

std::optional<Derived> sumTripByTrip(const Derived &term, const Trips &trips) {
  const Expr &count = trips.count.value;
  const llvm::Loop &loop = trips.model.loop();
  if (!count.isConstant() || count.offset() > mostTrips || loop.getLoopLatch() == nullptr ||
      loop.getLoopPreheader() == nullptr)
    return std::nullopt;
  Run run(trips);
  if (count.offset() > 0 && !run.follow(term))
    return std::nullopt;
  Expr sum;
  for (std::int64_t trip = 0; trip < count.offset(); ++trip) {
    const std::optional<Expr> own = trip == 0 || run.advance() ? run.evaluate(term) : std::nullopt;
    if (!own)
      return std::nullopt;
    sum = sum + (trips.bounding ? maxOf(*own, 0) : *own);
    if (sum.size() > largestSum)
      return std::nullopt;
  }
  if (!run.premises.areCheckable())
    return std::nullopt;
  run.premises.add(trips.count.premises);
  return trips.model.withValues({trips.facts().simplify(sum), run.premises});
}

} // namespace scevd
