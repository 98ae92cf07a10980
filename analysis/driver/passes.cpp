// A pass counts loops on a working copy of its own, with the facts of one scope and one level of
// trust. What only a more generous pass finds gets that pass's assumption.
//
// The most trusting passes go first. The others can only take assumptions away, so they skip the
// work that gained nothing then.

#include "analysis/driver/passes.h"

#include "analysis/driver/checks.h"
#include "analysis/driver/comparison.h"
#include "analysis/driver/improvement.h"
#include "analysis/driver/likely.h"
#include "analysis/driver/report.h"
#include "analysis/ir/declared.h"
#include "analysis/ir/tags.h"
#include "analysis/program/ranges.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Demangle/Demangle.h>

#include <llvm/IR/InstIterator.h>

namespace scevd {
namespace {

/// `stockMax` is the most trips that LLVM's back edges allow.
bool knowsMore(const TripCount &ours, const LlvmCounts &stock, const std::optional<Int> &stockMax) {
  if (ours.kind == CountKind::Endless)
    return true;
  if (ours.exact && !stock.backedgeTakenCount)
    return true;
  if (!ours.max || !ours.constantMax)
    return false;
  const bool stockIsConstant =
      stock.symbolicMaxBackedgeTakenCount == stock.constantMaxBackedgeTakenCount;
  if (!stockMax || (stockIsConstant && !ours.max->constant))
    return true;
  // A slightly better constant beside the same formula is no news.
  return ours.max->constant && parseDecimal(*ours.constantMax) < stockMax;
}

bool isEndless(const Loop &loop) { return loop.tripCount.kind == CountKind::Endless; }

bool isAboutNumbers(const Fact &fact) {
  return fact.kind == Fact::Kind::Range || fact.isDifference();
}

/// Whether it has no bound, and only memory or calls are in the way. Knowing less cannot help then.
bool waitsOnData(const Loop &loop) {
  return !loop.tripCount.max && llvm::all_of(loop.tripCount.reasons, [](const Reason &each) {
    return llvm::is_contained(
        {Code::MemoryDependent, Code::CallMayChangeBound, Code::CallResult, Code::AliasedBound},
        each.code);
  });
}

/// Whether a pass that knows less can only repeat this answer.
bool claimsNothing(const Loop &loop) {
  return waitsOnData(loop) && !loop.total.max &&
         llvm::none_of(loop.exits, [](const ExitCount &exit) { return exit.max.has_value(); });
}

/// Whether an exit of the loop depends on a container's model.
bool restsOnModels(const llvm::Loop &loop) {
  constexpr std::size_t largestSlice = 256;
  if (!loop.getHeader()->getParent()->hasFnAttribute(Label::Source))
    return false;
  llvm::SmallVector<llvm::BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  llvm::SmallVector<llvm::Value *> tests;
  for (llvm::BasicBlock *block : exiting)
    if (!llvm::isa<llvm::CallBase>(block->getTerminator()))
      tests.push_back(block->getTerminator());
  const auto isCell = [](const llvm::Value &each) { return hasTag(each, Tag::Cell); };
  const auto slice = sliceOf(tests, largestSlice, true);
  return slice.size() < largestSlice
             ? llvm::any_of(llvm::make_pointee_range(slice), isCell)
             : llvm::any_of(llvm::instructions(loop.getHeader()->getParent()), isCell);
}

class Passes {
public:
  explicit Passes(const Counting &given) : given_(given), sites_(given.sites) {}

  std::vector<Loop> loops() {
    std::vector<Loop> loops = proved();
    for (const auto [loop, site] : llvm::zip(loops, sites_))
      if (site.header != nullptr && restsOnModels(writtenAt(site)))
        noteModels(loop);
    if (given_.question.seesFile() || given_.function.hasFnAttribute(Label::Source))
      addLikelyCounts(loops);
    return loops;
  }

private:
  /// IR gets none at `function` scope, which must stay quick on a whole module.
  void addLikelyCounts(std::vector<Loop> &loops) {
    const Knowledge &known = given_.known;
    std::optional<Workbench> bench;
    llvm::SmallPtrSet<const llvm::Loop *, 4> likelyNests;
    for (const auto [loop, site] : llvm::zip(loops, sites_)) {
      if (site.header == nullptr || !loop.llvm ||
          !(mayBeLikely(loop) || (!loop.total.exact && likelyNests.contains(outermostAt(site)))))
        continue;
      if (!bench)
        bench.emplace(given_.function, given_.origin, Wishes{given_.bindings},
                      known.inProgram.empty() ? known.upToFile() : known.inProgram, given_.trust,
                      nullptr, WorkingCopy::Outlook::Hopeful);
      addLikely(loop, *bench, bench->loopAt(*site.header), nestToSumOver(*bench, site));
      if (loop.tripCount.likely)
        likelyNests.insert(outermostAt(site));
    }
  }

