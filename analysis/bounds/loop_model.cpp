#include "analysis/bounds/loop_model.h"

#include "analysis/bounds/count.h"
#include "analysis/bounds/general.h"
#include "analysis/bounds/last_value.h"
#include "analysis/formula/domain.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

namespace scevd {
namespace {

/// The first phi that the expression depends on, or else `fallback`.
const llvm::Value &counterIn(const Expr &value, const Lifter &lifter, const llvm::Value &fallback) {
  const llvm::Value *counter = &fallback;
  (void)value.any([&](const Atom &atom) {
    const bool isState = atom.symbol && lifter.meaningOf(atom).role == Role::State;
    if (isState)
      counter = lifter.meaningOf(atom).value;
    return isState;
  });
  return *counter;
}

/// Whether a count multiplies by a modular inverse. It is true, but tells a reader nothing.
bool hasMagicFactor(const Expr &count) {
  constexpr std::int64_t largestPlain = 64;
  return count.any([](const Atom &atom) {
    return atom.op == Op::Mod && llvm::any_of(atom.args[0].terms(), [](const Term &term) {
             return abs(term.factor) > largestPlain;
           });
  });
}

/// The first that gives a limit counts.
constexpr std::pair<std::optional<Limit> (*)(const TestFacts &), RuleName> rulesOfTests[] = {
    {limitByEither, {"either", "each of its sides fails for good, and it fails with the last"}},
    {limitByFixedOutcome, {"fixed-outcome", "its outcome is known without counting"}},
    {limitByLinearApproach,
     {"fixed-step", "its sides come closer by the same amount on each trip"}},
    {limitByLinearHit, {"fixed-step", "its sides come closer by the same amount until they meet"}},
    {limitBySquare, {"square", "a counter with a fixed step is held to a square root"}},
    {limitByFloatingPoint, {"floating-point", "the arithmetic was done trip by trip"}},
    {limitByStringEnd, {"string", "each trip reads the next byte of a string"}},
    {limitByListEnd, {"list", "each trip goes on to the next node of a list"}},
    {limitBySignedDivision, {"division", "each trip divides the value"}},
    {limitByNormalising, {"normalising", "each trip shifts the top bit toward the tested ones"}},
    {limitByBitScan, {"bit-scan", "each trip tries the next bit of a word"}},
    {limitByEuclid, {"euclid", "every two trips at least halve the remainder"}},
    {limitByGap, {}},
    {limitByDividingOut, {"division", "each trip divides the value"}}};

constexpr std::pair<std::vector<Cap> (*)(const LoopFacts &), RuleName> rulesOfTrips[] = {
    {capsByArraySize, {"array-size", "each goes on to a further element of one array"}},
    {capsByDeclaration, {"declared", "its author declares that there are no more"}},
    {capsByFiniteStates,
     {"finite-states",
      "each moves a variable on to another of its few values, and none comes again"}},
    {capsByListEnd, {"list", "each goes on to the next node of a list"}},
    {capsByStringSearch, {"string", "each moves on in a string, and none gets past its end"}},
    {capsByStringEnd,
     {"string", "each reads the next byte of a string, and none gets past its end"}}};

} // namespace

const Limit *Exit::find(Limit::Kind kind) const {
  const auto found = std::ranges::find(limits, kind, &Limit::kind);
  return found == limits.end() ? nullptr : &*found;
}

LoopModel::LoopModel(FunctionModel &function, const llvm::Loop &loop)
    : function_(function), loop_(loop), lifter_(function.copy, function.words, function.bindings,
                                                &loop, lastValuesFor(function, loop)),
      recurrences_(lifter_, loop), call_(scevd::callThatMayNotReturn(loop)) {
  if (function.general != nullptr)
    premisesOfFacts_ = function.general->inform(lifter_);
  const std::vector<ExitTest> tests = exitTestsOf(loop, function.copy.analyses());
  hasOneWayOut_ = tests.size() == 1 && call_ == nullptr;
  for (const ExitTest &test : tests)
    exits_.push_back({test, limitsOf(test)});
  learnOfOuterCounters();
}

std::optional<Limit> LoopModel::limitByRules(const ExitTest &test, const Comparison &stay,
                                             bool isExit) {
  Premises premises;
  const Relation relation = lifter_.lift(stay, premises);
  std::optional<Derived> closed = recurrences_.closedForm({relation.difference, premises});
  learnOfOuterCounters();
  if (closed)
    closed->value = facts().simplify(closed->value);
  const TestFacts given{loop_,
                        test,
                        lifter_,
                        recurrences_,
                        relation,
                        premises,
                        closed,
                        counterIn(relation.difference, lifter_, test.place()),
                        isExit && hasOneWayOut_};
  for (const auto &[rule, name] : rulesOfTests)
    if (std::optional<Limit> limit = rule(given)) {
      limit->rule = limit->rule.name.empty() ? name : limit->rule;
      return limit;
    }
  for (const ExitTest &behind : isExit ? testsBehindFlag(given) : std::vector<ExitTest>()) {
    std::optional<Limit> limit = lifter_.canLift(*behind.stay->left)
                                     ? limitByRules(behind, *behind.stay, false)
                                     : std::nullopt;
    if (limit && limit->kind != Limit::Kind::Never)
      return Limit{Limit::Kind::AtMost,
                   limit->passes + 1,
                   limit->premises,
                   {"flag", "a branch that every trip takes sets the flag by then"}};
  }
  return std::nullopt;
}

const std::vector<Cap> &LoopModel::caps() {
  if (caps_)
    return *caps_;
  caps_.emplace();
  if (loop_.getLoopLatch() != nullptr && loop_.getLoopPreheader() != nullptr)
    for (const auto &[rule, name] : rulesOfTrips)
      for (Cap &cap : rule({loop_, lifter_, recurrences_}))
        caps_->emplace_back(std::move(cap)).rule = name;
  return *caps_;
}

std::vector<Limit> LoopModel::limitsOf(const ExitTest &test) {
  std::optional<Limit> ours;
  if (test.stay && lifter_.canLift(*test.stay->left))
    ours = limitByRules(test, *test.stay, true);
  if (ours && (ours->kind == Limit::Kind::Never || ours->isOfApproach))
    return {*ours};
  if (!test.everyTrip)
    return {};
  if (!ours)
    return limitsByScalarEvolution(loop_, test, lifter_);

  const Settled settled = settle(ours->premises, *this, ours->passes);
  const bool conditional = settled.premises.hasCondition() ||
                           (settled.broken && settled.broken->kind == Premise::Kind::Condition);
  const bool restsOnFlags = llvm::any_of(ours->premises, [&](const Premise &premise) {
    return premise.kind != Premise::Kind::Condition && premise.holds &&
           premise.holds->mentions(lifter_.trip());
  });
  std::vector<Limit> limits{*ours};
  // Where a flag forbids the wrap, ScalarEvolution takes the condition for granted.
  if (ours->kind == Limit::Kind::Exactly && (!conditional || restsOnFlags))
    return limits;
  for (Limit &limit : limitsByScalarEvolution(loop_, test, lifter_)) {
    if (limit.kind == Limit::Kind::Exactly && !hasMagicFactor(limit.passes))
      return {limit};
    if (limit.kind != Limit::Kind::Exactly)
      limits.push_back(limit);
  }
  return limits;
}

std::optional<Derived> LoopModel::onTrip(llvm::Value &value, Sign sign) {
  std::optional<Derived> closed = recurrences_.closedForm(value, sign);
  learnOfOuterCounters();
  return closed;
}

/// Adds that the divisors are not 0, for the divisions that every entry into the loop makes.
Facts LoopModel::withDivisors(Facts known) {
  const llvm::DominatorTree &tree = function_.copy.analyses().dominators;
  llvm::SmallVector<llvm::BasicBlock *> ends;
  loop_.getExitingBlocks(ends);
  loop_.getLoopLatches(ends);
  for (llvm::Instruction &division :
       llvm::make_pointee_range(function_.copy.analyses().divisions())) {
    if (!lifter_.canLift(division) ||
        !llvm::all_of(ends, [&](auto *end) { return tree.dominates(division.getParent(), end); }))
      continue;
    const bool isSigned = llvm::is_contained({llvm::Instruction::SDiv, llvm::Instruction::SRem},
                                             division.getOpcode());
    Premises ignored;
    const Expr divisor =
        lifter_.lift(*division.getOperand(1), isSigned ? Sign::Signed : Sign::Unsigned, ignored);
    if (lifter_.isFixed(divisor))
      known.addNonZero(divisor);
  }
  return known;
}

Derived LoopModel::withValues(const Derived &result) {
  const auto hasValue = [](const Expr &value) { return withValueEverywhere(value, {}) == value; };
  if (hasValue(result.value) && llvm::all_of(result.premises, [&](const Premise &premise) {
        return !premise.holds || hasValue(*premise.holds);
      }))
    return result;
  Facts known = withDivisors(facts());
  // A premise that has no value for some input must not vouch for itself.
  for (const Premise &premise : result.premises)
    if (premise.holds && !premise.holds->isConstant() && hasValue(*premise.holds))
      known.add(*premise.holds);
  Derived whole;
  for (Premise premise : result.premises) {
    if (premise.holds)
      premise.holds = withValueEverywhere(*premise.holds, known);
    whole.premises.add(premise);
  }
  whole.value = withValueEverywhere(result.value, whole.premises.assumedIn(known));
  return whole;
}

std::optional<Derived> LoopModel::translate(const Derived &foreign, const Lifter &from) {
  return lifter_.translate(foreign, from);
}

void LoopModel::learnOfOuterCounters() {
  while (symbolsSeen_ < lifter_.meanings().size()) {
    const Meaning &meaning = lifter_.meanings()[symbolsSeen_++];
    const auto *phi = llvm::dyn_cast_or_null<llvm::PHINode>(meaning.value);
    if (meaning.role != Role::Entry || phi == nullptr)
      continue;
    const llvm::Loop *outer = function_.copy.analyses().loops.getLoopFor(phi->getParent());
    if (outer != nullptr && outer->getHeader() == phi->getParent() && outer->contains(&loop_))
      learnOfOuterCounter(meaning, *outer);
  }
}

/// A counter that moves in a straight line lies between its first and its last value. Premises
/// against undefined behaviour are taken as met, since that would have happened before entry.
void LoopModel::learnOfOuterCounter(const Meaning &counter, const llvm::Loop &outer) {
  LoopModel &model = function_.unbound().of(outer);
  std::optional<Derived> closed = model.onTrip(*counter.value, counter.sign);
  if (!closed)
    return;
  const std::optional<Expr> straight =
      withoutWraps(closed->value, model.lifter(), *counter.value, closed->premises);
  const std::optional<Line> line =
      straight ? asLine(*straight, model.lifter().trip()) : std::nullopt;
  if (!line)
    return;
  const std::optional<Derived> trips = countRuns(model, *loop_.getHeader()).max;
  // A bound that rests on what happens on the last trip says nothing of an earlier one.
  const bool bounded = trips && trips->premises.without(Premise::Kind::StrictAliasing).size() == 0;
  const Expr lastTrip = bounded ? trips->value - 1 : model.lifter().trip().range().hi;
  const Settled settled = settle(closed->premises, model, lastTrip);
  const bool rises = model.facts().proves(line->step);
  if (settled.premises.hasCondition() || (!rises && !model.facts().proves(-line->step)) ||
      (settled.broken && settled.broken->kind == Premise::Kind::Condition))
    return;
  const Expr direction = rises ? 1 : -1;
  if (const auto first = translate({line->start}, model.lifter()))
    lifter_.facts().add((counter.whole - first->value) * direction);
  if (const auto last = translate({line->start + line->step * lastTrip}, model.lifter());
      last && bounded)
    lifter_.facts().add((last->value - counter.whole) * direction);
}

LoopModel &FunctionModel::of(const llvm::Loop &loop) {
  std::unique_ptr<LoopModel> &model = loops_[&loop];
  if (!model)
    model = std::make_unique<LoopModel>(*this, loop);
  return *model;
}

FunctionModel &FunctionModel::unbound() {
  if (bindings.empty())
    return *this;
  if (!unbound_)
    unbound_ = std::make_unique<FunctionModel>(copy, words, Wishes{.explain = explains}, general);
  return *unbound_;
}

} // namespace scevd
