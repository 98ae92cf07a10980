#include "analysis/program/contexts/differences.h"

#include "analysis/ir/conditions.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/Loads.h>
#include <llvm/IR/Operator.h>

namespace scevd {
namespace {

/// Factors of up to `factorBits` on values of up to 64 bits leave room in `sumBits`.
constexpr unsigned factorBits = 24;
constexpr unsigned sumBits = 128;
/// A larger difference bounds no loop in a way that tells.
constexpr unsigned tellingBits = 31;
constexpr unsigned deepestTerm = 6;
constexpr unsigned deepestCall = 16;

llvm::APInt widened(const llvm::APInt &value, bool isSigned) {
  return isSigned ? value.sext(sumBits) : value.zext(sumBits);
}

llvm::APInt widened(std::int64_t value) {
  return {sumBits, static_cast<std::uint64_t>(value), true};
}

std::optional<std::int64_t> lesser(std::optional<std::int64_t> one,
                                   std::optional<std::int64_t> other) {
  return one && (!other || *one < *other) ? one : other;
}

/// An earlier read of the same memory, with no write between them, or else the value.
llvm::Value &firstRead(llvm::Value &value) {
  constexpr unsigned farthest = 24;
  auto *load = llvm::dyn_cast<llvm::LoadInst>(&value);
  if (load == nullptr || !load->isSimple())
    return value;
  llvm::BasicBlock::iterator from = load->getIterator();
  bool isLoad = false;
  llvm::Value *earlier =
      llvm::FindAvailableLoadedValue(load, load->getParent(), from, farthest, nullptr, &isLoad);
  return earlier != nullptr && isLoad && earlier->getType() == load->getType() &&
                 llvm::cast<llvm::LoadInst>(earlier)->isSimple()
             ? *earlier
             : value;
}

} // namespace

/// An upper bound: a constant, and multiples of values.
class Differences::Sum {
public:
  struct Term {
    llvm::Value *value = nullptr;
    bool isSigned = false;
    std::int64_t factor = 0;
    /// Where its range may be asked; null if nowhere.
    llvm::Use *use = nullptr;
  };

  explicit Sum(const llvm::DataLayout &layout) : layout_(&layout) {}

  void add(llvm::Use &use, bool isSigned, std::int64_t factor, unsigned depth = 0) {
    add({use.get(), isSigned, factor, llvm::isa<llvm::Instruction>(use.getUser()) ? &use : nullptr},
        depth);
  }

  void add(Term term, unsigned depth = 0) {
    const auto *number = llvm::dyn_cast<llvm::ConstantInt>(term.value);
    if (!llvm::isInt<factorBits>(term.factor) || llvm::isa<llvm::UndefValue>(term.value) ||
        layout_->getTypeSizeInBits(term.value->getType()) > 64) {
      isLost = true;
    } else if (number != nullptr) {
      constant += widened(number->getValue(), term.isSigned) * widened(term.factor);
    } else if (depth == deepestTerm || !open(term, depth + 1)) {
      term.value = &firstRead(*term.value);
      Term *same = llvm::find_if(terms, [&](const Term &other) {
        return other.value == term.value && other.isSigned == term.isSigned;
      });
      if (same == terms.end())
        terms.push_back(term);
      else if (same->factor + term.factor == 0)
        terms.erase(same);
      else
        same->factor += term.factor;
    }
  }

  llvm::APInt constant{sumBits, 0};
  llvm::SmallVector<Term, 4> terms;
  bool isLost = false;

private:
  bool open(const Term &term, unsigned depth) {
    if (auto *step = llvm::dyn_cast<llvm::GEPOperator>(term.value))
      return openStep(*step, term.factor, depth);
    auto *instruction = llvm::dyn_cast<llvm::Instruction>(term.value);
    if (llvm::isa<llvm::ZExtInst>(term.value) ||
        (llvm::isa<llvm::SExtInst>(term.value) && term.isSigned)) {
      add(instruction->getOperandUse(0), llvm::isa<llvm::SExtInst>(instruction), term.factor,
          depth);
      return true;
    }
    if (!llvm::isa<llvm::AddOperator, llvm::SubOperator>(term.value) || instruction == nullptr)
      return false;
    // An unsigned sum that wraps is less than it would be, and a difference more.
    const bool adds = instruction->getOpcode() == llvm::Instruction::Add;
    if (term.isSigned ? !instruction->hasNoSignedWrap()
                      : !instruction->hasNoUnsignedWrap() && adds != (term.factor > 0))
      return false;
    add(instruction->getOperandUse(0), term.isSigned, term.factor, depth);
    add(instruction->getOperandUse(1), term.isSigned, adds ? term.factor : -term.factor, depth);
    return true;
  }

