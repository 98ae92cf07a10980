// Follows what a counter becomes back through the joins of a trip, to the branch that is to blame.

#include "analysis/causes/stalls.h"

#include "analysis/bounds/motion/steps.h"
#include "analysis/causes/slice.h"
#include "analysis/formula/operations.h"

namespace scevd {
namespace {

constexpr unsigned mostSplits = 48;

/// What the counter becomes on some paths round the loop.
struct Update {
  Expr next;
  Facts facts;
  /// The last branch or choice that is met on the way back and has a place in the text.
  std::optional<Range> place;
};

class Stalls {
public:
  Stalls(LoopModel &model, const Meaning &counter)
      : loop_(model.loop()), lifter_(model.lifter()), words_(model.function().words),
        analyses_(lifter_.copy().analyses()), counter_(counter),
        start_(model.recurrences().startOf(counter, ignored_)) {
    Update whole{model.recurrences().nextOf(counter, ignored_), model.facts()};
    assume(guardsOfEdge(*loop_.getLoopLatch(), *loop_.getHeader(), analyses_.dominators,
                        loop_.getHeader()),
           whole);
    split(whole);
  }

  /// A flag or a state is only ever set, and is no counter.
  [[nodiscard]] std::optional<Reason> reason(const Relation &stay) const {
    const Expr &x = counter_.symbol;
    if (llvm::none_of(updates_, [&](const Update &each) { return moves(each.next); }))
      return std::nullopt;
    const std::string name = words_.describe(*counter_.value);
    for (const Update &update : updates_)
      if (stepOf(update.next).is(0))
        return Reason{Code::SkippedUpdate,
                      "A path round the loop skips the update of " + name + ".", update.place};
    for (const Update &update : updates_)
      if (lifter_.isFixed(update.next) && stay.difference.mentions(x) && goesBack(update, stay))
        return Reason{Code::Restarts, "A path round the loop sets " + name + " back.",
                      update.place};
    for (const Update &update : updates_)
      if (std::optional<Reason> zero = zeroStep(update, name))
        return zero;
    return std::nullopt;
  }

private:
  void assume(llvm::ArrayRef<Comparison> guards, Update &update) {
    for (const Comparison &guard : guards)
      lifter_.assume(guard, update.facts);
  }

  void split(const Update &update) {
    if (update.facts.contradictory() || splits_++ > mostSplits)
      return;
    for (const Meaning *symbol : symbolsIn(update.next, Role::Varying, lifter_)) {
      if (auto *select = llvm::dyn_cast_or_null<llvm::SelectInst>(symbol->value)) {
        for (const bool truth : {true, false})
          follow(update, *symbol, *select->getOperand(truth ? 1 : 2),
                 conjunctsOf(*select->getCondition(), truth), *select);
        return;
      }
      auto *join = llvm::dyn_cast_or_null<llvm::PHINode>(symbol->value);
      if (join == nullptr || analyses_.loops.isLoopHeader(join->getParent()))
        continue;
      for (const auto [value, from] : llvm::zip(join->incoming_values(), join->blocks()))
        if (analyses_.dominators.isReachableFromEntry(from))
          follow(update, *symbol, *value,
                 guardsOfEdge(*from, *join->getParent(), analyses_.dominators, loop_.getHeader()),
                 *from->getTerminator());
      return;
    }
    updates_.push_back(update);
  }

  void follow(Update update, const Meaning &symbol, llvm::Value &value,
              llvm::ArrayRef<Comparison> guards, const llvm::Instruction &choice) {
    if (splits_ > mostSplits)
      return;
    assume(guards, update);
    update.next = update.next.replace(symbol.symbol, lifter_.lift(value, symbol.sign, ignored_));
    std::optional<Range> place = words_.rangeOf(choice);
    if (!place && !guards.empty() && guards.back().condition != nullptr)
      place = words_.rangeOf(*guards.back().condition);
    if (place)
      update.place = place;
    split(update);
  }