  std::vector<Loop> proved() {
    std::vector<Loop> loops = loopsGiven(given_.trust);
    if (given_.trust == Trust::None)
      return loops;
    // No loop is endless on trust, and nothing after it out of reach. There the wary pass answers.
    skipsWork_ = llvm::none_of(loops, isEndless);
    const std::vector<Loop> &wary = loopsGiven(Trust::None);
    llvm::df_iterator_default_set<const llvm::BasicBlock *> behindEndless;
    for (const auto [loop, plain, site] : llvm::zip(loops, wary, sites_))
      if (isEndless(loop) && !isEndless(plain))
        llvm::for_each(llvm::depth_first_ext(site.header, behindEndless), std::identity());
    for (const auto [index, loop] : llvm::enumerate(loops)) {
      const llvm::BasicBlock *header = sites_[index].header;
      if (header == nullptr || behindEndless.contains(header))
        loop = wary[index];
      else
        noteTrust(loop, wary[index],
                  assumptionsOf(leastTrustFor(index), marksAround(sites_[index]),
                                writtenAt(sites_[index]).getBlocks()));
    }
    return loops;
  }

  /// Those of the loop, and of the loops around it.
  llvm::SmallVector<llvm::CallBase *> marksAround(const Site &site) {
    llvm::SmallVector<llvm::CallBase *> marks;
    if (!any(given_.trust & Trust::Declared))
      return marks;
    if (!tree_)
      tree_.emplace(given_.function);
    for (const llvm::Loop *loop = &writtenAt(site); loop != nullptr; loop = loop->getParentLoop())
      llvm::append_range(marks, factMarksOf(*loop, *tree_));
    return marks.empty() ? factMarksIn(given_.function) : marks;
  }

  Trust leastTrustFor(std::size_t loop) {
    using enum Trust;
    for (const Trust less : {None, NoInterposition, Library, NoInterposition | Library, Declared,
                             Declared | NoInterposition, Declared | Library})
      if (less != given_.trust && !any(less & ~given_.trust) &&
          !addsTo(loopsGiven(given_.trust)[loop], loopsGiven(less)[loop]))
        return less;
    return given_.trust;
  }

  const std::vector<Loop> &loopsGiven(Trust trust) {
    if (!loops_.contains(trust))
      loops_[trust] = inWidestScope(trust);
    return loops_[trust];
  }

  std::vector<Loop> inWidestScope(Trust trust) {
    const Knowledge &known = given_.known;
    std::vector<Loop> loops = countAll(known.upToFile(), trust);
    if (llvm::any_of(known.inFile, isAboutNumbers))
      recountWithoutFile(loops, trust);
    if (known.inProgram.empty())
      return loops;
    std::vector<Loop> wider = countAll(known.inProgram, trust);
    for (auto [loop, narrower] : llvm::zip(wider, loops)) {
      keepTheBetter(loop, narrower);
      noteWholeProgram(loop, narrower);
    }
    return wider;
  }

  std::vector<Loop> countAll(llvm::ArrayRef<Fact> facts, Trust trust) {
    const auto isRepeat = [&](std::size_t index) {
      return skipsWork_ && claimsNothing(loops_[given_.trust][index]);
    };
    if (llvm::all_of(llvm::seq(sites_.size()), isRepeat))
      return loops_[given_.trust];
    Workbench bench(given_.function, given_.origin, wishes(), facts, trust);
    std::vector<Loop> loops;
    loops.reserve(sites_.size());
    for (const auto [index, site] : llvm::enumerate(sites_))
      loops.push_back(isRepeat(index) ? loops_[given_.trust][index] : count(bench, site));
    if (!given_.question.seesFile())
      return loops;
    Improver improver(bench);
    for (const auto [site, loop] : llvm::zip(sites_, loops)) {
      if (site.header == nullptr || (skipsWork_ && !improved_.contains(outermostAt(site))))
        continue;
      if (improver.improve(loop, bench.loopAt(*site.header), nestToSumOver(bench, site)))
        improved_.insert(outermostAt(site));
    }
    return loops;
  }

