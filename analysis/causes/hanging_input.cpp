// Guesses are sifted by arithmetic, which is cheap. Only an analysis under them proves anything.

#include "analysis/causes/hangs.h"
#include "analysis/causes/inputs.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"
#include "analysis/model/answer.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

constexpr std::size_t mostInputs = 4;
constexpr unsigned mostGuesses = 256;
constexpr unsigned mostAnalyses = 4;

class Search {
public:
  Search(LoopModel &model, const Count &count) : model_(model), lifter_(model.lifter()) {
    if (const std::optional<Derived> &claimed = count.exact ? count.exact : count.max)
      for (const Premise &premise : claimed->premises)
        if (premise.kind == Premise::Kind::Condition && premise.holds)
          conditions_.push_back(*premise.holds);
    mayHang_ = !conditions_.empty() || (!count.exact && !count.max);
  }

  std::optional<Hang> run() {
    if (!mayHang_ || !llvm::all_of(model_.exits(), [&](const Exit &exit) { return take(exit); }) ||
        !llvm::all_of(conditions_, [&](const Expr &each) { return collect(each); }) ||
        inputs_.empty() || inputs_.size() > mostInputs)
      return std::nullopt;
    for (const Meaning *input : inputs_)
      choices_.push_back(choicesFor(input->symbol));
    // The plainest guesses come first: those whose places in the lists have the least sum.
    constexpr std::size_t greatestSum = 8;
    for (std::size_t sum = 0; sum <= greatestSum; ++sum)
      if (guess(sum))
        return Hang{bindings(), brokenCondition(), premises_};
    return std::nullopt;
  }

private:
  /// Fails for an exit that depends on more than the values on entry.
  bool take(const Exit &exit) {
    if (exit.find(Limit::Kind::Never) != nullptr)
      return true;
    if (!exit.test.stay || !lifter_.canLift(*exit.test.stay->left))
      return false;
    Premises ignored;
    const Relation stay = lifter_.lift(*exit.test.stay, ignored);
    if (!collect(stay.difference))
      return false;
    firstTests_.push_back(
        {stay.kind, stay.difference.replace([&](const Atom &atom) -> std::optional<Expr> {
           if (!atom.symbol || lifter_.meaningOf(atom).role != Role::State)
             return std::nullopt;
           return model_.recurrences().startOf(lifter_.meaningOf(atom), ignored);
         })});
    return true;
  }

  bool collect(const Expr &value) {
    return !value.any([&](const Atom &atom) { return atom.symbol && !add(atom); });
  }

  bool add(const Atom &symbol) {
    const Meaning &meaning = lifter_.meaningOf(symbol);
    if (!seen_.insert(&meaning).second)
      return true;
    if (meaning.role == Role::State) {
      Premises ignored;
      return collect(model_.recurrences().startOf(meaning, ignored)) &&
             collect(model_.recurrences().nextOf(meaning, ignored));
    }
    inputs_.push_back(&meaning);
    // An address is no input that a user could choose.
    return meaning.role == Role::Entry && !symbol.symbol->variable.name.empty() &&
           meaning.value != nullptr &&
           (meaning.value->getType()->isIntegerTy() || meaning.origin != nullptr) &&
           isInput(*meaning.value, model_);
  }

  /// The values that just break a condition by themselves, then small ones, then the extremes.
  std::vector<Int> choicesFor(const Expr &input) {
    const Interval range{model_.facts().least(input), model_.facts().greatest(input)};
    std::vector<Int> choices;
    const auto offer = [&](const Int &value) {
      if (range.contains(value) && !llvm::is_contained(choices, value))
        choices.push_back(value);
    };
    for (const Expr &condition : conditions_) {
      const std::optional<Line> line = asLine(condition, input);
      if (!line || !line->start.isConstant() || !line->step.isConstant() || line->step.is(0))
        continue;
      const Int &start = line->start.offset();
      const Int &step = line->step.offset();
      offer(step > 0 ? floorDiv(-start - 1, step) : ceilDiv(start + 1, -step));
    }
    for (const Int &value : {Int(0), Int(1), range.hi, range.lo, range.lo + 1})
      offer(value);
    return choices;
  }

