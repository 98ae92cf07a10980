#include "server/project/verdict.h"

#include <algorithm>

namespace scevd::auditing {
namespace {

Verdict fail(Rule rule, std::string message) { return {Status::Failed, rule, std::move(message)}; }

/// A condition of the constant bound matters only where that number is used, and one of the exact
/// count alone not at all.
const Assumption *conditionOf(const TripCount &count, bool usesConstant) {
  for (const Assumption &assumption : count.assumptions) {
    const auto isAbout = [&](const char *part) {
      return std::ranges::count(assumption.appliesTo, part) > 0;
    };
    if ((assumption.code == Code::Condition || assumption.code == Code::MustProgress) &&
        (isAbout("max") || (usesConstant && isAbout("constantMax")) ||
         assumption.appliesTo.empty()))
      return &assumption;
  }
  return nullptr;
}

/// By the analysis alone.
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
  if (policy.strict && conditionOf(count, policy.max.has_value()) != nullptr)
    return fail(Rule::Conditional, "The loop's bound rests on a condition.");
  return {.message = "The loop has a bound."};
}

Verdict judgeDeclared(const TripCount &count, const Count &declared, const Policy &policy) {
  const std::string despite = ", but is declared to run at most " + declared.digits + " times.";
  if (count.kind == CountKind::Endless)
    return fail(Rule::RefutedBound, "The loop never ends" + despite);
  const auto exact = Count::parse(count.exact ? count.exact->constant.value_or("") : "");
  if (exact && exact->exceeds(declared))
    return fail(Rule::RefutedBound, "The loop runs " + exact->digits + " times" + despite);

  const bool isOverMax = policy.max && declared.exceeds(*policy.max);
  Verdict proof = judgeCount(count, {isOverMax ? policy.max : declared, policy.strict});
  if (proof.status == Status::Proved)
    return proof;
  if (isOverMax)
    return fail(Rule::OverMax, "The loop's declared bound is " + declared.digits +
                                   ", above the maximum of " + policy.max->digits + ".");
  return {.status = Status::Declared,
          .message = "The loop is declared to run at most " + declared.digits + " times."};
}

} // namespace

bool hasReason(const TripCount &count, Code code) {
  return std::ranges::count(count.reasons, code, &Reason::code) > 0;
}

std::optional<Count> constantBound(const TripCount &count) {
  return count.kind == CountKind::Unknown ? std::nullopt
                                          : Count::parse(count.constantMax.value_or(""));
}

Verdict judge(const TripCount &count, const std::optional<Claim> &claim, const Policy &policy) {
  if (hasReason(count, Code::CompileError))
    return {.status = Status::Failed, .message = "The loop was not analysed."};
  if (claim && claim->bound)
    return judgeDeclared(count, *claim->bound, policy);
  Verdict verdict = judgeCount(count, policy);
  if (claim && verdict.status == Status::Failed)
    verdict.status = Status::Accepted;
  return verdict;
}

} // namespace scevd::auditing
