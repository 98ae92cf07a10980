// The work of a cycle of calls is one trip for each call within it, and each call's own work.
//
// Let m be the measure on entry, and a the most such calls that one call makes. The calls form a
// tree, and own work is bounded by a polynomial in the measure. The shape of the tree decides the
// sum:
//
// - Shared: the callees' measures add up to no more than the caller's. Then so do those of each
//   level, and at most 2m - 1 calls make calls.
// - Halving: level l has measures of at most m / 2^l, or twice that where a half is rounded up.
// - Otherwise each call is taken at the greatest measure, and there are a^depth at the last level.

#include "analysis/formula/monotone.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"
#include "analysis/work/growth.h"
#include "analysis/work/measure.h"
#include "analysis/work/report.h"

#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

/// Factors that are never negative, from the constant one on.
using Majorant = std::vector<Expr>;

Majorant combined(Majorant one, const Majorant &other,
                  llvm::function_ref<Expr(const Expr &, const Expr &)> join) {
  one.resize(std::max(one.size(), other.size()));
  for (const auto [own, added] : llvm::zip(one, other))
    own = join(own, added);
  return one;
}

Majorant productOf(const Majorant &one, const Majorant &other) {
  Majorant product(one.size() + other.size() - 1);
  for (std::size_t i = 0; i < one.size(); ++i)
    for (std::size_t j = 0; j < other.size(); ++j)
      product[i + j] = product[i + j] + one[i] * other[j];
  return product;
}

std::optional<Majorant> majorantOf(const Expr &value, const Expr &x, const Expr &top);

std::optional<Majorant> majorantOf(const Atom &atom, const Expr &x, const Expr &top) {
  if (atom.op == Op::Symbol)
    return Majorant{0, 1};
  std::vector<Majorant> args;
  for (const Expr &arg : atom.args)
    if (const std::optional<Majorant> own = majorantOf(arg, x, top))
      args.push_back(*own);
    else if (atom.op != Op::Min)
      return std::nullopt;
  if (args.empty() || (atom.op == Op::Product && !llvm::all_of(atom.args, isNonNegative)))
    return std::nullopt;
  if (atom.op == Op::Log || atom.op == Op::Sqrt) {
    Expr greatest;
    for (const Expr &each : llvm::reverse(args[0]))
      greatest = greatest * top + each;
    return Majorant{atom.op == Op::Log ? logOf(maxOf(greatest, 1), 2)
                                       : apply(Op::Sqrt, {greatest})};
  }
  if (atom.op == Op::Min)
    return *std::ranges::min_element(args, {}, &Majorant::size);
  if (atom.op == Op::Mod && !isNonNegative(atom.args[0]))
    return args[1];
  Majorant own = args[0];
  for (const Majorant &arg : llvm::drop_begin(args))
    if (atom.op == Op::Max)
      own = combined(own, arg, greaterOf);
    else if (atom.op == Op::Product)
      own = productOf(own, arg);
  return own;
}

/// A polynomial in max(x, 0) that is no less than max(value, 0), for any x up to `top`.
std::optional<Majorant> majorantOf(const Expr &value, const Expr &x, const Expr &top) {
  Expr fixed = value.offset();
  Majorant sum;
  for (const auto &[factor, atom] : value.terms()) {
    if (!Expr(atom).mentions(x)) {
      fixed = fixed + Expr(atom) * factor;
      continue;
    }
    if (factor < 0 && atom->range.lo >= 0)
      continue;
    const std::optional<Majorant> own = factor > 0 ? majorantOf(*atom, x, top) : std::nullopt;
    if (!own)
      return std::nullopt;
    sum = combined(sum, *own,
                   [&](const Expr &one, const Expr &other) { return one + other * factor; });
  }
  return combined(sum, {atLeastZero(fixed)}, std::plus());
}

Expr raised(const Expr &base, std::size_t exponent) {
  return exponent == 0 ? 1 : base * raised(base, exponent - 1);
}