  [[nodiscard]] Expr period() const { return powerOfTwo(lifter_.bitsOf(*counter_.value)); }

  /// A counter that wraps has the same step with either sign.
  [[nodiscard]] Expr stepOf(const Expr &next) const {
    const Expr unified = next.replace([&](const Atom &atom) -> std::optional<Expr> {
      const bool isSame = atom.symbol && lifter_.meaningOf(atom).value == counter_.value;
      return isSame ? std::optional(counter_.symbol) : std::nullopt;
    });
    return reducedModulo(unified - counter_.symbol, period());
  }

  /// Whether the value is computed from the counter, and is not just the counter.
  [[nodiscard]] bool moves(const Expr &next) const {
    return !stepOf(next).is(0) && next.any([&](const Atom &atom) {
      llvm::Value *value = atom.symbol ? lifter_.meaningOf(atom).value : nullptr;
      if (auto *load = llvm::dyn_cast_or_null<llvm::LoadInst>(value))
        value = load->getPointerOperand();
      return value != nullptr &&
             sliceOf(loop_, value).contains(llvm::cast<llvm::Instruction>(counter_.value));
    });
  }

  /// Whether it goes to its start, or to somewhere short of where it was.
  [[nodiscard]] bool goesBack(const Update &update, const Relation &stay) const {
    const Expr after = stay.difference.replace(counter_.symbol, update.next);
    if (Relation{stay.kind, after}.decidedBy(update.facts) == false)
      return false;
    if (update.next.differsByConstant(start_) && (update.next == start_ || !start_.isConstant()))
      return true;
    return stay.kind == Relation::Kind::NonNegative && update.next.isConstant() &&
           start_.isConstant() && abs(update.next.offset() - start_.offset()) <= 1;
  }

  [[nodiscard]] std::optional<Reason> zeroStep(const Update &update,
                                               const std::string &name) const {
    const Expr step = update.facts.simplify(stepOf(update.next));
    const llvm::Instruction *data = nullptr;
    for (const Meaning *symbol : symbolsIn(step, Role::Varying, lifter_))
      for (const llvm::Instruction *source : sliceOf(loop_, symbol->value))
        if (data == nullptr && llvm::isa<llvm::LoadInst, llvm::CallBase>(source))
          data = source;
    if (data == nullptr || step.mentions(counter_.symbol))
      return std::nullopt;
    const auto mayBe = [&](const Expr &value) {
      return !update.facts.provesNonZero(step - value) &&
             (step - value).offset() % step.commonFactor() == 0;
    };
    const bool isZero = mayBe(0);
    if (!isZero && (!update.next.mentions(Op::Mod) || !mayBe(period())))
      return std::nullopt;
    return Reason{Code::StepMayBeZero,
                  "The step of " + name + " comes from " + words_.describe(*data) +
                      (isZero ? ", and may be 0." : ", and may wrap around to 0."),
                  words_.rangeOf(*data)};
  }

  const llvm::Loop &loop_;
  Lifter &lifter_;
  const Vocabulary &words_;
  const Analyses &analyses_;
  const Meaning &counter_;
  Premises ignored_;
  Expr start_;
  std::vector<Update> updates_;
  unsigned splits_ = 0;
};

} // namespace

std::optional<Reason> findStall(LoopModel &model, const ExitTest &test) {
  Lifter &lifter = model.lifter();
  if (!test.stay || !test.everyTrip || !lifter.canLift(*test.stay->left) ||
      model.loop().getLoopPreheader() == nullptr)
    return std::nullopt;
  Premises ignored;
  const Relation stay = lifter.lift(*test.stay, ignored);
  // Where two counters meet, either may be the one that moves.
  const std::vector<const Meaning *> counters = symbolsIn(stay.difference, Role::State, lifter);
  if (counters.size() != 1)
    return std::nullopt;
  std::optional<Reason> reason = Stalls(model, *counters.front()).reason(stay);
  if (reason && !reason->range)
    reason->range = model.function().words.rangeOf(test.place());
  return reason;
}

} // namespace scevd
