// The part of EntryValues that bounds what is equal to no input.

#include "analysis/bounds/count.h"
#include "analysis/bounds/motion/envelope.h"
#include "analysis/formula/domain.h"
#include "analysis/formula/operations.h"
#include "analysis/work/entry_values.h"

#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using Bound = std::optional<Expr>;

constexpr std::size_t mostGuards = 10;
constexpr unsigned mostSteps = 150;
constexpr unsigned deepest = 10;

Expr signOf(Side side) { return static_cast<std::int64_t>(side); }

Expr outerOf(const Expr &one, const Expr &other, Side side) {
  return side == Side::Above ? maxOf(one, other) : minOf(one, other);
}

/// What is not negative is no less than what a wide wrap leaves of it. Only terms that count upward
/// are unwrapped, so the result is no less than the value.
Expr withoutWraps(const Expr &value, const Facts &facts) {
  Expr sum = value.offset();
  for (const auto &[factor, atom] : value.terms()) {
    Expr part(atom);
    if (factor > 0 && atom->op == Op::Mod && atom->args[1].isConstant() &&
        !isTelling(atom->args[1].offset()) && facts.proves(atom->args[0]))
      part = withoutWraps(atom->args[0], facts);
    else if (factor > 0 && (atom->op == Op::Max || atom->op == Op::Min))
      part = apply(atom->op,
                   mapped(atom->args, [&](const Expr &each) { return withoutWraps(each, facts); }));
    sum = sum + part * factor;
  }
  return sum;
}

/// The symbols that bear on a claim.
struct Related {
  void add(const Expr &value) {
    (void)value.any([&](const Atom &atom) {
      if (atom.symbol)
        ids.insert(atom.symbol->id);
      return false;
    });
  }

  [[nodiscard]] bool meets(const Expr &value) const {
    return value.any(
        [&](const Atom &atom) { return atom.symbol && ids.contains(atom.symbol->id); });
  }

  std::set<unsigned> ids;
};

/// Whether it has an addend that only the range of a 32- or 64-bit type explains.
bool restatesType(const Expr &bound) {
  const Int size = abs(bound.offset());
  const auto isNear = [&](unsigned bits) { return abs(size - powerOfTwo(bits)) <= 256; };
  return size >= powerOfTwo(nearLimitBits) || isNear(31) || isNear(32) ||
         llvm::any_of(bound.terms(), [](const Term &each) {
           return each.atom->op == Op::Max && llvm::any_of(each.atom->args, restatesType);
         });
}

} // namespace

/// One search for a bound. It gathers what all of its successful steps rest on.
class EntryValues::Search {
public:
  explicit Search(EntryValues &values)
      : values_(values), inputs_(values.inputs_), analyses_(values.copy_.analyses()) {}

  Bound of(const Claim &claim, Side side, llvm::ArrayRef<Comparison> passed) {
    const Grounds before = grounds;
    Guards guards = values_.guardsOf(passed, &claim);
    Bound end = at(claim.value, side, guards);
    for (const Condition &condition : claim.grounds.conditions) {
      if (!end || guards.facts.proves(condition.holds))
        continue;
      const bool wasExact = isExact;
      const Bound least = at(condition.holds, Side::Below, guards);
      isExact = wasExact;
      if (!least || least->range().hi < 0) {
        end.reset();
        values_.obstacle_ = {.code = Code::ConditionFails,
                             .text = "it may be that " + condition.otherwise,
                             .range = condition.range};
      } else if (!guards.facts.proves(*least)) {
        grounds.add({.conditions = {{withValueEverywhere(*least, Facts()), condition.otherwise,
                                     condition.range}}});
      }
    }
    if (!end) {
      grounds = before;
      return std::nullopt;
    }
    Grounds own = claim.grounds;
    own.conditions.clear();
    grounds.add(own);
    grounds.add(guards.grounds);
    isExact = isExact && claim.isExact;
    return end;
  }

  Grounds grounds;
  bool isExact = true;

private:
  Bound at(const Expr &value, Side side, Guards &guards) {
    Expr plain = guards.facts.simplify(value);
    if (const Expr unwrapped = side == Side::Above ? withoutWraps(plain, guards.facts) : plain;
        unwrapped != plain) {
      plain = unwrapped;
      isExact = false;
    }
    if (values_.localsIn(plain).empty())
      return plain;
    isExact = false;
    const Elimination elimination{
        guards.facts,
        [&](const Atom &symbol) { return values_.localsIn(Expr(AtomPtr(&symbol))).empty(); },
        [&](const Atom &symbol, Side own) { return ofSymbol(symbol, own, guards); }};
    return elimination.bound(plain, side);
  }

