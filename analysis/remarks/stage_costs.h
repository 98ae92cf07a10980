#pragma once

#include "analysis/cost/costs.h"
#include "analysis/remarks/traced_loops.h"

#include <set>

namespace scevd {

/// Copies functions as `indvars` and the unroller meet them, and costs their loops afterwards. So
/// the pipeline runs as it would unwatched.
class StageCosts {
public:
  StageCosts(const TracedLoops &loops, const std::vector<std::string> &costed)
      : loops_(loops), costed_(costed.begin(), costed.end()) {}

  void see(const llvm::Function &function, Tester tester);

  /// Of the loop's copy in `host` if the pass met that, and else of another. Throws BadQuestion.
  std::vector<Expansion> of(std::size_t loop, const std::string &host, const Question &question);

private:
  struct Snapshot {
    Tester tester;
    std::string function;
    std::unique_ptr<llvm::Module> module;
    std::map<const llvm::BasicBlock *, std::size_t> headers;
    std::optional<std::vector<Expansion>> expansions;
  };

  const std::vector<Expansion> &costsOf(Snapshot &snapshot, const Question &question) const;

  const TracedLoops &loops_;
  std::set<std::string> costed_;
  std::set<std::pair<std::string, Tester>> seen_;
  std::vector<Snapshot> snapshots_;
  /// Indexes of the snapshots that have a loop.
  std::map<std::pair<std::size_t, Tester>, std::vector<std::size_t>> holders_;
};

} // namespace scevd
