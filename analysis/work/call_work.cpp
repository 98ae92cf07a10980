#include "analysis/work/call_work.h"

#include "analysis/bounds/sums/totals.h"
#include "analysis/formula/operations.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/word_list.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>

namespace scevd {
namespace {

/// A callee whose work is unknown is shown by its name once its shape is longer.
constexpr unsigned largestShape = 24;

Expr logarithmOf(const Expr &size) { return logOf(size + 1, 2); }

Expr stepsOf(Complexity complexity, llvm::ArrayRef<Expr> sizes) {
  switch (complexity) {
  case Complexity::One:
    return 1;
  case Complexity::Free:
  case Complexity::Linear:
    return sizes[0];
  case Complexity::Logarithmic:
    return logarithmOf(sizes[0]);
  case Complexity::Linearithmic:
    return sizes[0] * logarithmOf(sizes[0]);
  case Complexity::Insertions:
    return sizes[0] * logarithmOf(sizes[0] + sizes[1]);
  case Complexity::Sum:
    return sizes[0] + sizes[1];
  case Complexity::Product:
    return sizes[0] * sizes[1];
  case Complexity::Least:
    break;
  }
  return minOf(sizes[0], sizes[1]);
}

/// A distance between iterators is signed. Any other size is not.
Sign signOfSize(const llvm::Value &size) {
  return llvm::Operator::getOpcode(&size) == llvm::Instruction::SDiv ||
                 llvm::isa<llvm::SExtInst>(size) || hasTag(size, Tag::PointerDifference)
             ? Sign::Signed
             : Sign::Unsigned;
}

class Reckoner {
public:
  Reckoner(const Call &call, LoopTrips &trips, const WorkContext &context)
      : call_(call), trips_(trips), bench_(trips.certain), values_(bench_.values),
        inputs_(context.inputs),
        instruction_(*llvm::cast<llvm::CallBase>(bench_.copy.copyOf(*call.instruction))),
        block_(*instruction_.getParent()), loop_(bench_.copy.analyses().loops.getLoopFor(&block_)),
        range_(bench_.words.rangeOf(instruction_)) {}

  CallWork run() {
    std::vector<std::string> names;
    names.reserve(call_.targets.size());
    for (const Target &target : call_.targets)
      names.push_back(target.summary != nullptr ? target.summary->name : target.linkageName);
    work_.label = call_.charge ? call_.charge->routine : llvm::join(names, " or ");
    work_.isUniform = true;
    work_.each = call_.charge ? ofCharge() : ofTargets();
    const Amount runs = work_.each.value.is(0) ? Amount{0} : trips_.runsOf(block_, loop_);
    work_.total = work_.each.value.is(0) ? work_.each : runs * work_.each;
    if (!work_.isUniform && loop_ != nullptr &&
        !inputs_.mentions(work_.total.value, Input::Kind::Open))
      if (std::optional<Amount> summed = sum();
          summed && (summed->grounds.doubts.empty() || !work_.total.grounds.doubts.empty()))
        work_.total = std::move(*summed);
    for (const std::string &name : call_.unseen)
      work_.total.grounds.add({.unseen = {{name, range_}}});
    return work_;
  }

private:
  Amount ofTargets() {
    Amount most{0};
    for (const Target &target : call_.targets) {
      if (target.link->isInCycle)
        continue;
      const Amount own = ofTarget(target);
      most = {greaterOf(most.value, own.value), own.isExact && call_.targets.size() == 1,
              most.grounds};
      most.grounds.add(own.grounds);
    }
    return most;
  }

  Grounds groundsOf(const Target &target) const {
    Grounds grounds = target.summary->work.grounds.behindCall(target.summary->name, range_);
    if (target.link->assumption == Code::WholeProgram)
      grounds.assume(Code::WholeProgram, "Assumes that these files are the whole program.", range_);
    else if (target.link->assumption)
      grounds.assume(Code::NoInterposition,
                     "Assumes that no other module replaces " + target.summary->name + ".", range_);
    return grounds;
  }

  Amount ofTarget(const Target &target) {
    const Summary &callee = *target.summary;
    const Amount &work = callee.work;
    const bool isOpen = callee.inputs.mentions(work.value, Input::Kind::Open);
    Amount byName{isOpen ? inputs_.open("work(" + callee.name + ")") : 0, false, groundsOf(target)};
    if (isOpen && work.value.size() > largestShape)
      return byName;
    Claim claim = values_.fromCallee(work.value, target, instruction_, !isOpen);
    claim.isExact = claim.isExact && work.isExact;
    claim.grounds.add(groundsOf(target));
    Amount amount = bounded(claim, callee.name);
    return isOpen && !values_.localsIn(claim.value).empty() ? byName : amount;
  }

