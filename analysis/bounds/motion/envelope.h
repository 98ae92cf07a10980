#pragma once

#include "analysis/bounds/loop_model.h"
#include "analysis/bounds/motion/course.h"
#include "analysis/formula/monotone.h"

namespace scevd {

/// Bounds what changes from trip to trip by what is fixed on entry, at one place in a loop or on
/// a way out of it.
class Envelope {
public:
  struct Given {
    Facts onEntry;
    /// What has held since the header, on every path to the place.
    std::vector<Comparison> guards;
    /// Only the trips before this one get there.
    std::optional<Derived> runs;
    /// Whether a bound may hold only symbols that have names.
    bool needsNames = false;
    /// By symbol id, what some values never exceed.
    std::map<unsigned, Expr> greatest;
  };

  Envelope(LoopModel &model, Given given);

  /// The bound may still hold the symbols that are `kept`.
  std::optional<Derived> bound(const Expr &value, Side side, llvm::ArrayRef<Expr> kept = {});
  /// Null if the state's ways cannot be followed.
  const Course *courseOf(const Meaning &state);
  /// What holds at the place.
  [[nodiscard]] const Facts &facts() const { return place_.facts; }

private:
  struct Place {
    Facts facts;
    /// Each is at least 0.
    std::vector<Derived> guards;
    llvm::ArrayRef<Expr> kept;
  };
  using Bound = std::optional<Derived>;

  void addGuards(Place &place, llvm::ArrayRef<Comparison> guards);
  [[nodiscard]] bool mayStay(const Expr &value, const Place &place) const;
  Bound of(const Expr &value, Side side, const Place &place);
  Bound termByTerm(const Expr &value, Side side, const Place &place);
  Bound ofOperation(const Atom &atom, Side side, const Place &place);
  Bound ofExtremum(const Atom &atom, Side side, const Place &place);
  Bound ofDivision(const Atom &atom, Side side, const Place &place);
  Bound ofProduct(const Atom &atom, Side side, const Place &place);
  Bound ofSymbol(const Meaning &symbol, Side side, const Place &place);
  Bound byGuards(const Meaning &symbol, Side side, const Place &place);
  Bound byOrigin(const Meaning &symbol, Side side, const Place &place);
  Bound byNextValues(const Meaning &state, const Course &course, Side side);
  Bound byLongestStep(const Meaning &state, const Course &course, Side side, const Place &place);
  Bound ofState(const Meaning &state, Side side, const Place &place);
  Bound throughInnerLoops(const Meaning &state, Side side);
  Bound ofCase(llvm::Value &value, Sign sign, llvm::ArrayRef<Comparison> guards, Side side,
               Place place);
  Bound ofJoin(llvm::PHINode &join, Sign sign, Side side, const Place &place);
  Bound ofInnerState(llvm::PHINode &state, Sign sign, Side side, const Place &place);

  LoopModel &model_;
  Lifter &lifter_;
  const Analyses &analyses_;
  Given given_;
  Place place_;
  std::map<const Meaning *, std::optional<Course>> courses_;
  llvm::SmallPtrSet<const Meaning *, 8> inProgress_;
  unsigned symbolsLeft_ = 0;
};

/// The bound on that side for a value that either of the two bounds; none if either is missing.
std::optional<Derived> looserOf(const std::optional<Derived> &one,
                                const std::optional<Derived> &other, Side side);

} // namespace scevd
