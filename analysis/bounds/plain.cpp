#include "analysis/bounds/plain.h"

#include "analysis/bounds/last_value.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/text.h"
#include "analysis/formula/tidy.h"
#include "analysis/ir/tags.h"

namespace scevd {
namespace {

/// Whether the condition can hold while each name is a small positive number.
bool isOrdinary(const Expr &holds, Facts facts) {
  constexpr unsigned smallBits = 20;
  (void)holds.any([&](const Atom &atom) {
    if (atom.symbol) {
      facts.add(Expr(AtomPtr(&atom)) - 1);
      facts.add(powerOfTwo(smallBits) - Expr(AtomPtr(&atom)));
    }
    return false;
  });
  return !facts.refutes(holds);
}

/// Leaves out the wraps of 32 bits or more, and adds the conditions that it takes.
Expr withoutWideWraps(const Expr &value, LoopModel &model, Premises &premises) {
  return value.replace([&](const Atom &atom) -> std::optional<Expr> {
    if (atom.op != Op::Mod || !atom.args[1].isConstant() || atom.args[1].offset() < powerOfTwo(32))
      return std::nullopt;
    Premises more = premises;
    Expr inner = withoutWideWraps(atom.args[0], model, more);
    const llvm::Value *subject = nullptr;
    (void)inner.any([&](const Atom &each) {
      subject = each.symbol ? model.lifter().meaningOf(each).value : nullptr;
      return subject != nullptr;
    });
    const Interval period{Int(0), atom.args[1].offset() - 1};
    if (subject == nullptr || !isOrdinary(inner, model.facts()) ||
        !isOrdinary(period.hi - inner, model.facts()))
      return std::nullopt;
    // What a total assumes of an inner loop need not hold where the outer loop makes no trip.
    more.addWithin(inner, period, more.stated().assumedIn(model.facts()),
                   {Premise::Kind::Condition, subject, std::nullopt, "wraps around"});
    premises = more;
    return inner;
  });
}

/// Puts what an earlier loop left in place of its counter, if that leaves fewer names.
std::optional<Derived> withLastValues(const Derived &exact, LoopModel &model) {
  const Lifter::LastValues lastValues = lastValuesFor(model.function(), model.loop());
  Derived plain{0, exact.premises};
  bool isChanged = false;
  plain.value = exact.value.replace([&](const Atom &atom) -> std::optional<Expr> {
    const Meaning *meaning = atom.symbol ? &model.lifter().meaningOf(atom) : nullptr;
    auto *counter =
        meaning != nullptr ? llvm::dyn_cast_or_null<llvm::PHINode>(meaning->value) : nullptr;
    const std::optional<Derived> last = counter != nullptr && meaning->scale == 1
                                            ? lastValues(*counter, meaning->sign, model.lifter())
                                            : std::nullopt;
    if (!last || !isShowable(last->value) || !last->premises.areCheckable() ||
        !llvm::all_of(last->premises, [](const Premise &each) {
          return each.kind != Premise::Kind::Condition || failsOnlyNearLimit(*each.holds);
        }))
      return std::nullopt;
    isChanged = true;
    plain.premises.add(last->premises);
    return last->value;
  });
  if (!isChanged)
    return std::nullopt;
  plain.value = asRemainders(tidy(plain.premises.assumedIn(model.facts()).simplify(plain.value)));
  const std::optional<Formula> before = toFormula(exact.value);
  const std::optional<Formula> after = toFormula(plain.value);
  return before && after && after->variables.size() < before->variables.size() &&
                 plain.value.size() <= exact.value.size() + 1
             ? std::optional(plain)
             : std::nullopt;
}

} // namespace

Count inPlainWords(Count count, LoopModel &model) {
  if (!model.function().copy.function().hasFnAttribute(Label::Source))
    return count;
  if (count.exact && isShowable(count.exact->value)) {
    if (const std::optional<Derived> later = withLastValues(*count.exact, model))
      count.exact = later;
    Premises premises = count.exact->premises;
    if (const Expr plain = withoutWideWraps(count.exact->value, model, premises);
        plain != count.exact->value)
      count.exact = {premises.assumedIn(model.facts()).simplify(plain), premises};
  }
  if (count.max) {
    Premises unused;
    const Facts facts = count.max->premises.assumedIn(model.facts());
    const Expr plain = withoutWideWraps(count.max->value, model, unused);
    if (plain != count.max->value && facts.proves(facts.simplify(plain) - count.max->value))
      count.max->value = facts.simplify(plain);
  }
  return count;
}

} // namespace scevd
