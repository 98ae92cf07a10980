#include "analysis/program/findings.h"

#include "analysis/ir/declared.h"
#include "analysis/ir/evidence.h"
#include "analysis/ir/members.h"
#include "analysis/program/contexts/passed.h"
#include "analysis/program/sparing.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace scevd {
namespace {

constexpr std::size_t largestSlice = 4096;
/// A loop with more is hardly ever free of a write to its bound, and the pairs grow as a square.
constexpr std::size_t mostWriters = 96;
constexpr std::size_t mostFacts = 8192;
constexpr std::size_t mostRelated = 8;

/// Whether the function itself compares or subtracts pointers that come from these two.
bool areCompared(const llvm::Argument &one, const llvm::Argument &other,
                 llvm::ArrayRef<llvm::Value *> inputs) {
  const auto comesFrom = [](const llvm::Value *value, const llvm::Argument &argument) {
    if (const auto *cast = llvm::dyn_cast<llvm::PtrToIntInst>(value))
      value = cast->getPointerOperand();
    llvm::SmallVector<const llvm::Value *> objects;
    if (value->getType()->isPointerTy())
      llvm::getUnderlyingObjects(value, objects);
    return llvm::is_contained(objects, &argument);
  };
  return llvm::any_of(inputs, [&](const llvm::Value *input) {
    if (!llvm::isa<llvm::ICmpInst>(input) && !hasTag(*input, Tag::PointerDifference))
      return false;
    const llvm::Value *left = llvm::cast<llvm::User>(input)->getOperand(0);
    const llvm::Value *right = llvm::cast<llvm::User>(input)->getOperand(1);
    return (comesFrom(left, one) && comesFrom(right, other)) ||
           (comesFrom(left, other) && comesFrom(right, one));
  });
}

/// A guess from its users. A relation holds in either reading, but helps only in the loops' own.
bool isReadAsSigned(const llvm::Argument &argument, llvm::ArrayRef<llvm::Value *> inputs) {
  if (argument.getType()->isPointerTy() || argument.hasZExtAttr() || argument.hasSExtAttr())
    return argument.hasSExtAttr();
  return llvm::any_of(inputs, [&](const llvm::Value *input) {
    const auto *test = llvm::dyn_cast<llvm::ICmpInst>(input);
    const auto *step = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(input);
    return ((test != nullptr && test->isSigned()) ||
            (step != nullptr && step->hasNoSignedWrap())) &&
           llvm::cast<llvm::User>(input)->getOperand(0)->getType() == argument.getType();
  });
}

bool followsFromRanges(const llvm::Argument &high, const llvm::Argument &low, bool isSigned,
                       std::int64_t most) {
  constexpr unsigned bits = 128;
  if (high.getType()->isPointerTy())
    return false;
  const auto rangeOf = [&](const llvm::Argument &argument) {
    const llvm::ConstantRange range = argument.getRange().value_or(
        llvm::ConstantRange::getFull(argument.getType()->getIntegerBitWidth()));
    return isSigned ? range.signExtend(bits) : range.zeroExtend(bits);
  };
  return (rangeOf(high).getSignedMax() - rangeOf(low).getSignedMin()).sle(most);
}

bool isStrlen(const llvm::Value &value) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&value);
  return call != nullptr && trustIn(*call) == Trust::Library && call->arg_size() == 1 &&
         call->getType()->isIntegerTy() && call->getCalledFunction()->getName() == "strlen";
}

bool mayReadString(const llvm::Value *value) {
  return isStrlen(*value) || (llvm::isa<llvm::LoadInst>(value) && value->getType()->isIntegerTy(8));
}

/// The longest string that the pointer leads to, if it only points into constant ones.
std::optional<std::uint64_t> longestAt(const llvm::Value &pointer, const Footprints &footprints) {
  const Targets &targets = footprints.pointsTo.of(pointer);
  return targets.isUnknown || !targets.places.empty() || !targets.text ||
                 targets.text->longest == Targets::noString
             ? std::nullopt
             : std::optional(targets.text->longest);
}

