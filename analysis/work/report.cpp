#include "analysis/work/report.h"

#include "analysis/bounds/premise.h"
#include "analysis/formula/polynomial.h"
#include "analysis/formula/text.h"
#include "analysis/work/growth.h"

#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

constexpr unsigned largestFormula = 400;
constexpr unsigned largestShape = 120;
constexpr unsigned largestTidied = 60;
/// Below those of Inputs::endOfUnknown(), lest a constant swallow an unknown number in a `max`.
constexpr unsigned mostBits = 200;
constexpr std::size_t mostConditions = 16;
constexpr std::size_t mostParts = 64;

bool isTooLarge(const Amount &amount) {
  const Int limit = powerOfTwo(mostBits);
  return amount.value.size() > largestFormula || amount.value.offset() > limit ||
         amount.grounds.conditions.size() > mostConditions ||
         llvm::any_of(amount.value.terms(),
                      [&](const Term &each) { return abs(each.factor) > limit; });
}

/// `Through send → wait → poll. The loop at …`.
Reason reasonOf(const Cause &cause, const std::string &function) {
  if (cause.chain.empty())
    return {cause.code, cause.text, cause.range};
  std::vector<std::string> names = cause.chain;
  if (cause.omitted > 0)
    names.insert(names.begin() + static_cast<std::ptrdiff_t>(names.size() / 2),
                 "(" + std::to_string(cause.omitted) + " more)");
  return {cause.code, "Through " + function + " → " + llvm::join(names, " → ") + ". " + cause.text,
          cause.range};
}

class Reporter {
public:
  Reporter(Draft &draft, const Bindings &bindings) : draft_(draft), inputs_(draft.inputs) {
    for (const auto &[name, text] : bindings) {
      const std::optional<Int> number = parseDecimal(text);
      if (!number)
        throw BadQuestion(llvm::join_items("", "the value of ", name,
                                           " must be a whole number in decimal, not '", text, "'"));
      bindings_.emplace(name, *number);
    }
  }

  /// A part has only what its line in a table needs.
  Work workOf(const Amount &amount, bool isWhole) {
    Work work;
    const Grounds &grounds = amount.grounds;
    const Expr value = bound(amount.value);
    const bool isOpen = inputs_.mentions(value, Input::Kind::Open);
    const Formula formula =
        formulaOf(isOpen && value.size() > largestShape ? heaviestOf(value) : value);
    work.shape = formula.text + (isOpen && value.size() > largestShape ? " + …" : "");
    if (isOpen) {
      for (const Cause &cause : grounds.causes)
        work.reasons.push_back(reasonOf(cause, draft_.name));
      if (!isWhole)
        work.reasons.resize(std::min<std::size_t>(work.reasons.size(), 1));
      return work;
    }
    std::vector<Assumption> assumptions;
    Facts given;
    for (const Condition &condition : grounds.conditions) {
      const Expr holds = bound(condition.holds);
      if (holds.range().hi < 0) {
        work.shape = "work(" + draft_.name + ")";
        work.reasons.push_back({Code::ConditionFails,
                                "With these values, " + condition.otherwise + ".",
                                condition.range});
        return work;
      }
      if (holds.least() >= 0)
        continue;
      given.add(holds);
      assumptions.push_back(
          {Code::Condition,
           "Holds if " + inequalityInWords(holds) + "; otherwise " + condition.otherwise + ".",
           condition.range,
           inequalityText(holds),
           {},
           failsOnlyNearLimit(holds)});
    }
    std::optional<std::string> most;
    if (!inputs_.mentions(value, Input::Kind::Power))
      most = decimal(value.size() <= largestTidied ? given.greatest(value) : value.range().hi);
    const Growth growth(inputs_.mentions(amount.value, Input::Kind::Open) ? value : amount.value,
                        inputs_);
    const std::optional<Formula> exact = amount.isExact ? std::optional(formula) : std::nullopt;
    if (!grounds.doubts.empty()) {
      work.likely = {exact, formula, most, {}, growth.text(), growth.degree(), growth.logs()};
      for (const Assumption &each : assumptions)
        work.likely->unless.push_back({Code::Condition,
                                       *each.condition + " is false",
                                       each.range,
                                       {*each.condition},
                                       each.nearLimit});
      llvm::append_range(work.likely->unless, grounds.doubts);
      assumptions.clear();
      work.reasons.push_back(
          {grounds.doubts[0].code,
           "It is not proved, since it may be that " + grounds.doubts[0].text + ".",
           grounds.doubts[0].range});
    } else {
      work.kind = exact ? CountKind::Exact : CountKind::Bounded;
      std::tie(work.exact, work.max, work.constantMax) = std::tie(exact, formula, most);
      work.order = growth.text();
      work.degree = growth.degree();
      work.logs = growth.logs();
    }
    if (isWhole)
      llvm::append_range(assumptions, assumptionsOf(grounds, amount.isExact));
    list(std::move(assumptions), work);
    return work;
  }