class Solver {
public:
  Solver(Cycle &cycle, const Measure &measure)
      : cycle_(cycle), measure_(measure), grounds_(measure.grounds) {
    for (const Draft &member : cycle.members)
      branching_ = std::max<std::int64_t>(branching_, member.branching.value());
    findInvariants();
  }

  /// By member. Nothing if some own work cannot be bounded at every depth.
  std::optional<std::vector<Amount>> solve() {
    for (std::size_t member = 0; member < cycle_.members.size(); ++member) {
      const Amount &work = cycle_.members[member].work;
      const std::optional<Expr> own = inCommonTerms(work.value, member);
      const std::optional<Majorant> most =
          own ? majorantOf(*own, level_, maxOf(top_, 0)) : std::nullopt;
      if (!most)
        return std::nullopt;
      own_ = combined(own_, *most, greaterOf);
      Grounds grounds = work.grounds;
      grounds.conditions.clear();
      for (Condition condition : work.grounds.conditions) {
        const std::optional<Expr> holds = inCommonTerms(condition.holds, member);
        const std::optional<Expr> least = holds ? atEveryDepth(*holds) : std::nullopt;
        if (!least)
          return std::nullopt;
        condition.holds = *least;
        grounds.conditions.push_back(condition);
      }
      grounds_.add(grounds);
    }
    const Expr total = totalOf(maxOf(top_, 0));
    std::vector<Amount> amounts;
    for (std::size_t member = 0; member < cycle_.members.size(); ++member) {
      Amount &amount = amounts.emplace_back(Amount{0, false, grounds_});
      const std::optional<Expr> value = inTermsOf(total, member);
      if (!value)
        return std::nullopt;
      amount.value = *value;
      for (Condition &condition : amount.grounds.conditions) {
        const std::optional<Expr> holds = inTermsOf(condition.holds, member);
        if (!holds)
          return std::nullopt;
        condition.holds = *holds;
      }
      if (!measure_.conditions.empty())
        amount.grounds.conditions.push_back(
            {measure_.conditions[member], "the recursion may miss its end"});
    }
    return amounts;
  }

private:
  /// An input of the first member is invariant if every call passes it on as it is. `common_` has a
  /// symbol for each.
  void findInvariants() {
    const std::size_t count = cycle_.members.size();
    std::vector<bool> isReached(count);
    classes_.resize(count);
    for (const auto &[id, input] : cycle_.members[0].inputs.byId)
      classes_[0][id] = id;
    std::set<unsigned> broken;
    isReached[0] = true;
    for (std::vector<std::size_t> pending{0}; !pending.empty();) {
      const std::size_t member = pending.back();
      pending.pop_back();
      for (const std::size_t index : cycle_.leaving[member]) {
        const CycleEdge &edge = cycle_.edges[index];
        const bool isFirst = !isReached[edge.to];
        for (const auto &[id, input] : cycle_.members[edge.to].inputs.byId) {
          const std::optional<unsigned> given = classPassed(input, edge);
          if (isFirst && given)
            classes_[edge.to][id] = *given;
          else if (const auto own = classes_[edge.to].find(id);
                   own != classes_[edge.to].end() && given != own->second)
            broken.insert(own->second);
        }
        isReached[edge.to] = true;
        if (isFirst)
          pending.push_back(edge.to);
      }
    }
    for (auto &classes : classes_)
      std::erase_if(classes, [&](const auto &each) { return broken.contains(each.second); });
    common_ = cycle_.members[0].inputs;
    const Interval any = rangeOfType(2 * bitsOfMeasure, Sign::Signed);
    level_ = common_.add({.kind = Input::Kind::Greatest, .word = "level"}, "level", any);
    top_ = common_.add({.kind = Input::Kind::Greatest, .word = "top"}, "top", any);
  }

