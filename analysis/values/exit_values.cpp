#include "analysis/causes/reasons.h"
#include "analysis/formula/text.h"
#include "analysis/values/values.h"

namespace scevd {

ExitValues::ExitValues(LoopModel &model)
    : model_(model), trips_(countRuns(model, *model.loop().getHeader())) {}

void ExitValues::describe(llvm::Value &value, const Name &name, ExitValue &result) {
  if (describeExactly(value, name, result) && !result.value && !trips_.endless &&
      !model_.facts().contradictory())
    describeRange(value, name, result);
}

bool ExitValues::describeExactly(llvm::Value &value, const Name &name, ExitValue &result) {
  const Vocabulary &words = model_.function().words;
  const std::optional<Derived> closed = model_.onTrip(value, name.sign);
  if (!closed) {
    result.reasons = {explainValue(model_, value)};
    return true;
  }
  const Expr &trip = model_.lifter().trip();
  const bool moves = closed->value.mentions(trip);
  if (trips_.endless || (moves && !trips_.exact)) {
    result.reasons = explainCount(model_, trips_);
    return true;
  }
  if (model_.facts().contradictory()) {
    result.reasons = {
        {Code::NotReached, "The loop is not reached with these values.", std::nullopt}};
    return false;
  }

  const Expr lastTrip = trips_.exact ? trips_.exact->value - 1 : Expr(0);
  Premises premises;
  // A call that does not return leaves no exit value to be wrong about.
  if (moves && trips_.exact)
    premises = trips_.exact->premises.without(Premise::Kind::CallsReturn);
  premises.add(closed->premises);
  const Settled settled = settle(premises, model_, lastTrip);
  if (settled.broken) {
    result.reasons = {explainBroken(*settled.broken, words)};
    return false;
  }
  const Derived last = model_.withValues({closed->value.replace(trip, lastTrip), settled.premises});
  result.value = toFormula(last.premises.assumedIn(model_.facts()).simplify(last.value), name);
  if (result.value)
    listAssumptions(last.premises, words, "", result.assumptions);
  else if (llvm::isa<llvm::PHINode>(value) &&
           !model_.loop().contains(llvm::cast<llvm::PHINode>(&value)))
    result.reasons = {{Code::SeveralExits, "It depends on which way the loop is left.", {}}};
  else
    result.reasons = {{Code::UnnamedValue, "It depends on a value that has no name here.", {}}};
  return true;
}

} // namespace scevd
