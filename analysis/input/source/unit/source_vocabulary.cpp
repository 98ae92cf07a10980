// Which of the source's names stand for a value on entry to a loop.

#include "analysis/input/source/unit/elements.h"
#include "analysis/input/source/unit/pointer_groups.h"
#include "analysis/input/source/unit/source_origin.h"
#include "analysis/ir/tags.h"

#include <map>

namespace scevd {
namespace {

/// Of several names for one value, the one that a reader of the loop knows best comes first.
enum class Rank : std::uint8_t { Bound, Parameter, Memory, Counter, Unmentioned, Own };

bool isStartOf(const Spelling &end, const Spelling &start) {
  return start.wording.text == end.start || start.wording.text == addressText(end.start);
}

/// What the pointers of a group count, at one loop.
///
/// A name that counts elements stands for an address divided by their size. If alignment does not
/// make that whole, one pointer of the group can still be taken so, since moving all of them by the
/// same amount changes no comparison. The others are then whole only if they lie in its array.
struct Units {
  bool areBytes = false;
  /// The name of that one pointer.
  std::string anchor;
  /// Whether they all come from one pointer or one container, by steps of whole elements.
  bool areWhole = false;
};

class SourceVocabulary final : public Vocabulary {
public:
  SourceVocabulary(const SourceOrigin &origin, WorkingCopy &copy)
      : origin_(origin), notes_(origin.notes()), copy_(copy) {
    std::multimap<const llvm::Value *, const llvm::Value *> added;
    for (const auto &[value, load] : copy.memory().addedFor) {
      added.emplace(copy.writtenOf(*load), value);
      if (const llvm::Value *start = storedStartOf(*value))
        added.emplace(copy.writtenOf(*load), start);
    }
    for (const Spelling &spelling : notes_.spellings) {
      const ValueRef load{spelling.reads.back()};
      spellings_.emplace(copyOf(load), &spelling);
      // A counter in memory has a value before its loop, and one on each trip.
      for (const auto &[_, value] : llvm::make_range(added.equal_range(origin.valueOf(load))))
        if (value != copyOf(load))
          spellings_.emplace(value, &spelling);
    }
  }

  [[nodiscard]] std::vector<Name> namesOnEntry(const llvm::Value &value,
                                               const llvm::Loop *loop) const override {
    std::vector<Name> names = namesInOwnUnits(value, loop);
    if (llvm::all_of(names, [](const Name &name) { return name.scale == 1; }))
      return names;
    const PointerGroup *group = groups().of(value);
    const Units units = group != nullptr ? unitsOf(*group, loop) : Units();
    const bool isWhole = group == nullptr || units.areWhole || names.front().text == units.anchor;
    for (Name &name : names) {
      name.restsOnArray =
          name.restsOnArray && !isWhole && !units.areBytes && name.origin == nullptr;
      if (!units.areBytes || name.scale == 1 || name.origin != nullptr)
        continue;
      name.text = addressText(name.text);
      name.scale = 1;
      if (!name.identity.empty())
        name.identity += "/bytes";
    }
    return names;
  }

  [[nodiscard]] std::vector<Name> namesToBind(const llvm::Value &value,
                                              const llvm::Loop *loop) const override {
    std::vector<Name> names = namesOnEntry(value, loop);
    const SourceLoop *written = writtenOf(loop);
    if (written == nullptr)
      return names;
    const auto meansArgument = [&](const Name &name) {
      return origin_.bindings.meansArgument(name.text, written - notes_.loops.data());
    };
    std::erase_if(names, meansArgument);
    llvm::copy_if(parameterNames(value), std::back_inserter(names), meansArgument);
    return names;
  }

  [[nodiscard]] std::vector<Name> namesOverNest(const llvm::Value &value,
                                                const llvm::Loop &loop) const override {
    std::vector<Name> names;
    const SourceLoop *written = writtenOf(&loop);
    if (written == nullptr)
      return names;
    for (const auto &[_, spelling] : llvm::make_range(spellings_.equal_range(&value))) {
      std::optional<Name> name = nameIfTrue(*spelling, value, *written, loop);
      if (name && !spelling->size.empty())
        name = sizeOfContainer(*spelling, *written, loop, *name);
      if (name && nameAll(*name, *spelling, *loop.getOutermostLoop()))
        names.push_back(std::move(*name));
    }
    return names;
  }

