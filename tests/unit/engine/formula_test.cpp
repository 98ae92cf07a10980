// Random expressions over three small symbols, held against plain arithmetic at every point.

#include "analysis/formula/facts.h"
#include "analysis/formula/inequality.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"
#include "analysis/formula/text.h"
#include "analysis/formula/tidy.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <random>

namespace scevd {
namespace {

using Point = std::array<std::int64_t, 3>;
constexpr std::int64_t lowest = -4;
constexpr std::int64_t highest = 3;

Expr symbol(unsigned id) {
  return Expr(
      Symbol{id, {std::string(1, static_cast<char>('a' + id)), 3}, {Int(lowest), Int(highest)}});
}

std::int64_t valueAt(const Expr &value, const Point &point) {
  const Expr result = value.replace([&](const Atom &atom) {
    return atom.symbol ? std::optional<Expr>(point[atom.symbol->id]) : std::nullopt;
  });
  REQUIRE(result.isConstant());
  return static_cast<std::int64_t>(result.offset());
}

std::vector<Point> allPoints() {
  std::vector<Point> points;
  for (std::int64_t a = lowest; a <= highest; ++a)
    for (std::int64_t b = lowest; b <= highest; ++b)
      for (const std::int64_t c : {lowest, std::int64_t(0), highest})
        points.push_back({a, b, c});
  return points;
}

/// An expression, and the same computed without it.
struct Sample {
  Expr expr;
  std::function<std::int64_t(const Point &)> plain;
};

Sample randomSample(std::mt19937 &random, unsigned depth) {
  const auto pick = [&](unsigned count) { return static_cast<unsigned>(random() % count); };
  if (depth == 0) {
    const unsigned id = pick(4);
    const std::int64_t number = static_cast<std::int64_t>(pick(11)) - 5;
    if (id == 3)
      return {number, [=](const Point &) { return number; }};
    return {symbol(id), [=](const Point &point) { return point[id]; }};
  }
  const Sample x = randomSample(random, depth - 1);
  const Sample y = randomSample(random, pick(depth));
  const std::int64_t k = 2 + pick(7);
  const auto with = [&](const Expr &expr, auto op) {
    return Sample{expr, [=](const Point &point) { return op(x.plain(point), y.plain(point)); }};
  };
  const auto rest = [k](auto a) { return ((a % k) + k) % k; };
  switch (pick(10)) {
  case 0:
    return with(x.expr + y.expr, std::plus());
  case 1:
    return with(x.expr - y.expr, std::minus());
  case 2:
    return with(x.expr * y.expr, std::multiplies());
  case 3:
    return with(minOf(x.expr, y.expr), [](auto a, auto b) { return std::min(a, b); });
  case 4:
    return with(maxOf(x.expr, y.expr), [](auto a, auto b) { return std::max(a, b); });
  case 5:
    return with(floorOf(x.expr, k), [=](auto a, auto) { return (a - rest(a)) / k; });
  case 6:
    return with(ceilOf(x.expr, k), [=](auto a, auto) { return (a + rest(-a)) / k; });
  case 7:
    return with(apply(Op::Trunc, {x.expr, k}), [=](auto a, auto) { return a / k; });
  case 8:
    return with(x.expr * k + y.expr, [=](auto a, auto b) { return (a * k) + b; });
  default:
    return with(modOf(x.expr, k), [=](auto a, auto) { return rest(a); });
  }
}

std::string textOf(const Expr &value) { return toFormula(value).value_or(Formula{}).text; }

TEST_CASE("folding, tidying, splitting and proving keep every value") {
  const std::vector<Point> points = allPoints();
  for (unsigned seed = 0; seed < 600; ++seed) {
    std::mt19937 random(seed);
    const Sample sample = randomSample(random, 3);
    const std::array given{randomSample(random, 2), randomSample(random, 1)};
    const Facts facts = Facts().with(given[0].expr).with(given[1].expr);
    const Expr tidied = tidy(sample.expr);
    const Expr simplified = facts.simplify(sample.expr);
    const Interval bounds{facts.least(sample.expr), facts.greatest(sample.expr)};
    const std::vector<Expr> parts = splitInequality(sample.expr);
    INFO("seed ", seed, ": ", textOf(sample.expr));
    for (const Point &point : points) {
      const std::int64_t truth = sample.plain(point);
      REQUIRE(valueAt(sample.expr, point) == truth);
      REQUIRE(valueAt(tidied, point) == truth);
      REQUIRE(std::ranges::all_of(parts, [&](const Expr &part) {
                return valueAt(part, point) >= 0;
              }) == (truth >= 0));
      if (given[0].plain(point) < 0 || given[1].plain(point) < 0)
        continue;
      REQUIRE(!facts.contradictory());
      REQUIRE(valueAt(simplified, point) == truth);
      REQUIRE(bounds.contains(Int(truth)));
    }
  }
}

TEST_CASE("a sum in closed form equals the sum of its terms") {
  const Expr k = symbol(0);
  const Expr term = k * k * k - k * symbol(1) + binomial(k, 2) + 5;
  const Expr sum = sumOver(term, k, symbol(2)).value_or(0);
  CHECK(valueAt(sum, {0, 2, 3}) ==
        valueAt(term, {0, 2, 0}) + valueAt(term, {1, 2, 0}) + valueAt(term, {2, 2, 0}));
  CHECK(!sumOver(maxOf(k, 1), k, symbol(2)));
}

TEST_CASE("formulas read as people write them") {
  const Expr n(Symbol{0, {"n", 32}, rangeOfType(32, Sign::Signed)});
  CHECK(textOf(maxOf(n - 1, 0) + 1) == "max(n, 1)");
  CHECK(textOf(floorOf(n - 1, 4) + 1) == "ceil(n / 4)");
  CHECK(textOf(binomial(n, 3)) == "n * (n - 1) * (n - 2) / 6");
  CHECK(textOf(100 - n) == "100 - n");
  CHECK(textOf(modOf(n, powerOfTwo(32))) == "unsigned(n)");
  CHECK(textOf(modOf(n - 1, powerOfTwo(32))) == "mod(n - 1, 2^32)");
  CHECK(inequalityText(splitInequality(255 - ceilOf(n, 4) * 4).front()) == "n ≤ 252");
  CHECK(inequalityInWords(-modOf(n, 2)) == "n is a multiple of 2");
}

} // namespace
} // namespace scevd
