#pragma once

// A function as a transition system over integers. It knows no names and no counts.
//
// Its places are the entry and the headers of loops, and a transition is a path from one to the
// next. It is a slice: only the values that bear on one loop are its variables, and only the loops
// that change those are its places. What it cannot express is an arbitrary value, so it allows
// every run that the function has. Arithmetic that may wrap becomes one transition for each
// outcome, and arithmetic that must not is exact.

#include "analysis/formula/polyhedron.h"

#include <llvm/ADT/SetVector.h>

#include <map>

namespace llvm {
class Instruction;
class Loop;
class Value;
class raw_ostream;
} // namespace llvm

namespace scevd {

class WorkingCopy;
struct Scan;

struct System {
  struct Variable {
    /// Null for the end of a Scan, and for the number of trips that `owner` has made.
    llvm::Value *value = nullptr;
    Sign sign = Sign::Signed;
    /// Its id is the variable's index.
    Expr symbol;
    /// The loop that gives it a new value on each trip, if any.
    const llvm::Loop *owner = nullptr;

    [[nodiscard]] bool isEndOfScan() const { return value == nullptr && owner == nullptr; }
    [[nodiscard]] bool isAddress() const;
  };

  struct Place {
    /// Null for the entry.
    const llvm::Loop *loop = nullptr;
    std::vector<unsigned> variables;
    /// What holds on each arrival, each as `>= 0`.
    std::vector<Expr> invariants;
  };

  struct Transition {
    std::size_t from = 0;
    std::size_t to = 0;
    bool isBackEdge = false;
    /// Over the variables of `from`, and over symbols for the path's own values.
    std::vector<Expr> guards;
    /// These are not 0. One becomes a guard once it is known not to be negative.
    std::vector<Expr> nonZero;
    /// The value of each variable of `to`, in the same terms.
    std::map<unsigned, Expr> updates;

    /// An expression over the variables of `to`, in those terms.
    [[nodiscard]] Expr after(const Expr &value) const;
  };

  /// The ids of a path's own symbols start here.
  static constexpr unsigned firstLocal = 1000;

  std::vector<Variable> variables;
  /// The entry comes first, and then each loop before those in it and those after it.
  std::vector<Place> places;
  std::vector<Transition> transitions;
  /// The operations that were taken to be exact, because a wrap would be undefined.
  llvm::SetVector<const llvm::Instruction *> exact;
  /// A load that must be unchanged by stores of other types, if the system needs any to be.
  const llvm::Value *restsOnTypes = nullptr;

  [[nodiscard]] std::optional<std::size_t> placeOf(const llvm::Loop &loop) const;
  /// Its guards, with those that follow from what is not 0.
  [[nodiscard]] std::vector<Expr> guardsOf(const Transition &transition, Budget &budget) const;
  /// The states in which the transition is taken.
  [[nodiscard]] Polyhedron contextOf(const Transition &transition, Polyhedron::Types types,
                                     Budget &budget) const;
  void print(llvm::raw_ostream &out) const;
  void dump() const;
};

/// The most back edges that a loop takes, where other means have found that.
using KnownBackEdges = llvm::function_ref<std::optional<Int>(const llvm::Loop &)>;

/// The slice for a loop and those around it, without invariants. Nothing if it has too many paths.
/// Every cycle of the function must be a loop. `scan` may be null.
std::optional<System> buildSystem(WorkingCopy &copy, const llvm::Loop &loop, const Scan *scan,
                                  KnownBackEdges knownBackEdges, Budget &budget);

/// Fills in the invariants, and removes the transitions that they rule out.
void findInvariants(System &system, Budget &budget);

} // namespace scevd