/// The size of the largest object that the pointer leads to, if each is a variable or a literal.
std::optional<std::uint64_t> largestAt(const llvm::Value &pointer, const PointsTo &pointsTo) {
  const Targets &targets = pointsTo.of(pointer);
  if (targets.isUnknown || (!targets.text && targets.places.empty()))
    return std::nullopt;
  std::uint64_t largest = targets.text ? targets.text->size : 0;
  for (const Spot &place : targets.places) {
    const std::optional<std::uint64_t> size = sizeOfVariable(*pointsTo.regionAt(place).origin);
    if (!size)
      return std::nullopt;
    largest = std::max(largest, *size);
  }
  return largest;
}

bool bodyInSight(const llvm::CallBase &call) {
  return call.getCalledFunction() != nullptr && !call.getCalledFunction()->isDeclaration();
}

/// Whether a likely count could rest on what it reads: one place, a string, or the links of a list.
bool mayDecideAlone(const llvm::Instruction &reader, const llvm::Loop &loop) {
  const llvm::Value &address = *reader.getOperand(0);
  return mayBeFixed(address, loop) || reader.getType()->isPointerTy() ||
         (reader.getType()->isIntegerTy(8) && asMember(address) == nullptr) ||
         llvm::any_of(reader.users(), llvm::IsaPred<llvm::PHINode, llvm::CastInst>);
}

class Finder {
public:
  Finder(llvm::Function &function, const Positions &positions, ModuleAnalyses &analyses)
      : tree_(function), loops_(tree_), analyses_(analyses), effects_(analyses.effects),
        sparing_(function, analyses.effects, analyses.pointers) {
    for (const auto [position, value] : llvm::enumerate(positions))
      if (value != nullptr)
        positions_[value] = position;
  }

  std::vector<Fact> find() {
    const std::vector<llvm::Value *> inputs = sliceOf(roots(), largestSlice, true);
    for (llvm::Value *input : inputs) {
      addRange(*input, analyses_.ranges.of(*input), Trust::None);
      if (auto *load = llvm::dyn_cast<llvm::LoadInst>(input);
          load != nullptr && load->isSimple() && positions_.contains(load)) {
        addRange(*load, analyses_.ranges.onTrust(*load), Trust::Library);
        findShownWrites(*load, findSparing(*load));
      } else if (isStrlen(*input)) {
        findShownWrites(*llvm::cast<llvm::CallBase>(input), {});
      }
    }
    if (llvm::any_of(inputs, [](const llvm::Value *each) {
          return llvm::isa<llvm::Argument>(each) && each->getType()->isIntegerTy();
        }))
      llvm::append_range(facts_, passedTo(*tree_.getRoot()->getParent()));
    findDifferences(inputs);
    findStrings(inputs);
    findObjectSizes(inputs);
    for (const llvm::Loop *loop : loops_)
      for (const llvm::Instruction *writer : writersIn(*loop))
        if (const auto *call = llvm::dyn_cast<llvm::CallBase>(writer))
          describe(*call);
    return std::move(facts_);
  }

private:
  /// What decides how often the loops run.
  llvm::SmallVector<llvm::Value *> roots() {
    llvm::SmallVector<llvm::Value *> roots;
    for (const llvm::Loop *loop : loops_.getLoopsInPreorder()) {
      llvm::SmallVector<llvm::BasicBlock *> exiting;
      loop->getExitingBlocks(exiting);
      for (llvm::BasicBlock *block : exiting)
        if (!llvm::isa<llvm::CallBase>(block->getTerminator()))
          roots.push_back(block->getTerminator());
      llvm::append_range(roots, branchesAbove(*loop->getHeader(), tree_));
    }
    llvm::append_range(roots, factMarksIn(*tree_.getRoot()->getParent()));
    return roots;
  }

  const std::vector<const llvm::Instruction *> &writersIn(const llvm::Loop &loop) {
    const auto [known, isNew] = writers_.try_emplace(&loop);
    if (isNew)
      for (const llvm::BasicBlock *block : loop.blocks())
        for (const llvm::Instruction &instruction : *block)
          if (instruction.mayHaveSideEffects() && !llvm::isa<llvm::LoadInst>(instruction))
            known->second.push_back(&instruction);
    return known->second;
  }

