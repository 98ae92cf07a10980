// Seeded constraints go to the graph and to Z3. What the graph settles must be just what Z3 finds.

#include "analysis/formula/difference_graph.h"

#include <doctest/doctest.h>
#include <z3++.h>

#include <random>

namespace scevd {
namespace {

constexpr std::size_t dimensions = 4;

class Problem {
public:
  explicit Problem(std::mt19937 &random) : random_(random) {
    for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
      if (const Int least = -abs(number()); random_() % 3 > 0) {
        graph.requireAtLeast(dimension, least);
        solver_.add(termOf({{dimension, Int(1)}}) >= termOf(least));
      }
      if (const Int most = abs(number()); random_() % 3 > 0) {
        graph.requireAtMost(dimension, most);
        solver_.add(termOf({{dimension, Int(1)}}) <= termOf(most));
      }
    }
    for (std::size_t count = random_() % 7; count > 0; --count) {
      const Int offset = number();
      const DifferenceGraph::Sum factors = sum();
      graph.require(offset, factors);
      solver_.add(termOf(offset) + termOf(factors) >= 0);
    }
    graph.close();
  }

  /// Mostly a multiple of a difference.
  DifferenceGraph::Sum sum() {
    const std::size_t first = random_() % dimensions;
    const std::size_t second = (first + 1 + (random_() % (dimensions - 1))) % dimensions;
    const Int factor(std::array{1, 1, -1, -1, 3, -2}.at(random_() % 6));
    if (random_() % 4 == 0)
      return {{first, factor}};
    return {{first, factor}, {second, random_() % 6 == 0 ? Int(5) : -factor}};
  }

  bool hasPoint() { return solver_.check() == z3::sat; }

  bool goesDownTo(const DifferenceGraph::Sum &factors, const Int &value) {
    solver_.push();
    solver_.add(termOf(factors) <= termOf(value));
    const bool does = hasPoint();
    solver_.pop();
    return does;
  }

  DifferenceGraph graph{dimensions};

private:
  /// Some pass 64 bits, and some what the graph can hold.
  Int number() {
    const Int small(static_cast<std::int64_t>(random_() % 20) - 6);
    return random_() % 8 > 0 ? small
                             : small + powerOfTwo(std::array{47, 63, 64, 128}.at(random_() % 4)) *
                                           (random_() % 4 > 0 ? 1 : -1);
  }

  z3::expr termOf(const Int &value) { return context_.int_val(decimal(value).c_str()); }

  z3::expr termOf(const DifferenceGraph::Sum &factors) {
    z3::expr total = context_.int_val(0);
    for (const auto &[dimension, factor] : factors)
      total = total + termOf(factor) * context_.int_const(std::to_string(dimension).c_str());
    return total;
  }

  std::mt19937 &random_;
  static inline z3::context context_;
  z3::solver solver_{context_, z3::solver::simple()};
};

TEST_CASE("the graph of differences tells whether there is a point") {
  std::mt19937 random(5); // NOLINT(bugprone-random-generator-seed): runs must repeat.
  std::array<int, 2> settled{};
  for (int round = 0; round < 400; ++round) {
    CAPTURE(round);
    Problem problem(random);
    if (const std::optional<bool> isEmpty = problem.graph.isEmpty()) {
      CHECK(*isEmpty != problem.hasPoint());
      ++settled.at(*isEmpty ? 1 : 0);
    }
  }
  CHECK(std::ranges::min(settled) > 25);
}

TEST_CASE("the graph of differences gives the best bound, or leaves the question open") {
  std::mt19937 random(6); // NOLINT(bugprone-random-generator-seed): runs must repeat.
  int bounds = 0;
  int unbounded = 0;
  for (int round = 0; round < 600; ++round) {
    CAPTURE(round);
    Problem problem(random);
    const DifferenceGraph::Sum sum = problem.sum();
    const std::optional<std::optional<Int>> least = problem.graph.least(sum);
    if (least && *least) {
      CHECK(problem.goesDownTo(sum, **least));
      CHECK(!problem.goesDownTo(sum, **least - 1));
      ++bounds;
    } else if (least && problem.hasPoint()) {
      CHECK(problem.goesDownTo(sum, -powerOfTwo(90)));
      ++unbounded;
    }
  }
  CHECK(bounds > 120);
  CHECK(unbounded > 30);
}

} // namespace
} // namespace scevd
