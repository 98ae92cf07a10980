// Which of the source's names stand for a value on entry to a loop.

#include "analysis/input/source/unit/source_origin.h"

#include <map>

namespace scevd {
namespace {

/// Of several names for one value, the one that a reader of the loop knows best comes first.
enum class Rank : std::uint8_t { Bound, Parameter, Memory, Counter, Unmentioned, Own };

class SourceVocabulary final : public Vocabulary {
public:
  SourceVocabulary(const SourceOrigin &origin, WorkingCopy &copy)
      : origin_(origin), notes_(origin.notes()), copy_(copy) {
    std::multimap<const llvm::Value *, const llvm::Value *> added;
    for (const auto &[value, load] : copy.memory().addedFor)
      added.emplace(copy.writtenOf(*load), value);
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
    }
    for (const auto &[_, spelling] : llvm::make_range(spellings_.equal_range(&value))) {
      const std::optional<Name> name = nameIfTrue(*spelling, value, *written, *loop);
      if (name && !spelling->size.empty())
        if (std::optional<Name> size = sizeOfContainer(*spelling, *written, *loop, *name))
          ranked.emplace(Rank::Bound, std::move(*size));
      if (name)
        ranked.emplace(Rank::Memory, *name);
    }
    std::vector<Name> names;
    llvm::append_range(names, llvm::make_second_range(ranked));
    return names;
  }

  [[nodiscard]] std::string describe(const llvm::Value &value) const override {
    const llvm::Value *written = copy_.writtenOf(value);
    return origin_.nameOf(written != nullptr ? *written : value);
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
  [[nodiscard]] const SourceLoop *writtenOf(const llvm::Loop *loop) const {
    return loop != nullptr ? origin_.loopAt(copy_.writtenOf(*loop->getHeader())) : nullptr;
  }

  [[nodiscard]] llvm::Value *copyOf(const ValueRef &reference) const {
    // Numbers need no name, and parsing them takes time.
    const bool isNumber = !reference.index && reference.constant.find('@') == std::string::npos;
    const llvm::Value *written = isNumber ? nullptr : origin_.valueOf(reference);
    return written != nullptr ? copy_.copyOf(*written) : nullptr;
  }

  [[nodiscard]] std::vector<Name> parameterNames(const llvm::Value &value) const {
    for (const auto [index, variable] : llvm::enumerate(notes_.variables))
      if (llvm::isa<llvm::Argument>(value) && variable.isParameter && variable.isValue &&
          variable.wording.text == value.getName())
        return {origin_.nameOfVariable(index)};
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

  [[nodiscard]] std::optional<Name> nameIfTrue(const Spelling &spelling, const llvm::Value &value,
                                               const SourceLoop &written,
                                               const llvm::Loop &loop) const {
    for (const Held &need : spelling.needs) {
      const auto held = std::ranges::find(written.scope, need.variable, &Held::variable);
      if (held == written.scope.end() ||
          (need.value.index && copyOf(need.value) != copyOf(held->value)))
        return std::nullopt;
    }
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

  /// A container's end is its start and `size()` elements.
  [[nodiscard]] std::optional<Name> sizeOfContainer(const Spelling &end, const SourceLoop &written,
                                                    const llvm::Loop &loop, Name size) const {
    for (const Spelling &start : notes_.spellings) {
      if (start.wording.text != end.start)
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
};

} // namespace

std::unique_ptr<Vocabulary> SourceOrigin::vocabularyFor(WorkingCopy &copy) const {
  return std::make_unique<SourceVocabulary>(*this, copy);
}

} // namespace scevd
