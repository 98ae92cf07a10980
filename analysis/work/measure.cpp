#include "analysis/work/measure.h"

#include "analysis/formula/monotone.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {
namespace {

constexpr std::size_t mostCandidates = 14;
constexpr std::size_t mostMeasures = 4;

/// The forms that guards test come first, then single inputs and their differences.
std::vector<Expr> candidatesOf(const Draft &member) {
  std::vector<Expr> forms;
  const auto add = [&](const Expr &value) {
    const bool isLinear = llvm::all_of(value.terms(), [&](const Term &each) {
      const Input *input = member.inputs.find(*each.atom);
      return input != nullptr && input->kind == Input::Kind::Value;
    });
    if (!isLinear || value.isConstant() || forms.size() == mostCandidates)
      return;
    if (const Expr form = (value - value.offset()).dividedBy(value.commonFactor());
        !llvm::is_contained(forms, form))
      forms.push_back(form);
  };
  for (const RecursiveCall &call : member.calls) {
    llvm::for_each(call.nonNegative, add);
    for (const Expr &value : call.nonZero) {
      add(value);
      add(-value);
    }
  }
  std::vector<Expr> numbers;
  for (const auto &[id, input] : member.inputs.byId)
    if (input.kind == Input::Kind::Value && !input.isPointer)
      numbers.push_back(input.symbol);
  llvm::for_each(numbers, add);
  for (const Expr &one : numbers)
    for (const Expr &other : numbers)
      add(one - other);
  for (const Expr &one : numbers)
    add(-one);
  for (const auto [index, one] : llvm::enumerate(numbers))
    for (const Expr &other : llvm::drop_begin(numbers, index + 1))
      add(one + other);
  return forms;
}

/// What a measure may take for granted on entry, if each call then keeps it.
enum class Given : std::uint8_t {
  Nothing,
  /// It is not negative.
  Itself,
  /// What it subtracts is not negative, as `lo` in `hi - lo`.
  ItsStart,
};

class Search {
public:
  Search(const Cycle &cycle, Given given)
      : cycle_(cycle), given_(given), candidates_(cycle.members.size()) {}

  const std::vector<Expr> &candidatesOf(std::size_t member) {
    std::optional<std::vector<Expr>> &known = candidates_[member];
    return known ? *known : known.emplace(scevd::candidatesOf(cycle_.members[member]));
  }

  /// Gives each other member the first form that suits the first call of it.
  std::optional<Measure> startingFrom(const Expr &first) {
    std::vector<std::optional<Expr>> forms(cycle_.members.size());
    forms[0] = first;
    for (std::vector<std::size_t> pending{0}; !pending.empty();) {
      const std::size_t member = pending.back();
      pending.pop_back();
      for (const std::size_t index : cycle_.leaving[member]) {
        const CycleEdge &edge = cycle_.edges[index];
        if (forms[edge.to])
          continue;
        forms[edge.to] = formAfter(edge, *forms[member]);
        if (!forms[edge.to])
          return std::nullopt;
        pending.push_back(edge.to);
      }
    }
    Measure measure;
    for (const std::optional<Expr> &form : forms) {
      if (!form)
        return std::nullopt;
      measure.forms.push_back(*form);
    }
    return check(measure) ? std::optional(std::move(measure)) : std::nullopt;
  }

private:
  /// The callee's first form that the call lowers, or else does not raise.
  std::optional<Expr> formAfter(const CycleEdge &edge, const Expr &before) {
    const Facts facts = factsAt(edge, before);
    for (const std::int64_t drop : {1, 0})
      for (const Expr &form : candidatesOf(edge.to)) {
        Grounds unused;
        if (const std::optional<Expr> after = cycle_.passed(form, edge, unused);
            after && facts.proves(before - facts.simplify(*after) - drop))
          return form;
      }
    return std::nullopt;
  }

  [[nodiscard]] Facts factsAt(const CycleEdge &edge, const Expr &form) const {
    return given_ == Given::Nothing ? edge.facts : edge.facts.with(conditionOf(form));
  }

  [[nodiscard]] Expr conditionOf(const Expr &form) const {
    Expr start;
    for (const auto &[factor, atom] : form.terms())
      if (factor < 0)
        start = start + Expr(atom);
    return given_ == Given::ItsStart ? start : form;
  }

  /// A condition under which the call is never made says nothing of the recursion.
  [[nodiscard]] bool keepsCondition(const CycleEdge &edge, const Facts &facts,
                                    Measure &measure) const {
    if (given_ == Given::Nothing)
      return true;
    const std::optional<Expr> kept =
        cycle_.passed(conditionOf(measure.forms[edge.to]), edge, measure.grounds);
    return kept && !facts.contradictory() &&
           !edge.facts.proves(-conditionOf(measure.forms[edge.from]) - 1) &&
           facts.proves(facts.simplify(*kept));
  }