  std::vector<WorkPart> partsOf(const std::vector<Part> &parts) {
    std::multimap<std::tuple<bool, double, unsigned, Int>, const Part *, std::greater<>> ranked;
    for (const Part &part : parts) {
      const Expr value = isTooLarge(part.amount) ? 0 : bound(part.amount.value);
      const Growth growth(value, inputs_);
      if (!value.is(0) || part.kind == PartKind::Loop)
        ranked.insert({{inputs_.mentions(value, Input::Kind::Open), growth.rank(), growth.logs(),
                        value.range().hi},
                       &part});
    }
    std::vector<WorkPart> listed;
    for (const auto &[weight, part] : ranked)
      if (listed.size() < mostParts && !isTooLarge(part->amount))
        listed.push_back({part->kind, part->label, part->callee, "", part->range,
                          workOf(part->amount, false), part->each, partsOf(part->parts)});
    return listed;
  }

private:
  static void list(std::vector<Assumption> assumptions, Work &work) {
    for (Assumption &each : assumptions) {
      if (work.max && each.code != Code::CallsReturn)
        each.appliesTo = {"max", "constantMax"};
      if (work.exact)
        each.appliesTo.insert(each.appliesTo.begin(), "exact");
    }
    work.assumptions = std::move(assumptions);
  }

  static std::vector<Assumption> assumptionsOf(const Grounds &grounds, bool isExact) {
    constexpr std::size_t mostNames = 3;
    std::vector<Assumption> assumptions = grounds.assumptions;
    std::erase_if(assumptions, [&](const Assumption &each) {
      return each.code == Code::CallsReturn && !isExact;
    });
    if (grounds.unseen.empty())
      return assumptions;
    const auto names = llvm::map_range(llvm::ArrayRef(grounds.unseen).take_front(mostNames),
                                       std::mem_fn(&UnseenCall::name));
    assumptions.push_back(
        {Code::UnseenCalls,
         "Assumes that the calls with no body make no trips: " + llvm::join(names, ", ") +
             (grounds.unseen.size() > mostNames ? " and others." : "."),
         grounds.unseen[0].range});
    return assumptions;
  }

  /// The first terms that are unknown.
  [[nodiscard]] Expr heaviestOf(const Expr &value) const {
    Expr some;
    for (const auto &[factor, atom] : value.terms())
      if (inputs_.mentions(Expr(atom), Input::Kind::Open) &&
          (some.is(0) || some.size() + atom->size < largestShape / 3))
        some = some + Expr(atom) * factor;
    return some;
  }

  [[nodiscard]] Formula formulaOf(const Expr &value) const {
    Formula formula =
        toFormula(value.size() <= largestTidied ? overOneDenominator(value) : value).value();
    formula.variables.clear();
    for (const Input *input : inputs_.in(value))
      if (input->kind < Input::Kind::Power)
        formula.variables.push_back(input->symbol.soleAtom()->symbol->variable);
    return formula;
  }

  Expr bound(const Expr &value) {
    if (bindings_.empty())
      return value;
    const Inputs before = inputs_;
    return inputs_
        .import(value, before,
                [&](const Input &input) -> std::optional<Expr> {
                  const Symbol &symbol = *input.symbol.soleAtom()->symbol;
                  auto given = bindings_.find(symbol.variable.name);
                  if (given == bindings_.end() && symbol.variable.name.starts_with('%'))
                    given = bindings_.find(symbol.variable.name.substr(1));
                  if (given == bindings_.end() || input.kind == Input::Kind::Open)
                    return input.symbol;
                  if (!symbol.range.contains(given->second))
                    throw BadQuestion(symbol.variable.name + " cannot be " +
                                      decimal(given->second) + ": its type holds " +
                                      decimal(symbol.range.lo) + " to " + decimal(symbol.range.hi));
                  return given->second;
                })
        .value();
  }

  const Draft &draft_;
  Inputs &inputs_;
  std::map<std::string, Int> bindings_;
};

} // namespace

WorkReply finish(Draft draft, const Bindings &bindings) {
  Amount &work = draft.work;
  const bool isOpen = draft.inputs.mentions(work.value, Input::Kind::Open);
  if (isOpen) // They are of no use to a caller.
    work.grounds.conditions.clear();
  else
    work.grounds.causes.clear();
  if (!isOpen && isTooLarge(work)) {
    work.value = draft.inputs.open("work(" + draft.name + ")");
    work.grounds.conditions.clear();
    work.grounds.causes = {
        {.code = Code::LimitReached,
         .text = "The formula for the work of " + draft.name + " is too large to keep."}};
  }
  Reporter reporter(draft, bindings);
  WorkReply reply;
  reply.report = {.work = reporter.workOf(work, true),
                  .parts = reporter.partsOf(draft.parts),
                  .unseen = work.grounds.unseen,
                  .warnings = draft.warnings};
  if (isOpen && work.value.size() > largestShape)
    work.value = draft.inputs.open("work(" + draft.name + ")");
  reply.summary = encodeSummary(std::move(draft));
  return reply;
}

} // namespace scevd
