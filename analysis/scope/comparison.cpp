#include "analysis/scope/comparison.h"

#include "analysis/formula/text.h"

namespace scevd {
namespace {

int rankOf(CountKind kind) {
  return kind == CountKind::Unknown ? 0 : (kind == CountKind::Bounded ? 1 : 2);
}

bool saysLess(const TripCount &count, const TripCount &other) {
  if (rankOf(count.kind) != rankOf(other.kind))
    return rankOf(count.kind) < rankOf(other.kind);
  return count.kind != CountKind::Endless && other.constantMax &&
         (!count.constantMax ||
          parseDecimal(*other.constantMax) < parseDecimal(*count.constantMax));
}

std::string textOf(const std::optional<Formula> &formula) { return formula ? formula->text : ""; }

/// A claim with what it assumes.
std::string claimOf(std::string text, const std::string &part,
                    const std::vector<Assumption> &assumptions) {
  for (const Assumption &assumption : assumptions)
    if (!text.empty() && std::ranges::count(assumption.appliesTo, part) > 0)
      text += '\n' + assumption.text;
  return text;
}

template <class Count> void noteIn(Count &count, const Count &inFile) {
  std::vector<std::string> parts;
  const auto compare = [&](const std::string &part, std::string text, std::string other) {
    if (!text.empty() && claimOf(std::move(text), part, count.assumptions) !=
                             claimOf(std::move(other), part, inFile.assumptions))
      parts.push_back(part);
  };
  compare("exact", textOf(count.exact), textOf(inFile.exact));
  compare("max", textOf(count.max), textOf(inFile.max));
  bool differs = false;
  if constexpr (std::is_same_v<Count, TripCount>) {
    compare("constantMax", count.constantMax.value_or(""), inFile.constantMax.value_or(""));
    differs = count.kind != inFile.kind || count.multiple != inFile.multiple;
  }
  if (differs || !parts.empty())
    count.assumptions.push_back({.code = "whole-program",
                                 .text = "Assumes that the files given are the whole program.",
                                 .appliesTo = std::move(parts)});
}

} // namespace

void keepTheBetter(Loop &wider, const Loop &narrower) {
  if (saysLess(wider.tripCount, narrower.tripCount)) {
    wider.tripCount = narrower.tripCount;
    wider.exits = narrower.exits;
    wider.beyondLlvm = narrower.beyondLlvm;
  }
  if ((narrower.total.exact && !wider.total.exact) || (narrower.total.max && !wider.total.max))
    wider.total = narrower.total;
}

void noteWholeProgram(Loop &inProgram, const Loop &inFile) {
  noteIn(inProgram.tripCount, inFile.tripCount);
  noteIn(inProgram.total, inFile.total);
  for (std::size_t i = 0; i < inProgram.exits.size(); ++i)
    noteIn(inProgram.exits[i], i < inFile.exits.size() ? inFile.exits[i] : ExitCount());
}

} // namespace scevd
