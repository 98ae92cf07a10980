#include "analysis/formula/difference_graph.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {
namespace {

/// Given numbers are below 2^94, so no path of fewer than 2^30 edges comes near this.
constexpr __int128 unbounded = __int128{1} << 125;
/// Where a point lies in a direction in which nothing holds it back.
constexpr __int128 far = __int128{1} << 96;
constexpr std::int64_t radix = std::int64_t{1} << 47;

Int widened(__int128 number) {
  const Int low(static_cast<std::int64_t>(number % radix));
  return number / radix == 0 ? low : (widened(number / radix) * radix) + low;
}

} // namespace

DifferenceGraph::DifferenceGraph(std::size_t dimensions)
    : nodes_(dimensions + 1), most_(nodes_ * nodes_, unbounded) {
  for (std::size_t node = 0; node < nodes_; ++node)
    most(node, node) = 0;
}

std::optional<DifferenceGraph::Number> DifferenceGraph::narrowed(const Int &number) {
  const Int high = number / radix;
  if (high == 0)
    return static_cast<std::int64_t>(number);
  if (abs(high) >= radix)
    return std::nullopt;
  return (Number{static_cast<std::int64_t>(high)} * radix) +
         static_cast<std::int64_t>(number % radix);
}

std::optional<DifferenceGraph::Difference> DifferenceGraph::asDifference(const Sum &sum) const {
  if (sum.empty() || sum.size() > 2 || (sum.size() == 2 && sum[0].second != -sum[1].second))
    return std::nullopt;
  const std::optional<Number> factor = narrowed(sum[0].second);
  const std::size_t other = sum.size() == 2 ? sum[1].first : nodes_ - 1;
  if (!factor)
    return std::nullopt;
  return *factor > 0 ? Difference{sum[0].first, other, *factor}
                     : Difference{other, sum[0].first, -*factor};
}

void DifferenceGraph::addEdge(const Difference &difference, const Int &offset) {
  const auto [from, to, times] = difference;
  if (const std::optional<Number> length =
          narrowed(times == 1 ? offset : floorDiv(offset, widened(times))))
    most(from, to) = std::min(most(from, to), *length);
  else
    isComplete_ = false;
}

void DifferenceGraph::require(const Int &offset, const Sum &sum) {
  if (const std::optional<Difference> difference = asDifference(sum)) {
    addEdge(*difference, offset);
    return;
  }
  const auto take = [&](const Int &number) {
    const std::optional<Number> small = narrowed(number);
    isComplete_ = isComplete_ && small;
    return small.value_or(0);
  };
  Row &row = others_.emplace_back(Row{take(offset)});
  for (const auto &[dimension, factor] : sum)
    row.sum.emplace_back(dimension, take(factor));
}

void DifferenceGraph::requireAtLeast(std::size_t dimension, const Int &least) {
  addEdge({dimension, nodes_ - 1, 1}, -least);
}

void DifferenceGraph::requireAtMost(std::size_t dimension, const Int &most) {
  addEdge({nodes_ - 1, dimension, 1}, most);
}

/// Floyd and Warshall's method. It stops at the first negative cycle, before that can grow.
void DifferenceGraph::close() {
  for (std::size_t via = 0; via < nodes_ && !isContradictory_; ++via)
    for (std::size_t from = 0; from < nodes_; ++from) {
      const Number first = most(from, via);
      if (first == unbounded)
        continue;
      for (std::size_t to = 0; to < nodes_; ++to)
        if (most(via, to) != unbounded)
          most(from, to) = std::min(most(from, to), first + most(via, to));
      isContradictory_ = isContradictory_ || most(from, from) < 0;
    }
}

bool DifferenceGraph::meetsOthers(llvm::ArrayRef<Number> point) const {
  return llvm::all_of(others_, [&](const Row &row) {
    Number total = row.offset;
    for (const auto &[dimension, factor] : row.sum)
      if (Number term = 0; __builtin_mul_overflow(factor, point[dimension] - point.back(), &term) ||
                           __builtin_add_overflow(total, term, &total))
        return false;
    return total >= 0;
  });
}

/// Whether one of two points at which `x[from] - x[to]` is least meets all constraints. In the
/// first each node is as high above `from` as the edges allow, and in the second as low below `to`.
bool DifferenceGraph::hasPointAtLeast(std::size_t from, std::size_t to) const {
  if (!isComplete_ || others_.empty())
    return isComplete_;
  llvm::SmallVector<Number, 16> high(nodes_, far);
  llvm::SmallVector<Number, 16> low(nodes_, -far);
  for (std::size_t node = 0; node < nodes_; ++node)
    for (std::size_t other = 0; other < nodes_; ++other) {
      high[node] = std::min(high[node], most(other, node) + (other == from ? 0 : far));
      low[node] = std::max(low[node], -most(node, other) - (other == to ? 0 : far));
    }
  return meetsOthers(high) || meetsOthers(low);
}

std::optional<bool> DifferenceGraph::isEmpty() const {
  if (isContradictory_)
    return true;
  for (std::size_t node = nodes_; node-- > 0;)
    if (hasPointAtLeast(node, node))
      return false;
  return std::nullopt;
}

std::optional<std::optional<Int>> DifferenceGraph::least(const Sum &sum) const {
  const std::optional<Int> none;
  if (isContradictory_)
    return std::make_optional(none);
  const std::optional<Difference> difference = asDifference(sum);
  if (!difference || !hasPointAtLeast(difference->from, difference->to))
    return std::nullopt;
  const Number length = most(difference->from, difference->to);
  return std::make_optional(length == unbounded ? none
                                                : widened(-length) * widened(difference->times));
}

} // namespace scevd
