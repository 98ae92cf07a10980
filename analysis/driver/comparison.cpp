#include "analysis/driver/comparison.h"

#include "analysis/formula/text.h"

#include <llvm/ADT/StringExtras.h>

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
      text += '\n' + std::string(spellingOf(assumption.code)) + assumption.condition.value_or("");
  return text;
}

/// Lists `assumption` for each part that `plain`, which was found without it, does not have.
template <class Count> bool noteIn(Count &count, const Count &plain, Assumption assumption) {
  std::vector<std::string> parts;
  const auto compare = [&](const std::string &part, std::string text, std::string other) {
    if (!text.empty() && claimOf(std::move(text), part, count.assumptions) !=
                             claimOf(std::move(other), part, plain.assumptions))
      parts.push_back(part);
  };
  compare("exact", textOf(count.exact), textOf(plain.exact));
  compare("max", textOf(count.max), textOf(plain.max));
  if constexpr (requires { count.constantMax; })
    compare("constantMax", count.constantMax.value_or(""), plain.constantMax.value_or(""));
  bool differs = false;
  if constexpr (std::is_same_v<Count, TripCount>)
    differs = count.kind != plain.kind || count.multiple != plain.multiple;
  if (!differs && parts.empty())
    return false;
  assumption.appliesTo = std::move(parts);
  count.assumptions.push_back(std::move(assumption));
  return true;
}

/// Whether anything differs.
bool noteIn(Loop &loop, const Loop &plain, const Assumption &assumption) {
  bool differs = noteIn(loop.tripCount, plain.tripCount, assumption);
  differs |= noteIn(loop.total, plain.total, assumption);
  for (std::size_t i = 0; i < loop.exits.size(); ++i)
    differs |=
        noteIn(loop.exits[i], i < plain.exits.size() ? plain.exits[i] : ExitCount(), assumption);
  return differs;
}

} // namespace

bool keepTheBetter(Loop &wider, const Loop &narrower) {
  const bool takesCount = saysLess(wider.tripCount, narrower.tripCount);
  if (takesCount) {
    wider.tripCount = narrower.tripCount;
    wider.exits = narrower.exits;
    wider.beyondLlvm = narrower.beyondLlvm;
  }
  const bool takesTotal =
      (narrower.total.exact && !wider.total.exact) || (narrower.total.max && !wider.total.max);
  if (takesTotal)
    wider.total = narrower.total;
  return takesCount || takesTotal;
}

void noteWholeProgram(Loop &inProgram, const Loop &inFile) {
  noteIn(
      inProgram, inFile,
      {.code = Code::WholeProgram, .text = "Assumes that the files given are the whole program."});
}

void noteModels(Loop &loop) {
  const auto note = [](auto &count) {
    if (count.max && std::ranges::count(count.assumptions, Code::Library, &Assumption::code) == 0)
      noteIn(count, {}, {Code::Library, "Assumes that the containers do what the standard says."});
  };
  note(loop.tripCount);
  note(loop.total);
  std::ranges::for_each(loop.exits, note);
}

void notePrivateVolatiles(Loop &loop, const std::vector<std::string> &names) {
  if (names.empty())
    return;
  const Assumption assumption{Code::PrivateVolatile,
                              "Assumes that only this function changes its volatile " +
                                  llvm::join(names, " and ") + "."};
  noteIn(loop, {}, assumption);
  if (loop.checks.undeclared)
    noteIn(*loop.checks.undeclared, {}, assumption);
}

bool addsTo(Loop loop, const Loop &plain) {
  keepTheBetter(loop, plain);
  return noteIn(loop, plain, {});
}

void noteTrust(Loop &trusting, const Loop &wary, const std::vector<Assumption> &assumptions) {
  if (wary.tripCount.hangsFor && !addsTo(trusting, wary)) {
    trusting = wary;
    return;
  }
  keepTheBetter(trusting, wary);
  for (const Assumption &assumption : assumptions)
    noteIn(trusting, wary, assumption);
}

void noteTrust(ExitValue &trusting, const ExitValue &wary,
               const std::vector<Assumption> &assumptions) {
  const bool addsRange =
      (trusting.min || trusting.max) &&
      (textOf(trusting.min) != textOf(wary.min) || textOf(trusting.max) != textOf(wary.max));
  if (wary.value || ((wary.min || wary.max) && !trusting.value && !addsRange))
    trusting = wary;
  else if (trusting.value || addsRange)
    llvm::append_range(trusting.assumptions, assumptions);
}

void noteTrust(ValueEvolution &trusting, const ValueEvolution &wary,
               const std::vector<Assumption> &assumptions) {
  const auto claimsOf = [](const ValueEvolution &value) {
    const ValueBounds bounds = value.bounds.value_or(ValueBounds());
    return std::tuple(value.kind, textOf(value.start), textOf(value.step), bounds.min, bounds.max,
                      textOf(value.atIteration), textOf(value.exitValue));
  };
  if (claimsOf(trusting) == claimsOf(wary))
    trusting = wary;
  else
    llvm::append_range(trusting.assumptions, assumptions);
}

} // namespace scevd