  const Effects::Summary &summaryOf(const llvm::Instruction &writer) {
    const auto [known, isNew] = summaries_.try_emplace(&writer);
    if (isNew)
      known->second = effects_.of(writer);
    return known->second;
  }

  using Writers = llvm::SmallPtrSet<const llvm::Instruction *, 16>;

  /// Gives the writers that spare it.
  Writers findSparing(llvm::LoadInst &load) {
    const llvm::Loop *outermost = nullptr;
    for (const llvm::Loop *loop = loops_.getLoopFor(load.getParent());
         loop != nullptr && writersIn(*loop).size() <= mostWriters; loop = loop->getParentLoop())
      outermost = loop;
    Writers settled;
    if (facts_.size() > mostFacts)
      return settled;
    if (outermost != nullptr)
      for (const llvm::Instruction *writer : writersIn(*outermost))
        if (const auto kind = effects_.spares(*writer, summaryOf(*writer), load)) {
          add(*kind, *writer, summaryOf(*writer).trust, positions_.at(&load));
          settled.insert(writer);
        }
    for (const auto &[writer, grounds] : sparing_.find(load, settled))
      add(grounds.usesTypes ? Fact::Kind::SparesByType : Fact::Kind::Spares, *writer, grounds.trust,
          positions_.at(&load));
    return settled;
  }

