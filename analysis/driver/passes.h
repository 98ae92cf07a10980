#pragma once

#include "analysis/bounds/lift/lifter.h"
#include "analysis/driver/knowledge.h"
#include "analysis/ir/stock.h"
#include "analysis/model/question.h"
#include "analysis/naming/origin.h"

namespace scevd {

/// A function, and a question about it.
struct Counting {
  llvm::Function &function;
  const std::string &name;
  const Origin &origin;
  StockEvolution &stock;
  const std::vector<Site> &sites;
  const Question &question;
  const BoundValues &bindings;
  const Knowledge &known;
  /// All that an answer may take on trust.
  Trust trust;
};

/// The answer for each site. It lists the trust and the scope that it could not do without.
std::vector<Loop> countLoops(const Counting &counting);

} // namespace scevd
