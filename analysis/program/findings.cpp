#include "analysis/program/findings.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace scevd {
namespace {

constexpr std::size_t largestSlice = 4096;
/// A loop with more is hardly ever free of a write to its bound, and the pairs grow as a square.
constexpr std::size_t mostWriters = 96;
constexpr std::size_t mostFacts = 8192;

class Finder {
public:
  Finder(llvm::Function &function, const Positions &positions, Effects &effects)
      : tree_(function), loops_(tree_), effects_(effects) {
    for (const auto [position, value] : llvm::enumerate(positions))
      if (value != nullptr)
        positions_[value] = position;
  }

  std::vector<Fact> find(Ranges &ranges) {
    for (llvm::Value *input : sliceOf(roots(), largestSlice, true)) {
      if (const std::optional<llvm::ConstantRange> range = ranges.of(*input))
        add(Fact::Kind::Range, *input, Trust::None, range->getLower().getZExtValue(),
            range->getUpper().getZExtValue());
      if (auto *load = llvm::dyn_cast<llvm::LoadInst>(input);
          load != nullptr && load->isSimple() && positions_.contains(load))
        findSparing(*load);
    }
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

  void findSparing(llvm::LoadInst &load) {
    const llvm::Loop *outermost = nullptr;
    for (const llvm::Loop *loop = loops_.getLoopFor(load.getParent());
         loop != nullptr && writersIn(*loop).size() <= mostWriters; loop = loop->getParentLoop())
      outermost = loop;
    if (outermost == nullptr || facts_.size() > mostFacts)
      return;
    for (const llvm::Instruction *writer : writersIn(*outermost))
      if (const std::optional<Fact::Kind> kind = effects_.spares(*writer, summaryOf(*writer), load))
        add(*kind, *writer, summaryOf(*writer).trust, positions_.at(&load));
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
  Effects &effects_;
  llvm::DenseMap<const llvm::Value *, std::uint32_t> positions_;
  std::map<const llvm::Loop *, std::vector<const llvm::Instruction *>> writers_;
  std::map<const llvm::Instruction *, Effects::Summary> summaries_;
  std::vector<Fact> facts_;
};

} // namespace

std::vector<Fact> factsFor(llvm::Function &function, const Positions &positions, Ranges &ranges,
                           Effects &effects) {
  return Finder(function, positions, effects).find(ranges);
}

} // namespace scevd
