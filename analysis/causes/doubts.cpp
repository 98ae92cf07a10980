#include "analysis/causes/doubts.h"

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

bool isOnTheWay(const Hope &hope) {
  return hope.reader->getType()->isPointerTy() && !hasTag(*hope.reader, Tag::Cell);
}

void addOnce(std::vector<Doubt> &doubts, Doubt doubt) {
  if (std::ranges::count(doubts, doubt.text, &Doubt::text) == 0)
    doubts.push_back(std::move(doubt));
}

/// What is read byte by byte is a string.
std::string memoryReadBy(const llvm::Instruction &reader, const Vocabulary &words) {
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&reader);
  return load != nullptr ? words.describeMemory(*load) : words.describe(*reader.getOperand(0));
}

} // namespace

void Doubts::addExitsOf(const llvm::Loop &loop) {
  std::vector<Hope> all;
  for (const Exit &exit : function_.of(loop).exits())
    if (!exit.limits.empty())
      llvm::copy_if(function_.copy.memory().hopes, std::back_inserter(all), [&](const Hope &each) {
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

void Doubts::add(const Premises &premises) {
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

std::vector<Doubt> Doubts::list() const {
  std::vector<Doubt> all;
  llvm::SmallPtrSet<const llvm::Instruction *, 8> named;
  for (const Hope &hope : hopes_) {
    if (!named.insert(hope.writer).second)
      continue;
    Doubt doubt = doubtOf(*hope.writer, memoryReadBy(*hope.reader, words_), words_);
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

Doubt doubtOf(const llvm::Instruction &writer, const std::string &memory, const Vocabulary &words) {
  const std::string callee = isPartOfCall(writer) ? words.shortNameOf(writer) : "";
  Doubt doubt{codeOfChangeBy(writer),
              (callee.empty() ? words.describe(writer) : callee) + " changes " + memory,
              words.rangeOf(writer),
              {callee, memory}};
  std::erase(doubt.quoted, "");
  return doubt;
}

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

} // namespace scevd