  [[nodiscard]] std::string describe(const llvm::Value &value) const override {
    const llvm::Value *written = copy_.writtenOf(value);
    return origin_.nameOf(written != nullptr ? *written : value);
  }

  [[nodiscard]] std::string describeMemory(const llvm::LoadInst &load) const override {
    const llvm::Value *written = copy_.writtenOf(load);
    const auto spelling = llvm::find_if(notes_.spellings, [&](const Spelling &each) {
      return origin_.valueOf({each.reads.back()}) == written;
    });
    if (spelling == notes_.spellings.end() || (isWrittenOut(load) && !hasTag(load, Tag::Inlined)))
      return describe(load);
    if (!spelling->size.empty())
      return spelling->size;
    return spelling->owner.empty() ? spelling->wording.text : spelling->owner;
  }

  [[nodiscard]] std::string shortNameOf(const llvm::Value &value) const override {
    const Place *place = origin_.placeOf(copy_.writtenOf(value));
    return place != nullptr ? place->shortName : "";
  }

  [[nodiscard]] bool isWrittenOut(const llvm::Value &value) const override {
    const Place *place = origin_.placeOf(copy_.writtenOf(value));
    return place != nullptr && !place->text.empty() && !place->isPhrase;
  }

  [[nodiscard]] std::optional<Range> rangeOf(const llvm::Value &value) const override {
    const llvm::Value *written = copy_.writtenOf(value);
    return written != nullptr ? origin_.rangeOf(*written) : std::nullopt;
  }

  [[nodiscard]] const llvm::BasicBlock &bodyOf(const llvm::Loop &loop) const override {
    const SourceLoop *written = writtenOf(&loop);
    return written == nullptr
               ? *loop.getHeader()
               : *llvm::cast<llvm::BasicBlock>(copy_.copyOf(origin_.blockAt(written->body)));
  }

private:
  /// What a counter in memory starts from, if an earlier access gave that and no load was added.
  [[nodiscard]] const llvm::Value *storedStartOf(const llvm::Value &counter) const {
    const auto *phi = llvm::dyn_cast<llvm::PHINode>(&counter);
    const llvm::LoopInfo &loops = copy_.analyses().loops;
    if (phi == nullptr || !loops.isLoopHeader(phi->getParent()))
      return nullptr;
    const llvm::BasicBlock *before = loops.getLoopFor(phi->getParent())->getLoopPreheader();
    const llvm::Value *start = before != nullptr ? phi->getIncomingValueForBlock(before) : nullptr;
    return llvm::isa_and_nonnull<llvm::Argument, llvm::Instruction>(start) &&
                   !copy_.memory().addedFor.contains(start)
               ? start
               : nullptr;
  }

  [[nodiscard]] const SourceLoop *writtenOf(const llvm::Loop *loop) const {
    return loop != nullptr ? origin_.loopAt(copy_.writtenOf(*loop->getHeader())) : nullptr;
  }

  [[nodiscard]] llvm::Value *copyOf(const ValueRef &reference) const {
    // Numbers need no name, and parsing them takes time.
    const bool isNumber = !reference.index && reference.constant.find('@') == std::string::npos;
    const llvm::Value *written = isNumber ? nullptr : origin_.valueOf(reference);
    return written != nullptr ? copy_.copyOf(*written) : nullptr;
  }

  [[nodiscard]] std::vector<Name> namesInOwnUnits(const llvm::Value &value,
                                                  const llvm::Loop *loop) const {
    const SourceLoop *written = writtenOf(loop);
    if (written == nullptr)
      return parameterNames(value);
    std::multimap<Rank, Name> ranked;
    for (const Held &held : written->scope) {
      if (!notes_.variables[held.variable].isValue || copyOf(held.value) != &value)
        continue;
      const Rank rank = rankOf(held.variable, *written, value);
      Name &name = ranked.emplace(rank, origin_.nameOfVariable(held.variable))->second;
      name.isFamiliar = rank != Rank::Own;
      name.isInLoop = rank == Rank::Bound;
      name.isCounter = rank == Rank::Counter || rank == Rank::Own;
    }
    for (const auto &[_, spelling] : llvm::make_range(spellings_.equal_range(&value))) {
      const std::optional<Name> name = nameIfTrue(*spelling, value, *written, *loop);
      if (name && !spelling->size.empty())
        if (std::optional<Name> size = sizeOfContainer(*spelling, *written, *loop, *name))
          ranked.emplace(Rank::Bound, std::move(*size));
      if (name)
        ranked.emplace(Rank::Memory, *name);
    }
    if (llvm::isa<llvm::GlobalVariable>(value))
      for (const Address &address : notes_.addresses)
        if (origin_.valueOf(address.object) == &value)
          ranked.emplace(Rank::Unmentioned, nameFor(address.wording));
    std::vector<Name> names;
    llvm::append_range(names, llvm::make_second_range(ranked));
    return names;
  }

