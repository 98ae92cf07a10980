#pragma once

#include "analysis/work/calls.h"

namespace scevd {

/// Tells where the memory that a working copy reads was last written.
///
/// A write that cannot be ruled out is passed over with a doubt, unless the code shows it.
class EntryMemory {
public:
  EntryMemory(WorkingCopy &copy, const Vocabulary &words, const Calls &calls)
      : copy_(copy), words_(words), calls_(calls) {}

  struct Sources {
    /// Whether it may still hold what it did on entry to the function.
    bool isFromEntry = false;
    std::vector<llvm::StoreInst *> stores;
    Grounds grounds;

    [[nodiscard]] bool isUntouched() const { return isFromEntry && stores.empty(); }
  };

  /// Nothing if the load may read what anything else wrote.
  const std::optional<Sources> &sourcesOf(llvm::LoadInst &load);
  /// The way to a pointer from an argument, a global or a local, through memory that is untouched
  /// or has one store. Adds what that rests on.
  std::optional<Trail> trueTrailOf(llvm::Value &pointer, Grounds &grounds);

  /// What it takes for the string, or the list with links at that offset, to be at `place` as it
  /// was on entry. Nothing if the code shows that it is not.
  std::optional<Grounds> keepsString(llvm::Value &start, const std::string &name,
                                     llvm::Instruction &place);
  std::optional<Grounds> keepsList(std::optional<std::int64_t> link, const std::string &name,
                                   llvm::Instruction &place);
  /// Likewise for all memory.
  std::optional<Grounds> keepsAll(const std::string &name, llvm::Instruction &place);

private:
  enum class Step : std::uint8_t { GoOn, Stop, Fail };

  /// Visits the writers on every path back from `place`. Nothing if one fails, or there are too
  /// many. Otherwise says whether a path reaches the entry.
  std::optional<bool> walkBack(llvm::Instruction &place,
                               llvm::function_ref<Step(llvm::Instruction &)> visit);
  std::optional<Sources> findSources(llvm::LoadInst &load);
  bool spares(llvm::Instruction &writer, llvm::LoadInst &load, Grounds &grounds);
  bool writesNothing(const llvm::Instruction &writer) const;
  bool isShown(llvm::Instruction &writer,
               llvm::function_ref<bool(const Trail &, const Writes::Shown &)> hits);
  [[nodiscard]] Trail inCopy(Trail trail) const;
  [[nodiscard]] const Call *callOf(const llvm::Instruction &writer) const;
  void doubt(Grounds &grounds, const llvm::Instruction &writer, const std::string &memory) const;

  WorkingCopy &copy_;
  const Vocabulary &words_;
  const Calls &calls_;
  std::map<const llvm::LoadInst *, std::optional<Sources>> sources_;
  std::map<const llvm::Instruction *, std::vector<std::pair<Trail, Writes::Shown>>> shown_;
  std::size_t writersSeen_ = 0;
};

} // namespace scevd
