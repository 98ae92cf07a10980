#include "analysis/bounds/ranking/synthesis.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace scevd {
namespace {

Expr unknownNumber(std::size_t id) {
  constexpr std::int64_t most = std::int64_t{1} << 62;
  return Expr(Symbol{static_cast<unsigned>(id), {}, {Int(-most), Int(most)}});
}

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

Expr Synthesis::unknown(Role role) {
  roles_.push_back(role);
  return unknownNumber(roles_.size() - 1);
}

Synthesis::Template Synthesis::unknownOver(llvm::ArrayRef<Expr> symbols, const System &system) {
  Template made{.constant = unknown(Role::Constant)};
  Expr ofAddresses;
  for (const Expr &symbol : symbols) {
    const System::Variable &variable = system.variables[symbol.soleAtom()->symbol->id];
    const Role role = variable.owner == nullptr ? Role::FactorOfFixed : Role::Factor;
    const Expr &factor = made.terms.emplace_back(symbol, unknown(role)).second;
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

/// The unknowns that an equation shows to be 0. Most are factors of a symbol that has no bound.
std::vector<bool> Synthesis::findVanishing() const {
  std::vector<bool> vanishes(roles_.size());
  for (bool found = true; std::exchange(found, false);)
    for (const Expr &sum : zero_) {
      auto open = llvm::make_filter_range(
          sum.terms(), [&](const Term &term) { return !vanishes[term.atom->symbol->id]; });
      if (sum.offset() == 0 && llvm::hasSingleElement(open))
        vanishes[open.begin()->atom->symbol->id] = found = true;
    }
  return vanishes;
}

// Each unknown becomes the difference of two that are not negative. In a least solution one is 0,
// and their sum is its size. Three sums of sizes come before them, and are made least in order.
bool Synthesis::solve(Budget &budget) {
  constexpr std::size_t sums = 3;
  if (!budget.spend(zero_.size() + nonNegative_.size() + sums) || isHopeless_)
    return false;
  Expr ofFactors = unknownNumber(0);
  Expr ofFixed = unknownNumber(1);
  Expr ofConstants = unknownNumber(2);
  std::vector<Expr> differences;
  unsigned count = sums;
  for (const auto [role, vanishes] : llvm::zip_equal(roles_, findVanishing())) {
    const Expr plus = vanishes ? 0 : unknownNumber(count++);
    const Expr minus = vanishes ? 0 : unknownNumber(count++);
    differences.push_back(plus - minus);
    Expr &sum = role == Role::Constant ? ofConstants : ofFactors;
    sum = sum - plus - minus;
    if (role == Role::FactorOfFixed)
      ofFixed = ofFixed - plus - minus;
  }
  const auto split = [&](const Expr &sum) {
    return sum.mapAtoms([&](const AtomPtr &atom) { return differences[atom->symbol->id]; });
  };
  // As equations, the sums would be put into every other constraint.
  auto nonNegative = llvm::map_to_vector(nonNegative_, split);
  nonNegative.append({ofFactors, ofFixed, ofConstants});
  const auto found = leastSolution(nonNegative, llvm::map_to_vector(zero_, split), count, budget);
  if (!found || llvm::any_of(*found, isOfTypeSize))
    return false;
  solution_.clear();
  for (const Expr &each : differences)
    solution_.push_back(
        each.mapAtoms([&](const AtomPtr &atom) { return (*found)[atom->symbol->id]; }).offset());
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
