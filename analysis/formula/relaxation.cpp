// Puts a question about formulas to the prover, which knows only linear inequalities.
//
// Each atom becomes a dimension, and what its operation implies becomes constraints. Every point
// of the formulas is then a point of the polyhedron, so its least value bounds theirs. Constraints
// are added in three rounds, each only if the one before fell short:
//
// 1. What always holds: a maximum is no less than its arguments, a floor within 1 of its quotient.
// 2. What holds given the arguments' own bounds: a remainder is at most a dividend that is not
//    negative, and a product lies between those of its factors' ends.
// 3. Cases: a minimum or maximum is one of its arguments.

#include "analysis/formula/relaxation.h"

#include "analysis/formula/polyhedron.h"
#include "analysis/formula/presolve.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallSet.h>

namespace scevd {
namespace {

constexpr std::size_t effortPerQuestion = 48;
constexpr std::size_t mostFacts = 24;
constexpr std::size_t mostSplits = 4;

bool isDivision(Op op) {
  return op == Op::Floor || op == Op::Ceil || op == Op::Trunc || op == Op::Quotient;
}

bool dividesByNumber(const Atom &atom) {
  return isDivision(atom.op) && atom.args[1].isConstant() && atom.args[1].offset() >= 1;
}

/// Whether it is a product, a logarithm or the like, which no few straight pieces make up.
bool isCurved(const Atom &atom) {
  return !llvm::is_contained({Op::Symbol, Op::Min, Op::Max, Op::Mod}, atom.op) &&
         !dividesByNumber(atom);
}

/// Those that share a symbol with the value, or with one that does. The latest come first.
llvm::SmallVector<const Expr *> factsAbout(const Expr &value, const std::vector<Expr> &facts) {
  llvm::SmallSet<unsigned, 16> symbols; // A DenseSet has no room for the greatest ids.
  const auto note = [&](const Atom &atom) {
    if (atom.symbol)
      symbols.insert(atom.symbol->id);
    return false;
  };
  const auto isNoted = [&](const Atom &atom) {
    return atom.symbol && symbols.contains(atom.symbol->id);
  };
  (void)value.any(note);
  llvm::SmallVector<const Expr *> related;
  auto left = llvm::to_vector<32>(llvm::make_pointer_range(llvm::reverse(facts)));
  while (related.size() < mostFacts) {
    auto *const next = llvm::find_if(left, [&](const Expr *fact) { return fact->any(isNoted); });
    if (next == left.end())
      break;
    (void)related.emplace_back(*next)->any(note);
    left.erase(next);
  }
  return related;
}

class Relaxation {
public:
  Relaxation(const Expr &value, llvm::ArrayRef<Expr> facts) : value_(linear(value)) {
    for (const Expr &fact : facts)
      require(linear(fact));
  }

  Int lower(const Interval &wanted) {
    Int best = least(value_).value_or(wanted.hi);
    if (best < wanted.hi && refine())
      best = std::max(best, least(value_).value_or(wanted.hi));
    llvm::SmallVector<const Dimension *> extrema;
    for (const Dimension &each : llvm::reverse(dimensions_))
      if ((each.atom->op == Op::Min || each.atom->op == Op::Max) && extrema.size() < mostSplits)
        extrema.push_back(&each);
    return best < wanted.hi && !extrema.empty()
               ? std::max(best, byCases(extrema, {std::max(wanted.lo, best + 1), wanted.hi}))
               : best;
  }

private:
  struct Dimension {
    AtomPtr atom;
    Expr symbol;
    /// Over the dimensions before it.
    std::vector<Expr> args;
  };

  [[nodiscard]] const Dimension *find(const Atom &atom) const {
    const auto *found = llvm::find_if(
        dimensions_, [&](const Dimension &each) { return compare(*each.atom, atom) == 0; });
    return found != dimensions_.end() ? found : nullptr;
  }