  bool check(Measure &measure) const {
    std::optional<Int> least;
    std::optional<Int> step;
    std::vector<bool> isStrict;
    for (const CycleEdge &edge : cycle_.edges) {
      const Expr &before = measure.forms[edge.from];
      const Facts &facts = measure.facts.emplace_back(factsAt(edge, before));
      const std::optional<Expr> passed =
          cycle_.passed(measure.forms[edge.to], edge, measure.grounds);
      if (!passed)
        return false;
      const Expr &after = measure.after.emplace_back(facts.simplify(*passed));
      const Int drop = facts.least(before - after);
      const Int floor = facts.least(before);
      if (drop < 0 || !keepsCondition(edge, facts, measure))
        return false;
      measure.grounds.add(edge.call->grounds);
      isStrict.push_back(drop > 0 && (floor >= 0 || isTelling(floor)));
      if (isStrict.back()) {
        least = std::min(least.value_or(floor), floor);
        step = std::min(step.value_or(drop), drop);
      }
    }
    const std::optional<std::size_t> idle = longestRun(isStrict);
    if (!idle || !least || !step)
      return false;
    if (given_ != Given::Nothing)
      for (const Expr &form : measure.forms)
        measure.conditions.push_back(conditionOf(form));
    // A larger floor is taken off, so that the depth starts from there.
    constexpr std::int64_t smallFloor = 2;
    const Int shift = *least < 1 || *least > smallFloor ? 1 - *least : Int(0);
    for (std::vector<Expr> *values : {&measure.forms, &measure.after})
      for (Expr &value : *values)
        value = value + shift;
    measure.least = *least + shift;
    measure.step = *step;
    measure.idle = *idle;
    return true;
  }

  /// Of the calls that are not strict. Nothing if they form a cycle.
  [[nodiscard]] std::optional<std::size_t> longestRun(const std::vector<bool> &isStrict) const {
    std::vector<std::size_t> waiting(cycle_.members.size());
    std::vector<std::size_t> runs(cycle_.members.size());
    for (const auto [edge, strict] : llvm::zip(cycle_.edges, isStrict))
      waiting[edge.to] += strict ? 0 : 1;
    std::vector<std::size_t> ready;
    for (std::size_t member = 0; member < waiting.size(); ++member)
      if (waiting[member] == 0)
        ready.push_back(member);
    for (std::size_t next = 0; next < ready.size(); ++next)
      for (const std::size_t index : cycle_.leaving[ready[next]])
        if (const std::size_t to = cycle_.edges[index].to; !isStrict[index]) {
          runs[to] = std::max(runs[to], runs[ready[next]] + 1);
          if (--waiting[to] == 0)
            ready.push_back(to);
        }
    return ready.size() == waiting.size() ? std::optional(std::ranges::max(runs)) : std::nullopt;
  }

  const Cycle &cycle_;
  Given given_;
  std::vector<std::optional<std::vector<Expr>>> candidates_;
};

} // namespace

Cycle::Cycle(std::vector<Draft> drafts) : members(std::move(drafts)), leaving(members.size()) {
  std::map<std::string, std::size_t> indices;
  for (const auto [index, member] : llvm::enumerate(members))
    indices[member.id] = index;
  const bool mayHaveMeasure =
      llvm::all_of(members, [](const Draft &each) { return each.branching.has_value(); });
  for (const auto [index, member] : llvm::enumerate(members))
    for (const RecursiveCall &call : member.calls) {
      leaving[index].push_back(edges.size());
      CycleEdge &edge = edges.emplace_back(CycleEdge{index, indices.at(call.callee), &call});
      if (!mayHaveMeasure)
        continue;
      for (const Expr &value : call.nonNegative)
        edge.facts.add(value);
      for (const Expr &value : call.nonZero)
        edge.facts.addNonZero(value);
    }
}

std::optional<Expr> Cycle::passed(const Expr &value, const CycleEdge &edge,
                                  Grounds &grounds) const {
  return Inputs().import(
      value, members[edge.to].inputs, [&](const Input &input) -> std::optional<Expr> {
        const auto given = llvm::find_if(edge.call->passed, [&](const RecursiveCall::Passed &each) {
          return each.route == input.route && each.isSigned == input.variable.isSigned;
        });
        if (input.kind != Input::Kind::Value || given == edge.call->passed.end())
          return std::nullopt;
        grounds.add(given->grounds);
        return inUnits(given->value, input.scale);
      });
}

std::vector<Measure> measuresOf(const Cycle &cycle) {
  std::vector<Measure> measures;
  if (!llvm::all_of(cycle.members, [](const Draft &each) { return each.branching.has_value(); }))
    return measures;
  for (const Given given : {Given::Nothing, Given::Itself, Given::ItsStart}) {
    Search search(cycle, given);
    for (const Expr &first : std::vector(search.candidatesOf(0)))
      if (std::optional<Measure> measure =
              measures.size() < mostMeasures ? search.startingFrom(first) : std::nullopt)
        measures.push_back(std::move(*measure));
    if (!measures.empty())
      break;
  }
  return measures;
}

} // namespace scevd