  /// Extends the guess so far in each way whose places add up to `sum`.
  bool guess(std::size_t sum) {
    if (values_.size() == inputs_.size())
      return sum == 0 && ++guesses_ <= mostGuesses && analyses_ < mostAnalyses && isPromising() &&
             hangs();
    for (const auto [place, value] : llvm::enumerate(choices_[values_.size()])) {
      if (place > sum)
        break;
      values_.push_back(value);
      if (guess(sum - place))
        return true;
      values_.pop_back();
    }
    return false;
  }

  [[nodiscard]] Expr guessed(Expr value) const {
    for (const auto [input, number] : llvm::zip(inputs_, values_))
      value = value.replace(input->symbol, number);
    return value;
  }

  [[nodiscard]] std::optional<Expr> brokenCondition() const {
    for (const Expr &condition : conditions_)
      if (guessed(condition).range().hi < 0)
        return condition;
    return std::nullopt;
  }

  /// Whether the guess breaks a condition, passes the first tests, and can reach the loop.
  bool isPromising() {
    const auto passes = [&](const Relation &test) {
      return Relation{test.kind, guessed(test.difference)}.decidedBy({}) == true;
    };
    if ((!conditions_.empty() && !brokenCondition()) || !llvm::all_of(firstTests_, passes))
      return false;
    Facts facts = model_.facts();
    for (const auto [input, number] : llvm::zip(inputs_, values_)) {
      const Relation equal{Relation::Kind::Zero, input->symbol - number};
      if (equal.decidedBy(facts) == false)
        return false;
      equal.addTo(facts);
    }
    return !facts.contradictory();
  }

  /// Whether a counter that the tests read moves on until it overflows, which is undefined.
  static bool overflowsOnTheWay(LoopModel &model) {
    Lifter &lifter = model.lifter();
    std::vector<llvm::Value *> counters;
    for (const Meaning &each : lifter.meanings())
      if (each.role == Role::State)
        counters.push_back(each.value);
    return llvm::any_of(counters, [&](llvm::Value *counter) {
      const std::optional<Derived> closed = model.onTrip(*counter, Sign::Signed);
      return closed && llvm::any_of(closed->premises, [&](const Premise &each) {
               return each.kind == Premise::Kind::NoSignedOverflow && each.holds &&
                      each.holds->mentions(lifter.trip());
             });
    });
  }

  bool hangs() {
    ++analyses_;
    FunctionModel &function = model_.function();
    FunctionModel bound(function.copy, function.words, {bindings()});
    try {
      LoopModel &again = bound.of(model_.loop());
      const std::optional<Premises> endless =
          proveEndless(again, countRuns(again, function.words.bodyOf(model_.loop())));
      if (!endless || overflowsOnTheWay(again) ||
          !isReached(again, llvm::map_to_vector(inputs_, std::mem_fn(&Meaning::value))))
        return false;
      // These are about the guessed values, and have no text in the loop's names.
      for (const Premise &premise : *endless)
        premises_.add(premise.untested());
      if (const llvm::Instruction *call = model_.callThatMayNotReturn())
        premises_.add({Premise::Kind::CallsReturn, call});
      return true;
    } catch (const BadQuestion &) {
      return false; // The name also stands for a value of a narrower type.
    }
  }

  [[nodiscard]] BoundValues bindings() const {
    BoundValues named;
    for (const auto [input, number] : llvm::zip(inputs_, values_))
      named.emplace(input->symbol.soleAtom()->symbol->variable.name, number);
    return named;
  }

  LoopModel &model_;
  Lifter &lifter_;
  bool mayHang_ = false;
  std::vector<Expr> conditions_;
  /// Each exit's test on trip 0.
  std::vector<Relation> firstTests_;
  llvm::SmallPtrSet<const Meaning *, 8> seen_;
  std::vector<const Meaning *> inputs_;
  std::vector<std::vector<Int>> choices_;
  std::vector<Int> values_;
  Premises premises_;
  unsigned guesses_ = 0;
  unsigned analyses_ = 0;
};

} // namespace

std::optional<Hang> findHangingInput(LoopModel &model, const Count &count) {
  if (model.loop().getLoopLatch() == nullptr || model.loop().getLoopPreheader() == nullptr ||
      inlinedCallThatMayFail(model.loop()) != nullptr)
    return std::nullopt;
  return Search(model, count).run();
}

} // namespace scevd
