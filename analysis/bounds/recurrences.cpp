#include "analysis/bounds/recurrences.h"

#include "analysis/bounds/motion/ring.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace scevd {

Expr Recurrences::startOf(const Meaning &state, Premises &premises) {
  const auto &phi = llvm::cast<llvm::PHINode>(*state.value);
  return lifter_.lift(*phi.getIncomingValueForBlock(loop_.getLoopPreheader()), state.sign,
                      premises);
}

Expr Recurrences::nextOf(const Meaning &state, Premises &premises) {
  const auto &phi = llvm::cast<llvm::PHINode>(*state.value);
  return lifter_.lift(*phi.getIncomingValueForBlock(loop_.getLoopLatch()), state.sign, premises);
}

std::optional<Derived> Recurrences::closedForm(llvm::Value &value, Sign sign) {
  if (!lifter_.canLift(value))
    return std::nullopt;
  Derived lifted;
  lifted.value = lifter_.lift(value, sign, lifted.premises);
  return closedForm(lifted);
}

std::optional<Derived> Recurrences::closedForm(const Derived &value) {
  Derived closed;
  const std::optional<Expr> substituted = substitute(value.value, closed.premises);
  if (!substituted)
    return std::nullopt;
  closed.value = *substituted;
  for (Premise premise : value.premises) {
    Premises ignored;
    if (premise.holds)
      premise.holds = substitute(*premise.holds, ignored);
    closed.premises.add(premise);
  }
  return closed;
}

std::optional<Expr> Recurrences::substitute(const Expr &value, Premises &premises) {
  constexpr unsigned largest = 200;
  bool closed = true;
  Expr result = value.replace([&](const Atom &atom) -> std::optional<Expr> {
    if (!closed || !atom.symbol)
      return std::nullopt;
    const Meaning &meaning = lifter_.meaningOf(atom);
    if (meaning.role == Role::Entry || meaning.role == Role::Trip)
      return std::nullopt;
    const std::optional<Derived> &solution = solve(meaning);
    closed = solution.has_value();
    if (!solution)
      return std::nullopt;
    premises.add(solution->premises);
    return solution->value;
  });
  return closed && result.size() <= largest ? std::optional(result) : std::nullopt;
}

const std::optional<Derived> &Recurrences::solve(const Meaning &symbol) {
  // The entry is empty while it is worked out, which ends any cycle of phis.
  const auto [entry, isNew] = solved_.try_emplace(&symbol);
  if (!isNew || symbol.value == nullptr || loop_.getLoopPreheader() == nullptr ||
      loop_.getLoopLatch() == nullptr)
    return entry->second;
  std::optional<Derived> solution;
  if (symbol.role == Role::State) {
    solution = byIncrement(symbol);
    if (!solution)
      solution = asRingIndex(symbol, loop_, lifter_, *this);
    if (!solution)
      solution = byOtherSign(symbol);
  }
  entry->second = solution ? solution : byScalarEvolution(symbol);
  return entry->second;
}

/// The sum of an increment over the trips so far. With a modulus, only its remainder matters.
std::optional<Expr> Recurrences::accumulate(const Expr &increment, const Expr &modulus,
                                            Premises &premises) {
  std::optional<Expr> closed = substitute(increment, premises);
  if (closed && !modulus.is(0))
    closed = reducedModulo(*closed, modulus);
  return closed ? sumOver(*closed, lifter_.trip(), lifter_.trip()) : std::nullopt;
}

