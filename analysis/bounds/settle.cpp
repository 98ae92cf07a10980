#include "analysis/bounds/count.h"
#include "analysis/formula/inequality.h"
#include "analysis/formula/polynomial.h"

namespace scevd {
namespace {

/// The trips on which a premise is hardest to meet, if it moves one way only. A polynomial does
/// when its coefficients, the constant aside, have one sign.
std::optional<std::vector<Expr>> worstCases(const Expr &holds, LoopModel &model,
                                            const Expr &lastTrip) {
  const Expr &trip = model.lifter().trip();
  const std::optional<Polynomial> polynomial = asPolynomial(holds, trip);
  if (!polynomial)
    return std::nullopt;
  const auto all = [&](std::int64_t sign) {
    return llvm::all_of(llvm::drop_begin(polynomial->coefficients),
                        [&](const Expr &each) { return model.facts().proves(each * sign); });
  };
  if (all(1))
    return std::vector{holds.replace(trip, 0)};
  if (all(-1))
    return std::vector{holds.replace(trip, lastTrip)};
  if (polynomial->degree() == 1)
    return std::vector{holds.replace(trip, 0), holds.replace(trip, lastTrip)};
  return std::nullopt;
}

class Settlement {
public:
  Settlement(LoopModel &model, const Expr &lastTrip)
      : model_(model), lastTrip_(lastTrip), known_(model.facts()) {}

  void add(const Premise &premise) {
    const std::optional<std::vector<Expr>> cases =
        premise.holds ? worstCases(*premise.holds, model_, lastTrip_) : std::nullopt;
    if (cases) {
      for (const Expr &holds : *cases)
        for (const Expr &part : splitInequality(known_.simplify(holds)))
          addPart(premise, part, isForecast(premise));
      return;
    }
    const bool proved =
        premise.holds && known_.with(lastTrip_ - model_.lifter().trip()).proves(*premise.holds);
    if (!proved)
      result.premises.add(
          {premise.kind, premise.subject, std::nullopt, premise.otherwise, premise.reader});
    // A premise that cannot be checked on every trip can still fail on the last.
    if (!proved && premise.holds &&
        known_.refutes(premise.holds->replace(model_.lifter().trip(), lastTrip_)))
      noteBroken(premise);
  }

  Settled result;

private:
  /// Another way out may end the loop before it overflows, so that the inequality fails in a
  /// correct program. Such a premise is stated, but nothing is concluded from it.
  [[nodiscard]] bool isForecast(const Premise &premise) const {
    return premise.kind != Premise::Kind::Condition && !model_.hasOneWayOut() &&
           premise.holds->mentions(model_.lifter().trip());
  }

  void addPart(Premise premise, const Expr &part, bool isForecast) {
    if (known_.proves(part))
      return;
    if (known_.refutes(part)) {
      noteBroken(premise);
      return;
    }
    if (!isForecast)
      known_.add(part);
    premise.holds = isForecast ? std::nullopt : std::optional(part);
    result.premises.add(premise);
  }

  void noteBroken(const Premise &premise) {
    if (!result.broken || (result.broken->kind != Premise::Kind::Condition &&
                           premise.kind == Premise::Kind::Condition))
      result.broken = premise;
  }

  LoopModel &model_;
  const Expr &lastTrip_;
  /// The facts and the premises kept so far, so that none is listed that others imply.
  Facts known_;
};

} // namespace

Settled settle(const Premises &premises, LoopModel &model, const Expr &lastTrip) {
  Settlement settlement(model, lastTrip);
  // Those that do not move come first, since `lastTrip` may mean nothing without them. Conditions
  // come before the rest, so that none hides behind an assumption that users take for granted.
  for (const bool moving : {false, true})
    for (const bool condition : {true, false})
      for (const Premise &premise : premises)
        if ((premise.holds && premise.holds->mentions(model.lifter().trip())) == moving &&
            (premise.kind == Premise::Kind::Condition) == condition)
          settlement.add(premise);
  return settlement.result;
}

} // namespace scevd
