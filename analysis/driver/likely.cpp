#include "analysis/driver/likely.h"

#include "analysis/bounds/plain.h"
#include "analysis/bounds/sums/choice.h"
#include "analysis/causes/diagnosis.h"
#include "analysis/formula/text.h"
#include "analysis/ir/tags.h"

namespace scevd {
namespace {

using Kind = Premise::Kind;

/// The readers whose hopes the test rests on.
llvm::ArrayRef<const llvm::Instruction *> readersBehind(const ExitTest &test,
                                                        const WorkingCopy &copy) {
  const auto &all = copy.memory().restsOnHopes;
  for (const llvm::Value *subject :
       {&test.place(), static_cast<const llvm::Value *>(test.block->getTerminator())})
    if (const auto found = all.find(subject);
        found != all.end() && (subject == &test.place() || test.wholeBranch))
      return found->second;
  return {};
}

/// Gathers what one likely answer rests on.
class Doubts {
public:
  explicit Doubts(FunctionModel &function) : function_(function), words_(function.words) {}

  /// The hopes behind its exits that have a limit. Writers around it count only if it has none.
  void addExitsOf(const llvm::Loop &loop) {
    std::vector<Hope> all;
    for (const Exit &exit : function_.of(loop).exits())
      if (!exit.limits.empty())
        llvm::copy_if(
            function_.copy.memory().hopes, std::back_inserter(all), [&](const Hope &each) {
              return llvm::is_contained(readersBehind(exit.test, function_.copy), each.reader);
            });
    const auto isOutside = [&](const Hope &each) { return !loop.contains(each.writer); };
    if (!llvm::all_of(all, isOutside))
      std::erase_if(all, isOutside);
    // The bound itself comes before the pointers that lead to it.
    for (const bool isWay : {false, true})
      llvm::copy_if(all, std::back_inserter(hopes_),
                    [&](const Hope &each) { return isOnTheWay(each) == isWay; });
  }

  void add(const Premises &premises) {
    for (const Premise &premise : premises) {
      if (premise.kind == Kind::Unchanged)
        hopes_.push_back({llvm::cast<llvm::Instruction>(premise.subject), premise.reader});
      else if (premise.kind == Kind::Acyclic && cycles_.empty())
        addOnce(cycles_, {Code::Cycle, "the list " + std::string(premise.otherwise),
                          words_.rangeOf(*premise.subject)});
      else if (premise.kind == Kind::Condition && premise.holds)
        addOnce(conditions_, {Code::Condition,
                              inequalityText(*premise.holds) + " is false",
                              words_.rangeOf(*premise.subject),
                              {inequalityText(*premise.holds)},
                              failsOnlyNearLimit(*premise.holds)});
    }
  }

  /// Empty if it took no hope. Each writer is named once.
  [[nodiscard]] std::vector<Doubt> list() const {
    std::vector<Doubt> all;
    llvm::SmallPtrSet<const llvm::Instruction *, 8> named;
    for (const Hope &hope : hopes_) {
      if (!named.insert(hope.writer).second)
        continue;
      Doubt doubt = doubtOf(hope);
      const auto isOfSameWriter = [&](const Doubt &each) {
        return each.text == doubt.text || (each.range && each.range == doubt.range);
      };
      if (llvm::any_of(all, isOfSameWriter))
        continue;
      if (all.size() == mostDoubts) {
        doubt.quoted = {doubt.quoted.back()};
        doubt.text = "something else in the loop changes " + doubt.quoted.back();
        all.push_back(std::move(doubt));
        break;
      }
      all.push_back(std::move(doubt));
    }
    llvm::append_range(all, cycles_);
    if (!all.empty()) // They are the greater risk.
      all.insert(all.begin(), conditions_.begin(), conditions_.end());
    return all;
  }

private:
  static bool isOnTheWay(const Hope &hope) {
    return hope.reader->getType()->isPointerTy() && !hasTag(*hope.reader, Tag::Cell);
  }

  static void addOnce(std::vector<Doubt> &doubts, Doubt doubt) {
    if (std::ranges::count(doubts, doubt.text, &Doubt::text) == 0)
      doubts.push_back(std::move(doubt));
  }

  /// What is read byte by byte is a string.
  [[nodiscard]] std::string memoryReadBy(const llvm::Instruction &reader) const {
    const auto *load = llvm::dyn_cast<llvm::LoadInst>(&reader);
    return load != nullptr ? words_.describeMemory(*load) : words_.describe(*reader.getOperand(0));
  }

