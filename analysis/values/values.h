#pragma once

#include "analysis/bounds/count.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/text.h"
#include "analysis/model/value.h"

namespace scevd {

/// A value of the variable with that name, in its units.
inline std::optional<Formula> toFormula(const Expr &value, const Name &name) {
  return toFormula(quotientOf(value, static_cast<std::int64_t>(name.scale)));
}

/// What the values of one loop are on leaving it.
class ExitValues {
public:
  explicit ExitValues(LoopModel &model);

  /// Fills in `value`, or else `reasons`, `min` and `max`, and `assumptions`. A value that not
  /// every exit sees is given for the exits that do.
  void describe(llvm::Value &value, const Name &name, ExitValue &result);

private:
  /// Returns whether a range is worth seeking, should there be no value.
  bool describeExactly(llvm::Value &value, const Name &name, ExitValue &result);
  void describeRange(llvm::Value &value, const Name &name, ExitValue &result);

  LoopModel &model_;
  /// The runs of the header.
  const Count &trips_;
};

/// Fills in how a value evolves in `loop`, which is null outside all loops.
void describeEvolution(FunctionModel &function, const llvm::Loop *loop, llvm::Value &value,
                       const Name &name, const std::optional<Int> &iteration,
                       ValueEvolution &result);

/// For each loop around an address, from the innermost: how many bytes a trip moves it.
std::vector<std::optional<Expr>> stridesOf(FunctionModel &function, const llvm::Loop &innermost,
                                           llvm::Value &address);

} // namespace scevd
