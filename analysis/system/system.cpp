#include "analysis/system/system.h"

#include "analysis/formula/text.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Support/raw_ostream.h>

namespace scevd {
namespace {

/// With the IR's own names.
Expr printable(const Expr &value, const System &system) {
  return value.replace([&](const Atom &atom) {
    Symbol symbol = *atom.symbol;
    std::string &name = symbol.variable.name;
    if (symbol.id >= System::firstLocal)
      name = "any" + std::to_string(symbol.id - System::firstLocal);
    else if (const llvm::Value *variable = system.variables[symbol.id].value)
      name = variable->getNameOrAsOperand();
    else
      name = system.variables[symbol.id].isEndOfScan() ? "end" : "trips";
    return std::optional(Expr(symbol));
  });
}

llvm::StringRef nameOf(const System::Place &place) {
  return place.loop != nullptr ? place.loop->getName() : "entry";
}

} // namespace

bool System::Variable::isAddress() const {
  return isEndOfScan() || (value != nullptr && value->getType()->isPointerTy());
}

Expr System::Transition::after(const Expr &value) const {
  return value.mapAtoms([&](const AtomPtr &atom) { return updates.at(atom->symbol->id); });
}

std::optional<std::size_t> System::placeOf(const llvm::Loop &loop) const {
  const auto found = std::ranges::find(places, &loop, &Place::loop);
  return found != places.end() ? std::optional(found - places.begin()) : std::nullopt;
}

std::vector<Expr> System::guardsOf(const Transition &transition, Budget &budget) const {
  std::vector<Expr> guards = transition.guards;
  for (std::vector<Expr> open = transition.nonZero; !open.empty();) {
    std::vector<Expr> all = guards;
    llvm::append_range(all, places[transition.from].invariants);
    const Polyhedron known(all, Polyhedron::Types::Narrow, budget);
    const auto settled =
        std::ranges::partition(open, [&](const Expr &each) { return !known.proves(each); });
    if (settled.empty())
      break;
    for (const Expr &positive : settled)
      guards.push_back(positive - 1);
    open.erase(settled.begin(), settled.end());
  }
  return guards;
}

Polyhedron System::contextOf(const Transition &transition, Polyhedron::Types types,
                             Budget &budget) const {
  std::vector<Expr> constraints = guardsOf(transition, budget);
  llvm::append_range(constraints, places[transition.from].invariants);
  std::vector<Expr> more;
  if (types == Polyhedron::Types::Narrow) {
    for (const unsigned variable : places[transition.from].variables)
      more.push_back(variables[variable].symbol);
    llvm::append_range(more, llvm::make_second_range(transition.updates));
  }
  return {constraints, types, budget, more};
}

void System::print(llvm::raw_ostream &out) const {
  const auto printAll = [&](llvm::StringRef lead, const std::vector<Expr> &constraints) {
    for (const Expr &constraint : constraints)
      out << "  " << lead << inequalityText(printable(constraint, *this)) << '\n';
  };
  for (const Place &place : places) {
    out << "at " << nameOf(place) << '\n';
    printAll("", place.invariants);
  }
  for (const Transition &transition : transitions) {
    out << nameOf(places[transition.from]) << " -> " << nameOf(places[transition.to]) << '\n';
    printAll("if ", transition.guards);
    for (const auto &[variable, value] : transition.updates)
      if (const Expr &symbol = variables[variable].symbol; value != symbol)
        out << "  " << toFormula(printable(symbol, *this))->text
            << " := " << toFormula(printable(value, *this))->text << '\n';
  }
}

void System::dump() const { print(llvm::errs()); }

} // namespace scevd
