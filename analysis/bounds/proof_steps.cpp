#include "analysis/bounds/proof_steps.h"

#include "analysis/formula/text.h"

#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

constexpr std::size_t mostInvariants = 3;

/// A counter and the value that it starts from often have one name.
bool hasDistinctNames(const Expr &value) {
  std::set<std::string> names;
  return llvm::all_of(value.terms(), [&](const Term &term) {
    return names.insert(term.atom->symbol->variable.name).second;
  });
}

/// Tells one ranking function at the header of one loop.
class Teller {
public:
  Teller(const System &system, const llvm::Loop &loop, const Vocabulary &words)
      : system_(system), loop_(loop), words_(words) {}

  [[nodiscard]] ProofStep stepOf(const Ranking &ranking, const llvm::Loop &region) const {
    const std::size_t place = *system_.placeOf(loop_);
    const Expr &function = ranking.function.at(place);
    if (ranking.firstPhase)
      return {"multiphase",
              textOf(*ranking.firstPhase) + " falls on every trip. Once that is below 1, " +
                  textOf(function) + " falls too, and it is at least 0.",
              range()};
    const bool ranksAll = llvm::all_of(llvm::enumerate(system_.transitions), [&](const auto &each) {
      return !each.value().isBackEdge || each.value().to != place ||
             llvm::is_contained(ranking.ranked, each.index());
    });
    const bool isInBytes = llvm::any_of(function.terms(), [&](const Term &term) {
      return system_.variables[term.atom->symbol->id].isAddress();
    });
    std::string text = textOf(function) + (isInBytes ? ", in bytes," : "") + " falls by " +
                       decimal(ranking.step) + " or more on " +
                       (ranksAll ? "every trip" : "some trips") +
                       (&loop_ == &region ? "" : " of " + words_.describe(*loop_.getHeader())) +
                       ", and is at least 1" + (ranksAll ? "." : " on those.");
    std::set<std::string> rises;
    for (const Ranking::Rise &rise : ranking.rises)
      rises.insert((rise.resets ? "set it to at most " : "add at most ") + textOf(rise.amount));
    if (!rises.empty())
      text += " Trips that are counted otherwise " + llvm::join(rises, ", or ") + ".";
    else if (!ranksAll || &loop_ != &region)
      text += &loop_ == &region ? " No trip raises it." : " Nothing in the loops around raises it.";
    return {"ranking-function", text, range()};
  }

  /// Those that relate a counter to the function's variables.
  [[nodiscard]] std::optional<ProofStep> invariantsFor(const Ranking &ranking) const {
    const std::size_t place = *system_.placeOf(loop_);
    std::vector<std::string> texts;
    for (const Expr &invariant : system_.places[place].invariants) {
      const auto isUsed = [&](const Term &term) {
        return system_.variables[term.atom->symbol->id].owner != nullptr &&
               ranking.function.at(place).factorOf(*term.atom) != 0;
      };
      if (const Expr shown = named(invariant); llvm::any_of(invariant.terms(), isUsed) &&
                                               isShowable(shown) && hasDistinctNames(shown) &&
                                               texts.size() < mostInvariants)
        texts.push_back(inequalityText(shown));
    }
    if (texts.empty())
      return std::nullopt;
    return ProofStep{"invariant", "At the start of each trip, " + llvm::join(texts, " and ") + ".",
                     range()};
  }

private:
  [[nodiscard]] std::optional<Range> range() const {
    return words_.rangeOf(*loop_.getHeader()->getTerminator());
  }

  [[nodiscard]] Expr named(const Expr &value) const {
    return value.mapAtoms([&](const AtomPtr &atom) {
      const System::Variable &variable = system_.variables[atom->symbol->id];
      Symbol symbol = *atom->symbol;
      if (variable.isEndOfScan())
        symbol.variable.name = "(the string's end)";
      if (variable.value == nullptr)
        return Expr(symbol);
      const std::vector<Name> names = words_.namesOnEntry(*variable.value, &loop_);
      if (variable.owner == &loop_)
        symbol.variable.name = words_.describe(*variable.value);
      else if (!names.empty() && names.front().origin == nullptr)
        symbol.variable.name = names.front().text;
      return Expr(symbol);
    });
  }

  [[nodiscard]] std::string textOf(const Expr &value) const {
    const std::optional<Formula> formula = toFormula(named(value));
    return formula ? formula->text : "a sum of the loop's values";
  }

  const System &system_;
  const llvm::Loop &loop_;
  const Vocabulary &words_;
};

} // namespace

ProofStep stepOf(const Limit &limit, const ExitTest &test, const Vocabulary &words) {
  const std::optional<Formula> passes = toFormula(limit.passes);
  const bool isWritten = words.rangeOf(test.place()).has_value();
  std::string text = (isWritten ? "The test " + words.describe(test.place()) : "Its test") +
                     " lets the loop go on";
  if (passes)
    text += (limit.kind == Limit::Kind::Exactly ? " " : " at most ") + passes->text + " times";
  return {std::string(limit.rule.name), text + ": " + std::string(limit.rule.cause) + ".",
          words.rangeOf(test.place())};
}

ProofStep stepOf(const Cap &cap, const Vocabulary &words) {
  const std::optional<Formula> rounds = toFormula(cap.rounds);
  const auto access = std::ranges::find(cap.premises, Premise::Kind::InBounds, &Premise::kind);
  return {std::string(cap.rule.name),
          (rounds ? "At most " + rounds->text : "Only so many") +
              " trips can go round: " + std::string(cap.rule.cause) + ".",
          access != cap.premises.end() ? words.rangeOf(*access->subject) : std::nullopt};
}

std::optional<ProofStep> stepOfEntry(llvm::ArrayRef<Expr> facts) {
  std::vector<std::string> texts;
  for (const Expr &fact : facts)
    if (isShowable(fact) && !fact.isConstant())
      texts.push_back(inequalityText(fact));
  if (texts.empty())
    return std::nullopt;
  return ProofStep{"invariant",
                   "By what the other loops do, " + llvm::join(texts, " and ") + " on entry."};
}

std::vector<ProofStep> stepsOf(const System &system, llvm::ArrayRef<Ranking> rankings,
                               const llvm::Loop &loop, const llvm::Loop &region,
                               const Vocabulary &words) {
  std::vector<ProofStep> steps;
  for (const Ranking &ranking : rankings) {
    const auto placeOf = [&](std::size_t edge) {
      return system.places[system.transitions[edge].to].loop;
    };
    const bool ranksLoop = llvm::is_contained(llvm::map_range(ranking.ranked, placeOf), &loop);
    const Teller teller(system, ranksLoop ? loop : *placeOf(ranking.ranked.front()), words);
    const std::optional<ProofStep> invariants = teller.invariantsFor(ranking);
    if (invariants && std::ranges::count(steps, invariants->text, &ProofStep::text) == 0)
      steps.push_back(*invariants);
    steps.push_back(teller.stepOf(ranking, region));
  }
  return steps;
}

} // namespace scevd
