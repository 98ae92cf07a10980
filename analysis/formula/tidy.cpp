#include "analysis/formula/tidy.h"

#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

namespace scevd {
namespace {

/// The length to minimise. A zero beside a `max` reads more easily than any other number.
unsigned readingCost(const Expr &value) {
  unsigned cost = 4 * value.size();
  (void)value.any([&](const Atom &atom) {
    cost -= atom.op == Op::Max && atom.args.back().is(0) ? 1 : 0;
    return false;
  });
  return cost;
}

void addFormsOfExtremum(const Term &term, const Expr &rest, std::vector<Expr> &forms) {
  const Atom &atom = *term.atom;
  const Op flipped = atom.op == Op::Min ? Op::Max : Op::Min;
  const auto pushed = mapped(atom.args, [&](const Expr &arg) { return arg * term.factor + rest; });
  forms.push_back(apply(term.factor > 0 ? atom.op : flipped, pushed));
}

void addFormsOfDivision(const Term &term, const Expr &rest, std::vector<Expr> &forms) {
  const Atom &atom = *term.atom;
  const Expr &divisor = atom.args[1];
  const Expr dividend = atom.op == Op::Ceil ? atom.args[0] + divisor - 1 : atom.args[0];
  for (const std::int64_t moved : {0, 1, -1}) {
    const Expr inside = dividend + divisor * moved;
    const Expr outside = rest - term.factor * moved;
    forms.push_back(floorOf(inside, divisor) * term.factor + outside);
    forms.push_back(ceilOf(inside - divisor + 1, divisor) * term.factor + outside);
  }
  if (term.factor == 1 && rest.isConstant())
    forms.push_back(apply(atom.op, {atom.args[0] + rest * divisor, divisor}));
}

/// In a product nothing can be pushed into a max, but a number can be moved across it:
/// `s * max(n - 1, 0) + s` is `s * max(n, 1)`.
void addFormsOfProduct(const Atom &product, const Expr &whole, std::vector<Expr> &forms) {
  for (const Expr &factor : product.args) {
    const Atom &atom = *factor.soleAtom();
    if (atom.op != Op::Min && atom.op != Op::Max)
      continue;
    const Int shift = atom.args[0].offset();
    const Expr shifted =
        apply(atom.op, mapped(atom.args, [&](const Expr &arg) { return arg - shift; }));
    forms.push_back(whole.replace(factor, shifted + shift));
  }
}

Expr tidyTop(const Expr &value) {
  std::vector<Expr> forms;
  for (const Term &term : value.terms()) {
    const Expr rest = value - Expr(term.atom) * term.factor;
    if (term.atom->op == Op::Min || term.atom->op == Op::Max)
      addFormsOfExtremum(term, rest, forms);
    else if (term.atom->op == Op::Floor || term.atom->op == Op::Ceil)
      addFormsOfDivision(term, rest, forms);
    else if (term.atom->op == Op::Product)
      addFormsOfProduct(*term.atom, value, forms);
  }

  Expr best = value;
  for (const Expr &form : forms) {
    // Pushing a sum into a max can open further shortenings inside it.
    const Atom *atom = form.soleAtom();
    const bool pushed = atom != nullptr && (atom->op == Op::Min || atom->op == Op::Max) &&
                        value.soleAtom() == nullptr && value.terms().size() == 1;
    const Expr candidate = pushed ? tidy(form) : form;
    if (readingCost(candidate) < readingCost(best))
      best = candidate;
  }
  return best == value ? value : tidyTop(best);
}

} // namespace

Expr asRemainders(const Expr &value) {
  Expr best = value.mapAtoms([](const AtomPtr &atom) {
    return atom->args.empty() ? Expr(atom) : apply(atom->op, mapped(atom->args, asRemainders));
  });
  for (const auto &[factor, atom] : llvm::SmallVector<Term>(best.terms())) {
    if (atom->op != Op::Floor || !atom->args[1].isConstant() ||
        factor % atom->args[1].offset() != 0)
      continue;
    const Expr other =
        best - Expr(atom) * factor +
        (atom->args[0] - modOf(atom->args[0], atom->args[1])) * (factor / atom->args[1].offset());
    if (other.size() < best.size())
      best = other;
  }
  return best;
}

Expr tidy(const Expr &value) {
  constexpr unsigned largest = 80;
  if (value.size() > largest)
    return value;
  const Expr joined = value.mentions(Op::Quotient) ? overOneDenominator(value) : value;
  return tidyTop((joined.size() < value.size() ? joined : value).mapAtoms([](const AtomPtr &atom) {
    return atom->args.empty() ? Expr(atom) : apply(atom->op, mapped(atom->args, tidy));
  }));
}

} // namespace scevd