  Bound ofSymbol(const Atom &atom, Side side, Guards &guards) {
    if (const Input *power = inputs_.find(atom)) {
      const Int base = power->base;
      const Bound exponent =
          side == Side::Above ? at(Expr(power->exponent), side, guards) : Bound(0);
      return exponent ? Bound(inputs_.power(base, maxOf(*exponent, 0))) : std::nullopt;
    }
    const Meaning &meaning = values_.lifter_.meaningOf(atom);
    Bound end;
    if (++steps_ <= mostSteps && depth_ < deepest) {
      ++depth_;
      end = byGuards(meaning, side, guards);
      if (!end && meaning.value != nullptr && open_.insert(meaning.value).second) {
        end = byOrigin(meaning, side, guards);
        open_.erase(meaning.value);
      }
      --depth_;
    }
    const bool isAddress = meaning.value != nullptr && meaning.value->getType()->isPointerTy();
    if (Int extreme = side == Side::Above ? guards.facts.greatest(meaning.symbol)
                                          : guards.facts.least(meaning.symbol);
        !isAddress && isTelling(extreme) &&
        (!end || (end->isConstant() && outerOf(*end, extreme, side) == *end)))
      return extreme;
    if (!end && depth_ == 0)
      values_.obstacle_ = {.code = Code::UnknownSize,
                           .text = "it depends on " + nameOf(meaning) +
                                   ", which is not known on entry to the function"};
    return end;
  }

  [[nodiscard]] std::string nameOf(const Meaning &symbol) const {
    if (std::optional<std::string> text = values_.textOf(symbol.symbol))
      return *text;
    const auto *load = llvm::dyn_cast_or_null<llvm::LoadInst>(symbol.value);
    if (load != nullptr)
      return values_.words_.describeMemory(*load);
    return symbol.value != nullptr ? values_.words_.describe(*symbol.value) : "a size";
  }

  /// Each guard is used once on the way down, which ends the recursion.
  Bound byGuards(const Meaning &symbol, Side side, Guards &guards) {
    const Atom &atom = *symbol.symbol.soleAtom();
    for (std::size_t index = guards.nonNegative.size(); index-- > 0;) {
      const Expr guard = guards.nonNegative[index];
      const Int factor = guard.factorOf(atom) * static_cast<std::int64_t>(side);
      const Expr rest = guard - symbol.symbol * guard.factorOf(atom);
      if (factor >= 0 || rest.mentions(symbol.symbol) ||
          (rest.isConstant() && !isTelling(rest.offset())))
        continue;
      guards.nonNegative[index] = 0;
      const Bound most = at(rest, Side::Above, guards);
      guards.nonNegative[index] = guard;
      if (most)
        return floorOf(*most, -factor) * signOf(side);
    }
    return std::nullopt;
  }

  Bound byOrigin(const Meaning &symbol, Side side, Guards &guards) {
    auto *phi = llvm::dyn_cast<llvm::PHINode>(symbol.value);
    if (phi != nullptr && analyses_.loops.isLoopHeader(phi->getParent()))
      if (Bound end = ofCounter(*phi, symbol.sign, side))
        return end;
    if (llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::LoadInst>(symbol.value))
      return byAssignments(symbol, side);
    if (auto *call = llvm::dyn_cast<llvm::CallBase>(symbol.value))
      return ofResult(*call, symbol.sign, side);
    return side == Side::Above ? ofBits(symbol, guards) : std::nullopt;
  }

  Bound ofCounter(llvm::PHINode &counter, Sign sign, Side side) {
    LoopModel &loop = values_.model_.of(*analyses_.loops.getLoopFor(counter.getParent()));
    if (values_.copy_.isHopeful() || loop.facts().contradictory())
      return std::nullopt;
    Derived state;
    state.value = loop.lifter().lift(counter, sign, state.premises);
    std::optional<Derived> end =
        Envelope(loop, {loop.facts(), {}, countRuns(loop, *counter.getParent()).max})
            .bound(state.value, side);
    if (!end)
      return std::nullopt;
    end->premises.add(state.premises);
    end->premises.add(loop.premisesOfFacts());
    return within(values_.fromLoop(loop.withValues(*end), loop), side, *loop.loop().getHeader());
  }

