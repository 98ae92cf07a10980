// Comparisons, lifted.

#include "analysis/bounds/lift/lifter.h"

namespace scevd {
namespace {

/// What is left of `difference >= 0` if its pointers may lie part of an element apart. Their
/// symbols are then addresses rounded down, so each may be worth almost one more.
std::optional<Expr> despitePartialElements(const Relation &relation, const Lifter &lifter) {
  const auto countsElements = [&](const Atom &atom) {
    return atom.symbol && lifter.meaningOf(atom).scale != 1 &&
           lifter.meaningOf(atom).origin == nullptr;
  };
  Int slack(0);
  for (const auto &[factor, atom] : relation.difference.terms()) {
    if (!atom->symbol && Expr(atom).any(countsElements))
      return std::nullopt;
    if (countsElements(*atom) && factor > 0)
      slack = slack + factor;
  }
  if (relation.kind != Relation::Kind::NonNegative || slack == 0)
    return std::nullopt;
  return relation.difference + slack - 1;
}

} // namespace

std::optional<bool> Relation::decidedBy(const Facts &facts) const {
  if (kind == Kind::NonNegative) {
    if (facts.proves(difference))
      return true;
    return facts.refutes(difference) ? std::optional(false) : std::nullopt;
  }
  if (facts.provesNonZero(difference))
    return kind == Kind::NonZero;
  if (facts.proves(difference) && facts.proves(-difference))
    return kind == Kind::Zero;
  return std::nullopt;
}

void Relation::addTo(Facts &facts) const {
  if (kind == Kind::NonZero) {
    facts.addNonZero(difference);
    return;
  }
  facts.add(difference);
  if (kind == Kind::Zero)
    facts.add(-difference);
}

Relation Lifter::lift(const Comparison &comparison, Sign sign, Premises &premises) {
  using llvm::ICmpInst;
  const Expr left = lift(*comparison.left, sign, premises);
  const Expr right = lift(*comparison.right, sign, premises);
  if (const llvm::LoadInst *load = copy_.memory().restsOnTypes.lookup(comparison.condition))
    premises.add({Premise::Kind::StrictAliasing, load});
  const ICmpInst::Predicate predicate = comparison.predicate;
  if (ICmpInst::isEquality(predicate))
    return {predicate == ICmpInst::ICMP_EQ ? Relation::Kind::Zero : Relation::Kind::NonZero,
            left - right};
  const bool below = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
  const std::int64_t gap = ICmpInst::isStrictPredicate(predicate) ? 1 : 0;
  return {Relation::Kind::NonNegative, (below ? right - left : left - right) - gap};
}

Relation Lifter::lift(const Comparison &comparison, Premises &premises) {
  if (!llvm::ICmpInst::isEquality(comparison.predicate)) {
    const bool isSigned = llvm::ICmpInst::isSigned(comparison.predicate);
    return lift(comparison, isSigned ? Sign::Signed : Sign::Unsigned, premises);
  }
  // Equality does not depend on the sign, so take the reading with fewer wraps.
  Premises ifUnsigned;
  Relation relation = lift(comparison, Sign::Unsigned, ifUnsigned);
  if (relation.difference.mentions(Op::Mod) && !comparison.left->getType()->isPointerTy()) {
    Premises ifSigned;
    Relation other = lift(comparison, Sign::Signed, ifSigned);
    if (other.difference.size() < relation.difference.size()) {
      premises.add(ifSigned);
      return other;
    }
  }
  premises.add(ifUnsigned);
  return relation;
}

llvm::SmallVector<Relation, 2> Lifter::readingsOf(const Comparison &comparison,
                                                  Premises &premises) {
  if (!llvm::ICmpInst::isEquality(comparison.predicate))
    return {lift(comparison, premises)};
  llvm::SmallVector<Relation, 2> readings{lift(comparison, Sign::Unsigned, premises)};
  if (!comparison.left->getType()->isPointerTy())
    readings.push_back(lift(comparison, Sign::Signed, premises));
  return readings;
}

// A branch on an overflowed value is undefined, so the premises of a guard that was passed hold.
// But it is well defined to compare pointers that lie part of an element apart.
void Lifter::assume(const Comparison &comparison, Facts &facts) {
  if (!canLift(*comparison.left))
    return;
  Premises premises;
  const auto readings = readingsOf(comparison, premises);
  if (premises.without(Premise::Kind::WholeElements).size() < premises.size()) {
    if (const std::optional<Expr> weaker = despitePartialElements(readings.front(), *this))
      facts.add(*weaker);
    return;
  }
  for (const Relation &reading : readings)
    reading.addTo(facts);
  facts = premises.assumedIn(std::move(facts));
}

} // namespace scevd
