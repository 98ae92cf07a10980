#pragma once

#include "analysis/model/question.h"

#include <llvm/Support/CommandLine.h>

#include <vector>

namespace scevd {

/// Puts ScalarEvolution's process-wide limits in force for as long as it lives.
class LimitScope {
public:
  /// Throws BadQuestion for a name that is no such limit.
  explicit LimitScope(const Limits &limits);
  ~LimitScope();
  LimitScope(const LimitScope &) = delete;
  LimitScope &operator=(const LimitScope &) = delete;

private:
  std::vector<std::pair<llvm::cl::opt<unsigned> *, unsigned>> previous_;
};

} // namespace scevd