  Bound within(const Claim &claim, Side side, const llvm::BasicBlock &place) {
    return of(claim, side, scevd::guardsOf(place, analyses_.dominators));
  }

  Bound ofResult(llvm::CallBase &instruction, Sign sign, Side side) {
    const Call *call = values_.context_.calls.find(values_.copy_.writtenOf(instruction));
    if (call == nullptr || call->charge || !call->unseen.empty() || call->targets.size() != 1 ||
        call->isRecursive())
      return std::nullopt;
    const Target &target = call->targets[0];
    const Summary &callee = *target.summary;
    // The bounds are of the signed reading.
    const Bound &end = side == Side::Above ? callee.most : callee.least;
    if (!end || (sign == Sign::Unsigned && !(callee.least && isNonNegative(*callee.least))))
      return std::nullopt;
    Claim claim = values_.fromCallee(*end, target, instruction, false);
    claim.grounds.add(callee.ofResult.behindCall(callee.name, values_.words_.rangeOf(instruction)));
    return within(claim, side, *instruction.getParent());
  }

  Bound ofBits(const Meaning &symbol, Guards &guards) {
    using namespace llvm::PatternMatch;
    const auto most = [&](llvm::Value &operand, Sign sign) -> Bound {
      const Claim claim = values_.lift(operand, sign);
      const Bound end = claim.grounds.conditions.empty() && guards.facts.proves(claim.value)
                            ? at(claim.value, Side::Above, guards)
                            : std::nullopt;
      if (end)
        grounds.add(claim.grounds);
      return end;
    };
    llvm::Value *left = nullptr;
    llvm::Value *right = nullptr;
    if (match(symbol.value, m_Shr(m_Value(left), m_Value())) ||
        match(symbol.value, m_UDiv(m_Value(left), m_Value())))
      return most(*left, symbol.sign);
    if (match(symbol.value, m_And(m_Value(left), m_Value(right)))) {
      const Bound end = most(*right, symbol.sign);
      return end ? end : most(*left, symbol.sign);
    }
    if (!match(symbol.value, m_Shl(m_Value(left), m_Value(right))))
      return std::nullopt;
    const Bound factor = most(*left, symbol.sign);
    const Claim amount = values_.lift(*right, Sign::Signed);
    const Bound exponent = factor && amount.grounds.conditions.empty()
                               ? at(amount.value, Side::Above, guards)
                               : std::nullopt;
    if (!exponent)
      return std::nullopt;
    grounds.add(amount.grounds);
    grounds.assume(Code::ShiftInRange,
                   "Assumes that " + values_.words_.describe(*symbol.value) +
                       " shifts by less than its width.",
                   values_.words_.rangeOf(*symbol.value));
    return maxOf(*factor, 0) * inputs_.power(Int(2), maxOf(*exponent, 0));
  }

  struct Assignment {
    Claim value;
    std::vector<Comparison> passed;
    const llvm::BasicBlock *place = nullptr;
  };

  std::optional<std::vector<Assignment>> assignmentsTo(const Meaning &symbol) {
    std::vector<Assignment> all;
    const llvm::DominatorTree &tree = analyses_.dominators;
    if (auto *phi = llvm::dyn_cast_or_null<llvm::PHINode>(symbol.value)) {
      for (const auto [value, from] : llvm::zip(phi->incoming_values(), phi->blocks()))
        all.push_back({values_.lift(*value, symbol.sign),
                       guardsOfEdge(*from, *phi->getParent(), tree, nullptr), from});
    } else if (auto *select = llvm::dyn_cast_or_null<llvm::SelectInst>(symbol.value)) {
      for (const bool truth : {true, false})
        all.push_back(
            {values_.lift(truth ? *select->getTrueValue() : *select->getFalseValue(), symbol.sign),
             conjunctsOf(*select->getCondition(), truth), select->getParent()});
    } else if (auto *load = llvm::dyn_cast_or_null<llvm::LoadInst>(symbol.value);
               load != nullptr && values_.memory_.sourcesOf(*load)) {
      const EntryMemory::Sources &sources = values_.memory_.sourcesOf(*load).value();
      for (llvm::StoreInst *store : sources.stores)
        all.push_back({values_.lift(*store->getValueOperand(), symbol.sign),
                       scevd::guardsOf(*store->getParent(), tree), store->getParent()});
      Grounds ofWay = sources.grounds;
      const std::optional<Trail> trail =
          values_.memory_.trueTrailOf(*load->getPointerOperand(), ofWay);
      const Bound input = sources.isFromEntry && trail
                              ? values_.inputFor(*load, &*trail, symbol.sign)
                              : std::nullopt;
      if (sources.isFromEntry && !input)
        return std::nullopt;
      if (input)
        all.push_back({{*input}, {}, &load->getFunction()->getEntryBlock()});
      all.front().value.grounds.add(ofWay);
    } else {
      return std::nullopt;
    }
    return all;
  }