  Amount ofCharge() {
    const Charge &charge = call_.charge.value();
    Claim claim;
    std::vector<Expr> sizes;
    for (llvm::Value *written : charge.sizes) {
      llvm::Value &size = *bench_.copy.copyOf(*written);
      Claim own =
          size.getType()->isPointerTy() ? values_.lengthOf(size, instruction_) : sizeOf(size);
      // Either of two bounds will do, so one that needs more than the other is left out.
      if (charge.complexity == Complexity::Least &&
          (!own.grounds.conditions.empty() || !own.grounds.doubts.empty()) &&
          llvm::any_of(charge.sizes,
                       [&](llvm::Value *other) { return other != written && isFixedSize(*other); }))
        own = {powerOfTwo(nearLimitBits), {}, false};
      sizes.push_back(maxOf(own.value, 0));
      claim.grounds.add(own.grounds);
      claim.isExact = claim.isExact && own.isExact;
    }
    claim.value = stepsOf(charge.complexity, sizes);
    claim.grounds.assume(Code::Library,
                         "Assumes that the library's routines, such as " + charge.routine +
                             ", cost what the standard says.",
                         range_);
    Amount each{charge.complexity == Complexity::Free ? 0 : 1};
    for (const Target &target : call_.targets)
      if (!target.link->isInCycle) {
        each = each + ofTarget(target);
        for (const Input *input : call_.exposedInputs(target))
          each.grounds.add({.doubts = {{Code::CallMayChangeBound,
                                        charge.routine + " changes " + input->text,
                                        range_,
                                        {charge.routine, input->text}}}});
        each.isExact =
            each.isExact && (charge.context != nullptr || target.summary->work.value.is(0));
      }
    // The callback of `bpf_loop` may end it early.
    claim.isExact = claim.isExact && charge.context == nullptr;
    return each.value.is(0) ? each : bounded(claim, charge.routine) * each;
  }

  /// A routine that takes all of a size cannot be given half of the address space or more, so both
  /// readings are true. The shorter one has no wrap.
  Claim sizeOf(llvm::Value &size) {
    const Charge &charge = call_.charge.value();
    Claim usual = values_.lift(size, signOfSize(size));
    if (usual.value.size() <= 2 || charge.complexity == Complexity::Least ||
        isListed(charge.routine, "memchr bpf_loop"))
      return usual;
    Claim other = values_.lift(size, Sign::Signed);
    if (other.value.size() >= usual.value.size() || !other.grounds.conditions.empty())
      return usual;
    other.grounds.assume(
        Code::InBounds,
        "Assumes that the size given to " + charge.routine + " is that of an object.", range_);
    return other;
  }

  static bool isFixedSize(llvm::Value &size) {
    llvm::StringRef literal;
    return llvm::isa<llvm::ConstantInt>(size) ||
           (size.getType()->isPointerTy() && llvm::getConstantStringInfo(&size, literal));
  }

  Amount bounded(const Claim &claim, const std::string &name) {
    if (!work_.text && !claim.value.is(0))
      work_.text = values_.textOf(claim.value);
    work_.isUniform = work_.isUniform && values_.localsIn(claim.value).empty();
    if (const std::optional<Claim> most = values_.bound(claim, Side::Above, block_))
      return {atLeastZero(most->value), most->isExact, most->grounds};
    const Cause cause{.code = values_.obstacle().code,
                      .text = "The work of " + name + " at " + trips_.placeOf(range_) +
                              " has a bound, but " + values_.obstacle().text + ".",
                      .range = range_};
    return {inputs_.open("work(" + trips_.placeOf(range_) + ")"),
            false,
            {.causes = {cause}, .unseen = claim.grounds.unseen}};
  }

  /// In the terms of the loop around the call.
  std::optional<Expr> inLoop(llvm::Value &written, Sign sign, Premises &premises) {
    Lifter &lifter = bench_.rules.of(*loop_).lifter();
    llvm::Value &value = *bench_.copy.copyOf(written);
    return lifter.canLift(value) ? std::optional(lifter.lift(value, sign, premises)) : std::nullopt;
  }

  std::optional<Amount> termOf(const Charge &charge, Premises &premises) {
    std::vector<Expr> sizes;
    for (llvm::Value *size : charge.sizes) {
      const std::optional<Expr> own = size->getType()->isIntegerTy()
                                          ? inLoop(*size, signOfSize(*size), premises)
                                          : std::nullopt;
      if (!own)
        return std::nullopt;
      sizes.push_back(maxOf(*own, 0));
    }
    return Amount{
        stepsOf(charge.complexity, sizes), true, {.assumptions = work_.each.grounds.assumptions}};
  }

