#include "analysis/bounds/motion/steps.h"

#include "analysis/formula/operations.h"

namespace scevd {
namespace {

constexpr std::size_t mostStates = 4;
constexpr unsigned mostSplits = 80;

void substitute(Step &step, const Expr &atom, const Expr &with) {
  for (Expr &value : step.next)
    value = value.replace(atom, with);
  for (Relation &guard : step.guards)
    guard.difference = guard.difference.replace(atom, with);
}

/// Splits a step into cases until its values are plain arithmetic.
class Splitter {
public:
  Splitter(Lifter &lifter, Premises &premises)
      : lifter_(lifter), analyses_(lifter.copy().analyses()), premises_(premises) {}

  /// The ways from the header of `loop` to its latch. A test there is no guard, so a way that ends
  /// the loop at the last moment is among them.
  std::optional<std::vector<Step>> waysRound(const llvm::Loop &loop, std::vector<Expr> values) {
    Step whole{std::move(values)};
    if (loop.getLoopLatch() == nullptr)
      return std::nullopt;
    const std::vector<Comparison> passed =
        guardsOf(*loop.getLoopLatch(), analyses_.dominators, loop.getHeader());
    addGuards(whole, passed);
    passed_[&loop] = passed;
    std::vector<Step> ways;
    return split(std::move(whole), loop, ways) ? std::optional(ways) : std::nullopt;
  }

private:
  void addGuards(Step &step, const std::vector<Comparison> &guards) {
    for (const Comparison &guard : guards) {
      if (!lifter_.canLift(*guard.left))
        continue;
      // The branch was taken, so nothing that it tests has overflowed.
      Premises met;
      for (const Relation &reading : lifter_.readingsOf(guard, met))
        step.guards.push_back(reading);
      for (const Premise &premise : met)
        if (premise.kind == Premise::Kind::StrictAliasing)
          premises_.add(premise);
    }
  }

  /// Whether a trip that goes round has seen the opposite, as on the short way of `a && b`.
  [[nodiscard]] bool isRuledOut(const Comparison &guard, const llvm::Loop &loop) const {
    const auto *test = llvm::dyn_cast_or_null<llvm::Instruction>(guard.condition);
    return test != nullptr && analyses_.loops.getLoopFor(test->getParent()) == &loop &&
           llvm::any_of(passed_.at(&loop), [&](const Comparison &passed) {
             return passed.condition == test && passed.truth != guard.truth;
           });
  }

  Expr lift(llvm::Value &value, const Meaning &like) {
    return lifter_.lift(value, like.sign, premises_);
  }

  [[nodiscard]] std::vector<const Meaning *> varyingIn(const Step &step) const {
    std::vector<const Meaning *> all;
    for (const Expr &value : step.next)
      llvm::append_range(all, symbolsIn(value, Role::Varying, lifter_));
    return all;
  }

  bool split(Step step, const llvm::Loop &loop, std::vector<Step> &ways) {
    if (splits_++ > mostSplits)
      return false;
    for (const Meaning *symbol : varyingIn(step)) {
      auto *instruction = llvm::dyn_cast_or_null<llvm::Instruction>(symbol->value);
      if (instruction == nullptr || !loop.contains(instruction))
        continue;
      if (auto *select = llvm::dyn_cast<llvm::SelectInst>(instruction))
        return splitSelect(step, *symbol, *select, loop, ways);
      auto *phi = llvm::dyn_cast<llvm::PHINode>(instruction);
      if (phi == nullptr || phi->getParent() == loop.getHeader())
        continue;
      if (!analyses_.loops.isLoopHeader(phi->getParent()))
        return splitJoin(step, *phi->getParent(), loop, ways);
      if (const std::optional<Expr> left = leftByInnerLoop(*symbol, *phi)) {
        substitute(step, symbol->symbol, *left);
        return split(std::move(step), loop, ways);
      }
    }
    for (const Expr &value : step.next) {
      std::optional<Expr> extremum;
      (void)value.any([&](const Atom &atom) {
        if (atom.op == Op::Min || atom.op == Op::Max)
          extremum = makeAtom(atom.op, atom.args);
        return extremum && !lifter_.isFixed(*extremum);
      });
      if (extremum && !lifter_.isFixed(*extremum))
        return splitExtremum(step, extremum->terms().front().atom, loop, ways);
    }
    ways.push_back(std::move(step));
    return true;
  }

