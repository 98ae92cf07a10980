// Invariants, by abstract interpretation over templates.
//
// Each place has a list of linear forms, and the analysis finds a number that each is never below.
// The numbers start as those of the first arrival, and fall until every transition keeps them. To
// make that end, a form that a back edge lowers twice falls to what the edge's guards alone give,
// and one that it lowers again is dropped. What is left holds on every arrival, by induction.

#include "analysis/system/system.h"

#include <llvm/Analysis/LoopInfo.h>

namespace scevd {
namespace {

using Transition = System::Transition;
using Types = Polyhedron::Types;

struct Candidate {
  Expr form;
  /// Absent until the place is reached.
  std::optional<Int> least;
  unsigned falls = 0;
};

/// Picks the forms for one place.
class Templates {
public:
  Templates(const System &system, std::size_t place)
      : system_(system), index_(place), place_(system.places[place]) {}

  std::vector<Candidate> find() {
    for (const auto [position, one] : llvm::enumerate(place_.variables)) {
      const System::Variable &first = system_.variables[one];
      addBoth(first.symbol);
      for (const unsigned other : llvm::drop_begin(place_.variables, position + 1))
        if (const System::Variable &second = system_.variables[other];
            (first.owner != nullptr || second.owner != nullptr) &&
            first.isAddress() == second.isAddress())
          addBoth(first.symbol - second.symbol);
    }
    for (const Transition &transition : system_.transitions) {
      for (const Expr &guard : transition.guards)
        add(guard);
      for (const Expr &distance : transition.nonZero)
        add(distance);
      if (transition.to != index_)
        continue;
      if (transition.isBackEdge)
        addLockSteps(transition);
      else
        addProgress(transition);
    }
    return std::move(candidates_);
  }

private:
  [[nodiscard]] bool isKnownHere(const Expr &value) const {
    return llvm::all_of(value.terms(), [&](const Term &term) {
      return llvm::is_contained(place_.variables, term.atom->symbol->id);
    });
  }

  void add(const Expr &value) {
    if (value.isConstant() || !isKnownHere(value))
      return;
    const Expr form = (value - value.offset()).dividedBy(value.commonFactor());
    if (!llvm::is_contained(llvm::map_range(candidates_, std::mem_fn(&Candidate::form)), form))
      candidates_.push_back({form});
  }

  void addBoth(const Expr &value) {
    add(value);
    add(-value);
  }

  /// How far a counter has come from where it started.
  void addProgress(const Transition &entry) {
    for (const auto &[variable, start] : entry.updates)
      if (const Expr &symbol = system_.variables[variable].symbol; isKnownHere(start)) {
        addBoth(symbol - start);
        if (system_.variables[variable].owner == place_.loop)
          progress_.try_emplace(variable, symbol - start);
      }
  }

  /// What stays the same while two counters each take a fixed step.
  void addLockSteps(const Transition &round) {
    std::vector<std::pair<Expr, Int>> moving;
    for (const auto &[variable, next] : round.updates)
      if (const Expr step = next - system_.variables[variable].symbol;
          step.isConstant() && !step.is(0) && !isOfTypeSize(step.offset())) {
        const auto known = progress_.find(variable);
        const Expr progress = known != progress_.end() ? known->second : next - step;
        for (const auto &[other, otherStep] : moving)
          addBoth(progress * otherStep - other * step);
        moving.emplace_back(progress, step.offset());
      }
  }

  const System &system_;
  std::size_t index_;
  const System::Place &place_;
  std::map<unsigned, Expr> progress_;
  std::vector<Candidate> candidates_;
};

class Analysis {
public:
  Analysis(System &system, Budget &budget)
      : system_(system), budget_(budget), isReached_(system.places.size()),
        versions_(system.places.size(), 1), seen_(system.transitions.size()),
        isTaken_(system.transitions.size()) {
    for (std::size_t place = 0; place < system.places.size(); ++place)
      candidates_.push_back(place == 0 ? std::vector<Candidate>()
                                       : Templates(system, place).find());
    isReached_.front() = true;
  }

