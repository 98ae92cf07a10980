#include "analysis/formula/facts.h"

#include "analysis/formula/inequality.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/relaxation.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {

void Facts::add(const Expr &value) {
  for (const Expr &part : splitInequality(value))
    addPart(part);
}

void Facts::addPart(const Expr &part) {
  if (llvm::is_contained(nonNegative_, part))
    return;
  contradictory_ = contradictory_ || refutes(part);
  nonNegative_.push_back(part);

  // `a >= b` and `a != b` give `a > b`.
  if (llvm::is_contained(nonZero_, part) || llvm::is_contained(nonZero_, -part))
    add(part - 1);

  // A name that is a multiple keeps away from the ends of its range, unless they are too.
  if (const std::optional<Multiple> known = asMultiple(part);
      known && known->value.soleAtom() != nullptr && known->value.soleAtom()->symbol) {
    const Interval range = known->value.range();
    add(known->value - ceilDiv(range.lo, known->divisor) * known->divisor);
    add(floorDiv(range.hi, known->divisor) * known->divisor - known->value);
  }

  // A remainder too small to come from a negative value is that value: `unsigned(n) <= 16`.
  for (const auto &[factor, atom] : part.terms()) {
    if (atom->op != Op::Mod || factor > 0 || !atom->args[1].isConstant())
      continue;
    const Expr &value = atom->args[0];
    const Int &modulus = atom->args[1].offset();
    const Interval range = value.range();
    if (range.lo < 0 && range.hi < modulus && proves(modulus + range.lo - 1 - Expr(atom))) {
      add(value);
      add(part.replace(Expr(atom), value));
    }
  }
}

void Facts::addNonZero(const Expr &value) {
  if (proves(value))
    add(value - 1);
  else if (proves(-value))
    add(-value - 1);
  else
    nonZero_.push_back(value);
}

Facts Facts::with(const Expr &value) const {
  Facts more = *this;
  more.add(value);
  return more;
}

bool Facts::proves(const Expr &value) const {
  const Interval range = value.range();
  if (range.lo >= 0 || range.hi < 0)
    return range.lo >= 0;
  return lowerBoundOf(value, nonNegative_, {Int(0), Int(0)}) >= 0;
}

bool Facts::provesNonZero(const Expr &value) const {
  return llvm::is_contained(nonZero_, value) || llvm::is_contained(nonZero_, -value) ||
         proves(value - 1) || refutes(value);
}

Int Facts::least(const Expr &value) const {
  return lowerBoundOf(value, nonNegative_, value.range());
}

Expr Facts::simplifyExtremum(Op op, std::vector<Expr> args) const {
  for (std::size_t index = args.size(); index-- > 0;) {
    const Expr &arg = args[index];
    const bool beaten = llvm::any_of(args, [&](const Expr &other) {
      return &other != &arg && proves(op == Op::Max ? other - arg : arg - other);
    });
    if (beaten)
      args.erase(args.begin() + static_cast<std::ptrdiff_t>(index));
  }
  return apply(op, std::move(args));
}

Expr Facts::simplify(const Expr &value) const {
  return value.mapAtoms([&](const AtomPtr &atom) {
    if (atom->op == Op::Symbol)
      return Expr(atom);
    std::vector<Expr> args = mapped(atom->args, [&](const Expr &arg) { return simplify(arg); });
    if (atom->op == Op::Min || atom->op == Op::Max)
      return simplifyExtremum(atom->op, std::move(args));
    if (atom->op == Op::Mod)
      return remainder(args[0], args[1]);
    const bool roundsDown = atom->op == Op::Trunc && proves(args[0]);
    return apply(roundsDown ? Op::Floor : atom->op, std::move(args));
  });
}

std::optional<Expr> Facts::withinOnePeriod(const Expr &value, const Int &modulus) const {
  // The prover's bound may lie between two of the values that the terms can sum to.
  Int step(0);
  for (const Term &term : value.terms())
    step = gcd(step, abs(term.factor));
  Int lowest = least(value);
  if (step > 1)
    lowest = value.offset() - floorDiv(value.offset() - lowest, step) * step;
  const Expr rest = value - floorDiv(lowest, modulus) * modulus;
  return proves(modulus - 1 - rest) ? std::optional(rest) : std::nullopt;
}

Expr Facts::remainder(const Expr &value, const Expr &modulus) const {
  if (!modulus.isConstant() || modulus.offset() < 1)
    return proves(value) && proves(modulus - 1 - value) ? value : modOf(value, modulus);
  Expr folded = modOf(value, modulus);
  const Atom *wrap = folded.soleAtom();
  if (wrap == nullptr || wrap->op != Op::Mod || wrap->args[1] != modulus)
    return folded;

  // Three ways to write one residue: as given, bare, and over the symbols' unsigned readings.
  const Expr &bare = wrap->args[0];
  const Expr overUnsigned = bare.mapAtoms([&](const AtomPtr &atom) {
    const bool mayBeNegative = atom->op == Op::Symbol && atom->range.lo < 0;
    return mayBeNegative ? modOf(Expr(atom), modulus) : Expr(atom);
  });
  std::optional<Expr> plain = withinOnePeriod(bare, modulus.offset());
  if (!plain && value != bare)
    plain = withinOnePeriod(value, modulus.offset());
  if (!plain && overUnsigned != bare && overUnsigned != value)
    plain = withinOnePeriod(overUnsigned, modulus.offset());
  return plain.value_or(folded);
}

Expr Facts::wrapped(const Expr &value, unsigned bits, Sign sign) const {
  const Int least = rangeOfType(bits, sign).lo;
  return remainder(value - least, powerOfTwo(bits)) + least;
}

} // namespace scevd
