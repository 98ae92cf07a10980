// From the limits of single tests to the count of a loop.
//
// A test that passes p times ends trip p, counting from 0, unless another ends the loop sooner.
// A block is reached on that trip too if it comes before the test, so it is reached
// min(p + 1 or p) times over all tests.

#include "analysis/bounds/count.h"

#include "analysis/bounds/general.h"
#include "analysis/bounds/proof_steps.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/text.h"

namespace scevd {
namespace {

/// Whether a constant says more than the range of a 32- or 64-bit type. One that comes from a
/// range must be well below, as a counter with a large step crosses its type in fewer trips.
bool saysSomething(const Int &bound, Limit::Kind kind) {
  constexpr unsigned rangeBits = 24;
  constexpr std::int64_t margin = 4;
  if (kind == Limit::Kind::WithinRange)
    return bound <= powerOfTwo(rangeBits) + margin;
  return llvm::none_of(std::array{31U, 32U, 63U, 64U},
                       [&](unsigned bits) { return abs(bound - powerOfTwo(bits)) <= margin; });
}

/// A minimum is at most that of those arguments that can be shown.
Expr withoutUnnamedArguments(const Expr &value) {
  const Atom *least = value.terms().size() == 1 && value.terms()[0].factor == 1
                          ? value.terms()[0].atom.get()
                          : nullptr;
  if (least == nullptr || least->op != Op::Min)
    return value;
  std::vector<Expr> named;
  llvm::copy_if(least->args, std::back_inserter(named),
                [](const Expr &each) { return !each.isConstant() && isShowable(each); });
  return named.empty() || isShowable(value) ? value : apply(Op::Min, named) + value.offset();
}

class Counter {
public:
  Counter(LoopModel &model, const llvm::BasicBlock &block, const llvm::BasicBlock *only)
      : model_(model), block_(block), tree_(model.function().copy.analyses().dominators),
        wantsCaps_(only == nullptr) {
    for (const Exit &exit : model.exits()) {
      if (only != nullptr && exit.test.block != only)
        continue;
      if (const Limit *never = exit.find(Limit::Kind::Never))
        ofClosedExits_.add(never->premises);
      else
        open_.push_back(&exit);
    }
  }

  Count count() {
    if (open_.empty()) {
      const Settled settled = settle(ofClosedExits_, model_, 0);
      if (!settled.broken)
        count_.endless = settled.premises;
      return count_;
    }
    findExact();
    if (!count_.exact || !isShowable(count_.exact->value) || open_.size() > 1 ||
        open_[0]->limits.size() > 1)
      findBounds();
    if (wantsCaps_ && !(count_.exact && count_.exact->value.isConstant()))
      applyCaps();
    if (wantsCaps_ && !count_.exact && (!count_.max || count_.max->premises.hasCondition()))
      applyGeneralMethods();
    if (count_.exact) {
      if (isShowable(count_.exact->value))
        count_.max = count_.exact;
      offerCeiling(*count_.exact);
      if (const llvm::Instruction *call = model_.callThatMayNotReturn())
        count_.exact->premises.add({Premise::Kind::CallsReturn, call});
    }
    return count_;
  }

private:
  /// A block that not every trip reaches might come before any test.
  [[nodiscard]] Expr runs(const Exit &exit, const Limit &limit) const {
    return limit.passes + (exit.test.comesBefore(block_, tree_) ? 0 : 1);
  }

  [[nodiscard]] Premises premisesOf(const Limit &limit) const {
    Premises premises = limit.premises;
    if (!wantsCaps_)
      premises.add(limit.alone);
    return premises;
  }

  Derived simplified(const Expr &value, const Premises &premises) {
    const Derived whole = model_.withValues({value, premises});
    return {whole.premises.assumedIn(model_.facts()).simplify(whole.value), whole.premises};
  }

  void findExact() {
    const llvm::BasicBlock *latch = model_.loop().getLoopLatch();
    if (latch == nullptr || !tree_.dominates(&block_, latch))
      return;
    std::vector<Expr> passes;
    std::vector<Expr> reached;
    Premises premises = ofClosedExits_;
    for (const Exit *exit : open_) {
      const Limit *limit = exit->find(Limit::Kind::Exactly);
      if (limit == nullptr)
        return;
      passes.push_back(limit->passes);
      reached.push_back(runs(*exit, *limit));
      premises.add(premisesOf(*limit));
    }
    const Settled settled = settle(premises, model_, apply(Op::Min, passes));
    count_.needsUnnamed = !settled.premises.areCheckable();
    if (settled.broken || count_.needsUnnamed)
      return;
    count_.exact = simplified(apply(Op::Min, reached), settled.premises);
    for (const Exit *exit : open_)
      note(*exit->find(Limit::Kind::Exactly), exit->test);
  }

