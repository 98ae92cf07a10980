#include "analysis/formula/expr.h"

#include "analysis/formula/operations.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {
namespace {

int compareInts(const Int &left, const Int &right) {
  if (left == right)
    return 0;
  return left < right ? -1 : 1;
}

Expr productOf(const AtomPtr &left, const AtomPtr &right) {
  std::vector<Expr> factors;
  for (const AtomPtr &side : {left, right}) {
    if (side->op == Op::Product)
      llvm::append_range(factors, side->args);
    else
      factors.emplace_back(side);
  }
  llvm::sort(factors, [](const Expr &a, const Expr &b) { return compare(a, b) < 0; });
  return makeAtom(Op::Product, std::move(factors));
}

} // namespace

Expr::Expr(AtomPtr atom) { terms_.push_back({Int(1), std::move(atom)}); }

Expr::Expr(Symbol symbol) {
  auto atom = llvm::makeIntrusiveRefCnt<Atom>();
  atom->range = symbol.range;
  atom->symbol = std::make_unique<const Symbol>(std::move(symbol));
  terms_.push_back({Int(1), std::move(atom)});
}

Expr makeAtom(Op op, std::vector<Expr> args) {
  std::vector<Interval> ranges;
  unsigned size = op == Op::Product ? 0 : 1;
  for (const Expr &arg : args) {
    ranges.push_back(arg.range());
    size += arg.size();
  }
  auto atom = llvm::makeIntrusiveRefCnt<Atom>();
  atom->op = op;
  atom->range = rangeOf(op, ranges);
  if (op == Op::Product && args.size() == 2 && args[0] == args[1])
    atom->range.lo = std::max(atom->range.lo, Int(0));
  atom->args = std::move(args);
  atom->size = size;
  return Expr(std::move(atom));
}

const Atom *Expr::soleAtom() const {
  const bool sole = terms_.size() == 1 && offset_ == 0 && terms_[0].factor == 1;
  return sole ? terms_[0].atom.get() : nullptr;
}

bool Expr::differsByConstant(const Expr &other) const {
  return std::ranges::equal(terms_, other.terms_, [](const Term &a, const Term &b) {
    return a.factor == b.factor && compare(*a.atom, *b.atom) == 0;
  });
}

Int Expr::factorOf(const Atom &atom) const {
  for (const Term &term : terms_)
    if (compare(*term.atom, atom) == 0)
      return term.factor;
  return Int(0);
}

Int Expr::commonFactor() const {
  Int common(0);
  for (const Term &term : terms_)
    common = gcd(common, abs(term.factor));
  return common;
}

Expr Expr::dividedBy(const Int &divisor) const {
  Expr result = *this;
  result.offset_ = floorDiv(offset_, divisor);
  for (Term &term : result.terms_)
    term.factor /= divisor;
  return result;
}

Expr Expr::scaled(const Int &factor) const {
  if (factor == 0)
    return {};
  Expr result = *this;
  if (factor == 1)
    return result;
  result.offset_ *= factor;
  for (Term &term : result.terms_)
    term.factor *= factor;
  return result;
}

Int Expr::end(bool upper) const {
  Int sum = offset_;
  for (const auto &[factor, atom] : terms_) {
    const Int &worst = (factor > 0) == upper ? atom->range.hi : atom->range.lo;
    // Each step with a number beyond 64 bits allocates.
    if (factor == 1)
      sum += worst;
    else if (factor == -1)
      sum -= worst;
    else
      sum += factor * worst;
  }
  return sum;
}

unsigned Expr::size() const {
  unsigned size = offset_ != 0 || terms_.empty() ? 1 : 0;
  for (const Term &term : terms_)
    size += term.atom->size + (abs(term.factor) == 1 ? 0 : 1);
  return size;
}

bool Expr::any(llvm::function_ref<bool(const Atom &)> test) const {
  return llvm::any_of(terms_, [&](const Term &term) {
    return test(*term.atom) ||
           llvm::any_of(term.atom->args, [&](const Expr &arg) { return arg.any(test); });
  });
}

bool Expr::mentions(const Expr &atom) const {
  const Atom &wanted = *atom.terms_.front().atom;
  return any([&](const Atom &found) { return compare(found, wanted) == 0; });
}

bool Expr::mentions(Op op) const {
  return any([&](const Atom &found) { return found.op == op; });
}