  Expr linear(const Expr &value) {
    return value.mapAtoms([&](const AtomPtr &atom) {
      if (const Dimension *known = find(*atom))
        return known->symbol;
      std::vector<Expr> args;
      for (const Expr &arg : atom->args)
        args.push_back(linear(arg));
      Expr symbol(Symbol{static_cast<unsigned>(dimensions_.size()), {}, atom->range});
      define(dimensions_.emplace_back(Dimension{atom, symbol, std::move(args)}));
      return symbol;
    });
  }

  void require(const Expr &constraint) {
    if (constraint.least() < 0)
      constraints_.push_back(constraint);
  }

  void define(const Dimension &each) {
    const auto &[atom, symbol, args] = each;
    if (atom->op == Op::Min || atom->op == Op::Max) {
      for (const Expr &arg : args)
        require(atom->op == Op::Max ? symbol - arg : arg - symbol);
    } else if (dividesByNumber(*atom)) {
      const Expr rest = args[0] - symbol * args[1];
      require(rest + (atom->op == Op::Ceil || atom->op == Op::Trunc ? args[1] - 1 : 0));
      require((atom->op == Op::Floor || atom->op == Op::Trunc ? args[1] - 1 : 0) - rest);
    } else if (atom->op == Op::Mod && !args[1].isConstant()) {
      require(args[1] - 1 - symbol);
    }
  }

  /// Whether it added anything.
  bool refine() {
    const std::size_t before = constraints_.size();
    const bool hasCurve =
        llvm::any_of(dimensions_, [](const Dimension &each) { return isCurved(*each.atom); });
    for (const auto &[atom, symbol, args] : dimensions_) {
      if (atom->op == Op::Trunc && dividesByNumber(*atom) && proves(args[0]))
        require(args[0] - symbol * args[1]);
      // The cases of an extremum come too late for the ends of what is computed from it.
      const bool isExtremum = atom->op == Op::Min || atom->op == Op::Max;
      if (!isCurved(*atom) && atom->op != Op::Mod && !(isExtremum && hasCurve))
        continue;
      if ((atom->op == Op::Mod || isDivision(atom->op)) && proves(args[0]))
        require(args[0] - symbol);
      if (atom->op == Op::Mod) {
        if (proves(args[1] - 1 - args[0]))
          require(symbol - args[0]);
        continue;
      }
      std::vector<Interval> ends;
      ends.reserve(args.size());
      for (const Expr &arg : args)
        ends.push_back({least(arg).value_or(arg.least()), -least(-arg).value_or((-arg).least())});
      const Interval range = rangeOf(atom->op, ends);
      require(symbol - range.lo);
      require(range.hi - symbol);
    }
    return constraints_.size() > before;
  }

  /// The least over the cases in which one argument of each is the result.
  Int byCases(llvm::ArrayRef<const Dimension *> extrema, Interval wanted) {
    const auto &[atom, symbol, args] = *extrema.front();
    for (const Expr &arg : args) {
      const std::size_t before = constraints_.size();
      require(atom->op == Op::Max ? arg - symbol : symbol - arg);
      Int bound = least(value_, true).value_or(wanted.hi);
      if (bound < wanted.hi && extrema.size() > 1)
        bound = std::max(bound, byCases(extrema.drop_front(), wanted));
      constraints_.resize(before);
      if (bound < wanted.lo)
        return value_.least();
      wanted.hi = std::min(wanted.hi, bound);
    }
    return wanted.hi;
  }

  bool proves(const Expr &value) {
    return value.least() >= 0 || (atMost(value) >= 0 && least(value).value_or(Int(0)) >= 0);
  }

  /// No less than the value's least: a symbol that no constraint holds back goes to its worst.
  [[nodiscard]] Int atMost(const Expr &value) const {
    Int sum = value.offset();
    for (const Term &term : value.terms()) {
      const bool isHeld = llvm::any_of(constraints_, [&](const Expr &each) {
        return each.factorOf(*term.atom) * term.factor > 0;
      });
      sum +=
          term.factor * (isHeld == (term.factor > 0) ? term.atom->range.hi : term.atom->range.lo);
    }
    return sum;
  }

