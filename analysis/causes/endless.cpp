// Two proofs that a test never fails, for counters that wrap.
//
// By residue: `mod(start + step * k, m)` leaves the remainder of `start` when divided by
// g = gcd(step, m), so it is `mod(start, g) + g * j` for some j from 0 to m / g - 1. A test that
// holds for each such j holds on every trip.
//
// By orbit: if the state that a test reads starts as numbers, and each trip computes the next from
// it alone, then once a state comes again, all that follows has been seen before.

#include "analysis/causes/hangs.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"
#include "analysis/ir/tags.h"

namespace scevd {
namespace {

/// Only strict aliasing cannot be checked, so it is passed on.
bool keepUncheckable(const Premise &premise, Premises &kept) {
  if (premise.kind == Premise::Kind::StrictAliasing)
    kept.add(premise);
  return premise.kind == Premise::Kind::StrictAliasing;
}

bool holdsByResidue(LoopModel &model, const Relation &stay, const Premises &premises,
                    Premises &kept) {
  const std::optional<Derived> closed = model.recurrences().closedForm({stay.difference, premises});
  if (!closed || !llvm::all_of(closed->premises,
                               [&](const Premise &each) { return keepUncheckable(each, kept); }))
    return false;
  const Expr &trip = model.lifter().trip();
  unsigned id = std::numeric_limits<unsigned>::max();
  const Expr spread = closed->value.replace([&](const Atom &atom) -> std::optional<Expr> {
    const std::optional<Line> line = atom.op == Op::Mod ? asLine(atom.args[0], trip) : std::nullopt;
    if (!line || !line->start.isConstant() || !line->step.isConstant() ||
        !atom.args[1].isConstant())
      return std::nullopt;
    const Int &modulus = atom.args[1].offset();
    const Int stride = gcd(abs(line->step.offset()), modulus);
    return modOf(line->start, stride) +
           Expr(Symbol{id--, {}, {Int(0), modulus / stride - 1}}) * stride;
  });
  return Relation{stay.kind, spread}.decidedBy(model.facts()) == true;
}

class Orbit {
public:
  explicit Orbit(LoopModel &model) : model_(model) {}

  bool keeps(const Relation &stay, const Premises &premises, Premises &kept) {
    // Enough for a value of 128 bits to be shifted out, and for its fixed point to be seen.
    constexpr unsigned mostTrips = 130;
    if (!follow({stay.difference, premises}))
      return false;
    std::vector<std::vector<Int>> seen;
    while (!llvm::is_contained(seen, state_)) {
      const std::optional<Int> difference = evaluate({stay.difference, premises}, kept);
      if (seen.size() == mostTrips || !difference ||
          Relation{stay.kind, *difference}.decidedBy({}) != true)
        return false;
      std::vector<Int> after;
      for (const Derived &step : next_) {
        const std::optional<Int> value = evaluate(step, kept);
        if (!value)
          return false;
        after.push_back(*value);
      }
      seen.push_back(std::exchange(state_, std::move(after)));
    }
    return true;
  }

private:
  /// Takes in the state that the value depends on. Fails if it depends on anything else.
  bool follow(const Derived &value) {
    const auto isForeign = [&](const Atom &atom) {
      return atom.symbol && !add(model_.lifter().meaningOf(atom));
    };
    return !value.value.any(isForeign) && llvm::none_of(value.premises, [&](const Premise &each) {
      return each.holds && each.holds->any(isForeign);
    });
  }

  bool add(const Meaning &meaning) {
    if (meaning.role != Role::State || llvm::is_contained(symbols_, &meaning))
      return meaning.role == Role::State;
    Premises beforeEntry;
    const Expr start = model_.recurrences().startOf(meaning, beforeEntry);
    if (!start.isConstant() || beforeEntry.size() > 0)
      return false;
    Derived step;
    step.value = model_.recurrences().nextOf(meaning, step.premises);
    symbols_.push_back(&meaning);
    state_.push_back(start.offset());
    next_.push_back(step);
    return follow(step);
  }

  [[nodiscard]] Expr inState(Expr value) const {
    for (const auto [meaning, number] : llvm::zip(symbols_, state_))
      value = value.replace(meaning->symbol, number);
    return value;
  }

  /// Nothing if it overflows.
  std::optional<Int> evaluate(const Derived &derived, Premises &kept) const {
    const auto isMet = [&](const Premise &premise) {
      return premise.holds ? inState(*premise.holds).least() >= 0 : keepUncheckable(premise, kept);
    };
    if (!llvm::all_of(derived.premises, isMet))
      return std::nullopt;
    const Expr value = inState(derived.value);
    return value.isConstant() ? std::optional(value.offset()) : std::nullopt;
  }

  LoopModel &model_;
  std::vector<const Meaning *> symbols_;
  std::vector<Int> state_;
  std::vector<Derived> next_;
};

} // namespace

std::optional<Premises> proveEndless(LoopModel &model, const Count &count) {
  if (hasTag(*model.loop().getHeader()->getTerminator(), Tag::Finite))
    return std::nullopt;
  if (count.endless)
    return count.endless;
  if (count.exact || count.ceiling || model.loop().getLoopLatch() == nullptr ||
      model.loop().getLoopPreheader() == nullptr)
    return std::nullopt;
  Premises kept;
  for (const Exit &exit : model.exits()) {
    if (const Limit *never = exit.find(Limit::Kind::Never); never && never->premises.size() == 0)
      continue;
    if (!exit.test.stay || !model.lifter().canLift(*exit.test.stay->left))
      return std::nullopt;
    Premises premises;
    const Relation stay = model.lifter().lift(*exit.test.stay, premises);
    if (!holdsByResidue(model, stay, premises, kept) && !Orbit(model).keeps(stay, premises, kept))
      return std::nullopt;
  }
  return kept;
}

} // namespace scevd
