#pragma once

#include "analysis/bounds/general.h"
#include "analysis/work/entry_values.h"

namespace scevd {

/// A working copy with all that work asks of it.
struct WorkBench {
  WorkBench(const WorkContext &context, llvm::Function &function, llvm::ArrayRef<Fact> facts,
            WorkingCopy::Outlook outlook)
      : copy(function, nullptr, facts, Trust::All, WorkingCopy::Names::Dropped, outlook),
        words(context.origin, copy, context.calls), rules(copy, words, {}), general(rules),
        informed(copy, words, {}, &general), values(context, rules, words) {}

  /// Of the copy, for a block of the written function.
  [[nodiscard]] llvm::BasicBlock &blockOf(const llvm::Value &written) const {
    return *llvm::cast<llvm::BasicBlock>(copy.copyOf(written));
  }

  WorkingCopy copy;
  WorkVocabulary words;
  FunctionModel rules;
  GeneralMethods general;
  FunctionModel informed;
  EntryValues values;
};

/// How often the loops of a function run in one call of it. Loops and blocks are those of
/// `certain`.
class LoopTrips {
public:
  LoopTrips(WorkContext &context, llvm::Function &function, std::vector<Fact> facts,
            const std::vector<Site> &sites);

  struct Trips {
    Amount total;
    /// Set if each entry has the same count, and `total` is just their sum.
    std::optional<Amount> each;
  };

  const Trips &of(const llvm::Loop &loop);
  /// `block` may be the header of an inner loop, and then stands for the entries into that.
  Amount runsOf(const llvm::BasicBlock &block, const llvm::Loop *loop);
  /// Null for a loop that the compiler has made.
  [[nodiscard]] const Site *siteOf(const llvm::Loop &loop) const;
  /// Stands for a line of the function in a text; see placeStart.
  [[nodiscard]] std::string placeOf(const std::optional<Range> &range) const;

  WorkBench certain;

private:
  Trips find(const llvm::Loop &loop);
  std::optional<Trips> findIn(WorkBench &bench, FunctionModel &model, const llvm::Loop &loop,
                              const Amount &entries);
  std::optional<Amount> amountOf(WorkBench &bench, const Count &count, LoopModel &model);
  Trips unknown(const llvm::Loop &loop, const Amount &entries);

  WorkContext &context_;
  llvm::Function &function_;
  std::vector<Fact> facts_;
  std::map<const llvm::Value *, const Site *> sites_;
  std::optional<WorkBench> hopeful_;
  /// Empty while it is worked out.
  std::map<const llvm::Loop *, std::optional<Trips>> trips_;
  /// Why a count could not be put in terms of the inputs.
  std::optional<Cause> obstacle_;
};

} // namespace scevd