  bool openStep(llvm::GEPOperator &step, std::int64_t factor, unsigned depth) {
    const unsigned bits = layout_->getIndexTypeSizeInBits(step.getType());
    llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> indices;
    llvm::APInt fixed(bits, 0);
    if (!step.isInBounds() || !step.collectOffset(*layout_, bits, indices, fixed) ||
        llvm::any_of(indices, [&](const auto &each) {
          return !each.second.isSignedIntN(factorBits) ||
                 each.first->getType()->getScalarSizeInBits() > bits;
        }))
      return false;
    constant += widened(fixed, true) * widened(factor);
    add(step.getOperandUse(0), false, factor, depth);
    for (const auto &[index, scale] : indices)
      add(*llvm::find(step.indices(), index), true, factor * scale.getSExtValue(), depth);
    return true;
  }

  const llvm::DataLayout *layout_;
};

std::optional<std::int64_t> Differences::most(llvm::Argument &high, llvm::Argument &low,
                                              bool isSigned) {
  llvm::Function &function = *high.getParent();
  // The answer must fit a narrow address too.
  if (high.getType()->isPointerTy() &&
      function.getDataLayout().getTypeSizeInBits(high.getType()) < 32)
    return std::nullopt;
  if (world_.isEntry(function) || depth_ == deepestCall || high.hasPassPointeeByValueCopyAttr() ||
      low.hasPassPointeeByValueCopyAttr())
    return std::nullopt;
  const auto [known, isNew] = known_.try_emplace({&high, &low, isSigned});
  if (!isNew)
    return known->second;
  std::optional<std::int64_t> greatest;
  ++depth_;
  for (llvm::CallBase *call : directCallsOf(function)) {
    Sum difference(function.getDataLayout());
    difference.add(call->getArgOperandUse(high.getArgNo()), isSigned, 1);
    difference.add(call->getArgOperandUse(low.getArgNo()), isSigned, -1);
    const std::optional<std::int64_t> here = mostAt(*call, difference);
    greatest = here ? std::max(greatest, here) : std::nullopt;
    if (!here)
      break;
  }
  --depth_;
  return known->second = greatest;
}

std::optional<std::int64_t> Differences::mostAt(llvm::CallBase &call, const Sum &difference) {
  const llvm::DominatorTree &tree = ranges_.dominatorsOf(*call.getFunction());
  if (ranges_.callsSetjmp(*call.getFunction()) || !tree.isReachableFromEntry(call.getParent()))
    return std::nullopt;
  std::optional<std::int64_t> least = mostOf(difference);
  if (difference.terms.size() < 2)
    return least;
  // After a test `a < b`, adding `b - a - 1` can only raise the sum.
  for (const Comparison &guard : guardsOf(*call.getParent(), tree)) {
    if (llvm::ICmpInst::isEquality(guard.predicate) || !guard.left->getType()->isIntOrPtrTy())
      continue;
    const bool isSigned = llvm::ICmpInst::isSigned(guard.predicate);
    const bool isBelow =
        llvm::ICmpInst::isLT(guard.predicate) || llvm::ICmpInst::isLE(guard.predicate);
    Sum raised = difference;
    raised.add({guard.left, isSigned, isBelow ? -1 : 1});
    raised.add({guard.right, isSigned, isBelow ? 1 : -1});
    raised.constant -= llvm::ICmpInst::isStrictPredicate(guard.predicate) ? 1 : 0;
    if (raised.terms.size() < difference.terms.size())
      least = lesser(least, mostOf(std::move(raised)));
  }
  return least;
}

std::optional<std::int64_t> Differences::mostOf(Sum sum) {
  if (sum.isLost)
    return std::nullopt;
  const auto withFactor = [&](std::int64_t factor) {
    return llvm::find_if(sum.terms, [&](const Sum::Term &term) {
      return term.factor == factor && llvm::isa<llvm::Argument>(term.value);
    });
  };
  std::optional<std::int64_t> byCallers;
  if (const auto *high = withFactor(1), *low = withFactor(-1);
      high != sum.terms.end() && low != sum.terms.end() && high->isSigned == low->isSigned &&
      high->value->getType() == low->value->getType())
    if (const auto apart = most(llvm::cast<llvm::Argument>(*high->value),
                                llvm::cast<llvm::Argument>(*low->value), high->isSigned)) {
      Sum rest = sum;
      llvm::erase_if(rest.terms, [&](const Sum::Term &term) {
        return term.isSigned == high->isSigned &&
               (term.value == high->value || term.value == low->value);
      });
      rest.constant += widened(*apart);
      byCallers = mostOf(std::move(rest));
    }
  for (const Sum::Term &term : sum.terms) {
    if (term.use == nullptr || !term.value->getType()->isIntegerTy())
      return byCallers;
    const llvm::ConstantRange range = ranges_.at(*term.use);
    if (range.isEmptySet())
      return byCallers;
    const llvm::APInt top = term.isSigned ? range.getSignedMax() : range.getUnsignedMax();
    const llvm::APInt bottom = term.isSigned ? range.getSignedMin() : range.getUnsignedMin();
    sum.constant += widened(term.factor > 0 ? top : bottom, term.isSigned) * widened(term.factor);
  }
  return sum.constant.isSignedIntN(tellingBits) ? lesser(byCallers, sum.constant.getSExtValue())
                                                : byCallers;
}

} // namespace scevd