  bool splitSelect(const Step &step, const Meaning &symbol, llvm::SelectInst &select,
                   const llvm::Loop &loop, std::vector<Step> &ways) {
    return llvm::all_of(std::array{true, false}, [&](bool truth) {
      Step side = step;
      addGuards(side, conjunctsOf(*select.getCondition(), truth));
      substitute(side, symbol.symbol,
                 lift(*(truth ? select.getTrueValue() : select.getFalseValue()), symbol));
      return split(std::move(side), loop, ways);
    });
  }

  /// All phis of a block take their values from the same edge.
  bool splitJoin(const Step &step, llvm::BasicBlock &join, const llvm::Loop &loop,
                 std::vector<Step> &ways) {
    const llvm::BasicBlock &fork = *analyses_.dominators[&join]->getIDom()->getBlock();
    const llvm::SmallSetVector<llvm::BasicBlock *, 4> edges(llvm::pred_begin(&join),
                                                            llvm::pred_end(&join));
    return llvm::all_of(edges, [&](llvm::BasicBlock *from) {
      if (!analyses_.dominators.isReachableFromEntry(from))
        return true;
      // In a cycle that is no loop, a value may come round and be replaced before it is used.
      if (analyses_.dominators.dominates(&join, from) || isInCycle(join, loop))
        return false;
      const std::vector<Comparison> guards = guardsOfEdge(*from, join, analyses_.dominators, &fork);
      if (llvm::any_of(guards, [&](const Comparison &guard) { return isRuledOut(guard, loop); }))
        return true;
      Step side = step;
      addGuards(side, guards);
      for (const Meaning *symbol : varyingIn(step))
        if (auto *phi = llvm::dyn_cast_or_null<llvm::PHINode>(symbol->value);
            phi != nullptr && phi->getParent() == &join)
          substitute(side, symbol->symbol, lift(*phi->getIncomingValueForBlock(from), *symbol));
      return split(std::move(side), loop, ways);
    });
  }

  /// Whether a path leads from the block back to it without passing its loop's header.
  [[nodiscard]] bool isInCycle(llvm::BasicBlock &block, const llvm::Loop &loop) const {
    const llvm::Loop &own = *analyses_.loops.getLoopFor(&block);
    llvm::SmallSetVector<llvm::BasicBlock *, 16> reached(llvm::succ_begin(&block),
                                                         llvm::succ_end(&block));
    for (std::size_t next = 0; next < reached.size(); ++next)
      if (llvm::BasicBlock *at = reached[next];
          at != own.getHeader() && own.contains(at) && loop.contains(at))
        reached.insert(llvm::succ_begin(at), llvm::succ_end(at));
    return reached.contains(&block);
  }

  bool splitExtremum(const Step &step, const AtomPtr &extremum, const llvm::Loop &loop,
                     std::vector<Step> &ways) {
    return llvm::all_of(extremum->args, [&](const Expr &arg) {
      Step side = step;
      substitute(side, Expr(extremum), arg);
      for (const Expr &other : extremum->args)
        side.guards.push_back(
            {Relation::Kind::NonNegative, extremum->op == Op::Max ? arg - other : other - arg});
      return split(std::move(side), loop, ways);
    });
  }

  /// A value that no trip of an inner loop lowers is its start and then some; and the reverse.
  std::optional<Expr> leftByInnerLoop(const Meaning &symbol, llvm::PHINode &phi) {
    const auto [known, isNew] = left_.try_emplace(&phi);
    const llvm::Loop &inner = *analyses_.loops.getLoopFor(phi.getParent());
    if (!isNew || inner.getLoopLatch() == nullptr || inner.getLoopPreheader() == nullptr)
      return known->second;
    const auto ways =
        waysRound(inner, {lift(*phi.getIncomingValueForBlock(inner.getLoopLatch()), symbol)});
    for (const std::int64_t direction : {1, -1})
      if (ways && llvm::all_of(*ways, [&](const Step &way) {
            const Facts facts = way.factsOn(lifter_.facts());
            return facts.contradictory() ||
                   facts.proves((facts.simplify(way.next[0]) - symbol.symbol) * direction);
          })) {
        const Interval range = symbol.symbol.range();
        return known->second =
                   lift(*phi.getIncomingValueForBlock(inner.getLoopPreheader()), symbol) +
                   lifter_.anyValueIn(
                       {Int(0), range.hi - range.lo + powerOfTwo(lifter_.bitsOf(phi))}) *
                       direction;
      }
    return std::nullopt;
  }

