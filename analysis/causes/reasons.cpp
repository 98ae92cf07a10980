#include "analysis/causes/reasons.h"

#include "analysis/causes/diagnosis.h"
#include "analysis/causes/slice.h"
#include "analysis/causes/stalls.h"
#include "analysis/formula/polynomial.h"

namespace scevd {
namespace {

/// How much a reason tells of why the loop has no count. Equal ones keep the order of their exits.
enum class Weight : std::uint8_t {
  /// But for this, the loop would have a count.
  Decisive,
  /// It is about an exit that every trip may take.
  Main,
  Side,
  /// It is about an exit that cannot be the one that ends a loop which repeats.
  Idle,
};

using Cause = std::pair<Weight, Reason>;

bool staysTheSame(LoopModel &model, llvm::Value &value) {
  const std::optional<Derived> closed = model.onTrip(value, Sign::Signed);
  return closed ? model.lifter().isFixed(closed->value) : model.loop().isLoopInvariant(&value);
}

bool isCounter(LoopModel &model, llvm::Value &value) {
  const std::optional<Derived> closed = model.onTrip(value, Sign::Signed);
  return closed && !model.lifter().isFixed(closed->value);
}

/// For a test of counters that all have closed forms, why no rule solves it.
Reason explainShape(LoopModel &model, const ExitTest &test, const Slice &slice, bool isBounded) {
  const Vocabulary &words = model.function().words;
  const std::optional<Range> range = words.rangeOf(test.place());
  if (!test.everyTrip)
    return {Code::ConditionalExit,
            isBounded ? "It may end sooner, by an exit that some trips do not reach."
                      : "Some trips do not reach this exit's test.",
            range};
  if (!test.stay || llvm::count_if(slice, llvm::IsaPred<llvm::CmpInst>) > 1)
    return {Code::CompoundTest,
            isBounded ? "It may end sooner, when several tests fail on the same trip."
                      : "The loop ends only when several tests fail on the same trip.",
            range};
  for (llvm::Instruction *step : slice) {
    if (llvm::isa<llvm::FCmpInst>(step))
      return {Code::FloatingPoint, "The test compares floating-point numbers.", range};
    const bool isProduct = step->getOpcode() == llvm::Instruction::Mul &&
                           !staysTheSame(model, *step->getOperand(0)) &&
                           !staysTheSame(model, *step->getOperand(1));
    if (isProduct || ((step->isShift() || step->isIntDivRem() || step->isBitwiseLogicOp()) &&
                      !staysTheSame(model, *step)))
      return {Code::NonlinearTest,
              dependsOn(isBounded) + words.describe(*step) +
                  ", which does not move in a straight line.",
              words.rangeOf(*step)};
  }
  if (model.lifter().canLift(*test.stay->left)) {
    Premises premises;
    const Relation stay = model.lifter().lift(*test.stay, premises);
    const auto closed = model.recurrences().closedForm({stay.difference, premises});
    const auto gap =
        closed ? withoutWraps(closed->value, model.lifter(), test.place(), premises) : std::nullopt;
    const auto line = gap ? asLine(*gap, model.lifter().trip()) : std::nullopt;
    if (line && stay.kind == Relation::Kind::NonNegative && model.facts().proves(line->step))
      return {Code::WrongDirection, "The counter does not move toward its bound.", range};
  }
  return {Code::UnsolvedTest,
          isBounded ? "It may end sooner by this test, on a trip that no rule finds."
                    : "No rule finds the trip on which this test ends the loop.",
          range};
}

Reason explainJump(const llvm::Instruction &jump, const Vocabulary &words) {
  const std::optional<Range> range = words.rangeOf(jump);
  if (!llvm::isa<llvm::CallBase>(jump))
    return {Code::Longjmp, "A longjmp may lead back into the loop after this exit.", range};
  if (returnsTwice(jump))
    return {Code::Longjmp, "It ends early if a signal's handler jumps to this function's setjmp.",
            range};
  if (!llvm::isa<llvm::InvokeInst>(jump))
    return {Code::Longjmp,
            "It ends early if " + words.describe(jump) + " jumps to this function's setjmp.",
            range};
  return {Code::Exception,
          "Whether it goes on depends on whether " + words.describe(jump) +
              " throws, which this function catches.",
          range};
}

Cause explainExit(LoopModel &model, const Exit &exit, bool isEndless, bool isBounded) {
  const ExitTest &test = exit.test;
  const std::optional<Range> range = model.function().words.rangeOf(test.place());
  if (test.jump != nullptr)
    return {Weight::Side, explainJump(*test.jump, model.function().words)};
  if (test.stay && staysTheSame(model, *test.stay->left) && staysTheSame(model, *test.stay->right))
    return {Weight::Idle,
            {Code::NeverUpdated,
             isEndless ? "The test is the same on every trip, so it never ends the loop."
                       : "The test is the same on every trip, so it ends the loop on the first or "
                         "never.",
             range}};
  if (isEndless)
    return {Weight::Idle,
            {Code::AlwaysTrue, "The test to go on is true for every value that it meets.", range}};

  llvm::SmallVector<llvm::Value *, 2> roots{test.block->getTerminator()->getOperand(0)};
  if (test.stay)
    roots = {test.stay->left, test.stay->right};
  std::optional<Reason> reason = diagnose(model, roots, isBounded);
  if (!reason)
    reason = explainShape(model, test, sliceOf(model.loop(), roots), isBounded);
  if (!reason->range)
    reason->range = range;
  const bool isAboutBound =
      reason->code == Code::AliasedBound || reason->code == Code::CallMayChangeBound;
  if (isAboutBound && test.everyTrip && test.stay &&
      (isCounter(model, *test.stay->left) || isCounter(model, *test.stay->right)))
    return {Weight::Decisive, *reason};
  return {test.everyTrip ? Weight::Main : Weight::Side, *reason};
}

Cause explainBrokenExit(LoopModel &model, const Premise &broken) {
  const Vocabulary &words = model.function().words;
  Reason reason = explainBroken(broken, words);
  if (broken.kind == Premise::Kind::Condition && model.function().bindings.empty())
    reason.text = "The test does not end the loop as written, since " +
                  words.describe(*broken.subject) + " " + std::string(broken.otherwise) + ".";
  return {Weight::Decisive, reason};
}

/// For a loop whose exits all have counts of their own.
Reason explainWhole(LoopModel &model, const Count &count) {
  const Vocabulary &words = model.function().words;
  if (model.exits().empty())
    return {Code::NoExit, "The loop has no exit.", words.rangeOf(*model.loop().getHeader())};
  const std::optional<Range> range = words.rangeOf(model.exits().front().test.place());
  if (count.exact || count.needsUnnamed)
    return {Code::UnnamedValue, "The count depends on a value that has no name here.", range};
  if (!model.function().bindings.empty())
    return {Code::Overflow, "The loop's arithmetic overflows with these values.", range};
  return {Code::UnsolvedTest, "No rule finds the trip on which this test ends the loop.", range};
}

} // namespace

std::vector<Reason> explainCount(LoopModel &model, const Count &count, bool provedEndless) {
  const bool isEndless = provedEndless || count.endless;
  constexpr std::size_t mostReasons = 3;
  constexpr std::size_t mostExits = 8;
  std::multimap<Weight, Reason> causes;
  for (const Exit &exit : model.exits()) {
    const auto broken = count.broken.find(&exit);
    if (causes.size() >= mostExits)
      break;
    if (broken != count.broken.end()) {
      causes.insert(explainBrokenExit(model, broken->second));
    } else if (isEndless || (!exit.find(Limit::Kind::Exactly) && !exit.find(Limit::Kind::Never))) {
      if (const auto stall = isEndless || count.max ? std::nullopt : findStall(model, exit.test))
        causes.emplace(stall->code == Code::Restarts ? Weight::Decisive : Weight::Main, *stall);
      causes.insert(explainExit(model, exit, isEndless, count.max.has_value()));
    }
  }
  std::vector<Reason> reasons;
  for (auto &[_, reason] : causes)
    if (reasons.size() < mostReasons &&
        std::ranges::find(reasons, reason.code, &Reason::code) == reasons.end())
      reasons.push_back(std::move(reason));
  if (reasons.empty())
    reasons.push_back(explainWhole(model, count));
  return reasons;
}

Reason explainValue(LoopModel &model, llvm::Value &value) {
  return diagnose(model, &value, false, &value)
      .value_or(Reason{Code::NoClosedForm, "It is no sum or product of the loop's counters.",
                       model.function().words.rangeOf(value)});
}

} // namespace scevd
