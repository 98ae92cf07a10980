#pragma once

// Linear inequalities over symbols, decided by isl where difference_graph.h cannot. Every
// expression here is linear, and a list of them means that each is at least 0.

#include "analysis/formula/expr.h"

#include <memory>

struct isl_basic_set;

namespace scevd {

class DifferenceGraph;

/// Limits the effort on one function. It counts questions, never seconds, so that an answer stays a
/// function of its input. Once it is spent, nothing more is proved.
class Budget {
public:
  explicit Budget(std::size_t effort) : left_(effort) {}

  bool spend(std::size_t effort) {
    isSpent_ = isSpent_ || effort > left_;
    left_ -= isSpent_ ? left_ : effort;
    return !isSpent_;
  }
  [[nodiscard]] bool isSpent() const { return isSpent_; }

private:
  std::size_t left_;
  bool isSpent_ = false;
};

/// Whether a number is so large that it can only come from the width of a type.
bool isOfTypeSize(const Int &number);

class Polyhedron {
public:
  /// A bound that rests on the range of a wide type says nothing, and its corners cost time.
  enum class Types : std::uint8_t { Narrow, All };

  /// A corner, or a direction in which it goes on for ever.
  struct Generator {
    /// By symbol id, times `weight`.
    std::vector<std::pair<unsigned, Int>> coordinates;
    /// 0 for a direction.
    Int weight;
    /// Whether it goes on the other way too.
    bool isLine = false;
  };

  /// The symbols in `more` are dimensions too, with only their ranges.
  Polyhedron(llvm::ArrayRef<Expr> constraints, Types types, Budget &budget,
             llvm::ArrayRef<Expr> more = {});

  /// False if that could not be proved.
  [[nodiscard]] bool isEmpty() const;
  /// A number that the value is never below, if one was found.
  [[nodiscard]] std::optional<Int> least(const Expr &value) const;
  [[nodiscard]] bool proves(const Expr &value) const;
  /// By Farkas' lemma, an affine function is at least 0 on the polyhedron if it is so at each of
  /// these. Null if they are too many to find.
  [[nodiscard]] const std::vector<Generator> *generators() const;

private:
  struct Dimension {
    AtomPtr symbol;
    /// Whether the ends of its range count.
    bool hasLeast;
    bool hasMost;
    /// Whether those or any constraint keep it from falling, and from rising.
    bool isHeldUp = hasLeast;
    bool isHeldDown = hasMost;
  };

  Dimension &addDimension(const AtomPtr &symbol);
  [[nodiscard]] std::vector<Expr> withRanges() const;
  [[nodiscard]] const DifferenceGraph &graph() const;
  [[nodiscard]] std::optional<std::vector<Generator>> findGenerators() const;
  [[nodiscard]] std::optional<std::size_t> dimensionOf(const Atom &symbol) const;
  [[nodiscard]] isl_basic_set *set() const;

  Budget *budget_;
  Types types_;
  llvm::SmallVector<Dimension, 8> dimensions_;
  std::vector<Expr> constraints_;
  mutable std::shared_ptr<DifferenceGraph> graph_;
  mutable std::shared_ptr<isl_basic_set> set_;
  mutable std::optional<std::optional<std::vector<Generator>>> generators_;
};

/// The least whole values, none negative, that meet the constraints: the first unknown is as small
/// as can be, then the second, and so on. The unknowns are the symbols with ids below `count`.
std::optional<std::vector<Int>> leastSolution(llvm::ArrayRef<Expr> nonNegative,
                                              llvm::ArrayRef<Expr> zero, unsigned count,
                                              Budget &budget);

} // namespace scevd
