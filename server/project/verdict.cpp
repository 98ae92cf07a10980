#include "server/project/verdict.h"

#include "protocol/text/labels.h"
#include "protocol/text/remark_labels.h"

#include <algorithm>

namespace scevd::auditing {
namespace {

Verdict fail(Rule rule, std::string message) { return {Status::Failed, rule, std::move(message)}; }

std::optional<Count> constantBound(const TripCount &count) {
  return count.kind == CountKind::Unknown ? std::nullopt
                                          : Count::parse(count.constantMax.value_or(""));
}

/// An assumption of the constant bound matters only where that number is used, and one of the exact
/// count alone not at all.
bool restsOn(const TripCount &count, std::string_view code, bool usesConstant) {
  return std::ranges::any_of(count.assumptions, [&](const Assumption &assumption) {
    const auto isAbout = [&](const char *part) {
      return std::ranges::count(assumption.appliesTo, part) > 0;
    };
    return spellingOf(assumption.code) == code &&
           (isAbout("max") || (usesConstant && isAbout("constantMax")) ||
            assumption.appliesTo.empty());
  });
}

bool isConditional(const TripCount &count, bool usesConstant) {
  return restsOn(count, spellingOf(Code::Condition), usesConstant) ||
         restsOn(count, spellingOf(Code::MustProgress), usesConstant);
}

Verdict forbidden(std::string_view code) {
  return fail(Rule::Forbidden,
              "The loop's bound rests on '" + std::string(code) + "', which is forbidden.");
}

Verdict judgeCount(const TripCount &count, const Policy &policy) {
  if (hasReason(count, Code::NotInstantiated))
    return fail(Rule::NotInstantiated, "The loop cannot be analysed.");
  if (count.kind == CountKind::Endless)
    return fail(Rule::Endless, "The loop never ends.");
  if (count.kind == CountKind::Unknown)
    return fail(Rule::Unbounded, "The loop has no known bound.");
  const std::optional<Count> bound = constantBound(count);
  if (policy.max && !bound)
    return fail(Rule::OverMax, "The loop has no constant bound.");
  if (policy.max && bound->exceeds(*policy.max))
    return fail(Rule::OverMax, "The loop's least known bound is " + bound->digits +
                                   ", above the maximum of " + policy.max->digits + ".");
  for (const std::string &code : policy.forbid)
    if (restsOn(count, code, policy.max.has_value()))
      return forbidden(code);
  if (policy.strict && isConditional(count, policy.max.has_value()))
    return fail(Rule::Conditional, "The loop's bound rests on a condition.");
  return {.message = "The loop has a bound."};
}

const TripCount &withoutFacts(const Loop &loop) {
  return loop.checks.undeclared ? *loop.checks.undeclared : loop.tripCount;
}

/// Of those that are numbers.
const DeclaredFact *leastBound(const Loop &loop) {
  const DeclaredFact *least = nullptr;
  for (const DeclaredFact &fact : loop.facts)
    if (fact.constant &&
        (least == nullptr || Count{least->constant.value()}.exceeds({*fact.constant})))
      least = &fact;
  return least;
}

/// Empty if nothing speaks against it. IR's facts come here unchecked.
std::string refutationOf(const DeclaredFact &fact, const TripCount &count) {
  const auto exact = Count::parse(count.exact ? count.exact->constant.value_or("") : "");
  if (fact.kind == FactKind::Bound && count.kind == CountKind::Endless)
    return "the loop never ends";
  if (fact.constant && exact && exact->exceeds({*fact.constant}))
    return "the loop runs " + exact->digits + " times";
  // An overflow may be what ends a count, and the author may not mean it to.
  if (fact.kind == FactKind::Forever && count.exact && count.exact->constant != "0" &&
      count.assumptions.empty())
    return "the loop ends after " + count.exact->text + " trips";
  return fact.refuted.value_or("");
}

std::optional<Verdict> judgeRuns(const Loop &loop, const Measured &measured, bool seesAllCallers) {
  if (std::string text = contradictionOf(measured, withoutFacts(loop)); !text.empty())
    return seesAllCallers ? std::optional(fail(Rule::Contradicted, std::move(text))) : std::nullopt;
  const DeclaredFact *bound = leastBound(loop);
  const std::optional<std::string> &most =
      bound != nullptr ? bound->constant : loop.tripCount.constantMax;
  if (!most || !exceeds(measured, *most))
    return std::nullopt;
  return fail(bound != nullptr ? Rule::RefutedBound : Rule::RefutedFact,
              "By what is declared the loop runs at most " + *most + " times, but it " +
                  measuredLabel(measured) + ".");
}

/// Without regard to what accepts it.
Verdict judgeBound(const Loop &loop, const Policy &policy) {
  if (loop.checks.hangsWhenPassed)
    return fail(Rule::Hangs, "The loop never ends for " +
                                 bindingsText(*loop.checks.hangsWhenPassed) +
                                 ", which a call passes.");
  const DeclaredFact *bound = leastBound(loop);
  const Count declared{bound != nullptr ? bound->constant.value() : ""};
  const bool isOverMax = policy.max && declared.exceeds(*policy.max);
  Policy within = policy;
  if (bound != nullptr && !isOverMax)
    within.max = declared;
  Verdict proof = judgeCount(withoutFacts(loop), within);
  const bool forbidsFacts = std::ranges::count(policy.forbid, spellingOf(Code::Declared)) > 0;
  if (proof.status == Status::Proved &&
      (forbidsFacts || !restsOnDeclared(loop.tripCount.assumptions)))
    return loop.checks.isUnreached ? Verdict{.message = "The loop is never reached."} : proof;
  Verdict believed = judgeCount(loop.tripCount, policy);
  const bool isDeclared = believed.status == Status::Proved || (bound != nullptr && !isOverMax);
  if (isDeclared && forbidsFacts)
    return forbidden(spellingOf(Code::Declared));
  if (isDeclared)
    return {.status = Status::Declared,
            .message = bound != nullptr && !isOverMax
                           ? "The loop is declared to run at most " + declared.digits + " times."
                           : "The loop has a bound by what is declared."};
  return bound == nullptr
             ? believed
             : fail(Rule::OverMax, "The loop's declared bound is " + declared.digits +
                                       ", above the maximum of " + policy.max.value().digits + ".");
}

} // namespace

bool hasReason(const TripCount &count, Code code) {
  return std::ranges::count(count.reasons, code, &Reason::code) > 0;
}

std::optional<Count> constantBound(const Loop &loop) {
  std::optional<Count> least = constantBound(loop.tripCount);
  if (const DeclaredFact *fact = leastBound(loop);
      fact != nullptr && (!least || least->exceeds({fact->constant.value()})))
    least = {fact->constant.value()};
  return least;
}

const DeclaredFact *acceptanceOf(const Loop &loop) {
  const auto found = std::ranges::find_if_not(loop.facts, takesExpression, &DeclaredFact::kind);
  return found != loop.facts.end() ? &*found : nullptr;
}

std::optional<Claim> claimOf(const Loop &loop) {
  const DeclaredFact *bound = leastBound(loop);
  const DeclaredFact *speaker = acceptanceOf(loop) != nullptr ? acceptanceOf(loop) : bound;
  if (speaker == nullptr)
    return std::nullopt;
  return Claim{Count::parse(bound != nullptr ? bound->constant.value() : ""), speaker->reason};
}

Verdict judge(const Loop &loop, const Policy &policy, bool seesAllCallers) {
  if (hasReason(loop.tripCount, Code::CompileError))
    return {.status = Status::Failed, .message = "The loop was not analysed."};
  for (const DeclaredFact &fact : loop.facts)
    if (const std::string why = refutationOf(fact, withoutFacts(loop)); !why.empty())
      return fail(fact.kind == FactKind::Bound ? Rule::RefutedBound : Rule::RefutedFact,
                  "'" + DeclaredFact{fact.kind, fact.expression}.text() + "' is declared, but " +
                      why + ".");
  if (std::optional<Verdict> verdict =
          loop.measured ? judgeRuns(loop, *loop.measured, seesAllCallers) : std::nullopt)
    return *verdict;
  Verdict verdict = judgeBound(loop, policy);
  if (verdict.status == Status::Failed && acceptanceOf(loop) != nullptr)
    verdict.status = Status::Accepted;
  return verdict;
}

} // namespace scevd::auditing
