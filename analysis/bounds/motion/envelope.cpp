// Each operation that is monotonic takes the bounds of its arguments. A symbol is bounded by the
// guards on it, and by where it comes from:
//
// - A state is its start, or what some way round made of it. By induction it never passes the
//   furthest of these, and a way that does not move it outward adds nothing. After k trips it is
//   also within k of its longest steps from its start.
// - A join is one of its incoming values, under the guards of that edge.
// - A state of an inner loop has the bound that it has in that loop.
//
// A guard and a value mean the same run of an instruction that they share. That instruction
// dominates both, so it cannot run again on the way from them to the place unless they do too.

#include "analysis/bounds/motion/envelope.h"

#include "analysis/bounds/count.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/tidy.h"

namespace scevd {
namespace {

using Bound = std::optional<Derived>;

constexpr unsigned mostSymbols = 48;
constexpr unsigned largestBound = 60;

Expr signOf(Side side) { return static_cast<std::int64_t>(side); }

Derived combined(Derived one, const Derived &other, Side toward) {
  one.value = apply(toward == Side::Above ? Op::Max : Op::Min, {one.value, other.value});
  one.premises.add(other.premises);
  return one;
}

Bound tighterOf(const Bound &one, const Bound &other, Side side) {
  if (!one || !other)
    return one ? one : other;
  return combined(*one, *other, opposite(side));
}

Bound byRange(const Expr &value, Side side, const Facts &facts) {
  const Int end = side == Side::Above ? facts.greatest(value) : facts.least(value);
  return isTelling(end) ? Bound({end}) : std::nullopt;
}

void addRelation(const Relation &relation, const Premises &premises, std::vector<Derived> &guards) {
  if (relation.kind != Relation::Kind::NonZero)
    guards.push_back({relation.difference, premises});
  if (relation.kind == Relation::Kind::Zero)
    guards.push_back({-relation.difference, premises});
}

} // namespace

Bound looserOf(const Bound &one, const Bound &other, Side side) {
  return one && other ? Bound(combined(*one, *other, side)) : std::nullopt;
}

Envelope::Envelope(LoopModel &model, Given given)
    : model_(model), lifter_(model.lifter()), analyses_(lifter_.copy().analyses()),
      given_(std::move(given)), place_{given_.onEntry} {
  addGuards(place_, given_.guards);
}

/// A branch on an overflowed value is undefined, so only two kinds of premise outlive a guard.
void Envelope::addGuards(Place &place, llvm::ArrayRef<Comparison> guards) {
  for (const Comparison &guard : guards) {
    if (!lifter_.canLift(*guard.left))
      continue;
    Premises all;
    const auto readings = lifter_.readingsOf(guard, all);
    Premises open;
    for (const Premise &premise : all)
      if (premise.kind == Premise::Kind::StrictAliasing ||
          premise.kind == Premise::Kind::WholeElements)
        open.add(premise);
    for (const Relation &reading : readings) {
      addRelation(reading, open, place.guards);
      if (open.size() == 0)
        reading.addTo(place.facts);
    }
  }
}

const Course *Envelope::courseOf(const Meaning &state) {
  const auto [known, isNew] = courses_.try_emplace(&state);
  if (isNew)
    known->second = scevd::courseOf(state, given_.onEntry, lifter_, model_.recurrences());
  return known->second ? &*known->second : nullptr;
}

/// What is computed after the loop has the role of an entry value too, but is none unless it has a
/// name there.
bool Envelope::mayStay(const Expr &value, const Place &place) const {
  return !value.any([&](const Atom &atom) {
    if (!atom.symbol)
      return false;
    const Meaning &meaning = lifter_.meaningOf(atom);
    if (meaning.role != Role::Entry)
      return !llvm::is_contained(place.kept, meaning.symbol);
    const auto *made = llvm::dyn_cast_or_null<llvm::Instruction>(meaning.value);
    return atom.symbol->variable.name.empty() &&
           (given_.needsNames ||
            (made != nullptr &&
             !analyses_.dominators.dominates(made->getParent(), model_.loop().getHeader())));
  });
}

Bound Envelope::bound(const Expr &value, Side side, llvm::ArrayRef<Expr> kept) {
  symbolsLeft_ = mostSymbols;
  place_.kept = kept;
  Bound found = of(tidy(place_.facts.simplify(value)), side, place_);
  assert(!found || mayStay(found->value, place_));
  place_.kept = {};
  if (found)
    found->value = place_.facts.simplify(found->value);
  return found;
}

Bound Envelope::of(const Expr &value, Side side, const Place &place) {
  if (mayStay(value, place))
    return Derived{value};
  Bound found = termByTerm(value, side, place);
  // A guard may be about the whole, as in `hi - lo <= n`.
  if (!found || value.terms().size() > 1 || abs(value.terms().front().factor) != 1)
    for (const Derived &guard : place.guards)
      if (const Expr moved = value + guard.value * signOf(side);
          mayStay(moved, place) && isTelling(moved.offset()))
        found = tighterOf(found, Derived{moved, guard.premises}, side);
  return found && found->value.size() <= largestBound ? found : byRange(value, side, place.facts);
}

Bound Envelope::termByTerm(const Expr &value, Side side, const Place &place) {
  Derived sum{value.offset()};
  for (const auto &[factor, atom] : value.terms()) {
    const Side own = factor > 0 ? side : opposite(side);
    Bound part = Derived{Expr(atom)};
    if (!mayStay(part->value, place))
      part = ofOperation(*atom, own, place);
    if (!part)
      part = byRange(Expr(atom), own, place.facts);
    if (!part)
      return std::nullopt;
    sum.value = sum.value + part->value * factor;
    sum.premises.add(part->premises);
  }
  return sum;
}

Bound Envelope::ofOperation(const Atom &atom, Side side, const Place &place) {
  switch (atom.op) {
  case Op::Symbol:
    return ofSymbol(lifter_.meaningOf(atom), side, place);
  case Op::Min:
  case Op::Max:
    return ofExtremum(atom, side, place);
  case Op::Floor:
  case Op::Ceil:
  case Op::Trunc:
  case Op::Quotient:
    return ofDivision(atom, side, place);
  case Op::Product:
    return ofProduct(atom, side, place);
  case Op::Mod:
    if (side == Side::Below || (atom.args[1].isConstant() && isTelling(atom.range.hi)))
      return std::nullopt;
    if (!atom.args[1].isConstant())
      return of(atom.args[1] - 1, side, place);
    return place.facts.proves(atom.args[0]) ? of(atom.args[0], side, place) : std::nullopt;
  case Op::Log:
  case Op::Sqrt: {
    std::vector<Expr> args = atom.args;
    Bound found = of(args[0], side, place);
    if (!found || (atom.op == Op::Log && !mayStay(args[1], place)))
      return std::nullopt;
    args[0] = maxOf(found->value, atom.op == Op::Log ? 1 : 0);
    return Derived{apply(atom.op, args), found->premises};
  }
  case Op::Popcount:
    break;
  }
  return std::nullopt;
}

Bound Envelope::ofExtremum(const Atom &atom, Side side, const Place &place) {
  const bool anyServes = (atom.op == Op::Min) == (side == Side::Above);
  Bound found = of(atom.args.front(), side, place);
  for (const Expr &arg : llvm::drop_begin(atom.args))
    found = (anyServes ? tighterOf : looserOf)(found, of(arg, side, place), side);
  return found;
}

Bound Envelope::ofDivision(const Atom &atom, Side side, const Place &place) {
  Bound found = of(atom.args[0], side, place);
  Expr divisor = atom.args[1];
  if (!found)
    return std::nullopt;
  if (!mayStay(divisor, place)) {
    if (side == Side::Below)
      return std::nullopt;
    const Derived least = of(divisor, Side::Below, place).value_or(Derived{1});
    divisor = maxOf(least.value, 1);
    found->value = maxOf(found->value, 0);
    found->premises.add(least.premises);
  }
  const Op inward = side == Side::Above ? Op::Floor : Op::Ceil;
  found->value = apply(atom.op == Op::Quotient ? inward : atom.op, {found->value, divisor});
  return found;
}

Bound Envelope::ofProduct(const Atom &atom, Side side, const Place &place) {
  Derived product{1};
  for (const Expr &factor : atom.args) {
    const Bound part = place.facts.proves(factor) ? of(factor, side, place) : std::nullopt;
    if (!part)
      return std::nullopt;
    product.value = product.value * maxOf(part->value, 0);
    product.premises.add(part->premises);
  }
  return product;
}

Bound Envelope::ofSymbol(const Meaning &symbol, Side side, const Place &place) {
  if (symbolsLeft_ == 0 || !inProgress_.insert(&symbol).second)
    return std::nullopt;
  --symbolsLeft_;
  const Bound guarded = byGuards(symbol, side, place);
  const Bound found = tighterOf(guarded, byOrigin(symbol, side, place), side);
  inProgress_.erase(&symbol);
  return found;
}

/// A guard against something else that moves is tried only if there is no other.
Bound Envelope::byGuards(const Meaning &symbol, Side side, const Place &place) {
  Bound found;
  for (const bool direct : {true, false})
    for (const Derived &guard : place.guards) {
      const Int factor = guard.value.factorOf(*symbol.symbol.soleAtom());
      const Expr rest = guard.value - symbol.symbol * factor;
      if (factor == 0 || (factor < 0) != (side == Side::Above) || !isTelling(rest.offset()) ||
          mayStay(rest, place) != direct || (found && !direct))
        continue;
      if (Bound most = of(rest, Side::Above, place)) {
        most->value =
            side == Side::Above ? floorOf(most->value, -factor) : ceilOf(-most->value, factor);
        most->premises.add(guard.premises);
        found = tighterOf(found, most, side);
      }
    }
  return found;
}

Bound Envelope::byOrigin(const Meaning &symbol, Side side, const Place &place) {
  if (symbol.role == Role::State)
    if (Bound found = ofState(symbol, side, place))
      return found;
  if (symbol.role == Role::State)
    return throughInnerLoops(symbol, side);
  if (symbol.role == Role::Trip)
    return side == Side::Above && given_.runs && mayStay(given_.runs->value, place)
               ? Bound({given_.runs->value - 1, given_.runs->premises})
               : std::nullopt;
  if (const auto known = given_.greatest.find(symbol.symbol.soleAtom()->symbol->id);
      known != given_.greatest.end() && side == Side::Above)
    return Derived{known->second};
  auto *made = llvm::dyn_cast_or_null<llvm::Instruction>(symbol.value);
  if (made == nullptr || symbol.whole != symbol.symbol ||
      !analyses_.dominators.dominates(model_.loop().getHeader(), made->getParent()))
    return std::nullopt;
  if (auto *phi = llvm::dyn_cast<llvm::PHINode>(made))
    return analyses_.loops.isLoopHeader(phi->getParent())
               ? ofInnerState(*phi, symbol.sign, side, place)
               : ofJoin(*phi, symbol.sign, side, place);
  if (auto *select = llvm::dyn_cast<llvm::SelectInst>(made)) {
    const auto when = [&](bool truth) {
      return ofCase(*select->getOperand(truth ? 1 : 2), symbol.sign,
                    conjunctsOf(*select->getCondition(), truth), side, place);
    };
    const Bound ifTrue = when(true);
    return looserOf(ifTrue, when(false), side);
  }
  // A shift to the right moves a value toward 0.
  const auto keepsSign =
      symbol.sign == Sign::Signed ? llvm::Instruction::AShr : llvm::Instruction::LShr;
  if (made->getOpcode() == keepsSign)
    return looserOf(ofCase(*made->getOperand(0), symbol.sign, {}, side, place), Derived{0, {}},
                    side);
  return std::nullopt;
}

Bound Envelope::ofState(const Meaning &state, Side side, const Place &place) {
  const Course *course = courseOf(state);
  if (course == nullptr)
    return std::nullopt;
  Bound found;
  if (llvm::is_contained(course->invariants, (course->start - state.symbol) * signOf(side)))
    found = of(course->start, side, {given_.onEntry});
  else
    found = byNextValues(state, *course, side);
  if (!found && side == Side::Below && llvm::is_contained(course->invariants, state.symbol))
    found = Derived{0};
  if (!found)
    found = byLongestStep(state, *course, side, place);
  if (found)
    found->premises.add(course->premises);
  return found;
}

/// A course knows only in which direction an inner loop moves the state. If what a trip leaves is
/// no further out than the state and something fixed, the state never passes that and its start.
Bound Envelope::throughInnerLoops(const Meaning &state, Side side) {
  const llvm::Loop &loop = model_.loop();
  if (loop.isInnermost() || loop.getLoopLatch() == nullptr || loop.getLoopPreheader() == nullptr)
    return std::nullopt;
  auto &phi = *llvm::cast<llvm::PHINode>(state.value);
  const auto from = [&](const llvm::BasicBlock *edge, llvm::ArrayRef<Expr> kept) {
    return ofCase(*phi.getIncomingValueForBlock(edge), state.sign, {}, side,
                  {given_.onEntry, {}, kept});
  };
  const Bound start = from(loop.getLoopPreheader(), {});
  const Bound next = start ? from(loop.getLoopLatch(), state.symbol) : std::nullopt;
  if (!next)
    return std::nullopt;
  Derived found =
      combined(*start, {next->value.replace(state.symbol, start->value), next->premises}, side);
  const Facts assumed = given_.onEntry.with((found.value - state.symbol) * signOf(side));
  return assumed.proves((found.value - next->value) * signOf(side)) ? Bound(found) : std::nullopt;
}

/// What a way round knows is of an earlier trip, so none of it may stay in the bound.
Bound Envelope::byNextValues(const Meaning &state, const Course &course, Side side) {
  Bound found = of(course.start, side, {given_.onEntry});
  for (const Course::Way &way : course.ways) {
    if (!found || way.facts.proves((state.symbol - way.next) * signOf(side)))
      continue;
    Place before{way.facts};
    for (const Relation &guard : way.guards)
      addRelation(guard, {}, before.guards);
    // The state itself is in progress, so only this way's guards can bound it.
    const Int factor = way.next.factorOf(*state.symbol.soleAtom());
    Bound next = of(way.next, side, before);
    if (const Bound own = factor > 0 ? byGuards(state, side, before) : std::nullopt)
      if (Bound rest = of(way.next - state.symbol * factor, side, before)) {
        rest->value = rest->value + own->value * factor;
        rest->premises.add(own->premises);
        next = tighterOf(next, rest, side);
      }
    found = looserOf(found, next, side);
  }
  return found;
}

Bound Envelope::byLongestStep(const Meaning &state, const Course &course, Side side,
                              const Place &place) {
  Bound step = Derived{0};
  for (const Course::Way &way : course.ways)
    step = looserOf(step, of((way.next - state.symbol) * signOf(side), Side::Above, {way.facts}),
                    Side::Above);
  const Bound start = step ? of(course.start, side, {given_.onEntry}) : std::nullopt;
  const Bound trips = start ? of(lifter_.trip(), Side::Above, place) : std::nullopt;
  if (!trips)
    return std::nullopt;
  step->value = start->value + step->value * trips->value * signOf(side);
  step->premises.add(start->premises);
  step->premises.add(trips->premises);
  return step;
}

Bound Envelope::ofCase(llvm::Value &value, Sign sign, llvm::ArrayRef<Comparison> guards, Side side,
                       Place place) {
  if (llvm::isa<llvm::UndefValue>(value))
    return std::nullopt;
  addGuards(place, guards);
  Premises premises;
  const Expr lifted = lifter_.lift(value, sign, premises);
  Bound found = of(place.facts.simplify(lifted), side, place);
  if (found) {
    found->value = place.facts.simplify(found->value);
    found->premises.add(premises.stated());
  }
  return found;
}

Bound Envelope::ofJoin(llvm::PHINode &join, Sign sign, Side side, const Place &place) {
  constexpr unsigned mostEdges = 8;
  const llvm::DominatorTree &tree = analyses_.dominators;
  if (join.getNumIncomingValues() > mostEdges)
    return std::nullopt;
  Bound found;
  for (const auto [value, from] : llvm::zip(join.incoming_values(), join.blocks())) {
    if (!tree.isReachableFromEntry(from))
      continue;
    const Bound own = ofCase(
        *value, sign, guardsOfEdge(*from, *join.getParent(), tree, model_.loop().getHeader()), side,
        place);
    if (!own)
      return std::nullopt;
    found = found ? looserOf(found, own, side) : own;
  }
  return found;
}

Bound Envelope::ofInnerState(llvm::PHINode &state, Sign sign, Side side, const Place &place) {
  const llvm::Loop &loop = *analyses_.loops.getLoopFor(state.getParent());
  if (!model_.loop().contains(&loop))
    return std::nullopt;
  LoopModel &inner = model_.function().unbound().of(loop);
  Premises premises;
  const Expr symbol = inner.lifter().lift(state, sign, premises);
  Bound there = Envelope(inner, {inner.facts(), {}, countRuns(inner, *loop.getHeader()).max})
                    .bound(symbol, side);
  if (!there || there->premises.hasCondition())
    return std::nullopt;
  there->premises.add(premises);
  there->premises = there->premises.without(Premise::Kind::CallsReturn).stated();
  const Bound here = model_.translate(*there, inner.lifter());
  Bound found = here ? of(here->value, side, place) : std::nullopt;
  if (found)
    found->premises.add(here->premises.stated());
  return found;
}

} // namespace scevd
