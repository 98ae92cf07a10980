// A counter of a loop that has ended is its closed form on the last run of the header.

#include "analysis/bounds/last_value.h"

#include "analysis/bounds/count.h"

namespace scevd {

Lifter::LastValues lastValuesFor(FunctionModel &function, const llvm::Loop &reader) {
  return [&function, &reader](llvm::PHINode &counter, Sign sign,
                              Lifter &into) -> std::optional<Derived> {
    const Analyses &analyses = function.copy.analyses();
    const llvm::Loop *loop = analyses.loops.getLoopFor(counter.getParent());
    if (loop == nullptr || loop->getHeader() != counter.getParent() || loop->contains(&reader) ||
        !analyses.dominators.properlyDominates(loop->getHeader(), reader.getHeader()))
      return std::nullopt;
    // A name may mean another value there, so the bindings apply only once it is translated.
    LoopModel &model = function.unbound().of(*loop);
    const std::optional<Derived> &runs = countRuns(model, *loop->getHeader()).exact;
    std::optional<Derived> closed = runs ? model.onTrip(counter, sign) : std::nullopt;
    if (!closed || model.facts().contradictory())
      return std::nullopt;
    closed->premises.add(runs->premises.without(Premise::Kind::CallsReturn));
    const Expr lastTrip = runs->value - 1;
    const Settled settled = settle(closed->premises, model, lastTrip);
    if (settled.broken)
      return std::nullopt;
    return into.translate(
        {closed->value.replace(model.lifter().trip(), lastTrip), settled.premises}, model.lifter());
  };
}

} // namespace scevd