  void run() {
    // The earliest place goes first, so that a loop is stable before those after it start.
    for (std::size_t next = 0; next < system_.transitions.size();)
      next = apply(next) ? 0 : next + 1;
    std::vector<Transition> taken;
    for (const auto [index, transition] : llvm::enumerate(system_.transitions))
      if (isTaken_[index])
        taken.push_back(std::move(transition));
    for (Transition &transition : taken) {
      transition.guards = system_.guardsOf(transition, budget_);
      transition.nonZero.clear();
    }
    system_.transitions = std::move(taken);
    for (System::Place &place : system_.places)
      dropImplied(place.invariants);
  }

private:
  /// Whether it weakened what is known at its end.
  bool apply(std::size_t index) {
    const Transition &transition = system_.transitions[index];
    if (!isReached_[transition.from] ||
        std::exchange(seen_[index], versions_[transition.from]) == versions_[transition.from])
      return false;
    if (!isTaken_[index] && system_.contextOf(transition, Types::All, budget_).isEmpty())
      return false;
    isTaken_[index] = true;

    const Polyhedron context = system_.contextOf(transition, Types::Narrow, budget_);
    bool changed = !isReached_[transition.to];
    isReached_[transition.to] = true;
    std::erase_if(candidates_[transition.to], [&](Candidate &candidate) {
      const std::optional<Int> before = candidate.least;
      const bool isKept = lower(candidate, transition, context);
      changed = changed || !isKept || candidate.least != before;
      return !isKept;
    });
    if (changed)
      publish(transition.to);
    return changed;
  }

  /// False if the form has no bound after the transition.
  bool lower(Candidate &candidate, const Transition &transition, const Polyhedron &context) {
    const Expr next = transition.after(candidate.form);
    // What the source knows of the same form may be enough.
    for (const Candidate &known : candidates_[transition.from])
      if (candidate.least && known.least && known.form.differsByConstant(next) &&
          *known.least + next.offset() >= *candidate.least)
        return true;
    std::optional<Int> least = context.least(next);
    if (least && candidate.least && *least >= *candidate.least)
      return true;
    if (!transition.isBackEdge)
      candidate.falls = std::min(candidate.falls, 1U);
    else if (least && ++candidate.falls > 1)
      least = candidate.falls > 3 ? std::nullopt : thresholdOf(next, transition, *least);
    candidate.least = least;
    return least && !isOfTypeSize(*least);
  }

  std::optional<Int> thresholdOf(const Expr &next, const Transition &transition,
                                 const Int &atMost) {
    const std::optional<Int> least =
        Polyhedron(system_.guardsOf(transition, budget_), Types::Narrow, budget_).least(next);
    return least ? std::optional(std::min(*least, atMost)) : std::nullopt;
  }

  void publish(std::size_t place) {
    ++versions_[place];
    std::vector<Expr> &invariants = system_.places[place].invariants;
    invariants.clear();
    for (const Candidate &candidate : candidates_[place])
      if (const Expr invariant = candidate.form - *candidate.least; invariant.least() < 0)
        invariants.push_back(invariant);
  }

  /// The longest go first, so that the plainest stay.
  void dropImplied(std::vector<Expr> &invariants) {
    std::multimap<std::size_t, Expr> byLength;
    for (const Expr &each : invariants)
      byLength.emplace(each.terms().size(), each);
    llvm::copy(llvm::make_second_range(byLength), invariants.begin());
    for (std::size_t index = invariants.size(); index-- > 0;) {
      std::vector<Expr> others = invariants;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(index));
      if (Polyhedron(others, Types::Narrow, budget_).proves(invariants[index]))
        invariants = std::move(others);
    }
  }

  System &system_;
  Budget &budget_;
  // By place.
  std::vector<std::vector<Candidate>> candidates_;
  std::vector<bool> isReached_;
  std::vector<unsigned> versions_;
  // By transition: the version of its source that it has been applied to, and whether it can be
  // taken.
  std::vector<unsigned> seen_;
  std::vector<bool> isTaken_;
};

} // namespace

void findInvariants(System &system, Budget &budget) { Analysis(system, budget).run(); }

} // namespace scevd
