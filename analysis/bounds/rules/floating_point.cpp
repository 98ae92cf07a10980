// A test on floating-point counters whose starts, steps and bounds are all known numbers.
//
// Rounding makes formulas wrong (0.001f takes 1001 steps to reach 1), so the arithmetic is simply
// done, as IEEE 754 defines it. A trip that changes no counter repeats for ever. Code that may be
// contracted, reassociated or kept in wider registers has no one result, and is left out. So is a
// run that meets a denormal number in a function that may flush it to zero.
//
// A monotone counter whose start is only bounded takes no longer than from that bound. And it never
// gets past a value that its step leaves as it is.

#include "analysis/bounds/rules/floating_point.h"

#include "analysis/bounds/rules/monotone_float.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace scevd {
namespace {

using llvm::APFloat;
using llvm::Instruction;

constexpr std::size_t mostOperations = 2'100'000;
constexpr std::size_t mostRegisters = 32;
constexpr auto nearest = APFloat::rmNearestTiesToEven;

/// The operations that some values depend on, in order, over numbered registers.
class Machine {
public:
  Machine(const llvm::Loop &loop, Lifter &lifter) : loop_(loop), lifter_(lifter) {}

  /// The register of the value, and of all that it depends on. Nothing if one is not known.
  std::optional<std::size_t> compile(llvm::Value &value) {
    if (const auto known = indices_.find(&value); known != indices_.end())
      return known->second;
    if (const auto *constant = llvm::dyn_cast<llvm::ConstantFP>(&value))
      return add(value, constant->getValueAPF());
    auto *instruction = llvm::dyn_cast<Instruction>(&value);
    if (instruction == nullptr || !value.getType()->isIEEELikeFPTy() || ++visited_ > mostRegisters)
      return std::nullopt;
    if (llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(value))
      return compileInteger(*instruction);
    if (auto *phi = llvm::dyn_cast<llvm::PHINode>(&value))
      return compileCounter(*phi);
    if (!llvm::isa<llvm::FPExtInst, llvm::FPTruncInst, llvm::BinaryOperator>(value) ||
        instruction->getOpcode() == Instruction::FRem)
      return std::nullopt;
    const auto left = compile(*instruction->getOperand(0));
    const auto right = compile(*instruction->getOperand(instruction->getNumOperands() - 1));
    if (!left || !right)
      return std::nullopt;
    const Operation operation{instruction->getOpcode(), *left, *right,
                              add(value, APFloat(value.getType()->getFltSemantics()))};
    run(operation);
    if (loop_.contains(instruction))
      operations_.push_back(operation);
    return operation.result;
  }

  /// Makes the phi a counter with this start, whatever its own is.
  void startAt(llvm::PHINode &phi, const APFloat &start) {
    counters_.push_back({&phi, add(phi, start), 0});
  }

  /// For a machine with one counter.
  [[nodiscard]] const APFloat &counter() const { return registers[counters_.front().own]; }
  void setCounter(const APFloat &value) {
    registers[counters_.front().own] = value;
    for (const Operation &operation : operations_)
      run(operation);
  }

  /// Compiles what the counters become.
  bool close() {
    // NOLINTNEXTLINE(modernize-loop-convert): compiling may find more counters.
    for (std::size_t index = 0; index < counters_.size(); ++index) {
      const auto next =
          compile(*counters_[index].phi->getIncomingValueForBlock(loop_.getLoopLatch()));
      if (!next)
        return false;
      counters_[index].next = *next;
    }
    return true;
  }

  /// Goes to the next trip. False if it is the same as this one.
  bool advance() {
    llvm::SmallVector<APFloat, 2> next;
    for (const Counter &counter : counters_)
      next.push_back(registers[counter.next]);
    bool changed = false;
    for (const auto [counter, value] : llvm::zip(counters_, next)) {
      changed = changed || !value.bitwiseIsEqual(registers[counter.own]);
      registers[counter.own] = value;
    }
    for (const Operation &operation : operations_)
      run(operation);
    return changed;
  }