  /// Nothing if the constraints are seen to rule each other out, which is likely only in a case.
  std::optional<Int> least(const Expr &value, bool isCase = false) {
    if (value.isConstant() || constraints_.empty())
      return value.least();
    const std::optional<LinearProblem> problem = presolve(value, constraints_, dimensions_.size());
    if (!problem || problem->constraints.empty())
      return problem ? std::optional(problem->value.least()) : std::nullopt;
    if (!isCase && problem->value.isConstant())
      return problem->value.offset();
    const Polyhedron points(problem->constraints, Polyhedron::Types::All, budget_);
    const std::optional<Int> found =
        problem->value.isConstant() ? std::nullopt : points.least(problem->value);
    if (!found && isCase && points.isEmpty())
      return std::nullopt;
    return found.value_or(problem->value.least());
  }

  Budget budget_{effortPerQuestion};
  llvm::SmallVector<Dimension, 8> dimensions_;
  std::vector<Expr> constraints_;
  Expr value_;
};

/// Compares questions up to the ids of their symbols, on which no answer depends.
class Likeness {
public:
  bool holds(const Expr &one, const Expr &other) {
    return one.offset() == other.offset() &&
           std::ranges::equal(one.terms(), other.terms(), [&](const Term &a, const Term &b) {
             return a.factor == b.factor && holds(*a.atom, *b.atom);
           });
  }

private:
  bool holds(const Atom &one, const Atom &other) {
    if (one.op != other.op ||
        (&one != &other && (one.range.lo != other.range.lo || one.range.hi != other.range.hi)))
      return false;
    if (!one.symbol)
      return std::ranges::equal(one.args, other.args,
                                [&](const Expr &a, const Expr &b) { return holds(a, b); });
    const std::pair ids(one.symbol->id, other.symbol->id);
    for (const auto &known : paired_)
      if (known.first == ids.first || known.second == ids.second)
        return known == ids;
    paired_.push_back(ids);
    return true;
  }

  llvm::SmallVector<std::pair<unsigned, unsigned>, 16> paired_;
};

/// Each scope, and each degree of trust, asks much the same of a function, and so do most loops.
Int remembered(const Expr &value, llvm::ArrayRef<const Expr *> facts, const Interval &wanted) {
  struct Entry {
    llvm::hash_code hash = 0;
    Expr value;
    std::vector<Expr> facts;
    Interval wanted;
    Int answer;
  };
  constexpr std::size_t entries = 4096;
  static std::vector<Entry> table(entries);
  llvm::hash_code hash = llvm::hash_combine(shapeOf(value), wanted.lo, wanted.hi);
  for (const Expr *fact : facts)
    hash = llvm::hash_combine(hash, shapeOf(*fact));
  Entry &entry = table[hash % entries];
  Likeness likeness;
  if (entry.hash == hash && entry.wanted.lo == wanted.lo && entry.wanted.hi == wanted.hi &&
      likeness.holds(entry.value, value) &&
      std::ranges::equal(entry.facts, facts, [&](const Expr &one, const Expr *other) {
        return likeness.holds(one, *other);
      }))
    return entry.answer;
  std::vector<Expr> copies;
  llvm::append_range(copies, llvm::make_pointee_range(facts));
  const Int answer = Relaxation(value, copies).lower(wanted);
  entry = {hash, value, std::move(copies), wanted, answer};
  return answer;
}

} // namespace

Int lowerBoundOf(const Expr &value, const std::vector<Expr> &facts, const Interval &wanted) {
  Int best = value.least();
  for (const Expr &fact : facts)
    if (fact.differsByConstant(value))
      best = std::max(best, value.offset() - fact.offset());
  if (best >= wanted.hi || value.isConstant())
    return best;
  const llvm::SmallVector<const Expr *> related = factsAbout(value, facts);
  const bool isLinear =
      llvm::all_of(value.terms(), [](const Term &term) { return term.atom->op == Op::Symbol; });
  return related.empty() && isLinear ? best : std::max(best, remembered(value, related, wanted));
}

} // namespace scevd
