#include "analysis/program/contexts/passed.h"

#include "analysis/ir/conditions.h"
#include "analysis/program/ranges.h"
#include "analysis/program/world.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Dominators.h>

#include <set>

namespace scevd {
namespace {

constexpr std::size_t usualCalls = 8;
constexpr std::size_t mostLookedAt = 256;
constexpr unsigned deepest = 3;
constexpr std::size_t largestSlice = 64;

/// By argument.
using Constants = std::map<unsigned, std::uint64_t>;

/// Null unless it follows from the constants that its function is given.
llvm::Constant *valueUnder(llvm::Value &value, const Constants &given, unsigned depth = 0) {
  if (const auto *argument = llvm::dyn_cast<llvm::Argument>(&value))
    return given.contains(argument->getArgNo())
               ? llvm::ConstantInt::get(value.getType(), given.at(argument->getArgNo()))
               : nullptr;
  auto *step = llvm::dyn_cast<llvm::Instruction>(&value);
  if (step == nullptr || depth > deepest ||
      !llvm::isa<llvm::CastInst, llvm::BinaryOperator, llvm::ICmpInst>(step))
    return llvm::dyn_cast<llvm::Constant>(&value);
  llvm::SmallVector<llvm::Constant *, 2> operands;
  for (llvm::Value *operand : step->operand_values())
    if (operands.emplace_back(valueUnder(*operand, given, depth + 1)) == nullptr)
      return nullptr;
  return llvm::ConstantFoldInstOperands(step, operands, step->getDataLayout());
}

/// Whether no test on the way to the call is false for those constants, or might be.
bool isReachedUnder(llvm::ArrayRef<Comparison> guards, const Constants &given) {
  return llvm::all_of(guards, [&](const Comparison &guard) {
    const auto *left = llvm::dyn_cast_or_null<llvm::ConstantInt>(valueUnder(*guard.left, given));
    const auto *right = llvm::dyn_cast_or_null<llvm::ConstantInt>(valueUnder(*guard.right, given));
    if (left != nullptr && right != nullptr)
      return llvm::ICmpInst::compare(left->getValue(), right->getValue(), guard.predicate);
    return llvm::none_of(sliceOf({guard.left, guard.right}, largestSlice, true),
                         [&](const llvm::Value *each) {
                           return llvm::isa<llvm::Argument>(each) &&
                                  given.contains(llvm::cast<llvm::Argument>(each)->getArgNo());
                         });
  });
}

/// The numbers that a call passes, where its own function is given those.
Constants passedBy(const llvm::CallBase &call, const llvm::Function &callee,
                   const Constants &given) {
  Constants passed;
  for (const llvm::Argument &argument : callee.args())
    if (const auto *number = llvm::dyn_cast_or_null<llvm::ConstantInt>(
            valueUnder(*call.getArgOperand(argument.getArgNo()), given));
        number != nullptr && number->getType() == argument.getType() && number->getBitWidth() <= 64)
      passed[argument.getArgNo()] = number->getZExtValue();
  return passed;
}

/// Whether the tests on the way to a call leave some value no room, or no caller passes them.
bool isDead(llvm::ArrayRef<Comparison> guards, llvm::Function &function) {
  std::map<const llvm::Value *, llvm::ConstantRange> room;
  for (const Comparison &guard : guards)
    if (const auto *number = llvm::dyn_cast<llvm::ConstantInt>(guard.right)) {
      const auto allowed =
          llvm::ConstantRange::makeExactICmpRegion(guard.predicate, number->getValue());
      llvm::ConstantRange &left = room.try_emplace(guard.left, allowed).first->second;
      left = left.intersectWith(allowed);
      if (left.isEmptySet())
        return true;
    }
  return function.hasLocalLinkage() && !function.hasAddressTaken() &&
         llvm::none_of(directCallsOf(function), [&](const llvm::CallBase *call) {
           return isReachedUnder(guards, passedBy(*call, function, {}));
         });
}

std::set<Constants> constantsFor(llvm::Function &function, unsigned depth) {
  std::set<Constants> all;
  const llvm::SmallVector<llvm::CallBase *> calls = directCallsOf(function);
  for (llvm::CallBase *call : llvm::ArrayRef(calls).take_front(mostLookedAt >> (2 * depth))) {
    const auto isHandedOn = [](const llvm::Use &each) {
      return each->getType()->isIntegerTy() &&
             llvm::any_of(sliceOf(each.get(), largestSlice, false), llvm::IsaPred<llvm::Argument>);
    };
    std::set<Constants> contexts;
    if (depth + 1 < deepest && llvm::any_of(call->args(), isHandedOn))
      contexts = constantsFor(*call->getFunction(), depth + 1);
    contexts.emplace();
    std::optional<std::vector<Comparison>> guards;
    for (const Constants &given : contexts) {
      Constants passed = passedBy(*call, function, given);
      if (passed.empty() || all.contains(passed))
        continue;
      if (!guards)
        guards = guardsOf(*call->getParent(), llvm::DominatorTree(*call->getFunction()));
      if (isReachedUnder(*guards, given) && !isDead(*guards, *call->getFunction()))
        all.insert(std::move(passed));
    }
  }
  return all;
}

} // namespace

// Each argument's least and greatest numbers are the likeliest to break something.
std::vector<Fact> passedTo(llvm::Function &function) {
  const std::set<Constants> all = constantsFor(function, 0);
  llvm::SetVector<const Constants *> chosen;
  for (const llvm::Argument &argument : function.args()) {
    std::vector<const Constants *> giving;
    for (const Constants &each : all)
      if (each.contains(argument.getArgNo()))
        giving.push_back(&each);
    if (giving.empty())
      continue;
    const unsigned bits = argument.getType()->getIntegerBitWidth();
    // Flipping the sign bit turns one order into the other.
    for (const std::uint64_t flip : {std::uint64_t{0}, std::uint64_t{1} << (bits - 1)}) {
      const auto [least, greatest] = std::ranges::minmax(
          giving, {}, [&](const Constants *each) { return each->at(argument.getArgNo()) ^ flip; });
      chosen.insert(greatest);
      chosen.insert(least);
    }
  }
  for (const Constants &each : all)
    if (chosen.size() < usualCalls)
      chosen.insert(&each);
  std::vector<Fact> facts;
  for (const auto [call, constants] : llvm::enumerate(chosen))
    for (const auto &[argument, value] : *constants)
      facts.push_back({Fact::Kind::Passed, Trust::None, argument, value, call});
  return facts;
}

} // namespace scevd