  [[nodiscard]] std::size_t size() const { return operations_.size() + 1; }

  std::vector<APFloat> registers;

private:
  struct Operation {
    unsigned opcode;
    std::size_t left;
    std::size_t right;
    std::size_t result;
  };
  struct Counter {
    llvm::PHINode *phi;
    std::size_t own;
    std::size_t next;
  };

  std::size_t add(const llvm::Value &value, APFloat number) {
    registers.push_back(std::move(number));
    return indices_[&value] = registers.size() - 1;
  }

  std::optional<std::size_t> compileInteger(Instruction &conversion) {
    llvm::Value &whole = *conversion.getOperand(0);
    const bool isSigned = llvm::isa<llvm::SIToFPInst>(conversion);
    Premises premises;
    if (!lifter_.canLift(whole))
      return std::nullopt;
    const Expr value = lifter_.lift(whole, isSigned ? Sign::Signed : Sign::Unsigned, premises);
    if (!value.isConstant() || premises.size() > 0)
      return std::nullopt;
    APFloat number(conversion.getType()->getFltSemantics());
    number.convertFromAPInt(toBits(value.offset(), lifter_.bitsOf(whole)), isSigned, nearest);
    return add(conversion, number);
  }

  std::optional<std::size_t> compileCounter(llvm::PHINode &phi) {
    const auto start = phi.getParent() == loop_.getHeader()
                           ? compile(*phi.getIncomingValueForBlock(loop_.getLoopPreheader()))
                           : std::nullopt;
    if (start)
      counters_.push_back({&phi, add(phi, registers[*start]), 0});
    return start ? std::optional(counters_.back().own) : std::nullopt;
  }

  void run(const Operation &operation) {
    APFloat value = registers[operation.left];
    const APFloat &other = registers[operation.right];
    bool inexact = false;
    if (operation.opcode == Instruction::FAdd)
      value.add(other, nearest);
    else if (operation.opcode == Instruction::FSub)
      value.subtract(other, nearest);
    else if (operation.opcode == Instruction::FMul)
      value.multiply(other, nearest);
    else if (operation.opcode == Instruction::FDiv)
      value.divide(other, nearest);
    else
      value.convert(registers[operation.result].getSemantics(), nearest, &inexact);
    registers[operation.result] = std::move(value);
  }

