// The bound's side of the test becomes one symbol, named as it is written. The count is then that
// of rules/linear_approach.cpp or, for a step of 1, of rules/linear_hit.cpp.

#include "analysis/causes/would_be_count.h"

#include "analysis/causes/slice.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"
#include "analysis/formula/text.h"

namespace scevd {
namespace {

using Compare = llvm::ICmpInst;

/// No lifter knows this symbol, so it must not be given to one.
Expr symbolFor(const llvm::Value &bound, Sign sign, const std::string &text) {
  const llvm::Value *narrow = &bound;
  if (llvm::isa<llvm::ZExtInst>(bound) ||
      (llvm::isa<llvm::SExtInst>(bound) && sign == Sign::Signed)) {
    narrow = llvm::cast<llvm::CastInst>(bound).getOperand(0);
    sign = llvm::isa<llvm::ZExtInst>(bound) ? Sign::Unsigned : sign;
  }
  const unsigned bits = narrow->getType()->getIntegerBitWidth();
  const llvm::StringRef written = text;
  const bool isCompound = llvm::isa<llvm::BinaryOperator, llvm::PHINode>(narrow) &&
                          !written.starts_with('%') && !written.ends_with("()");
  return Expr(Symbol{std::numeric_limits<unsigned>::max(),
                     {isCompound ? "(" + text + ")" : text, bits, sign == Sign::Signed},
                     rangeOfType(bits, sign)});
}

/// How often `counter predicate bound` holds before it fails.
std::optional<Expr> passesOf(const Line &counter, Compare::Predicate predicate, const Expr &bound,
                             const Facts &facts) {
  const bool rises = facts.proves(counter.step - 1);
  if (!rises && !facts.proves(-counter.step - 1))
    return std::nullopt;
  const Expr speed = rises ? counter.step : -counter.step;
  const Expr distance = rises ? bound - counter.start : counter.start - bound;
  if (predicate == Compare::ICMP_NE)
    return speed.is(1) ? std::optional(distance) : std::nullopt;
  const bool boundIsAbove = Compare::isLT(predicate) || Compare::isLE(predicate);
  if (predicate == Compare::ICMP_EQ || boundIsAbove != rises)
    return std::nullopt;
  return maxOf(ceilOf(distance + (Compare::isStrictPredicate(predicate) ? 0 : 1), speed), 0);
}

} // namespace

std::optional<std::string> wouldBeCount(LoopModel &model, const ExitTest &test) {
  if (!test.stay || !test.everyTrip || !test.stay->left->getType()->isIntegerTy() ||
      !model.lifter().canLift(*test.stay->left))
    return std::nullopt;
  Comparison stay = *test.stay;
  if (dependsOnMemoryAlone(model.loop(), *stay.left))
    stay = {Compare::getSwappedPredicate(stay.predicate), stay.right, stay.left};
  if (!dependsOnMemoryAlone(model.loop(), *stay.right) || model.loop().isLoopInvariant(stay.right))
    return std::nullopt;

  const Sign sign = Compare::isUnsigned(stay.predicate) ? Sign::Unsigned : Sign::Signed;
  const Expr &trip = model.lifter().trip();
  std::optional<Derived> counter = model.onTrip(*stay.left, sign);
  const std::optional<Expr> straight =
      counter ? withoutWraps(counter->value, model.lifter(), *stay.left, counter->premises)
              : std::nullopt;
  const std::optional<Line> line = straight ? asLine(*straight, trip) : std::nullopt;
  if (!line)
    return std::nullopt;

  const Vocabulary &words = model.function().words;
  std::string bound = words.describe(*stay.right);
  const std::optional<Expr> passes =
      !words.isWrittenOut(*stay.right)
          ? std::nullopt
          : passesOf(*line, stay.predicate, symbolFor(*stay.right, sign, bound), model.facts());
  if (!passes)
    return std::nullopt;
  const llvm::BasicBlock &body = words.bodyOf(model.loop());
  const bool testComesFirst =
      test.block != &body &&
      model.function().copy.analyses().dominators.dominates(test.block, &body);
  const std::optional<Formula> count =
      toFormula(model.facts().simplify(*passes + (testComesFirst ? 0 : 1)));
  if (!count)
    return std::nullopt;

  const bool mayMiss =
      !model.facts().proves(*passes) || llvm::any_of(counter->premises, [&](const Premise &each) {
        return each.kind == Premise::Kind::Condition &&
               !(each.holds && model.facts().proves(each.holds->replace(trip, *passes)));
      });
  return "If " + bound + " stays the same" + (mayMiss ? " and the counter does not wrap" : "") +
         ", the loop runs " + (model.exits().size() > 1 ? "at most " : "") + count->text +
         " times.";
}

} // namespace scevd