  /// Each limit bounds the loop by itself. One with a condition is used only if no other serves.
  void findBounds() {
    std::optional<Derived> certain;
    std::optional<Derived> conditional;
    for (const Exit *exit : open_) {
      for (const Limit &limit : exit->limits) {
        const Settled settled = settle(premisesOf(limit), model_, limit.passes);
        if (settled.broken) {
          count_.broken.emplace(exit, *settled.broken);
          break;
        }
        if (!settled.premises.areCheckable())
          continue;
        Derived bound = simplified(runs(*exit, limit), settled.premises);
        const Int ceiling = offerCeiling(bound);
        bound.value = withoutUnnamedArguments(bound.value);
        const bool showable = isShowable(bound.value);
        if (!showable)
          bound.value = ceiling;
        if (!bound.value.isConstant() ||
            saysSomething(ceiling, showable ? limit.kind : Limit::Kind::WithinRange)) {
          lower(bound.premises.hasCondition() ? conditional : certain, bound);
          if (!count_.exact)
            note(limit, exit->test);
        }
      }
    }
    count_.max = certain ? certain : conditional;
    if (count_.max)
      offerCeiling(*count_.max);
  }

  /// A cap below what the tests are known to allow shows a fault in the program, and is no bound.
  void applyCaps() {
    for (const Cap &cap : model_.caps()) {
      const Settled settled = settle(cap.premises, model_, cap.rounds);
      if (settled.broken || !settled.premises.areCheckable())
        continue;
      const Derived bound =
          simplified(cap.rounds + (cap.reachesLast(block_) ? 1 : 0), settled.premises);
      const bool isConditional = bound.premises.hasCondition();
      if ((count_.exact && model_.facts().refutes(bound.value - count_.exact->value)) ||
          (isConditional && (count_.max || bound.value.isConstant())))
        continue;
      offerCeiling(bound);
      if (wantsProof() && (!count_.exact || count_.ceiling->value == bound.value))
        count_.proof.push_back(stepOf(cap, model_.function().words));
      if (count_.max && count_.max->premises.hasCondition())
        count_.max.reset();
      lower(count_.max, bound);
    }
  }

  void applyGeneralMethods() {
    GeneralMethods *general = model_.function().general;
    std::optional<Proved> proved =
        general != nullptr ? general->countOf(model_, block_) : std::nullopt;
    if (!proved)
      return;
    const Settled settled = settle(proved->bound.premises, model_, 0);
    Derived bound = simplified(proved->bound.value, settled.premises);
    if (settled.broken)
      return;
    const Int ceiling = offerCeiling(bound);
    if (!isShowable(bound.value)) {
      if (!saysSomething(ceiling, Limit::Kind::WithinRange))
        return;
      bound.value = ceiling;
    }
    count_.max = bound;
    count_.proof = std::move(proved->proof);
  }

  /// Only the loop's own count is explained.
  [[nodiscard]] bool wantsProof() const {
    return wantsCaps_ && model_.function().explains &&
           &block_ == &model_.function().words.bodyOf(model_.loop());
  }

  void note(const Limit &limit, const ExitTest &test) {
    if (wantsProof())
      count_.proof.push_back(stepOf(limit, test, model_.function().words));
  }

  void lower(std::optional<Derived> &least, const Derived &bound) {
    if (!least) {
      least = bound;
      return;
    }
    const Expr both = model_.facts().simplify(minOf(least->value, bound.value));
    if (both == least->value)
      return;
    Premises premises = both == bound.value ? Premises() : least->premises;
    premises.add(bound.premises);
    // Conditions that exclude each other would make any bound true.
    if (!premises.hasCondition() || !premises.assumedIn(model_.facts()).contradictory())
      least = {both, premises};
  }

  Int offerCeiling(const Derived &bound) {
    Int ceiling = bound.premises.assumedIn(model_.facts()).greatest(bound.value);
    const std::optional<Derived> &best = count_.ceiling;
    if (!best || ceiling < best->value.offset() ||
        (ceiling == best->value.offset() && bound.premises.size() < best->premises.size()))
      count_.ceiling = {ceiling, bound.premises};
    return ceiling;
  }

  LoopModel &model_;
  const llvm::BasicBlock &block_;
  const llvm::DominatorTree &tree_;
  bool wantsCaps_;
  std::vector<const Exit *> open_;
  Premises ofClosedExits_;
  Count count_;
};

} // namespace

const Count &countRuns(LoopModel &model, const llvm::BasicBlock &block,
                       const llvm::BasicBlock *only) {
  if (llvm::all_of(model.exits(), [&](const Exit &exit) { return exit.test.block == only; }))
    only = nullptr;
  std::shared_ptr<const Count> &count = model.counts[{&block, only}];
  if (count)
    return *count;
  // Guards that contradict each other rule the loop out, as bindings that take another branch do.
  Count found = model.facts().contradictory() ? Count{Derived{0}, Derived{0}, Derived{0}}
                                              : Counter(model, block, only).count();
  for (std::optional<Derived> *claim : {&found.exact, &found.max, &found.ceiling})
    if (*claim)
      (*claim)->premises.add(model.premisesOfFacts());
  count = std::make_shared<Count>(std::move(found));
  return *count;
}

} // namespace scevd