  /// A string is the same at each depth if its pointer is, and nothing in the cycle writes.
  std::optional<unsigned> classPassed(const Input &input, const CycleEdge &edge) {
    const Inputs &theirs = cycle_.members[edge.from].inputs;
    const bool isOfSelf = cycle_.members.size() == 1;
    if (input.kind == Input::Kind::Open && isOfSelf)
      return input.symbol.soleAtom()->symbol->id;
    Grounds grounds;
    std::optional<Expr> value;
    if (input.kind == Input::Kind::Value) {
      value = cycle_.passed(input.symbol, edge, grounds);
    } else if (input.kind == Input::Kind::String && isOfSelf &&
               cycle_.members[0].writes.isEmpty()) {
      for (const auto &[id, pointer] : theirs.byId)
        if (pointer.kind == Input::Kind::Value && pointer.route == input.route &&
            cycle_.passed(pointer.symbol, edge, grounds) == pointer.symbol)
          value = input.symbol;
    }
    const Atom *atom = value ? value->soleAtom() : nullptr;
    const auto own = atom != nullptr && atom->symbol ? classes_[edge.from].find(atom->symbol->id)
                                                     : classes_[edge.from].end();
    if (own == classes_[edge.from].end() || atom->range.lo < input.symbol.least() ||
        atom->range.hi > input.symbol.range().hi)
      return std::nullopt;
    ofClasses_[own->second].add(grounds);
    return own->second;
  }

  /// Over the invariants, and the measure of the call at hand.
  std::optional<Expr> inCommonTerms(Expr value, std::size_t member) {
    const Inputs &inputs = cycle_.members[member].inputs;
    const Expr &form = measure_.forms[member];
    const auto moving = llvm::find_if(form.terms(), [&](const Term &each) {
      return abs(each.factor) == 1 && !classes_[member].contains(each.atom->symbol->id);
    });
    if (inputs.mentions(value, Input::Kind::Power))
      return std::nullopt;
    // The two tables may have the same ids, so each symbol is replaced just once.
    const auto commonOf = [&](const Atom &atom) -> Expr {
      const auto own = classes_[member].find(atom.symbol->id);
      if (own == classes_[member].end())
        return Expr(Symbol{atom.symbol->id + (1U << 28), {}, atom.range});
      grounds_.add(ofClasses_[own->second]);
      return common_.byId.at(own->second).symbol;
    };
    value = value.replace([&](const Atom &atom) -> std::optional<Expr> {
      if (!atom.symbol)
        return std::nullopt;
      if (moving == form.terms().end() || moving->atom->symbol->id != atom.symbol->id)
        return commonOf(atom);
      const Expr rest =
          (form - Expr(moving->atom) * moving->factor).mapAtoms([&](const AtomPtr &each) {
            return commonOf(*each);
          });
      return (level_ - rest) * moving->factor;
    });
    const bool isWhole =
        !value.any([&](const Atom &atom) { return atom.symbol && common_.find(atom) == nullptr; });
    return isWhole ? std::optional(value) : std::nullopt;
  }

  std::optional<Expr> inTermsOf(const Expr &value, std::size_t member) {
    Inputs &inputs = cycle_.members[member].inputs;
    return inputs.import(value, common_, [&](const Input &input) -> std::optional<Expr> {
      if (input.symbol == top_)
        return measure_.forms[member];
      for (const auto &[id, own] : classes_[member])
        if (own == input.symbol.soleAtom()->symbol->id)
          return inputs.byId.at(id).symbol;
      return std::nullopt;
    });
  }

  /// A lower bound of a condition. The measure is never more than on entry.
  [[nodiscard]] std::optional<Expr> atEveryDepth(const Expr &holds) const {
    const Facts none;
    return Elimination{
        none,
        [&](const Atom &symbol) { return symbol.symbol->id != level_.soleAtom()->symbol->id; },
        [&](const Atom &, Side side) {
          return side == Side::Above ? std::optional(top_) : std::nullopt;
        }}
        .bound(holds, Side::Below);
  }