  /// A range may let LLVM rewrite a test into a form that no rule knows, so what is still inexact
  /// is counted without the file's facts too.
  void recountWithoutFile(std::vector<Loop> &loops, Trust trust) {
    std::optional<Workbench> bench;
    for (const auto [site, loop] : llvm::zip(sites_, loops)) {
      if (site.header == nullptr || isSettled(loop) || waitsOnData(loop) ||
          (skipsWork_ && !hindered_.contains(&site)))
        continue;
      if (!bench)
        bench.emplace(given_.function, given_.origin, wishes(), given_.known.inFunction, trust);
      if (keepTheBetter(loop, count(*bench, site)))
        hindered_.insert(&site);
    }
  }

  [[nodiscard]] Wishes wishes() const { return {given_.bindings, given_.question.explain}; }

  Loop count(Workbench &bench, const Site &site) {
    Loop loop = site.loop;
    loop.function = given_.name;
    if (loop.displayName.empty())
      loop.displayName = llvm::demangle(given_.name);
    if (site.header == nullptr)
      return loop;
    LoopModel &model = bench.model.of(bench.loopAt(*site.header));
    loop.tripCount = tripCountOf(model);
    if (const std::optional<Nest> nest = nestToSumOver(bench, site))
      loop.total = totalOf(bench.model, model.loop(), *nest).total;
    for (auto &[block, exit] : exitCountsOf(model)) {
      if (const llvm::Value *written = bench.copy.writtenOf(*block))
        exit.block = given_.origin.nameOf(*written);
      loop.exits.push_back(std::move(exit));
    }
    compareWithLlvm(loop, model, writtenAt(site));
    return loop;
  }

  void compareWithLlvm(Loop &loop, LoopModel &model, const llvm::Loop &written) {
    FunctionModel &function = model.function();
    loop.llvm = given_.stock.countsOf(written);
    std::optional<Int> stockMax;
    if (const std::optional<llvm::APInt> backEdges = given_.stock.constantMaxOf(written))
      stockMax = toInt(*backEdges, Sign::Unsigned) +
                 (&function.words.bodyOf(model.loop()) == model.loop().getHeader() ? 1 : 0);
    // LLVM was given no bindings, so it is compared with our count without them.
    loop.beyondLlvm = loop.llvm && knowsMore(given_.bindings.empty()
                                                 ? loop.tripCount
                                                 : tripCountOf(function.unbound().of(model.loop())),
                                             *loop.llvm, stockMax);
  }

  std::optional<Nest> nestToSumOver(Workbench &bench, const Site &site) const {
    const llvm::Loop &loop = bench.loopAt(*site.header);
    // A `longjmp` may enter a loop again within one trip of the loop around it.
    if (site.hasTotal && (!site.loop.parent || !callsSetjmp_))
      return Nest{loop.getOutermostLoop()};
    if (site.leaves != nullptr && bench.copy.analyses().hasOnlyLoops())
      return Nest{&bench.loopAt(*site.leaves), &loop};
    return std::nullopt;
  }

  [[nodiscard]] const llvm::Loop &writtenAt(const Site &site) const {
    return *given_.stock.loops().getLoopFor(site.header);
  }

  [[nodiscard]] const llvm::Loop *outermostAt(const Site &site) const {
    return writtenAt(site).getOutermostLoop();
  }

  const Counting &given_;
  const std::vector<Site> &sites_;
  const bool callsSetjmp_ = callsSetjmp(given_.function);
  std::map<Trust, std::vector<Loop>> loops_;
  std::optional<llvm::DominatorTree> tree_;
  bool skipsWork_ = false;
  /// Where the general methods have gained something.
  llvm::SmallPtrSet<const llvm::Loop *, 4> improved_;
  /// Where the file's facts have lost something.
  llvm::SmallPtrSet<const Site *, 4> hindered_;
};

} // namespace

std::vector<Loop> countLoops(const Counting &counting) {
  if (counting.sites.empty())
    return {};
  std::vector<Loop> loops = Passes(counting).loops();
  const bool hasFacts = any(counting.trust & Trust::Declared);
  if (hasFacts)
    listAssumed(counting, loops);
  if (!counting.question.checks)
    return loops;
  if (hasFacts) {
    Counting plain = counting;
    plain.trust &= ~Trust::Declared;
    for (auto [loop, undeclared] : llvm::zip(loops, Passes(plain).loops()))
      loop.checks.undeclared = std::move(undeclared.tripCount);
  }
  checkLoops(counting, loops);
  return loops;
}

} // namespace scevd