  // A value is that of some first assignment, and then of steps that each add to the one before.
  // No run of a step comes twice in that chain, so their sum is at most each step times its runs.
  Bound byAssignments(const Meaning &root, Side side) {
    llvm::SmallSetVector<const Meaning *, 8> web;
    web.insert(&root);
    const Grounds before = grounds;
    Bound first;
    Expr steps;
    std::vector<const llvm::Value *> opened;
    bool isBounded = true;
    for (std::size_t next = 0; next < web.size() && isBounded; ++next) {
      if (open_.insert(web[next]->value).second)
        opened.push_back(web[next]->value);
      const std::optional<std::vector<Assignment>> assignments =
          ++steps_ <= mostSteps ? assignmentsTo(*web[next]) : std::nullopt;
      isBounded = assignments && llvm::all_of(*assignments, [&](const Assignment &each) {
                    Bound end = isInWeb(each.value.value, web) ? std::nullopt
                                                               : of(each.value, side, each.passed);
                    if (!end && !addStep(each, side, web, steps, end))
                      return false;
                    if (end)
                      first = first ? outerOf(*first, *end, side) : *end;
                    return true;
                  });
    }
    for (const llvm::Value *value : opened)
      open_.erase(value);
    if (!isBounded || !first)
      grounds = before;
    return isBounded && first ? Bound(*first + steps) : std::nullopt;
  }

  bool isInWeb(const Expr &value, const llvm::SmallSetVector<const Meaning *, 8> &web) const {
    return llvm::any_of(web, [&](const Meaning *each) { return each->symbol == value; });
  }

  /// Takes the assignment as a step from another value. One that only moves towards 0 sets `end` to
  /// that.
  bool addStep(const Assignment &assignment, Side side,
               llvm::SmallSetVector<const Meaning *, 8> &web, Expr &steps, Bound &end) {
    const Guards guards = values_.guardsOf(assignment.passed, &assignment.value);
    Claim step = assignment.value;
    step.value = guards.facts.simplify(step.value);
    const Expr moved = side == Side::Above ? withoutWraps(step.value, guards.facts) : step.value;
    std::vector<Expr> earlier = values_.localsIn(moved);
    auto front = earlier.begin();
    for (auto each = earlier.begin(); each != earlier.end(); ++each)
      if (isInWeb(*each, web))
        std::rotate(front++, each, each + 1);
    for (const Expr &from : earlier) {
      const Meaning &meaning = values_.lifter_.meaningOf(*from.soleAtom());
      if (!llvm::isa_and_nonnull<llvm::PHINode, llvm::SelectInst, llvm::LoadInst>(meaning.value))
        continue;
      step.value = (moved - from) * signOf(side);
      if (guards.facts.proves(-step.value) ||
          guards.facts.proves((outerOf(from, 0, side) - moved) * signOf(side))) {
        end = guards.facts.proves(-step.value) ? std::nullopt : Bound(0);
        step.value = 0;
      } else if (step.value.mentions(from)) {
        continue;
      }
      const Bound longest = of(step, Side::Above, assignment.passed);
      const std::optional<Amount> runs =
          longest && !longest->is(0) ? runsOf(*assignment.place) : Amount{0};
      if (!longest || !runs)
        return false;
      grounds.add(guards.grounds);
      grounds.add(runs->grounds);
      steps = steps + atLeastZero(*longest) * runs->value * signOf(side);
      web.insert(&meaning);
      return true;
    }
    return false;
  }