  [[nodiscard]] bool
  everyCall(llvm::function_ref<Expr(const Expr &before, const Expr &after)> holds) const {
    return measure_.idle == 0 && llvm::all_of(llvm::enumerate(cycle_.edges), [&](const auto &each) {
             return measure_.facts[each.index()].proves(
                 holds(measure_.forms[each.value().from], measure_.after[each.index()]));
           });
  }

  /// Whether the measures of any calls that can follow each other add up to at most the caller's,
  /// less `spare`.
  [[nodiscard]] bool isShared(std::int64_t spare) const {
    constexpr std::size_t mostCalls = 6;
    const std::vector<RecursiveCall> &calls = cycle_.members[0].calls;
    if (cycle_.members.size() > 1 || calls.size() > mostCalls || measure_.idle > 0)
      return false;
    const auto follows = [&](unsigned one, unsigned other) {
      return llvm::is_contained(calls[one].before, other);
    };
    for (unsigned some = 1; some < 1U << calls.size(); ++some) {
      Facts facts;
      Expr left = measure_.forms[0] - spare;
      bool areOnOnePath = true;
      for (unsigned one = 0; one < calls.size(); ++one) {
        if ((some >> one & 1) == 0)
          continue;
        if (follows(one, one))
          return false;
        for (unsigned other = 0; other < one; ++other)
          areOnOnePath = areOnOnePath &&
                         ((some >> other & 1) == 0 || follows(one, other) || follows(other, one));
        for (const Expr &value : calls[one].nonNegative)
          facts.add(value);
        facts.add(measure_.forms[0] - measure_.least);
        left = left - measure_.after[one];
      }
      if (areOnOnePath && !facts.proves(left))
        return false;
    }
    return true;
  }

  /// How many levels make calls.
  [[nodiscard]] Expr depthOf(const Expr &m, bool halves, bool isTight) const {
    Expr depth = maxOf(floorOf(top_ - measure_.least, measure_.step) + 1, 0);
    if (halves)
      depth = isTight ? logOf(m + 1, 2) : logOf(maxOf(m, 1), 2) + (measure_.least > 1 ? 0 : 1);
    return depth + (depth + 1) * static_cast<std::int64_t>(measure_.idle);
  }

  [[nodiscard]] Expr callersWhenShared(const Expr &m) const {
    if (measure_.least > 1)
      return maxOf(top_ - 1, 0);
    return isShared(1) ? m : maxOf(top_ * 2 - 1, 0);
  }

  Expr totalOf(const Expr &m) {
    const bool isTight =
        everyCall([](const Expr &before, const Expr &after) { return before - after * 2; });
    const bool halves = isTight || everyCall([](const Expr &before, const Expr &after) {
                          return before + 1 - after * 2;
                        });
    const Expr depth = depthOf(m, halves, isTight);
    const bool shares = branching_ > 1 && isShared(0);
    const unsigned k = branching_ > 1 ? floorLog(Int(branching_ - 1), Int(2)) + 1 : 0;
    Expr calls = depth;
    if (shares)
      calls = callersWhenShared(m) * branching_;
    else if (branching_ > 1)
      calls =
          (halves ? raised(m * (isTight ? 2 : 4), k) : common_.power(Int(branching_), depth)) * 2;
    const Expr size = m * (isTight ? 1 : 2);
    Expr total = calls + (calls + 1) * own_[0];
    for (std::size_t j = 1; j < own_.size(); ++j) {
      Expr sum = (calls + 1) * raised(m, j);
      if (shares)
        sum = halves && j > 1 ? m * raised(size, j - 1) * 2 : (depth + 1) * raised(m, j);
      else if (halves)
        sum = raised(size, j) * (j == k ? depth + 1 : raised(m * 4, j < k ? k - j : 0) * 2);
      total = total + sum * own_[j];
    }
    return total;
  }

