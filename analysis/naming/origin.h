#pragma once

#include "analysis/ir/vocabulary.h"
#include "analysis/ir/working_copy.h"
#include "analysis/model/answer.h"
#include "analysis/model/question.h"

namespace scevd {

/// A loop as the user sees it.
struct Site {
  /// Its identity and place. With no `header`, also its count.
  Loop loop;
  /// Its header in the written function; null if LLVM sees no loop there.
  const llvm::BasicBlock *header = nullptr;
  /// Whether LLVM sees the same outermost loop around it, and no cycle that is no loop.
  bool hasTotal = false;
  /// The header of the one loop around it, if it lies on a path that leaves that.
  const llvm::BasicBlock *leaves = nullptr;
  /// Whether each of several threads runs all its trips.
  bool isReplicated = false;
};

/// A value that the user can ask about, in the written function.
struct NamedValue {
  Name name;
  llvm::Value *value = nullptr;
  /// The header of the loop in which to follow it; null outside all loops.
  const llvm::BasicBlock *header = nullptr;
  bool usedAfterLoop = false;
  /// As the source writes it; empty for the IR's own.
  std::string type;
};

/// What a pointer leads to, in the names of the parameters and globals: `*p`, `v`, `s->rows`.
struct ObjectName {
  std::string text;
  /// Equal for equal types.
  std::uint64_t type = 0;
};

/// How one function relates to the text that it came from. All that differs between the kinds of
/// input lies behind this.
class Origin {
public:
  virtual ~Origin() = default;

  /// A quick test, to spare most functions all analysis.
  [[nodiscard]] virtual bool mayHaveLoops() const = 0;
  /// Whether a compiler would still move loads out of the loops before it costs anything.
  [[nodiscard]] virtual bool isUnoptimized() const { return false; }
  /// In text order, parents before their children.
  [[nodiscard]] virtual std::vector<Site> sites(const llvm::LoopInfo &loops) const = 0;
  /// The values whose exit values are of interest.
  [[nodiscard]] virtual std::vector<NamedValue>
  valuesLeaving(const llvm::Loop &loop, const llvm::LoopInfo &loops) const = 0;
  /// The values that the question's name or position picks.
  [[nodiscard]] virtual std::vector<NamedValue> find(const Question &question,
                                                     const llvm::LoopInfo &loops) const = 0;

  /// For a value or a block of the written function.
  [[nodiscard]] virtual std::string nameOf(const llvm::Value &value) const = 0;
  [[nodiscard]] virtual std::optional<Range> rangeOf(const llvm::Value &value) const = 0;

  /// An argument, or what a load reads if nothing has changed since the function was entered.
  [[nodiscard]] virtual std::optional<Name> nameOnEntry(const llvm::Value &value) const = 0;
  /// For an argument, or a pointer that is passed to a call. The outermost comes first.
  [[nodiscard]] virtual std::vector<ObjectName> objectsAt(const llvm::Value & /*pointer*/) const {
    return {};
  }
  /// Whether the names in a text mean the same at the loop as on entry to the function, memory
  /// aside.
  [[nodiscard]] virtual bool meansEntryAt(const std::string & /*text*/,
                                          const llvm::Value & /*header*/) const {
    return false;
  }
  /// Whether a loop that is no Site has trips. In the user's source, the compiler has made it.
  [[nodiscard]] virtual bool countsUnlistedLoops() const { return false; }

  [[nodiscard]] virtual std::unique_ptr<Vocabulary> vocabularyFor(WorkingCopy &copy) const = 0;
};

} // namespace scevd