  std::optional<Amount> termOf(const Target &target, Premises &premises) {
    const Summary &callee = *target.summary;
    const auto with = [&](const Input &input) -> std::optional<Expr> {
      const auto value = input.kind == Input::Kind::Value
                             ? target.values.find(input.symbol.soleAtom()->symbol->id)
                             : target.values.end();
      const std::optional<Expr> own = value != target.values.end()
                                          ? inLoop(*value->second, input.sign(), premises)
                                          : std::nullopt;
      return own ? std::optional(inUnits(*own, input.scale)) : std::nullopt;
    };
    const std::optional<Expr> value = callee.inputs.mentions(callee.work.value, Input::Kind::Power)
                                          ? std::nullopt
                                          : inputs_.import(callee.work.value, callee.inputs, with);
    if (!value)
      return std::nullopt;
    Grounds grounds = groundsOf(target);
    grounds.conditions = work_.each.grounds.conditions; // They were found for every run.
    grounds.add(
        {.assumptions = work_.each.grounds.assumptions,
         .doubts = grounds.conditions.empty() ? std::vector<Doubt>() : work_.each.grounds.doubts});
    return Amount{*value, callee.work.isExact, grounds};
  }

  /// Follows the arguments from trip to trip, where they are numbers that the loop works out.
  std::optional<Amount> sum() {
    Premises premises;
    std::optional<Amount> each;
    if (call_.charge && call_.targets.empty())
      each = termOf(*call_.charge, premises);
    else if (!call_.charge && call_.targets.size() == 1 && !call_.isRecursive())
      each = termOf(call_.targets[0], premises);
    if (!each)
      return std::nullopt;
    const Count count = sumOverRuns(bench_.rules, block_, {each->value, premises});
    LoopModel &outermost = bench_.rules.of(*loop_->getOutermostLoop());
    const std::optional<Claim> most =
        count.max ? values_.bound(values_.fromLoop(*count.max, outermost), Side::Above,
                                  *outermost.loop().getHeader())
                  : std::nullopt;
    if (!most)
      return std::nullopt;
    each->grounds.add(most->grounds);
    return Amount{atLeastZero(most->value), each->isExact && count.exact && most->isExact,
                  each->grounds};
  }

  const Call &call_;
  LoopTrips &trips_;
  WorkBench &bench_;
  EntryValues &values_;
  Inputs &inputs_;
  llvm::CallBase &instruction_;
  llvm::BasicBlock &block_;
  const llvm::Loop *loop_;
  std::optional<Range> range_;
  CallWork work_;
};

void addBounds(llvm::ArrayRef<Expr> locals, EntryValues &values, const llvm::BasicBlock &block,
               const Facts &facts, RecursiveCall &described) {
  for (const Expr &local : locals)
    for (const Side side : {Side::Below, Side::Above})
      if (const std::optional<Claim> end = values.bound({local}, side, block);
          end && end->grounds.conditions.empty() && end->grounds.doubts.empty()) {
        described.nonNegative.push_back(facts.simplify(end->value - local) *
                                        static_cast<std::int64_t>(side));
        described.grounds.add(end->grounds);
      }
}

} // namespace

CallWork workOf(const Call &call, LoopTrips &trips, const WorkContext &context) {
  return Reckoner(call, trips, context).run();
}

// A value that is no input stays as a symbol of its own, between its bounds.
RecursiveCall describeRecursion(const Call &call, const Target &target, WorkBench &bench) {
  constexpr std::size_t mostLocals = 4;
  const auto &instruction = *llvm::cast<llvm::CallBase>(bench.copy.copyOf(*call.instruction));
  const llvm::BasicBlock &block = *instruction.getParent();
  EntryValues &values = bench.values;
  RecursiveCall described{target.link->id, bench.words.rangeOf(instruction)};
  const EntryValues::Guards guards =
      values.guardsOf(guardsOf(block, bench.copy.analyses().dominators), nullptr);
  std::tie(described.nonNegative, described.nonZero, described.grounds) =
      std::tie(guards.nonNegative, guards.nonZero, guards.grounds);
  std::vector<Expr> locals;
  const auto pass = [&](const Route &route, llvm::Value &written) {
    for (const bool isSigned : {false, true}) {
      if (!written.getType()->isIntegerTy() && (isSigned || !written.getType()->isPointerTy()))
        continue;
      const Claim claim =
          values.lift(*bench.copy.copyOf(written), isSigned ? Sign::Signed : Sign::Unsigned);
      if (!claim.grounds.conditions.empty())
        continue;
      described.passed.push_back(
          {route, isSigned, guards.facts.simplify(claim.value), claim.grounds});
      for (const Expr &local : values.localsIn(claim.value))
        if (written.getType()->isIntegerTy() && locals.size() < mostLocals &&
            !llvm::is_contained(locals, local))
          locals.push_back(local);
    }
  };
  for (const auto [index, argument] : llvm::enumerate(target.arguments))
    if (argument != nullptr)
      pass({static_cast<int>(index)}, *argument);
  for (const auto &[id, value] : target.values)
    if (const Input &input = target.summary->inputs.byId.at(id);
        input.kind == Input::Kind::Value && (!input.route.offsets.empty() || input.route.piece))
      pass(input.route, *value);
  addBounds(locals, values, block, guards.facts, described);
  return described;
}

} // namespace scevd
