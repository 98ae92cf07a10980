#include "analysis/causes/reasons.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"
#include "analysis/formula/text.h"
#include "analysis/values/values.h"

namespace scevd {
namespace {

ValueBounds boundsOf(const Expr &value, const Facts &facts, const Interval &within) {
  return {decimal(std::max(facts.least(value), within.lo)),
          decimal(std::min(facts.greatest(value), within.hi))};
}

/// A value's wrap at its own width is how all machine integers step, and needs no condition.
Expr withoutOwnWrap(const Expr &value, unsigned bits) {
  const Expr wrap = value - value.offset();
  const Atom *atom = wrap.soleAtom();
  if (atom == nullptr || atom->op != Op::Mod || atom->args[1] != powerOfTwo(bits))
    return value;
  return reducedModulo(value, atom->args[1]);
}

class Evolution {
public:
  Evolution(LoopModel &model, llvm::Value &value, const Name &name, ValueEvolution &result)
      : model_(model), words_(model.function().words), trip_(model.lifter().trip()), value_(value),
        name_(name), result_(result) {
    if (const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value))
      runs_ = countRuns(model, *instruction->getParent()).max;
  }

  void describe(const Derived &closed, const Interval &within) {
    Premises premises = closed.premises;
    const std::optional<Expr> straight =
        withoutWraps(withoutOwnWrap(closed.value, model_.lifter().bitsOf(value_)), model_.lifter(),
                     value_, premises);
    const std::optional<Polynomial> polynomial =
        straight ? asPolynomial(*straight, trip_) : std::nullopt;
    result_.start = toFormula(model_.facts().simplify(closed.value.replace(trip_, 0)), name_);
    if (!straight || !polynomial || !state(premises)) {
      result_.reasons = {
          {Code::NoClosedForm, "It does not change by a fixed step.", result_.range}};
      return;
    }
    constexpr std::array kinds{EvolutionKind::Invariant, EvolutionKind::Linear,
                               EvolutionKind::Polynomial};
    result_.kind = kinds[std::min(polynomial->degree(), kinds.size() - 1)];
    const Expr step = straight->replace(trip_, trip_ + 1) - *straight;
    if (polynomial->degree() > 0)
      result_.step = toFormula(apartFromTrip(step), name_);
    if (value_.getType()->isPointerTy())
      result_.strideBytes = toFormula(apartFromTrip(step));

    Facts facts = model_.facts();
    if (runs_ && !runs_->premises.hasCondition())
      facts.add(maxOf(runs_->value - 1, 0) - trip_);
    result_.bounds = boundsOf(closed.value, facts, within);
  }

  void evaluateAt(const Derived &closed, const Int &iteration) {
    const Settled settled = settle(closed.premises, model_, iteration);
    if (settled.broken) {
      result_.reasons.push_back({Code::Overflow,
                                 "It overflows before iteration " + decimal(iteration) + ".",
                                 result_.range});
      return;
    }
    result_.atIteration =
        toFormula(model_.facts().simplify(closed.value.replace(trip_, iteration)), name_);
    listAssumptions(settled.premises, words_, "atIteration", result_.assumptions);
  }

private:
  /// A variable of the user's that is called `trip` reads `(trip)`.
  [[nodiscard]] Expr apartFromTrip(const Expr &value) const {
    const Symbol &trip = *trip_.soleAtom()->symbol;
    return value.replace([&](const Atom &atom) -> std::optional<Expr> {
      if (!atom.symbol || atom.symbol->id == trip.id ||
          atom.symbol->variable.name != trip.variable.name)
        return std::nullopt;
      Symbol renamed = *atom.symbol;
      renamed.variable.name = "(" + trip.variable.name + ")";
      return Expr(std::move(renamed));
    });
  }

  /// Lists what the step rests on; false if that is known to fail.
  bool state(const Premises &premises) {
    if (!runs_) {
      // With no last trip to check them on, the premises speak of `trip`.
      Premises open;
      for (const Premise &premise : premises)
        if (!premise.holds || !model_.facts().proves(*premise.holds))
          open.add(premise);
      listAssumptions(open, words_, "step", result_.assumptions);
      return true;
    }
    Settled settled = settle(premises, model_, maxOf(runs_->value - 1, 0));
    if (premises.hasCondition())
      settled.premises.add(runs_->premises);
    if (!settled.broken)
      listAssumptions(settled.premises, words_, "step", result_.assumptions);
    return !settled.broken;
  }

  LoopModel &model_;
  const Vocabulary &words_;
  const Expr &trip_;
  llvm::Value &value_;
  const Name &name_;
  ValueEvolution &result_;
  /// On how many trips the value is computed, at most.
  std::optional<Derived> runs_;
};

void describeInvariant(Lifter &lifter, const Derived &value, const Name &name,
                       const Vocabulary &words, const std::optional<Int> &iteration,
                       ValueEvolution &result) {
  result.kind = EvolutionKind::Invariant;
  result.start = toFormula(lifter.facts().simplify(value.value), name);
  if (iteration)
    result.atIteration = result.start;
  listAssumptions(value.premises, words, "start", result.assumptions);
}

} // namespace

void describeEvolution(FunctionModel &function, const llvm::Loop *loop, llvm::Value &value,
                       const Name &name, const std::optional<Int> &iteration,
                       ValueEvolution &result) {
  const Sign sign = name.sign;
  Lifter outside(function.copy, function.words, function.bindings, nullptr);
  if (!outside.canLift(value)) {
    result.reasons = {
        {Code::NotAnInteger, "Only integers and pointers are followed.", result.range}};
    return;
  }
  Lifter &lifter = loop != nullptr ? function.of(*loop).lifter() : outside;
  Derived lifted;
  lifted.value = lifter.lift(value, sign, lifted.premises);
  result.truncated = lifter.wasCutShort(value);

  const Interval within = lifter.knownRange(value, sign);
  result.bounds = boundsOf(lifted.value, lifter.facts(), within);
  if (loop == nullptr || lifter.isFixed(lifted.value)) {
    describeInvariant(lifter, lifted, name, function.words, iteration, result);
    return;
  }

  LoopModel &model = function.of(*loop);
  const std::optional<Derived> closed = model.onTrip(value, sign);
  if (!closed) {
    result.reasons = {explainValue(model, value)};
    return;
  }
  Evolution described(model, value, name, result);
  described.describe(*closed, within);
  if (iteration)
    described.evaluateAt(*closed, *iteration);
}

} // namespace scevd