  const llvm::Loop &loop_;
  Lifter &lifter_;
  llvm::DenseMap<const llvm::Value *, std::size_t> indices_;
  std::vector<Operation> operations_;
  std::vector<Counter> counters_;
  std::size_t visited_ = 0;
};

/// Whether the target keeps floats in wider registers, or the function's attributes loosen them.
bool hasOwnArithmetic(const llvm::Function &function) {
  const llvm::Triple &target = function.getParent()->getTargetTriple();
  const llvm::StringRef features = function.getFnAttribute("target-features").getValueAsString();
  return target.getArch() == llvm::Triple::x86 || target.getArch() == llvm::Triple::m68k ||
         (target.isX86() && llvm::any_of(llvm::split(features, ','),
                                         [](llvm::StringRef feature) {
                                           return feature == "-sse" || feature == "-sse2";
                                         })) ||
         function.hasFnAttribute(llvm::Attribute::StrictFP) ||
         function.getFnAttribute("unsafe-fp-math").getValueAsString() == "true";
}

bool mayFlushDenormals(const llvm::Function &function) {
  return function.getDenormalMode(APFloat::IEEEsingle()) != llvm::DenormalMode::getIEEE() ||
         function.getDenormalMode(APFloat::IEEEdouble()) != llvm::DenormalMode::getIEEE();
}

/// Whether the step leaves some power of two as it is, which lies beyond the start and passes.
bool stalls(Machine machine, bool passesAbove, llvm::function_ref<bool(const Machine &)> passes) {
  const APFloat start = machine.counter();
  constexpr int greatestExponent = 96;
  for (int exponent = 0; exponent <= greatestExponent; ++exponent) {
    const APFloat wall =
        scalbn(APFloat::getOne(start.getSemantics(), passesAbove), exponent, nearest);
    machine.setCounter(wall);
    if ((passesAbove ? wall <= start : wall >= start) && passes(machine) && !machine.advance())
      return true;
  }
  return false;
}

std::optional<Limit> runFrom(const TestFacts &test, const llvm::FCmpInst &comparison,
                             const std::optional<MonotoneTest> &monotone,
                             const std::optional<APFloat> &furthest) {
  Machine machine(test.loop, test.lifter);
  if (monotone && furthest)
    machine.startAt(*monotone->counter, *furthest);
  const auto left = machine.compile(*comparison.getOperand(0));
  const auto right = machine.compile(*comparison.getOperand(1));
  if (!left || !right || !machine.close())
    return std::nullopt;
  const auto passes = [&](const Machine &each) {
    return llvm::FCmpInst::compare(each.registers[*left], each.registers[*right],
                                   comparison.getPredicate()) == test.test.stay->truth;
  };
  if (monotone && stalls(machine, monotone->passesAbove, passes))
    return furthest ? std::nullopt : std::optional(Limit{Limit::Kind::Never, 0});
  const bool flushes = mayFlushDenormals(*comparison.getFunction());
  for (std::size_t trip = 0; trip < mostOperations / machine.size(); ++trip) {
    if (flushes && llvm::any_of(machine.registers, std::mem_fn(&APFloat::isDenormal)))
      return std::nullopt;
    if (!passes(machine))
      return Limit{furthest ? Limit::Kind::AtMost : Limit::Kind::Exactly,
                   static_cast<std::int64_t>(trip)};
    if (!machine.advance())
      return furthest ? std::nullopt : std::optional(Limit{Limit::Kind::Never, 0});
  }
  return std::nullopt;
}

} // namespace

bool hasLooseFloats(const Instruction &test, const llvm::Loop *within) {
  llvm::SmallSetVector<const Instruction *, 16> steps;
  steps.insert(&test);
  bool rounds = false;
  bool multiplies = false;
  bool adds = false;
  for (std::size_t next = 0; next < steps.size(); ++next) {
    const Instruction &step = *steps[next];
    const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&step);
    if ((call == nullptr && llvm::isa<llvm::LoadInst, llvm::CallBase>(step)) ||
        (within != nullptr && !within->contains(&step)))
      continue;
    if (llvm::isa<llvm::FPMathOperator>(step)) {
      llvm::FastMathFlags flags = step.getFastMathFlags();
      const unsigned opcode = flags.allowContract() ? step.getOpcode() : 0;
      multiplies |= opcode == Instruction::FMul || opcode == Instruction::FDiv;
      adds |= opcode == Instruction::FAdd || opcode == Instruction::FSub;
      rounds |= !llvm::isa<llvm::FCmpInst>(step);
      flags.setAllowContract(false);
      if (flags.any() || (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::fmuladd))
        return true;
    }
    for (const llvm::Value *operand : step.operand_values())
      if (const auto *earlier = llvm::dyn_cast<Instruction>(operand))
        steps.insert(earlier);
  }
  return (multiplies && adds) || (rounds && hasOwnArithmetic(*test.getFunction()));
}

std::optional<Limit> limitByFloatingPoint(const TestFacts &test) {
  const auto *comparison = llvm::dyn_cast_or_null<llvm::FCmpInst>(test.test.stay->condition);
  if (comparison == nullptr || test.loop.getLoopLatch() == nullptr ||
      test.loop.getLoopPreheader() == nullptr || hasLooseFloats(*comparison))
    return std::nullopt;
  const std::optional<MonotoneTest> monotone = asMonotone(test, *comparison);
  if (std::optional<Limit> limit = runFrom(test, *comparison, monotone, std::nullopt))
    return limit;
  const std::optional<APFloat> furthest = monotone ? furthestStart(test, *monotone) : std::nullopt;
  return furthest ? runFrom(test, *comparison, monotone, furthest) : std::nullopt;
}

} // namespace scevd