  /// The end of a container is written in terms of its start, so the two are in one group.
  [[nodiscard]] const PointerGroups &groups() const {
    if (groups_)
      return *groups_;
    std::vector<PointerGroups::Pair> tied;
    for (const Spelling &end : notes_.spellings) {
      if (end.size.empty())
        continue;
      for (const Spelling &start : notes_.spellings)
        if (isStartOf(end, start))
          tied.emplace_back(copyOf({start.reads.back()}), copyOf({end.reads.back()}));
    }
    return groups_.emplace(copy_.function(), tied);
  }

  /// Elements of different sizes have only bytes in common.
  [[nodiscard]] const Units &unitsOf(const PointerGroup &group, const llvm::Loop *loop) const {
    const auto [known, isNew] = units_.try_emplace({&group, loop}, Units{group.meetsNumbers});
    Units &units = known->second;
    if (!isNew)
      return units;
    std::optional<std::uint64_t> scale;
    // An offset from another pointer is seldom written by its own name, so it makes a poor anchor.
    for (const bool isOffset : {false, true})
      for (const llvm::Value *member : group.members) {
        if (llvm::isa<llvm::GetElementPtrInst>(member) != isOffset)
          continue;
        const std::vector<Name> names = namesInOwnUnits(*member, loop);
        if (names.empty() || names.front().origin != nullptr)
          continue;
        if (!scale)
          units.anchor = names.front().text;
        scale = scale.value_or(names.front().scale);
        units.areBytes = units.areBytes || names.front().scale != scale;
      }
    units.areWhole = scale && group.stride % *scale == 0 &&
                     llvm::count_if(group.roots, [&](const llvm::Value *root) {
                       const std::vector<Name> names = namesInOwnUnits(*root, loop);
                       return names.empty() || names.front().origin == nullptr;
                     }) == 1;
    return units;
  }

  [[nodiscard]] std::vector<Name> parameterNames(const llvm::Value &value) const {
    if (llvm::isa<llvm::Argument>(value))
      for (std::uint32_t variable = 0; variable < notes_.variables.size(); ++variable)
        if (const llvm::Argument *argument = origin_.argumentOf(variable);
            argument != nullptr && copy_.copyOf(*argument) == &value)
          return {origin_.nameOfVariable(variable)};
    return {};
  }

  [[nodiscard]] Rank rankOf(std::uint32_t variable, const SourceLoop &loop,
                            const llvm::Value &value) const {
    const auto mentioned = std::ranges::find(loop.variables, variable, &LoopVariable::variable);
    const bool isMentioned = mentioned != loop.variables.end();
    if (isMentioned && mentioned->isOwn)
      return Rank::Own;
    if (isMentioned && !mentioned->changes)
      return Rank::Bound;
    if (notes_.variables[variable].isParameter && llvm::isa<llvm::Argument>(value))
      return Rank::Parameter;
    return isMentioned ? Rank::Counter : Rank::Unmentioned;
  }

  /// Whether the value is what a counter in memory held before a loop around this one changed it.
  [[nodiscard]] bool isStartOfOuterCounter(const llvm::Value &value, const llvm::Loop &loop) const {
    const auto &added = copy_.memory().addedFor;
    return llvm::isa<llvm::LoadInst>(value) && added.contains(&value) &&
           llvm::any_of(value.users(), [&](const llvm::User *user) {
             const auto *counter = llvm::dyn_cast<llvm::PHINode>(user);
             const llvm::Loop *outer = counter != nullptr
                                           ? copy_.analyses().loops.getLoopFor(counter->getParent())
                                           : nullptr;
             return added.contains(counter) && outer != nullptr && outer != &loop &&
                    outer->contains(&loop) && outer->getHeader() == counter->getParent();
           });
  }

