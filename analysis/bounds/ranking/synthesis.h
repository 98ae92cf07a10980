#pragma once

// Finds affine functions that meet given conditions, by Farkas' lemma.

#include "analysis/system/system.h"

#include <map>
#include <set>

namespace scevd {

class Synthesis {
public:
  /// An affine function whose factors are sums of unknowns.
  struct Form {
    /// By the id of a polyhedron's symbol.
    std::map<unsigned, Expr> factors;
    Expr constant;

    /// Adds `value * factor`, where only the factor has unknowns.
    Form &add(const Expr &value, const Expr &factor);
    Form &add(const Form &other, std::int64_t factor);
  };

  /// An unknown function of some symbols.
  struct Template {
    std::vector<std::pair<Expr, Expr>> terms;
    Expr constant;

    /// With each symbol replaced.
    [[nodiscard]] Form at(llvm::function_ref<Expr(const Expr &)> value) const;
    [[nodiscard]] Form form() const;
  };

  /// Addresses appear only as differences, since where an object lies says nothing to a reader.
  Template unknownOver(llvm::ArrayRef<Expr> symbols, const System &system);
  /// Asks that the form be at least 0 throughout the polyhedron.
  void require(const Polyhedron &where, const Form &form);
  /// Finds the unknowns, with the smallest factors that will do. False if there are none.
  bool solve(Budget &budget);
  [[nodiscard]] Expr solutionFor(const Template &unknown) const;

private:
  /// A counter says more than a value that it does not pass, so a tie goes against the factors of
  /// what no loop changes.
  enum class Role : std::uint8_t { Constant, Factor, FactorOfFixed };

  Expr unknown(Role role);
  [[nodiscard]] std::vector<bool> findVanishing() const;

  /// By the id of an unknown.
  std::vector<Role> roles_;
  std::set<Expr, ExprOrder> nonNegative_;
  std::set<Expr, ExprOrder> zero_;
  bool isHopeless_ = false;
  std::vector<Int> solution_;
};

/// The plainest function of the symbols that the value never exceeds in the polyhedron.
std::optional<Expr> upperBound(const Expr &value, const Polyhedron &where,
                               llvm::ArrayRef<Expr> symbols, const System &system, Budget &budget);

} // namespace scevd