  /// A block that was added runs no more often than the header of its loop.
  std::optional<Amount> runsOf(const llvm::BasicBlock &block) {
    const llvm::Loop *loop = analyses_.loops.getLoopFor(&block);
    if (loop == nullptr)
      return analyses_.hasOnlyLoops() ? std::optional(Amount{1}) : std::nullopt;
    const llvm::Value *written = values_.copy_.writtenOf(block);
    if (written == nullptr)
      written = values_.copy_.writtenOf(
          analyses_.dominators.dominates(&values_.words_.bodyOf(*loop), &block)
              ? values_.words_.bodyOf(*loop)
              : *loop->getHeader());
    const Cause obstacle = values_.obstacle_;
    std::optional<Amount> runs =
        written != nullptr ? values_.context_.runsOf(*llvm::cast<llvm::BasicBlock>(written))
                           : std::nullopt;
    values_.obstacle_ = obstacle;
    return runs;
  }

  EntryValues &values_;
  Inputs &inputs_;
  const Analyses &analyses_;
  llvm::SmallPtrSet<const llvm::Value *, 8> open_;
  unsigned steps_ = 0;
  unsigned depth_ = 0;
};

// A guard that is only likely is left out, lest it cast doubt on what is proved.
EntryValues::Guards EntryValues::guardsOf(llvm::ArrayRef<Comparison> passed, const Claim *subject) {
  constexpr std::size_t mostLookedAt = 32;
  Guards guards;
  Related related;
  if (subject != nullptr) {
    related.add(subject->value);
    for (const Expr &local : localsIn(subject->value))
      related.add(local);
    for (const Condition &condition : subject->grounds.conditions)
      related.add(condition.holds);
    if (related.ids.empty())
      return guards;
  }
  for (const Comparison &comparison : llvm::reverse(passed.take_back(mostLookedAt))) {
    if (!lifter_.canLift(*comparison.left) ||
        guards.nonNegative.size() + guards.nonZero.size() >= mostGuards)
      continue;
    Premises premises;
    for (Relation relation : lifter_.readingsOf(comparison, premises)) {
      Grounds grounds = groundsOf(premises, model_, [](const Expr &each) { return each; });
      relation.difference = resolve(relation.difference, grounds);
      if (!grounds.conditions.empty() ||
          (subject != nullptr && !related.meets(relation.difference)) ||
          (!grounds.doubts.empty() && subject != nullptr && subject->grounds.doubts.empty()))
        continue;
      related.add(relation.difference);
      relation.addTo(guards.facts);
      guards.grounds.add(grounds);
      (relation.kind == Relation::Kind::NonZero ? guards.nonZero : guards.nonNegative)
          .push_back(relation.difference);
      if (relation.kind == Relation::Kind::Zero)
        guards.nonNegative.push_back(-relation.difference);
    }
  }
  return guards;
}

std::optional<Claim> EntryValues::bound(const Claim &claim, Side side,
                                        const llvm::BasicBlock &place) {
  const auto blame = [&] {
    const std::vector<Expr> locals = localsIn(claim.value);
    const std::optional<std::string> name = locals.empty() ? std::nullopt : textOf(locals[0]);
    return Cause{.code = Code::UnknownSize,
                 .text = "it depends on " + name.value_or("a size") +
                         ", which is not known on entry to the function"};
  };
  obstacle_ = {};
  const std::vector<Comparison> passed = scevd::guardsOf(place, copy_.analyses().dominators);
  Search search(*this);
  Bound end = search.of(claim, side, passed);
  if (!end || (!search.isExact && restatesType(*end))) {
    obstacle_ = end || obstacle_.text.empty() ? blame() : obstacle_;
    return std::nullopt;
  }
  // A test above may cap it, as in `if (n < 16) insertion_sort(a, n)`.
  if (side == Side::Above && !end->isConstant() && search.isExact && !passed.empty()) {
    const Guards guards = guardsOf(passed, &claim);
    if (const Int most = guards.nonNegative.empty() ? end->range().hi : guards.facts.greatest(*end);
        isTelling(most))
      end = minOf(*end, most);
  }
  return Claim{withValueEverywhere(*end, Facts()), search.grounds, search.isExact};
}

} // namespace scevd
