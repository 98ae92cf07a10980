// The range of a value on leaving its loop: the loosest of its bounds on the ways out.

#include "analysis/bounds/motion/envelope.h"
#include "analysis/formula/tidy.h"
#include "analysis/values/values.h"

namespace scevd {
namespace {

using Guards = std::vector<Comparison>;

/// What has held since the header, for each way out that sees the value.
std::vector<Guards> waysOut(LoopModel &model, const llvm::Value &value) {
  constexpr std::size_t mostWays = 6;
  const llvm::Loop &loop = model.loop();
  const llvm::DominatorTree &tree = model.function().copy.analyses().dominators;
  const auto *made = llvm::dyn_cast<llvm::Instruction>(&value);
  if (made != nullptr && !loop.contains(made) &&
      tree.dominates(loop.getHeader(), made->getParent()))
    return {guardsOf(*made->getParent(), tree, loop.getHeader())};
  llvm::SmallVector<llvm::Loop::Edge> edges;
  loop.getExitEdges(edges);
  std::vector<Guards> ways;
  for (const auto &[from, to] : edges)
    if (made == nullptr || tree.dominates(made->getParent(), from))
      ways.push_back(guardsOfEdge(*from, *to, tree, loop.getHeader()));
  return ways.size() <= mostWays ? ways : std::vector<Guards>(1);
}

/// A bound in bytes as one in elements. An address that alignment does not make whole is a
/// fraction of elements, and so are those that bound it: nothing but a number can be rounded then.
std::optional<Expr> inUnitsOf(const Name &name, const Expr &bound, Side side) {
  const Int scale(static_cast<std::int64_t>(name.scale));
  if (scale == 1)
    return bound;
  if (const Atom *atom = bound.soleAtom(); atom && (atom->op == Op::Min || atom->op == Op::Max)) {
    std::vector<Expr> args;
    for (const Expr &arg : atom->args) {
      const std::optional<Expr> own = inUnitsOf(name, arg, side);
      if (!own)
        return std::nullopt;
      args.push_back(*own);
    }
    return apply(atom->op, std::move(args));
  }
  if (!name.restsOnArray)
    return floorOf(bound, scale);
  if (bound.commonFactor() % scale != 0)
    return std::nullopt;
  return (side == Side::Above ? bound + (scale - 1) : bound).dividedBy(scale);
}

} // namespace

void ExitValues::describeRange(llvm::Value &value, const Name &name, ExitValue &result) {
  Lifter &lifter = model_.lifter();
  if (!lifter.canLift(value) || llvm::isa<llvm::UndefValue>(value))
    return;
  Premises premises;
  const Expr lifted = lifter.lift(value, name.sign, premises);
  premises = premises.stated();
  std::vector<Envelope> envelopes;
  for (Guards &guards : waysOut(model_, value))
    envelopes.emplace_back(model_,
                           Envelope::Given{model_.facts(), std::move(guards), trips_.max, true});

  const Interval ofType = rangeOfType(lifter.bitsOf(value), name.sign);
  bool saysMore = false;
  for (const Side side : {Side::Below, Side::Above}) {
    std::optional<Derived> found;
    for (Envelope &envelope : envelopes) {
      const std::optional<Derived> own = envelope.bound(lifted, side);
      found = &envelope == &envelopes.front() ? own : looserOf(found, own, side);
    }
    if (!found || (found->value.isConstant() && value.getType()->isPointerTy()))
      continue;
    const Derived end = model_.withValues(*found);
    const Expr plain = end.premises.assumedIn(model_.facts()).simplify(end.value);
    const std::optional<Expr> shown = inUnitsOf(name, tidy(plain), side);
    if (!shown)
      continue;
    const Expr slack = side == Side::Below ? plain - ofType.lo : ofType.hi - plain;
    saysMore = saysMore || slack.range().hi > 0;
    (side == Side::Below ? result.min : result.max) = toFormula(*shown);
    premises.add(end.premises.without(Premise::Kind::CallsReturn));
  }
  if (saysMore)
    listAssumptions(premises, model_.function().words, "", result.assumptions);
  else
    result.min = result.max = std::nullopt;
}

} // namespace scevd