  [[nodiscard]] std::optional<Name> nameIfTrue(const Spelling &spelling, const llvm::Value &value,
                                               const SourceLoop &written,
                                               const llvm::Loop &loop) const {
    if (spelling.wording.text.empty() ||
        llvm::is_contained(spelling.hiddenAt, &written - notes_.loops.data()))
      return std::nullopt;
    for (const Held &need : spelling.needs) {
      const auto held = std::ranges::find(written.scope, need.variable, &Held::variable);
      if (held == written.scope.end() ||
          (need.value.index && copyOf(need.value) != copyOf(held->value)))
        return std::nullopt;
    }
    if (isStartOfOuterCounter(value, loop))
      return std::nullopt;
    Name name = nameFor(spelling.wording);
    name.identity = spelling.identity;
    name.range = notes_.places[spelling.reads.back()].range;
    for (const std::uint32_t read : spelling.reads) {
      const auto &load = *llvm::cast<llvm::LoadInst>(origin_.valueOf({read}));
      bool usedTypes = false;
      if (!copy_.holdsOnEntry(load, read == spelling.reads.back() ? value : *copyOf({read}), loop,
                              usedTypes))
        return std::nullopt;
      if (usedTypes)
        name.restsOnTypes = &copy_.cloneOf(load);
    }
    return name;
  }

  /// Puts `[*]` for the variables that differ from what they were on entry to the nest. Fails
  /// unless there are some, and all of them only pick an element.
  bool nameAll(Name &name, const Spelling &spelling, const llvm::Loop &nest) const {
    const SourceLoop *written = writtenOf(&nest);
    if (written == nullptr || llvm::is_contained(spelling.hiddenAt, written - notes_.loops.data()))
      return false;
    const std::string one = name.text;
    for (const Held &need : spelling.needs) {
      const auto held = std::ranges::find(written->scope, need.variable, &Held::variable);
      const bool isInScope = held != written->scope.end();
      if (isInScope && (!need.value.index || copyOf(need.value) == copyOf(held->value)))
        continue;
      const std::string &variable = notes_.variables[need.variable].wording.text;
      std::optional<std::string> all = overSubscripts(name.text, variable);
      if (!all && isInScope && stepsThroughArray(*copyOf(need.value), nest))
        all = overPointer(name.text, variable);
      if (!all)
        return false;
      name.text = *all;
    }
    return name.text != one;
  }

  static bool stepsThroughArray(const llvm::Value &pointer, const llvm::Loop &loop) {
    const auto *phi = llvm::dyn_cast<llvm::PHINode>(&pointer);
    if (phi == nullptr || phi->getParent() != loop.getHeader() || loop.getLoopLatch() == nullptr)
      return false;
    const auto *next =
        llvm::dyn_cast<llvm::GetElementPtrInst>(phi->getIncomingValueForBlock(loop.getLoopLatch()));
    return next != nullptr && next->getPointerOperand() == phi && next->hasAllConstantIndices();
  }

  /// A container's end is its start and `size()` elements.
  [[nodiscard]] std::optional<Name> sizeOfContainer(const Spelling &end, const SourceLoop &written,
                                                    const llvm::Loop &loop, Name size) const {
    for (const Spelling &start : notes_.spellings) {
      if (!isStartOf(end, start))
        continue;
      size.origin = copyOf({start.reads.back()});
      if (!nameIfTrue(start, *size.origin, written, loop))
        continue;
      size.text = end.size;
      size.identity += "/size";
      return size;
    }
    return std::nullopt;
  }

  const SourceOrigin &origin_;
  const SourceNotes &notes_;
  WorkingCopy &copy_;
  /// By the value that their load became.
  std::multimap<const llvm::Value *, const Spelling *> spellings_;
  mutable std::optional<PointerGroups> groups_;
  mutable std::map<std::pair<const PointerGroup *, const llvm::Loop *>, Units> units_;
};

} // namespace

std::unique_ptr<Vocabulary> SourceOrigin::vocabularyFor(WorkingCopy &copy) const {
  return std::make_unique<SourceVocabulary>(*this, copy);
}

} // namespace scevd