  void findShownWrites(llvm::Instruction &reader, const Writers &harmless) {
    const llvm::Loop *loop = loops_.getLoopFor(reader.getParent());
    auto *load = llvm::dyn_cast<llvm::LoadInst>(&reader);
    if (loop == nullptr || !positions_.contains(&reader) || facts_.size() > mostFacts ||
        !mayDecideAlone(reader, *loop))
      return;
    if (load != nullptr && effects_.mayBeInterrupted(*load))
      add(Fact::Kind::Interrupted, reader);
    const AccessPaths read = analyses_.shown.paths.readBy(reader);
    const std::array atStake{read, pathsAtStake(read, true)};
    const auto changes = [&](const llvm::Instruction *writer) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(writer);
      return call != nullptr && !harmless.contains(call) &&
             (call->isIndirectCall() || bodyInSight(*call)) &&
             llvm::any_of(
                 atStake[tree_.dominates(&reader, call) ? 1 : 0],
                 [&](const AccessPath &each) { return analyses_.shown.isShown(*call, each); });
    };
    // No hope passes over a call outside the reader's own loop.
    if (const auto call = llvm::find_if(writersIn(*loop), changes); call != writersIn(*loop).end())
      add(Fact::Kind::Changes, **call, Trust::None, positions_.at(&reader));
    add(Fact::Kind::Examined, reader);
  }

  void findDifferences(llvm::ArrayRef<llvm::Value *> inputs) {
    llvm::SmallVector<llvm::Argument *> arguments;
    for (llvm::Value *input : inputs)
      if (auto *argument = llvm::dyn_cast<llvm::Argument>(input);
          argument != nullptr && arguments.size() < mostRelated &&
          argument->getType()->isIntOrPtrTy())
        arguments.push_back(argument);
    for (llvm::Argument *high : arguments)
      for (llvm::Argument *low : arguments)
        if (high != low && high->getType() == low->getType())
          findDifference(*high, *low, inputs);
  }

  void findDifference(llvm::Argument &high, llvm::Argument &low,
                      llvm::ArrayRef<llvm::Value *> inputs) {
    // Pointers that are near in both directions can be subtracted without a wrap.
    if (high.getType()->isPointerTy() &&
        !(analyses_.differences.most(low, high, false) && areCompared(high, low, inputs)))
      return;
    const bool isSigned = isReadAsSigned(high, inputs);
    if (const auto most = analyses_.differences.most(high, low, isSigned);
        most && !followsFromRanges(high, low, isSigned, *most))
      add(isSigned ? Fact::Kind::SignedDifference : Fact::Kind::UnsignedDifference, high,
          Trust::None, low.getArgNo(), *most);
  }

  void findStrings(llvm::ArrayRef<llvm::Value *> inputs) {
    if (llvm::none_of(inputs, mayReadString))
      return;
    for (llvm::Value *input : inputs) {
      if (isStrlen(*input)) {
        const llvm::Value &string = *llvm::cast<llvm::CallBase>(input)->getArgOperand(0);
        if (const auto longest = longestAt(string, analyses_.pointers.trusting());
            longest && llvm::isUIntN(input->getType()->getIntegerBitWidth(), *longest + 1))
          add(Fact::Kind::Range, *input, Trust::Library, 0, *longest + 1);
      } else if (input->getType()->isPointerTy() &&
                 llvm::isa<llvm::Argument, llvm::LoadInst, llvm::CallBase>(input)) {
        if (const auto longest = longestAt(*input, analyses_.pointers.wary()))
          add(Fact::Kind::String, *input, Trust::None, *longest);
        else if (const auto trusted = longestAt(*input, analyses_.pointers.trusting()))
          add(Fact::Kind::String, *input, Trust::Library, *trusted);
      }
    }
  }

  /// For the parameters that a loop reads its way along, to decide when it ends.
  void findObjectSizes(llvm::ArrayRef<llvm::Value *> inputs) {
    llvm::SmallPtrSet<const llvm::Value *, 4> done;
    for (const llvm::Value *input : inputs) {
      const auto *load = llvm::dyn_cast<llvm::LoadInst>(input);
      const llvm::Loop *loop = load != nullptr ? loops_.getLoopFor(load->getParent()) : nullptr;
      if (loop == nullptr ||
          loop->isLoopInvariant(load->getPointerOperand()->stripInBoundsConstantOffsets()))
        continue;
      const llvm::Value *object = llvm::getUnderlyingObjectAggressive(load->getPointerOperand());
      if (llvm::isa<llvm::Argument>(object) && done.insert(object).second)
        if (const auto size = largestAt(*object, analyses_.pointers.wary().pointsTo))
          add(Fact::Kind::ObjectSize, *object, Trust::None, *size);
    }
  }

  void addRange(const llvm::Value &subject, const std::optional<llvm::ConstantRange> &range,
                Trust trust) {
    if (range)
      add(Fact::Kind::Range, subject, trust, range->getLower().getZExtValue(),
          range->getUpper().getZExtValue());
  }

  void describe(const llvm::CallBase &call) {
    if (bodyOf(call) == nullptr)
      return;
    const Effects::Summary &summary = summaryOf(call);
    if (!summary.writesAnything && summary.writes.empty() && !summary.setsErrno &&
        !call.onlyReadsMemory())
      add(Fact::Kind::OnlyReads, call, summary.trust);
    if (!summary.mayNotReturn)
      add(Fact::Kind::Returns, call);
    if (!summary.mayThrow && !call.doesNotThrow())
      add(Fact::Kind::DoesNotThrow, call);
  }

  void add(Fact::Kind kind, const llvm::Value &subject, Trust trust = Trust::None,
           std::uint64_t first = 0, std::uint64_t second = 0) {
    if (const auto position = positions_.find(&subject); position != positions_.end())
      facts_.push_back({kind, trust, position->second, first, second});
  }

  llvm::DominatorTree tree_;
  llvm::LoopInfo loops_;
  ModuleAnalyses &analyses_;
  Effects &effects_;
  Sparing sparing_;
  llvm::DenseMap<const llvm::Value *, std::uint32_t> positions_;
  std::map<const llvm::Loop *, std::vector<const llvm::Instruction *>> writers_;
  std::map<const llvm::Instruction *, Effects::Summary> summaries_;
  std::vector<Fact> facts_;
};

} // namespace

std::vector<Fact> factsFor(llvm::Function &function, const Positions &positions,
                           ModuleAnalyses &analyses) {
  return Finder(function, positions, analyses).find();
}

} // namespace scevd
