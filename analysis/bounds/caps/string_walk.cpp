#include "analysis/bounds/caps/string_walk.h"

#include "analysis/formula/polynomial.h"
#include "analysis/ir/strings.h"

#include <llvm/Analysis/ValueTracking.h>

namespace scevd {
namespace {

/// Where an address starts, if it moves up by one byte on each trip.
std::optional<Derived> startOfWalk(llvm::Value &address, const LoopFacts &given) {
  // A byte behind a pointer that each trip reads anew is a member, and no part of one string.
  const auto *base = llvm::dyn_cast<llvm::LoadInst>(llvm::getUnderlyingObject(&address));
  if (given.loop.isLoopInvariant(&address) || (base != nullptr && given.loop.contains(base)))
    return std::nullopt;
  std::optional<Derived> closed = given.recurrences.closedForm(address, Sign::Unsigned);
  const std::optional<Expr> straight =
      closed ? withoutWraps(closed->value, given.lifter, address, closed->premises) : std::nullopt;
  const std::optional<Line> line = straight ? asLine(*straight, given.lifter.trip()) : std::nullopt;
  if (!line || !line->step.is(1))
    return std::nullopt;
  return Derived{line->start, closed->premises};
}

/// A store behind the walk changes no byte that is still to be read.
bool isBehind(llvm::Instruction &writer, const llvm::LoadInst &load, Derived &start,
              const LoopFacts &given) {
  auto *store = llvm::dyn_cast<llvm::StoreInst>(&writer);
  const std::optional<Derived> own =
      store != nullptr && store->getValueOperand()->getType()->isIntegerTy(8)
          ? startOfWalk(*store->getPointerOperand(), given)
          : std::nullopt;
  if (!own)
    return false;
  start.premises.add(own->premises);
  const Analyses &analyses = given.lifter.copy().analyses();
  const bool follows = analyses.dominators.dominates(&load, store);
  return given.lifter.facts().proves(start.value - own->value - (follows ? 0 : 1));
}

bool isHopedAgainst(const llvm::Instruction &writer, const llvm::LoadInst &load, Derived &start,
                    const LoopFacts &given) {
  if (!given.lifter.copy().hopes(writer, load))
    return false;
  start.premises.add({.kind = Premise::Kind::Unchanged, .subject = &writer, .reader = &load});
  return true;
}

} // namespace

std::vector<StringWalk> stringWalksOf(const LoopFacts &given) {
  constexpr unsigned mostLoads = 16;
  Analyses &analyses = given.lifter.copy().analyses();
  std::vector<StringWalk> walks;
  unsigned tried = 0;
  for (llvm::BasicBlock *block : given.loop.blocks())
    for (llvm::Instruction &instruction : *block) {
      auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (load == nullptr || !load->isSimple() || !load->getType()->isIntegerTy(8) ||
          analyses.loops.getLoopFor(block) != &given.loop || tried++ >= mostLoads)
        continue;
      std::optional<Derived> start = startOfWalk(*load->getPointerOperand(), given);
      if (!start ||
          !llvm::all_of(writersOfObject(*load->getPointerOperand(), {&given.loop}, analyses),
                        [&](llvm::Instruction *writer) {
                          return given.lifter.copy().spares(*writer, *load) ||
                                 isBehind(*writer, *load, *start, given) ||
                                 isHopedAgainst(*writer, *load, *start, given);
                        }))
        continue;
      const std::optional<Expr> length = given.lifter.stringLength(start->value);
      if (!length)
        continue;
      auto walk = llvm::find_if(walks, [&](auto &each) { return each.length.value == *length; });
      // Two known strings may be equally long, and then they end on the same trip.
      if (walk == walks.end())
        walk = walks.insert(walk, {.length = {*length}});
      walk->loads.insert(load);
      // A string that has a length lies within its object.
      walk->length.premises.add(start->premises.without(Premise::Kind::InBounds));
    }
  return walks;
}

} // namespace scevd
