#pragma once

// Nearly every constraint on a loop's counters bounds one symbol, or the difference of two. Those
// are the edges of a graph, and its shortest paths are the best bounds that follow from them. The
// other constraints can only raise such a bound, and do not if they hold at a point that has it.

#include "analysis/formula/expr.h"

#include <optional>

namespace scevd {

/// Settles the questions about a polyhedron that need no solver.
class DifferenceGraph {
public:
  /// Factors, by dimension.
  using Sum = llvm::SmallVector<std::pair<std::size_t, Int>, 4>;

  explicit DifferenceGraph(std::size_t dimensions);

  /// Adds `offset + sum >= 0`.
  void require(const Int &offset, const Sum &sum);
  void requireAtLeast(std::size_t dimension, const Int &least);
  void requireAtMost(std::size_t dimension, const Int &most);
  /// Comes after the last constraint, and before the first question.
  void close();

  /// Nothing if only a solver can tell.
  [[nodiscard]] std::optional<bool> isEmpty() const;
  /// Likewise. The inner value is absent if there is no point, or no bound above about -2^96.
  [[nodiscard]] std::optional<std::optional<Int>> least(const Sum &sum) const;

private:
  using Number = __int128;

  /// `times * (x[from] - x[to])`. The last node is the number 0.
  struct Difference {
    std::size_t from;
    std::size_t to;
    Number times;
  };

  struct Row {
    Number offset;
    llvm::SmallVector<std::pair<std::size_t, Number>, 4> sum;
  };

  static std::optional<Number> narrowed(const Int &number);
  [[nodiscard]] std::optional<Difference> asDifference(const Sum &sum) const;
  void addEdge(const Difference &difference, const Int &offset);
  [[nodiscard]] bool hasPointAtLeast(std::size_t from, std::size_t to) const;
  [[nodiscard]] bool meetsOthers(llvm::ArrayRef<Number> point) const;

  /// The most that `x[to] - x[from]` can be.
  Number &most(std::size_t from, std::size_t to) { return most_[(from * nodes_) + to]; }
  [[nodiscard]] Number most(std::size_t from, std::size_t to) const {
    return most_[(from * nodes_) + to];
  }

  std::size_t nodes_;
  std::vector<Number> most_;
  std::vector<Row> others_;
  bool isContradictory_ = false;
  /// False if a constraint was left out for the size of its numbers.
  bool isComplete_ = true;
};

} // namespace scevd