  static constexpr unsigned bitsOfMeasure = 64;

  Cycle &cycle_;
  const Measure &measure_;
  Grounds grounds_;
  std::int64_t branching_ = 0;
  /// By member and the id of an input, the invariant that it is.
  std::vector<std::map<unsigned, unsigned>> classes_;
  std::map<unsigned, Grounds> ofClasses_;
  Inputs common_;
  /// The measure of some call, and that of the first.
  Expr level_;
  Expr top_;
  Majorant own_{0};
};

/// A shortest way from the member back to itself: `a → b → a`.
std::string roundOf(const Cycle &cycle, std::size_t start) {
  constexpr std::size_t mostNames = 6;
  std::vector<std::optional<std::size_t>> from(cycle.members.size());
  std::vector<std::size_t> reached{start};
  for (std::size_t next = 0; next < reached.size() && !from[start]; ++next)
    for (const std::size_t index : cycle.leaving[reached[next]])
      if (const std::size_t to = cycle.edges[index].to; !from[to]) {
        from[to] = reached[next];
        reached.push_back(to);
      }
  std::vector<std::string> names{cycle.members[start].name};
  for (std::size_t member = from[start].value_or(start); member != start;
       member = from[member].value())
    names.insert(names.begin() + 1, cycle.members[member].name);
  if (const std::size_t all = names.size(); all > mostNames) {
    names.resize(mostNames);
    names.push_back("(" + std::to_string(all - mostNames) + " more)");
  }
  return llvm::join(names, " → ") + " → " + names[0];
}

auto meritOf(const Amount &amount, const Inputs &inputs) {
  const Growth growth(amount.value, inputs);
  return std::tuple(amount.grounds.doubts.empty(), -growth.rank());
}

} // namespace

std::vector<WorkReply> solveCycle(const std::vector<CycleMember> &members) {
  std::vector<Draft> drafts;
  drafts.reserve(members.size());
  for (const CycleMember &member : members)
    drafts.push_back(decodeDraft(member.draft));
  Cycle cycle(std::move(drafts));
  Writes writes;
  Grounds shared;
  for (const Draft &member : cycle.members) {
    writes.addKinds(member.writes);
    shared.add({.unseen = member.work.grounds.behindCall(member.name, std::nullopt).unseen});
  }
  const std::vector<Measure> measures = measuresOf(cycle);
  std::optional<std::vector<Amount>> best;
  for (const Measure &measure : measures)
    if (std::optional<std::vector<Amount>> amounts = Solver(cycle, measure).solve();
        amounts && (!best || meritOf(amounts->front(), cycle.members[0].inputs) >
                                 meritOf(best->front(), cycle.members[0].inputs)))
      best = std::move(amounts);

  std::vector<WorkReply> replies;
  for (std::size_t index = 0; index < members.size(); ++index) {
    Draft draft = cycle.members[index];
    const std::optional<Range> range = draft.calls.empty() ? std::nullopt : draft.calls[0].range;
    Part part{.kind = PartKind::Call, .label = roundOf(cycle, index), .range = range};
    if (best) {
      part.amount = (*best)[index];
      if (members.size() > 1) // The ranges are in other functions.
        part.amount.grounds.moveTo(range);
      draft.work = part.amount;
    } else {
      const std::string text = measures.empty()
                                   ? "Nothing is known to end the recursion " + part.label + "."
                                   : "The recursion " + part.label +
                                         " ends, but the work of its deeper calls is not known.";
      part.amount = {draft.inputs.open("calls(" + draft.name + ")"),
                     false,
                     {.causes = {{.code = Code::Recursion, .text = text, .range = range}}}};
      draft.work = part.amount + draft.work;
      draft.work.grounds.add(shared);
    }
    draft.parts.push_back(std::move(part));
    draft.writes.addKinds(writes);
    replies.push_back(finish(std::move(draft), members[index].bindings));
  }
  return replies;
}

} // namespace scevd
