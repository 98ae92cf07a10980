#include "analysis/bounds/ranking/functions.h"

#include "analysis/bounds/ranking/synthesis.h"

#include <llvm/Analysis/LoopInfo.h>

namespace scevd {
namespace {

using Transition = System::Transition;
using Form = Synthesis::Form;

Form after(const Synthesis::Template &unknown, const Transition &transition) {
  return unknown.at([&](const Expr &symbol) { return transition.after(symbol); });
}

} // namespace

RankingSearch::RankingSearch(const System &system, const Nest &region, Budget &budget)
    : system_(system), budget_(budget) {
  const auto isInside = [&](std::size_t place) {
    return region.contains(system.places[place].loop);
  };
  for (const auto [index, transition] : llvm::enumerate(system.transitions))
    if (isInside(transition.from) && isInside(transition.to) &&
        (transition.isBackEdge || system.places[transition.to].loop != region.loop))
      all.insert(index);
  for (const unsigned index : system.places[*system.placeOf(*region.loop)].variables) {
    const System::Variable &variable = system.variables[index];
    // One that a place has no room for comes back as an arbitrary value.
    if (variable.owner != region.loop && llvm::all_of(all, [&](std::size_t each) {
          const auto &updates = system.transitions[each].updates;
          return updates.contains(index) && updates.at(index) == variable.symbol;
        }))
      fixed_.push_back(variable.symbol);
  }
}

const Polyhedron &RankingSearch::contextOf(std::size_t transition) {
  if (!contexts_.contains(transition))
    contexts_.emplace(transition, system_.contextOf(system_.transitions[transition],
                                                    Polyhedron::Types::Narrow, budget_));
  return contexts_.at(transition);
}

std::vector<Expr> RankingSearch::symbolsAt(std::size_t place) const {
  std::vector<Expr> symbols;
  for (const unsigned variable : system_.places[place].variables)
    symbols.push_back(system_.variables[variable].symbol);
  return symbols;
}

std::optional<Ranking> RankingSearch::synthesize(const Transitions &ranked,
                                                 const Transitions &kept) {
  Synthesis synthesis;
  std::map<std::size_t, Synthesis::Template> unknowns;
  for (const std::size_t index : kept) {
    const Transition &transition = system_.transitions[index];
    for (const std::size_t place : {transition.from, transition.to})
      if (!unknowns.contains(place))
        unknowns.emplace(place, synthesis.unknownOver(symbolsAt(place), system_));
    const Form before = unknowns.at(transition.from).form();
    const std::int64_t step = ranked.contains(index) ? 1 : 0;
    synthesis.require(
        contextOf(index),
        Form(before).add(after(unknowns.at(transition.to), transition), -1).add(-step, 1));
    if (step > 0)
      synthesis.require(contextOf(index), Form(before).add(-1, 1));
  }
  if (!synthesis.solve(budget_))
    return std::nullopt;
  Ranking ranking{.ranked = {ranked.begin(), ranked.end()}};
  for (const auto &[place, unknown] : unknowns)
    ranking.function[place] = synthesis.solutionFor(unknown);
  return ranking;
}

/// Proves the function anew, with the greatest step and the least constant that hold. Ranks with it
/// whatever other back edges it fits.
bool RankingSearch::measure(Ranking &ranking, const Transitions &kept) {
  std::map<std::size_t, std::pair<Int, std::optional<Int>>> fallAndLeast;
  for (const std::size_t index : kept) {
    const Transition &transition = system_.transitions[index];
    const Expr &before = ranking.function.at(transition.from);
    const std::optional<Int> fall =
        contextOf(index).least(before - transition.after(ranking.function.at(transition.to)));
    if (!fall || *fall < 0)
      return false;
    fallAndLeast[index] = {*fall, *fall > 0 ? contextOf(index).least(before) : std::nullopt};
  }
  std::optional<Int> step;
  std::optional<Int> least;
  for (const std::size_t index : ranking.ranked) {
    const auto &[fall, lowest] = fallAndLeast.at(index);
    if (!lowest)
      return false;
    step = std::min(step.value_or(fall), fall);
    least = std::min(least.value_or(*lowest), *lowest);
  }
  ranking.step = *step;
  ranking.ranked.clear();
  for (const auto &[index, found] : fallAndLeast)
    if (system_.transitions[index].isBackEdge && found.first >= *step && found.second >= least)
      ranking.ranked.push_back(index);
  for (Expr &value : llvm::make_second_range(ranking.function))
    value = value - *least + 1;
  return true;
}

/// Says what the transition does to the function, which may take a value at its source too.
bool RankingSearch::addRise(Ranking &ranking, std::size_t index) {
  const Transition &transition = system_.transitions[index];
  const Polyhedron &context = contextOf(index);
  const Expr next = transition.after(ranking.function.at(transition.to));
  const auto add = [&](bool resets, const std::optional<Expr> &amount) {
    if (amount && (resets || !context.proves(-*amount)))
      ranking.rises.push_back({index, resets, *amount});
    return amount.has_value();
  };
  const auto before = ranking.function.find(transition.from);
  if (before != ranking.function.end() && context.proves(before->second - next))
    return true;
  if (before != ranking.function.end() && (next - before->second).isConstant())
    return add(false, next - before->second);
  if (add(true, upperBound(next, context, fixed_, system_, budget_)))
    return true;
  if (before != ranking.function.end())
    return add(false, upperBound(next - before->second, context, fixed_, system_, budget_));
  const std::optional<Expr> carried =
      upperBound(next, context, symbolsAt(transition.from), system_, budget_);
  return carried && ranking.function.emplace(transition.from, *carried).second;
}

std::optional<Ranking> RankingSearch::linear(const Transitions &ranked, const Transitions &kept,
                                             const Transitions &earlier,
                                             llvm::function_ref<bool(std::size_t)> isBounded) {
  std::optional<Ranking> ranking = synthesize(ranked, kept);
  if (!ranking || !measure(*ranking, kept))
    return std::nullopt;
  // An edge that `earlier` leaves out may come before one that was ranked along the way.
  if (earlier != all)
    ranking->ranked.assign(ranked.begin(), ranked.end());
  ranking->earlier.assign(earlier.begin(), earlier.end());
  Transitions done = kept;
  for (bool grew = true; std::exchange(grew, false);)
    for (const std::size_t index : earlier)
      if (ranking->function.contains(system_.transitions[index].to) && done.insert(index).second) {
        if (!addRise(*ranking, index))
          return std::nullopt;
        grew = true;
      }
  const auto isPaidFor = [&](const Ranking::Rise &rise) { return isBounded(rise.transition); };
  return llvm::all_of(ranking->rises, isPaidFor) ? ranking : std::nullopt;
}

bool RankingSearch::canBeRanked(std::size_t edge) {
  const auto [known, isNew] = canBeRanked_.try_emplace(edge);
  if (isNew)
    known->second = synthesize({edge}, {edge}).has_value();
  return known->second;
}

std::optional<Ranking> RankingSearch::twoPhases() {
  const std::size_t place = system_.transitions[*all.begin()].from;
  Synthesis synthesis;
  const Synthesis::Template first = synthesis.unknownOver(symbolsAt(place), system_);
  const Synthesis::Template second = synthesis.unknownOver(symbolsAt(place), system_);
  for (const std::size_t index : all) {
    const Transition &transition = system_.transitions[index];
    if (transition.from != place || transition.to != place)
      return std::nullopt;
    const Polyhedron &context = contextOf(index);
    synthesis.require(context, first.form().add(after(first, transition), -1).add(-1, 1));
    synthesis.require(
        context, second.form().add(after(second, transition), -1).add(first.form(), 1).add(-1, 1));
    synthesis.require(context, second.form());
  }
  if (!synthesis.solve(budget_))
    return std::nullopt;
  const std::vector<std::size_t> each(all.begin(), all.end());
  return Ranking{.function = {{place, synthesis.solutionFor(second)}},
                 .ranked = each,
                 .earlier = each,
                 .firstPhase = synthesis.solutionFor(first)};
}

bool RankingSearch::mayFollow(std::size_t first, std::size_t second) {
  const Transition &one = system_.transitions[first];
  const Transition &other = system_.transitions[second];
  if (one.to != other.from)
    return false;
  const auto [known, isNew] = follows_.try_emplace({first, second});
  if (!isNew)
    return known->second;
  std::vector<Expr> both = one.guards;
  llvm::append_range(both, system_.places[one.from].invariants);
  for (const Expr &guard : other.guards)
    both.push_back(guard.mapAtoms([&](const AtomPtr &atom) {
      const unsigned id = atom->symbol->id;
      return id < System::firstLocal ? one.updates.at(id)
                                     : Expr(Symbol{id + System::firstLocal, {}, atom->range});
    }));
  return known->second = !Polyhedron(both, Polyhedron::Types::All, budget_).isEmpty();
}

Transitions RankingSearch::leadingTo(const Transitions &goals) {
  Transitions leading = goals;
  for (std::vector<std::size_t> pending(goals.begin(), goals.end()); !pending.empty();) {
    const std::size_t later = pending.back();
    pending.pop_back();
    for (const std::size_t index : all)
      if (!leading.contains(index) && mayFollow(index, later)) {
        leading.insert(index);
        pending.push_back(index);
      }
  }
  return leading;
}

Transitions RankingSearch::inCycleWith(const Transitions &goals, const Transitions &among) const {
  const auto spread = [&](std::size_t Transition::*from, std::size_t Transition::*to) {
    std::set<std::size_t> places;
    for (const std::size_t goal : goals)
      places.insert(system_.transitions[goal].*to);
    for (std::size_t before = 0; std::exchange(before, places.size()) != places.size();)
      for (const std::size_t index : among)
        if (places.contains(system_.transitions[index].*from))
          places.insert(system_.transitions[index].*to);
    return places;
  };
  const std::set<std::size_t> later = spread(&Transition::from, &Transition::to);
  const std::set<std::size_t> sooner = spread(&Transition::to, &Transition::from);
  Transitions cycle = goals;
  for (const std::size_t index : among)
    if (later.contains(system_.transitions[index].from) &&
        sooner.contains(system_.transitions[index].to))
      cycle.insert(index);
  return cycle;
}

} // namespace scevd