/// `x += f` gives `start + Σ f`. If it may wrap, as in `x = mod(x + f - c, m) + c`, the sum wraps
/// the same way, provided that the start is itself in `c … c + m - 1`.
std::optional<Derived> Recurrences::byIncrement(const Meaning &state) {
  Derived closed;
  Premises ofNext;
  const Expr next = nextOf(state, ofNext);
  const Expr start = startOf(state, closed.premises);
  std::optional<Premise> overflow;
  const Interval range = state.symbol.range();
  for (const Premise &premise : ofNext) {
    if (!premise.holds || lifter_.isFixed(*premise.holds)) {
      closed.premises.add(premise);
      continue;
    }
    overflow = premise;
    // The closed form says that each result fits. A step on the way to it may overflow all the
    // same.
    if (*premise.holds != next - range.lo && *premise.holds != range.hi - next &&
        !lifter_.facts().with(next - range.lo).with(range.hi - next).proves(*premise.holds))
      closed.premises.add(premise.untested());
  }

  if (const Expr increment = next - state.symbol; !increment.mentions(state.symbol)) {
    const std::optional<Expr> sum = accumulate(increment, 0, closed.premises);
    if (!sum)
      return std::nullopt;
    closed.value = start + *sum;
    if (overflow)
      closed.premises.addWithin(closed.value, range, lifter_.facts(),
                                {overflow->kind, state.value});
    return closed;
  }

  const Expr wrap = next - next.offset();
  const Atom *atom = wrap.soleAtom();
  if (atom == nullptr || atom->op != Op::Mod || !lifter_.isFixed(atom->args[1]))
    return std::nullopt;
  const Expr &modulus = atom->args[1];
  const Expr increment = atom->args[0] + next.offset() - state.symbol;
  const std::optional<Expr> sum = increment.mentions(state.symbol)
                                      ? std::nullopt
                                      : accumulate(increment, modulus, closed.premises);
  if (!sum)
    return std::nullopt;
  const Expr position = start - next.offset();
  for (const Expr &room : {position, modulus - 1 - position})
    if (!lifter_.facts().proves(room))
      closed.premises.add({Premise::Kind::Condition, state.value, room,
                           "starts outside the range in which it wraps"});
  if (overflow)
    closed.premises.add({overflow->kind, overflow->subject});
  closed.value = modOf(position + *sum, modulus) + next.offset();
  return closed;
}

std::optional<Derived> Recurrences::byOtherSign(const Meaning &state) {
  std::optional<Derived> other = closedForm(*state.value, opposite(state.sign));
  if (other)
    other->value = lifter_.facts().wrapped(other->value, lifter_.bitsOf(*state.value), state.sign);
  return other;
}

std::optional<Derived> Recurrences::byScalarEvolution(const Meaning &symbol) {
  const llvm::SCEV *expression =
      lifter_.copy().analyses().evolution.getSCEVAtScope(symbol.value, &loop_);
  Derived lifted;
  const std::optional<Expr> value = llvm::isa<llvm::SCEVUnknown>(expression)
                                        ? std::nullopt
                                        : lifter_.lift(*expression, symbol.sign, lifted.premises);
  if (!value)
    return std::nullopt;
  lifted.value = *value;
  return closedForm(lifted);
}

// While `mod(a, m) + s k` stays in 0 … m - 1 it equals `mod(a + s k, m)`, as both are in that
// range and leave the same remainder.
std::optional<Expr> withoutWraps(const Expr &value, Lifter &lifter, const llvm::Value &subject,
                                 Premises &premises) {
  bool straight = true;
  Expr result = value.replace([&](const Atom &atom) -> std::optional<Expr> {
    if (atom.op != Op::Mod || !atom.args[0].mentions(lifter.trip()))
      return std::nullopt;
    const Expr &modulus = atom.args[1];
    const std::optional<Expr> inner = withoutWraps(atom.args[0], lifter, subject, premises);
    const std::optional<Line> line = inner ? asLine(*inner, lifter.trip()) : std::nullopt;
    if (!line || !lifter.isFixed(modulus)) {
      straight = false;
      return std::nullopt;
    }
    Expr moved = lifter.facts().remainder(line->start, modulus) + line->step * lifter.trip();
    for (const Expr &room : {moved, modulus - 1 - moved})
      premises.add({Premise::Kind::Condition, &subject, room, "wraps around"});
    return moved;
  });
  return straight ? std::optional(result) : std::nullopt;
}

} // namespace scevd