Expr Expr::mapAtoms(llvm::function_ref<Expr(const AtomPtr &)> map) const {
  Expr sum = offset_;
  for (const Term &term : terms_) {
    Expr part = map(term.atom);
    if (!sum.isConstant() && !part.isConstant() &&
        compare(*sum.terms_.back().atom, *part.terms_.front().atom) >= 0) {
      sum = sum.plus(term.factor, part);
      continue;
    }
    sum.offset_ += term.factor * part.offset_;
    for (Term &later : part.terms_)
      sum.terms_.push_back({term.factor * later.factor, std::move(later.atom)});
  }
  return sum;
}

Expr Expr::replace(llvm::function_ref<std::optional<Expr>(const Atom &)> with) const {
  return mapAtoms([&](const AtomPtr &atom) {
    if (std::optional<Expr> replacement = with(*atom))
      return *replacement;
    bool changed = false;
    std::vector<Expr> args;
    for (const Expr &arg : atom->args) {
      args.push_back(arg.replace([&](const Atom &inner) {
        std::optional<Expr> replacement = with(inner);
        changed |= replacement.has_value();
        return replacement;
      }));
    }
    return changed ? apply(atom->op, std::move(args)) : Expr(atom);
  });
}

Expr Expr::replace(const Expr &atom, const Expr &with) const {
  const Atom &wanted = *atom.terms_.front().atom;
  return replace([&](const Atom &found) {
    return compare(found, wanted) == 0 ? std::optional(with) : std::nullopt;
  });
}

Expr Expr::plus(const Int &times, const Expr &other) const {
  Expr sum = offset_ + times * other.offset_;
  const Term *own = terms_.begin();
  for (const Term &term : other.terms_) {
    int order = 1;
    for (; own != terms_.end() && (order = compare(*own->atom, *term.atom)) < 0; ++own)
      sum.terms_.push_back(*own);
    Int factor = times * term.factor;
    if (order == 0)
      factor += own->factor;
    if (factor != 0)
      sum.terms_.push_back({factor, order == 0 ? own->atom : term.atom});
    own += order == 0 ? 1 : 0;
  }
  sum.terms_.append(own, terms_.end());
  return sum;
}

Expr operator*(const Expr &left, const Expr &right) {
  if (left.isConstant())
    return right.scaled(left.offset_);
  Expr product = left.scaled(right.offset_);
  for (const Term &b : right.terms_) {
    product = product + Expr(b.atom).scaled(left.offset_ * b.factor);
    for (const Term &a : left.terms_)
      product = product + productOf(a.atom, b.atom).scaled(a.factor * b.factor);
  }
  return product;
}

llvm::hash_code shapeOf(const Expr &value) {
  llvm::hash_code all = hash_value(value.offset());
  for (const auto &[factor, atom] : value.terms()) {
    if (atom->hash == 0) {
      atom->hash = llvm::hash_combine(atom->op, atom->range.lo, atom->range.hi);
      for (const Expr &arg : atom->args)
        atom->hash = llvm::hash_combine(atom->hash, shapeOf(arg));
    }
    all = llvm::hash_combine(all, factor, atom->hash);
  }
  return all;
}

bool operator==(const Expr &left, const Expr &right) { return compare(left, right) == 0; }

int compare(const Atom &left, const Atom &right) {
  if (&left == &right)
    return 0;
  if (left.op != right.op)
    return left.op < right.op ? -1 : 1;
  if (left.op == Op::Symbol)
    return static_cast<int>(left.symbol->id) - static_cast<int>(right.symbol->id);
  for (const auto &[a, b] : llvm::zip(left.args, right.args))
    if (const int order = compare(a, b))
      return order;
  return static_cast<int>(left.args.size()) - static_cast<int>(right.args.size());
}

int compare(const Expr &left, const Expr &right) {
  for (const auto &[a, b] : llvm::zip(left.terms(), right.terms())) {
    if (const int order = compare(*a.atom, *b.atom))
      return order;
    if (const int order = compareInts(a.factor, b.factor))
      return order;
  }
  // Longer first, which puts constants last: `max(n, 0)`.
  if (left.terms().size() != right.terms().size())
    return left.terms().size() > right.terms().size() ? -1 : 1;
  return compareInts(left.offset(), right.offset());
}

} // namespace scevd
