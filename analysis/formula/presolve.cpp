#include "analysis/formula/presolve.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {
namespace {

class Presolver {
public:
  Presolver(const Expr &value, llvm::ArrayRef<Expr> constraints, unsigned count)
      : value_(value), open_(llvm::make_pointer_range(constraints)), ranges_(count) {
    noteRangesIn(value_);
    for (const Expr *constraint : open_)
      noteRangesIn(*constraint);
  }

  std::optional<LinearProblem> run() {
    for (std::size_t before = open_.size() + 1; open_.size() < before || fixOneWaySymbols();) {
      before = open_.size();
      llvm::erase_if(open_, [&](const Expr *constraint) { return absorb(*constraint); });
      if (isEmpty_)
        return std::nullopt;
    }
    llvm::SmallVector<std::optional<Expr>, 8> symbols(ranges_.size());
    const auto narrowed = [&](const Expr &value) {
      return value.mapAtoms([&](const AtomPtr &atom) {
        const unsigned id = atom->symbol->id;
        if (isFixed(id))
          return Expr(ranges_[id].lo);
        if (ranges_[id].lo == atom->range.lo && ranges_[id].hi == atom->range.hi)
          return Expr(atom);
        if (!symbols[id])
          symbols[id] = Expr(Symbol{id, {}, ranges_[id]});
        return *symbols[id];
      });
    };
    LinearProblem smaller{narrowed(value_)};
    for (const Expr *constraint : open_)
      smaller.constraints.push_back(narrowed(*constraint));
    return smaller;
  }

private:
  void noteRangesIn(const Expr &value) {
    for (const Term &term : value.terms())
      ranges_[term.atom->symbol->id] = term.atom->range;
  }

  [[nodiscard]] bool isFixed(unsigned id) const { return ranges_[id].lo == ranges_[id].hi; }

  /// Whether the ranges now say all that it does, as they can if one symbol is free in it.
  bool absorb(const Expr &constraint) {
    Int ofFixed = constraint.offset();
    Int leastOfFree(0);
    llvm::SmallVector<const Term *, 4> free;
    for (const Term &term : constraint.terms()) {
      const Interval &range = ranges_[term.atom->symbol->id];
      if (range.lo != range.hi)
        free.push_back(&term);
      (range.lo != range.hi ? leastOfFree : ofFixed) +=
          term.factor * (term.factor > 0 ? range.lo : range.hi);
    }
    if (ofFixed + leastOfFree >= 0)
      return true;
    if (free.size() != 1) {
      isEmpty_ = isEmpty_ || free.empty();
      return false;
    }
    Interval &range = ranges_[free[0]->atom->symbol->id];
    if (free[0]->factor > 0)
      range.lo = ceilDiv(-ofFixed, free[0]->factor);
    else
      range.hi = floorDiv(ofFixed, -free[0]->factor);
    isEmpty_ = isEmpty_ || range.lo > range.hi;
    return true;
  }

  /// A symbol goes to the end of its range if that neither raises the value nor lowers a
  /// constraint. Whether there was one.
  bool fixOneWaySymbols() {
    llvm::SmallVector<bool, 16> gainsUp(ranges_.size());
    llvm::SmallVector<bool, 16> gainsDown(ranges_.size());
    for (const Term &term : value_.terms())
      (term.factor < 0 ? gainsUp : gainsDown)[term.atom->symbol->id] = true;
    for (const Expr *constraint : open_)
      for (const Term &term : constraint->terms())
        (term.factor > 0 ? gainsUp : gainsDown)[term.atom->symbol->id] = true;
    bool found = false;
    for (const auto [id, range] : llvm::enumerate(ranges_))
      if (gainsUp[id] != gainsDown[id] && !isFixed(id)) {
        range.lo = range.hi = gainsUp[id] ? range.hi : range.lo;
        found = true;
      }
    return found;
  }

  const Expr &value_;
  llvm::SmallVector<const Expr *, 16> open_;
  /// By symbol id.
  llvm::SmallVector<Interval, 8> ranges_;
  bool isEmpty_ = false;
};

} // namespace

std::optional<LinearProblem> presolve(const Expr &value, llvm::ArrayRef<Expr> constraints,
                                      unsigned count) {
  return Presolver(value, constraints, count).run();
}

} // namespace scevd
