#pragma once

// The rules that follow a gap from trip to trip, for tests that have no closed form. Each is in the
// file of its name, with its proof.

#include "analysis/bounds/motion/gap.h"

namespace scevd {

std::optional<Limit> limitByDivision(const TestFacts &test, const Motion &motion);
std::optional<Limit> limitByGrowth(const TestFacts &test, const Motion &motion);
std::optional<Limit> limitByShiftingOut(const TestFacts &test, const Motion &motion);
std::optional<Limit> limitByLowestBit(const TestFacts &test, const Motion &motion);
std::optional<Limit> limitByHalving(const TestFacts &test, const Motion &motion);
std::optional<Limit> limitByVaryingStep(const TestFacts &test, const Motion &motion);

inline Limit::Kind kindFor(const Gap &gap) {
  return gap.isExact ? Limit::Kind::Exactly : Limit::Kind::AtMost;
}

} // namespace scevd