  Lifter &lifter_;
  Analyses &analyses_;
  Premises &premises_;
  std::map<const llvm::PHINode *, std::optional<Expr>> left_;
  std::map<const llvm::Loop *, std::vector<Comparison>> passed_;
  unsigned splits_ = 0;
};

/// A phi read with the other sign is another symbol. This writes it in terms of the one in use.
void unifyReadings(Steps &steps, Lifter &lifter) {
  for (const Meaning &other : lifter.meanings())
    for (const Meaning *state : steps.states)
      if (other.role == Role::State && other.value == state->value && &other != state)
        for (Step &way : steps.ways)
          substitute(way, other.symbol,
                     Facts().wrapped(state->symbol, lifter.bitsOf(*state->value), other.sign));
}

/// Drops the guards that are about other things, since each makes every proof slower.
void keepRelevantGuards(Step &step, const Expr &seed) {
  llvm::SmallDenseSet<unsigned, 16> relevant;
  const auto note = [&](const Atom &atom) {
    if (atom.symbol)
      relevant.insert(atom.symbol->id);
    return false;
  };
  const auto isIrrelevant = [&](const Relation &guard) {
    return !guard.difference.isConstant() && !guard.difference.any([&](const Atom &atom) {
      return atom.symbol && relevant.contains(atom.symbol->id);
    });
  };
  (void)seed.any(note);
  for (const Expr &value : step.next)
    (void)value.any(note);
  for (const Relation &guard : step.guards)
    if (!isIrrelevant(guard))
      (void)guard.difference.any(note);
  std::erase_if(step.guards, isIrrelevant);
}

/// Whether the value is just what a load or a call gives, as in a walk along a list.
bool isInput(const Expr &value, const Lifter &lifter) {
  const Atom *atom = value.soleAtom();
  return atom != nullptr && atom->symbol && lifter.meaningOf(*atom).role == Role::Varying &&
         lifter.meaningOf(*atom).value->getType()->isPointerTy() &&
         llvm::isa<llvm::LoadInst, llvm::CallBase>(lifter.meaningOf(*atom).value);
}

} // namespace

std::vector<const Meaning *> symbolsIn(const Expr &value, Role role, const Lifter &lifter) {
  std::vector<const Meaning *> symbols;
  (void)value.any([&](const Atom &atom) {
    if (atom.symbol && lifter.meaningOf(atom).role == role &&
        !llvm::is_contained(symbols, &lifter.meaningOf(atom)))
      symbols.push_back(&lifter.meaningOf(atom));
    return false;
  });
  return symbols;
}

Facts Step::factsOn(Facts known) const {
  for (const Relation &guard : guards)
    Relation{guard.kind, known.simplify(guard.difference)}.addTo(known);
  return known;
}

Expr Steps::after(const Expr &value, const Step &step) const {
  return value.replace([&](const Atom &atom) -> std::optional<Expr> {
    for (const auto [state, next] : llvm::zip(states, step.next))
      if (compare(atom, *state->symbol.soleAtom()) == 0)
        return next;
    return std::nullopt;
  });
}

std::optional<Steps> stepsOf(const Expr &seed, const llvm::Loop &loop, Lifter &lifter,
                             Recurrences &recurrences) {
  if (loop.getLoopLatch() == nullptr || loop.getLoopPreheader() == nullptr)
    return std::nullopt;
  Steps steps{symbolsIn(seed, Role::State, lifter)};
  for (std::size_t followed = 0; followed < steps.states.size();) {
    followed = steps.states.size();
    std::vector<Expr> next;
    for (const Meaning *state : steps.states)
      if (isInput(next.emplace_back(recurrences.nextOf(*state, steps.premises)), lifter))
        return std::nullopt;
    std::optional<std::vector<Step>> ways =
        Splitter(lifter, steps.premises).waysRound(loop, std::move(next));
    if (!ways)
      return std::nullopt;
    steps.ways = std::move(*ways);
    for (const Step &way : steps.ways)
      for (const Expr &value : way.next)
        for (const Meaning *state : symbolsIn(value, Role::State, lifter))
          if (steps.states.size() < mostStates &&
              !llvm::is_contained(llvm::map_range(steps.states, std::mem_fn(&Meaning::value)),
                                  state->value))
            steps.states.push_back(state);
  }
  unifyReadings(steps, lifter);
  for (Step &way : steps.ways)
    keepRelevantGuards(way, seed);
  return steps;
}

} // namespace scevd
