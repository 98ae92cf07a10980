#include "analysis/bounds/ranking/synthesis.h"

namespace scevd {
namespace {

Expr unknownNumber(unsigned id) { return Expr(Symbol{id, {}, {Int(0), powerOfTwo(62)}}); }

} // namespace

Synthesis::Form &Synthesis::Form::add(const Expr &value, const Expr &factor) {
  constant = constant + factor * value.offset();
  for (const Term &term : value.terms()) {
    Expr &sum = factors[term.atom->symbol->id];
    sum = sum + factor * term.factor;
  }
  return *this;
}

Synthesis::Form &Synthesis::Form::add(const Form &other, std::int64_t factor) {
  constant = constant + other.constant * factor;
  for (const auto &[id, each] : other.factors)
    factors[id] = factors[id] + each * factor;
  return *this;
}

Synthesis::Form Synthesis::Template::at(llvm::function_ref<Expr(const Expr &)> value) const {
  Form form{.constant = constant};
  for (const auto &[symbol, factor] : terms)
    form.add(value(symbol), factor);
  return form;
}

Synthesis::Form Synthesis::Template::form() const {
  return at([](const Expr &symbol) { return symbol; });
}

/// The difference of two that are not negative. In a least solution one is 0, and their sum its
/// size.
Expr Synthesis::unknown(Expr &total) {
  const Expr plus = unknownNumber(count_++);
  const Expr minus = unknownNumber(count_++);
  total = total + plus + minus;
  return plus - minus;
}

Synthesis::Template Synthesis::unknownOver(llvm::ArrayRef<Expr> symbols, const System &system) {
  Template made{.constant = unknown(constantSizes_)};
  Expr ofAddresses;
  for (const Expr &symbol : symbols) {
    const System::Variable &variable = system.variables[symbol.soleAtom()->symbol->id];
    Expr size;
    const Expr &factor = made.terms.emplace_back(symbol, unknown(size)).second;
    factorSizes_ = factorSizes_ + size;
    if (variable.owner == nullptr)
      fixedSizes_ = fixedSizes_ + size;
    if (variable.isAddress())
      ofAddresses = ofAddresses + factor;
  }
  if (!ofAddresses.is(0))
    zero_.insert(ofAddresses);
  return made;
}

void Synthesis::require(const Polyhedron &where, const Form &form) {
  constexpr std::size_t mostConstraints = 250;
  const bool hasRoom = !isHopeless_ && zero_.size() + nonNegative_.size() <= mostConstraints;
  const std::vector<Polyhedron::Generator> *generators = hasRoom ? where.generators() : nullptr;
  isHopeless_ = generators == nullptr;
  if (isHopeless_)
    return;
  for (const Polyhedron::Generator &generator : *generators) {
    Expr value = form.constant * generator.weight;
    for (const auto &[id, coordinate] : generator.coordinates)
      if (const auto factor = form.factors.find(id); factor != form.factors.end())
        value = value + factor->second * coordinate;
    if (!value.is(0))
      (generator.isLine ? zero_ : nonNegative_).insert(std::move(value));
  }
}

bool Synthesis::solve(Budget &budget) {
  zero_.insert(unknownNumber(0) - factorSizes_);
  zero_.insert(unknownNumber(1) - fixedSizes_);
  zero_.insert(unknownNumber(2) - constantSizes_);
  const bool isPaidFor = budget.spend(zero_.size() + nonNegative_.size());
  auto found = isPaidFor && !isHopeless_ ? leastSolution(llvm::to_vector(nonNegative_),
                                                         llvm::to_vector(zero_), count_, budget)
                                         : std::nullopt;
  if (!found || llvm::any_of(*found, isOfTypeSize))
    return false;
  solution_ = std::move(*found);
  return true;
}

Expr Synthesis::solutionFor(const Template &unknown) const {
  const auto valueOf = [&](const Expr &sum) {
    return sum.mapAtoms([&](const AtomPtr &atom) { return solution_[atom->symbol->id]; });
  };
  Expr found = valueOf(unknown.constant);
  for (const auto &[symbol, factor] : unknown.terms)
    found = found + symbol * valueOf(factor);
  return found;
}

std::optional<Expr> upperBound(const Expr &value, const Polyhedron &where,
                               llvm::ArrayRef<Expr> symbols, const System &system, Budget &budget) {
  if (llvm::all_of(value.terms(),
                   [&](const Term &term) { return llvm::is_contained(symbols, Expr(term.atom)); }))
    return value;
  Synthesis synthesis;
  const Synthesis::Template bound = synthesis.unknownOver(symbols, system);
  synthesis.require(where, bound.form().add(value, -1));
  if (!synthesis.solve(budget))
    return std::nullopt;
  // This proves the bound too, and makes it as low as it can be.
  const Expr found = synthesis.solutionFor(bound);
  const std::optional<Int> slack = where.least(found - value);
  return slack ? std::optional(found - *slack) : std::nullopt;
}

} // namespace scevd
