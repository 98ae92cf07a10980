#include "analysis/formula/polyhedron.h"

#include "analysis/formula/cone.h"
#include "analysis/formula/difference_graph.h"

#include <isl/aff.h>
#include <isl/lp.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include <cassert>

namespace scevd {
namespace {

// What each kind of question takes of a Budget, in proportion to its usual time.
constexpr std::size_t effortOfBound = 1;
constexpr std::size_t effortOfEmptiness = 2;
constexpr std::size_t effortOfGenerators = 3;
constexpr std::size_t effortOfSolution = 10;
constexpr std::size_t entriesPerEffort = 50;

/// A context for one question. It allows a fixed number of isl's steps, after which calls give
/// null.
isl_ctx *freshContext() {
  constexpr unsigned long mostOperations = 3'000;
  static isl_ctx *const context = [] {
    isl_ctx *made = isl_ctx_alloc();
    isl_options_set_on_error(made, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(made, mostOperations);
    return made;
  }();
  isl_ctx_reset_error(context);
  isl_ctx_reset_operations(context);
  return context;
}

bool fitsInt(const Int &number) { return abs(number) <= std::numeric_limits<int>::max(); }

using Digit = std::uint32_t;
constexpr std::int64_t radix = std::int64_t{1} << std::numeric_limits<Digit>::digits;

isl_val *toValue(isl_ctx *context, const Int &number) {
  if (fitsInt(number))
    return isl_val_int_from_si(context, static_cast<std::int64_t>(number));
  llvm::SmallVector<Digit> digits;
  for (Int rest = abs(number); rest > 0; rest /= radix)
    digits.push_back(static_cast<std::int64_t>(rest % radix));
  isl_val *size = isl_val_int_from_chunks(context, digits.size(), sizeof(Digit), digits.data());
  return number < 0 ? isl_val_neg(size) : size;
}

/// Takes the value. Nothing unless it is a whole number.
std::optional<Int> fromValue(isl_val *value) {
  const std::unique_ptr<isl_val, decltype(&isl_val_free)> owner(value, isl_val_free);
  if (isl_val_is_int(value) != isl_bool_true)
    return std::nullopt;
  llvm::SmallVector<Digit> digits(isl_val_n_abs_num_chunks(value, sizeof(Digit)));
  isl_val_get_abs_num_chunks(value, sizeof(Digit), digits.data());
  Int size(0);
  for (const Digit digit : llvm::reverse(digits))
    size = size * radix + digit;
  return isl_val_is_neg(value) == isl_bool_true ? -size : size;
}

using DimensionOf = llvm::function_ref<std::size_t(const Atom &)>;

/// One row for each expression: its constant, then its factors.
isl_mat *matrixOf(isl_ctx *context, llvm::ArrayRef<Expr> rows, std::size_t dimensions,
                  DimensionOf dimensionOf) {
  isl_mat *matrix = isl_mat_add_zero_rows(isl_mat_alloc(context, 0, dimensions + 1), rows.size());
  const auto set = [&](std::size_t row, std::size_t column, const Int &number) {
    const auto [r, c] = std::pair(static_cast<int>(row), static_cast<int>(column));
    matrix = fitsInt(number)
                 ? isl_mat_set_element_si(matrix, r, c,
                                          static_cast<int>(static_cast<std::int64_t>(number)))
                 : isl_mat_set_element_val(matrix, r, c, toValue(context, number));
  };
  for (const auto [row, value] : llvm::enumerate(rows)) {
    set(row, 0, value.offset());
    for (const auto &[factor, atom] : value.terms()) {
      assert(atom->symbol && "only linear expressions have a place in a polyhedron");
      set(row, dimensionOf(*atom) + 1, factor);
    }
  }
  return matrix;
}

isl_basic_set *setOf(isl_ctx *context, llvm::ArrayRef<Expr> nonNegative, llvm::ArrayRef<Expr> zero,
                     std::size_t dimensions, DimensionOf dimensionOf) {
  return isl_basic_set_from_constraint_matrices(
      isl_space_set_alloc(context, 0, dimensions), matrixOf(context, zero, dimensions, dimensionOf),
      matrixOf(context, nonNegative, dimensions, dimensionOf), isl_dim_cst, isl_dim_param,
      isl_dim_set, isl_dim_div);
}

} // namespace

bool isOfTypeSize(const Int &number) {
  constexpr std::int64_t largestWritten = 2'000'000'000;
  return abs(number) > largestWritten;
}

Polyhedron::Polyhedron(llvm::ArrayRef<Expr> constraints, Types types, Budget &budget,
                       llvm::ArrayRef<Expr> more)
    : budget_(&budget), types_(types) {
  constraints_.reserve(constraints.size());
  for (const Expr &constraint : constraints) {
    if (types == Types::Narrow && isOfTypeSize(constraint.offset()))
      continue;
    constraints_.push_back(constraint);
    for (const auto &[factor, atom] : constraint.terms()) {
      Dimension &dimension = addDimension(atom);
      (factor > 0 ? dimension.isHeldUp : dimension.isHeldDown) = true;
    }
  }
  for (const Expr &value : more)
    for (const Term &term : value.terms())
      addDimension(term.atom);
}

Polyhedron::Dimension &Polyhedron::addDimension(const AtomPtr &symbol) {
  if (const std::optional<std::size_t> known = dimensionOf(*symbol))
    return dimensions_[*known];
  const auto counts = [&](const Int &end) { return types_ == Types::All || !isOfTypeSize(end); };
  return dimensions_.emplace_back(
      Dimension{symbol, counts(symbol->range.lo), counts(symbol->range.hi)});
}

std::optional<std::size_t> Polyhedron::dimensionOf(const Atom &symbol) const {
  for (const auto [index, each] : llvm::enumerate(dimensions_))
    if (each.symbol->symbol->id == symbol.symbol->id)
      return index;
  return std::nullopt;
}

std::vector<Expr> Polyhedron::withRanges() const {
  std::vector<Expr> all = constraints_;
  for (const Dimension &each : dimensions_) {
    if (each.hasLeast)
      all.push_back(Expr(each.symbol) - each.symbol->range.lo);
    if (each.hasMost)
      all.push_back(each.symbol->range.hi - Expr(each.symbol));
  }
  return all;
}

const DifferenceGraph &Polyhedron::graph() const {
  if (graph_)
    return *graph_;
  graph_ = std::make_shared<DifferenceGraph>(dimensions_.size());
  for (const Expr &constraint : constraints_) {
    DifferenceGraph::Sum sum;
    for (const auto &[factor, atom] : constraint.terms())
      sum.emplace_back(*dimensionOf(*atom), factor);
    graph_->require(constraint.offset(), sum);
  }
  for (const auto [index, each] : llvm::enumerate(dimensions_)) {
    if (each.hasLeast)
      graph_->requireAtLeast(index, each.symbol->range.lo);
    if (each.hasMost)
      graph_->requireAtMost(index, each.symbol->range.hi);
  }
  graph_->close();
  return *graph_;
}

isl_basic_set *Polyhedron::set() const {
  if (!set_)
    set_.reset(setOf(freshContext(), withRanges(), {}, dimensions_.size(),
                     [&](const Atom &symbol) { return *dimensionOf(symbol); }),
               isl_basic_set_free);
  freshContext();
  return set_.get();
}

bool Polyhedron::isEmpty() const {
  if (llvm::any_of(constraints_, [](const Expr &each) { return each.range().hi < 0; }))
    return true;
  if (!budget_->spend(effortOfEmptiness))
    return false;
  if (const std::optional<bool> settled = graph().isEmpty())
    return *settled;
  // Over the rationals, after isl has rounded each constraint, which is far quicker.
  if (set() == nullptr)
    return false;
  isl_aff *zero = isl_aff_zero_on_domain(isl_basic_set_get_local_space(set_.get()));
  isl_val *least = isl_basic_set_min_lp_val(set_.get(), zero);
  const bool hasNoPoint = isl_val_is_nan(least) == isl_bool_true;
  isl_val_free(least);
  isl_aff_free(zero);
  return hasNoPoint;
}

std::optional<Int> Polyhedron::least(const Expr &value) const {
  Int outside = value.offset();
  DifferenceGraph::Sum inside;
  for (const auto &[factor, atom] : value.terms()) {
    const Int &end = factor > 0 ? atom->range.lo : atom->range.hi;
    if (const std::optional<std::size_t> dimension = dimensionOf(*atom)) {
      if (factor > 0 ? !dimensions_[*dimension].isHeldUp : !dimensions_[*dimension].isHeldDown)
        return std::nullopt;
      inside.emplace_back(*dimension, factor);
    } else if (types_ == Types::Narrow && isOfTypeSize(end)) {
      return std::nullopt;
    } else {
      outside += factor * end;
    }
  }
  if (inside.empty())
    return outside;
  if (!budget_->spend(effortOfBound))
    return std::nullopt;
  if (const std::optional<std::optional<Int>> settled = graph().least(inside))
    return *settled ? std::optional(**settled + outside) : std::nullopt;
  if (set() == nullptr)
    return std::nullopt;
  isl_aff *objective = isl_aff_zero_on_domain(isl_basic_set_get_local_space(set_.get()));
  for (const auto &[dimension, factor] : inside)
    objective = isl_aff_set_coefficient_val(objective, isl_dim_in, static_cast<int>(dimension),
                                            toValue(isl_basic_set_get_ctx(set_.get()), factor));
  const std::optional<Int> least =
      fromValue(isl_val_ceil(isl_basic_set_min_lp_val(set_.get(), objective)));
  isl_aff_free(objective);
  return least ? std::optional(*least + outside) : std::nullopt;
}

bool Polyhedron::proves(const Expr &value) const {
  const std::optional<Int> bound = value.least() >= 0 ? Int(0) : least(value);
  return bound && *bound >= 0;
}

const std::vector<Polyhedron::Generator> *Polyhedron::generators() const {
  if (!generators_ && budget_->spend(effortOfGenerators))
    generators_ = findGenerators();
  return generators_ && *generators_ ? &**generators_ : nullptr;
}

/// The polyhedron is where a cone with one more coordinate, the weight, has 1 for that.
std::optional<std::vector<Polyhedron::Generator>> Polyhedron::findGenerators() const {
  constexpr std::size_t mostRays = 128;
  std::vector<Cone::Vector> rows(1, Cone::Vector(dimensions_.size() + 1, Int(0)));
  rows.front().front() = 1;
  for (const Expr &constraint : withRanges()) {
    const Int common = std::max(constraint.commonFactor(), Int(1));
    Cone::Vector &row = rows.emplace_back(dimensions_.size() + 1, Int(0));
    row.front() = floorDiv(constraint.offset(), common);
    for (const auto &[factor, atom] : constraint.terms())
      row[*dimensionOf(*atom) + 1] = factor / common;
  }
  const std::optional<Cone> cone = coneOf(rows, mostRays);
  if (!cone)
    return std::nullopt;
  std::vector<Generator> found;
  for (const auto *vectors : {&cone->lines, &cone->rays})
    for (const Cone::Vector &vector : *vectors) {
      Generator &generator = found.emplace_back();
      generator.isLine = vectors == &cone->lines;
      generator.weight = vector.front();
      for (const auto [each, number] : llvm::zip_equal(dimensions_, llvm::drop_begin(vector)))
        if (number != 0)
          generator.coordinates.emplace_back(each.symbol->symbol->id, number);
    }
  return found;
}

std::optional<std::vector<Int>> leastSolution(llvm::ArrayRef<Expr> nonNegative,
                                              llvm::ArrayRef<Expr> zero, unsigned count,
                                              Budget &budget) {
  if (!budget.spend(effortOfSolution +
                    ((nonNegative.size() + zero.size()) * count / entriesPerEffort)))
    return std::nullopt;
  // isl needs far fewer steps if it meets these first.
  std::vector<Expr> bounds;
  bounds.reserve(count + nonNegative.size());
  for (unsigned id = 0; id < count; ++id)
    bounds.emplace_back(Symbol{id});
  llvm::append_range(bounds, nonNegative);
  isl_ctx *context = freshContext();
  isl_basic_set *all =
      setOf(context, bounds, zero, count, [](const Atom &each) { return each.symbol->id; });
  // Without a domain, isl would find one by eliminating every variable, which takes seconds.
  isl_basic_set *domain = isl_basic_set_universe(isl_space_params_alloc(context, 0));
  const std::unique_ptr<isl_pw_multi_aff, decltype(&isl_pw_multi_aff_free)> pieces(
      isl_basic_set_partial_lexmin_pw_multi_aff(all, domain, nullptr), isl_pw_multi_aff_free);
  if (isl_pw_multi_aff_n_piece(pieces.get()) != 1)
    return std::nullopt;
  std::vector<Int> values;
  for (int index = 0; std::cmp_less(index, count); ++index) {
    isl_aff *coordinate = isl_pw_aff_as_aff(isl_pw_multi_aff_get_at(pieces.get(), index));
    const std::optional<Int> value = fromValue(isl_aff_get_constant_val(coordinate));
    isl_aff_free(coordinate);
    if (!value)
      return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

} // namespace scevd