  [[nodiscard]] Doubt doubtOf(const Hope &hope) const {
    const llvm::Instruction &writer = *hope.writer;
    const std::string callee = isPartOfCall(writer) ? words_.shortNameOf(writer) : "";
    const std::string memory = memoryReadBy(*hope.reader);
    Doubt doubt{codeOfChangeBy(writer),
                (callee.empty() ? words_.describe(writer) : callee) + " changes " + memory,
                words_.rangeOf(writer),
                {callee, memory}};
    std::erase(doubt.quoted, "");
    return doubt;
  }

  FunctionModel &function_;
  const Vocabulary &words_;
  std::vector<Hope> hopes_;
  std::vector<Doubt> cycles_;
  std::vector<Doubt> conditions_;
};

/// How far a hopeful count can be believed. Nobody tests on each trip what cannot change, so a test
/// that only a hope keeps the same shows that hope to be false.
enum class Belief : std::uint8_t { None, Bound, Exact };

Belief beliefIn(LoopModel &model) {
  Belief belief = Belief::Exact;
  for (const Exit &exit : model.exits()) {
    const std::optional<Comparison> &stay = exit.test.stay;
    if (exit.limits.empty() || readersBehind(exit.test, model.function().copy).empty())
      continue;
    const auto isFixed = [&](llvm::Value *side) {
      const std::optional<Derived> closed = model.onTrip(*side, Sign::Signed);
      return closed && model.lifter().isFixed(closed->value);
    };
    if (exit.find(Limit::Kind::Never) != nullptr)
      belief = std::min(belief, Belief::Bound);
    else if (!stay || (isFixed(stay->left) && isFixed(stay->right)))
      return Belief::None;
  }
  return belief;
}

template <class Proved>
std::optional<Likely> likelyOf(Count count, Belief belief, const Proved &proved, Doubts doubts) {
  const std::optional<Formula> max = count.max ? toFormula(count.max->value) : std::nullopt;
  const std::optional<Formula> exact =
      count.exact && belief == Belief::Exact ? toFormula(count.exact->value) : std::nullopt;
  if (!max || belief == Belief::None || proved.exact || (proved.max && !exact))
    return std::nullopt;
  doubts.add(count.max->premises);
  if (exact)
    doubts.add(count.exact->premises);
  Likely likely{exact, *max, std::nullopt, doubts.list()};
  if (count.ceiling && !count.ceiling->premises.hasCondition())
    likely.constantMax = decimal(count.ceiling->value.offset());
  return likely.unless.empty() ? std::nullopt : std::optional(likely);
}

} // namespace

bool mayBeLikely(const Loop &loop) {
  const TripCount &count = loop.tripCount;
  const auto isAboutWrites = [&](const Reason &reason) {
    return reason.code == Code::AliasedBound || reason.code == Code::CallMayChangeBound ||
           (!count.max &&
            (reason.code == Code::MemoryDependent || reason.code == Code::CallResult));
  };
  return !count.exact && count.kind != CountKind::Endless &&
         (count.max ? !count.reasons.empty() && llvm::all_of(count.reasons, isAboutWrites)
                    : llvm::any_of(count.reasons, isAboutWrites));
}

void addLikely(Loop &loop, Workbench &hopeful, const llvm::Loop &natural,
               const std::optional<Nest> &nest) {
  FunctionModel &function = hopeful.model;
  LoopModel &model = function.of(natural);
  Doubts doubts(function);
  doubts.addExitsOf(natural);
  Belief belief = beliefIn(model);
  loop.tripCount.likely =
      likelyOf(inPlainWords(countRuns(model, hopeful.words->bodyOf(natural)), model), belief,
               loop.tripCount, doubts);
  if (!loop.parent) {
    loop.total.likely = nest ? loop.tripCount.likely : std::nullopt;
    return;
  }
  if (!nest || loop.total.exact || (!loop.tripCount.max && !loop.tripCount.likely))
    return;
  for (const llvm::Loop *around = nest->loop; around != &natural;) {
    doubts.addExitsOf(*around);
    belief = std::min(belief, beliefIn(function.of(*around)));
    const auto inner = llvm::find_if(*around, [&](auto *each) { return each->contains(&natural); });
    around = inner != around->end() ? *inner : &natural;
  }
  loop.total.likely =
      likelyOf(inPlainWords(bestTotal(function, natural, *nest).count, function.of(*nest->loop)),
               belief, loop.total, doubts);
}

} // namespace scevd
