#include "analysis/bounds/general.h"

#include "analysis/bounds/count.h"
#include "analysis/bounds/motion/envelope.h"
#include "analysis/bounds/proof_steps.h"
#include "analysis/formula/text.h"
#include "analysis/system/slice.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

/// About a tenth of a second's worth.
constexpr std::size_t effortPerFunction = 5000;
constexpr unsigned givenTrips = System::firstLocal;

std::optional<Expr> endOf(const Scan &scan, Lifter &lifter, Premises &premises) {
  const Expr start =
      lifter.lift(*scan.base, Sign::Unsigned, premises) + scan.offset +
      (scan.index != nullptr ? lifter.lift(*scan.index, scan.indexSign, premises) : 0);
  const std::optional<Expr> length = lifter.stringLength(start);
  return length ? std::optional(start + *length) : std::nullopt;
}

/// An expression over the variables at a loop's header, on entry to it. Nothing if one has no value
/// there.
std::optional<Derived> onEntry(const Expr &value, const System &system, Lifter &lifter,
                               const Scan *scan = nullptr, const Expr &given = 0) {
  Derived lifted;
  bool isWhole = true;
  lifted.value = value.replace([&](const Atom &atom) -> std::optional<Expr> {
    if (!atom.symbol)
      return std::nullopt;
    if (atom.symbol->id == givenTrips)
      return given;
    const System::Variable &variable = system.variables[atom.symbol->id];
    if (variable.isEndOfScan()) {
      const std::optional<Expr> end = endOf(*scan, lifter, lifted.premises);
      isWhole = isWhole && end;
      return end.value_or(0);
    }
    if (variable.value == nullptr && variable.owner == lifter.loop())
      return 0;
    llvm::Value *start = variable.value;
    if (start != nullptr && variable.owner == lifter.loop())
      start = llvm::cast<llvm::PHINode>(start)->getIncomingValueForBlock(
          lifter.loop()->getLoopPreheader());
    isWhole = isWhole && start != nullptr;
    return start != nullptr ? lifter.lift(*start, variable.sign, lifted.premises) : 0;
  });
  return isWhole ? std::optional(lifted) : std::nullopt;
}

Premise::Kind kindOfWrap(const llvm::Instruction &operation) {
  using Kind = Premise::Kind;
  if (llvm::isa<llvm::BinaryOperator>(operation) && operation.hasNoSignedWrap())
    return Kind::NoSignedOverflow;
  return llvm::isa<llvm::BinaryOperator>(operation) && operation.hasNoUnsignedWrap()
             ? Kind::NoUnsignedOverflow
             : Kind::InBounds;
}

/// One premise for each kind of wrap in the nest that the system takes to be undefined.
void addExactness(const System &system, const Nest &nest, Premises &premises) {
  std::set<Premise::Kind> listed;
  for (const llvm::Instruction *operation : system.exact)
    if ((nest.loop->contains(operation) || nest.tail != nullptr) &&
        listed.insert(kindOfWrap(*operation)).second)
      premises.add({kindOfWrap(*operation), operation});
}

/// Whether a run can go on after the operation has given poison.
bool mayHidePoison(const llvm::Instruction &operation) {
  return !llvm::programUndefinedIfPoison(&operation) &&
         !llvm::all_of(operation.users(), [](const llvm::User *user) {
           const auto *phi = llvm::dyn_cast<llvm::PHINode>(user);
           return phi != nullptr && llvm::programUndefinedIfPoison(phi);
         });
}

/// Whether the system learns a bound from the instruction's being defined.
bool rulesOutValues(const llvm::Instruction &instruction) {
  constexpr unsigned wideBits = 32;
  if (instruction.isIntDivRem())
    return !llvm::isa<llvm::ConstantInt>(instruction.getOperand(1));
  return llvm::isa<llvm::AssumeInst>(instruction) ||
         (instruction.isBinaryOp() && instruction.hasPoisonGeneratingFlags() &&
          instruction.getType()->getScalarSizeInBits() < wideBits);
}

/// Whether a trip that never goes round can reach the block. One that a call ends counts as if it
/// went on, unless what follows may be undefined for it.
bool lastTripReaches(const llvm::BasicBlock &block, const llvm::Loop &loop, FunctionModel &rules) {
  const llvm::DominatorTree &tree = rules.copy.analyses().dominators;
  if (rules.of(loop).callThatMayNotReturn() != nullptr &&
      llvm::any_of(loop.blocks(), [](auto *each) { return llvm::any_of(*each, rulesOutValues); }))
    return true;
  llvm::SmallVector<llvm::BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  const auto mayHang = [&](const llvm::Loop *inner) {
    const Count &count = countRuns(rules.of(*inner), *inner->getHeader());
    return !count.max || count.max->premises.hasCondition();
  };
  return llvm::any_of(llvm::drop_begin(loop.getLoopsInPreorder()), mayHang) ||
         llvm::any_of(exiting, [&](const llvm::BasicBlock *exit) {
           return !tree.properlyDominates(exit, &block);
         });
}

} // namespace

GeneralMethods::GeneralMethods(FunctionModel &rules)
    : rules_(rules.unbound()), analyses_(rules.copy.analyses()), budget_(effortPerFunction) {}

std::optional<Int> GeneralMethods::knownBackEdges(const llvm::Loop &loop, Premises &premises) {
  const std::optional<Derived> &runs = countRuns(rules_.of(loop), *loop.getHeader()).ceiling;
  if (!runs || runs->premises.hasCondition() || !isTelling(runs->value.offset()) ||
      runs->value.offset() < 1)
    return std::nullopt;
  premises.add(runs->premises.without(Premise::Kind::CallsReturn).stated());
  return runs->value.offset() - 1;
}

const Scan *GeneralMethods::scanFor(const llvm::Loop &loop, const Nest &region) {
  const auto [known, isNew] = scans_.try_emplace({&loop, region});
  if (isNew)
    known->second = scanOf(loop, region, rules_.copy);
  return known->second ? &*known->second : nullptr;
}

bool GeneralMethods::mayRank(const llvm::Loop &loop) {
  return testsACounter(loop, analyses_.loops) || scanFor(loop, {&loop}) != nullptr;
}

bool GeneralMethods::resumes(const llvm::Loop &loop, const Nest &around) {
  return testsCounterOf(loop, *around.loop, analyses_.loops) || scanFor(loop, around) != nullptr;
}

const System *GeneralMethods::systemFor(Subject subject) {
  const auto [known, isNew] = systems_.try_emplace(subject);
  std::optional<System> &system = known->second;
  Premises &premises = premises_[subject];
  if (isNew && analyses_.hasOnlyLoops() && !budget_.isSpent())
    system = buildSystem(
        rules_.copy, *subject.first, subject.second,
        [&](const llvm::Loop &each) { return knownBackEdges(each, premises); }, budget_);
  if (isNew && system) {
    findInvariants(*system, budget_);
    if (system->restsOnTypes != nullptr)
      premises.add({Premise::Kind::StrictAliasing, system->restsOnTypes});
    for (const llvm::Instruction *operation : system->exact)
      if (rules_.words.overflowsToPoison() && mayHidePoison(*operation))
        premises.add({kindOfWrap(*operation), operation});
  }
  return system ? &*system : nullptr;
}

Premises GeneralMethods::inform(Lifter &lifter) {
  const llvm::Loop &loop = *lifter.loop();
  const System *system =
      dependsOnOtherLoop(loop, analyses_.loops) ? systemFor({&loop, nullptr}) : nullptr;
  if (system == nullptr)
    return {};
  Facts facts = lifter.facts();
  std::vector<Expr> given;
  for (const Expr &invariant : system->places[*system->placeOf(loop)].invariants)
    if (const std::optional<Derived> lifted = onEntry(invariant, *system, lifter);
        lifted &&
        lifted->premises.without(Premise::Kind::StrictAliasing).size() == lifted->premises.size() &&
        !facts.proves(lifted->value)) {
      facts.add(lifted->value);
      given.push_back(lifted->value);
    }
  // Bindings may give values that the function never has.
  if (given.empty() || facts.contradictory())
    return {};
  for (const Expr &fact : given)
    lifter.facts().add(fact);
  if (!given_.contains(&loop))
    given_[&loop] = std::move(given);
  return premises_.at({&loop, nullptr});
}

std::optional<ProofStep> GeneralMethods::stepFor(const llvm::Loop &loop) const {
  const auto given = given_.find(&loop);
  return given != given_.end() ? stepOfEntry(given->second) : std::nullopt;
}

std::optional<GeneralMethods::Subject> GeneralMethods::rankedSubject(const llvm::Loop &loop) {
  const auto isRanked = [&](Subject subject) {
    const auto [known, isNew] = backEdges_.try_emplace(subject);
    if (const System *system = isNew ? systemFor(subject) : nullptr)
      known->second = rankLoop(*system, {{&loop}}, loop, false, budget_);
    // Where no back edge can be taken, the system may know of an overflow that the rules would
    // name.
    return known->second && !known->second->proof.empty();
  };
  if (testsACounter(loop, analyses_.loops) && isRanked({&loop, nullptr}))
    return Subject{&loop, nullptr};
  const Subject scanning{&loop, scanFor(loop, {&loop})};
  return scanning.second != nullptr && isRanked(scanning) ? std::optional(scanning) : std::nullopt;
}

std::optional<Proved> GeneralMethods::countOf(LoopModel &model, const llvm::BasicBlock &block) {
  const llvm::Loop &loop = model.loop();
  const std::optional<Subject> subject = rankedSubject(loop);
  if (!subject)
    return std::nullopt;
  const System *system = systemFor(*subject);
  const std::optional<RankedBound> &ranked = backEdges_.at(*subject);
  std::optional<Derived> bound =
      onEntry(ranked->backEdges, *system, model.lifter(), subject->second);
  if (!bound)
    return std::nullopt;
  bound->value = bound->value + (lastTripReaches(block, loop, rules_) ? 1 : 0);
  addExactness(*system, {&loop}, bound->premises);
  bound->premises.add(premises_.at(*subject));
  return Proved{*bound, proofOf(*system, *ranked, loop, loop)};
}

std::optional<Proved> GeneralMethods::totalOf(FunctionModel &function, const llvm::Loop &loop,
                                              const Nest &nest) {
  const Scan *scan = scanFor(loop, nest);
  std::optional<Proved> proved =
      scan != nullptr ? totalOf(function, loop, nest, scan) : std::nullopt;
  return !proved && testsACounter(loop, analyses_.loops) ? totalOf(function, loop, nest, nullptr)
                                                         : proved;
}

std::optional<Proved> GeneralMethods::totalOf(FunctionModel &function, const llvm::Loop &loop,
                                              const Nest &nest, const Scan *scan) {
  const llvm::Loop &outermost = *nest.loop;
  LoopModel &outer = function.of(outermost);
  const llvm::BasicBlock &body = function.words.bodyOf(outermost);
  std::optional<Derived> trips = countRuns(outer, body).max;
  if (!analyses_.dominators.dominates(&body, outermost.getLoopLatch()) ||
      llvm::any_of(outermost, [&](const llvm::Loop *inner) {
        return !analyses_.dominators.dominates(&body, inner->getHeader());
      }))
    trips.reset();
  const System *system = systemFor({&loop, scan});
  if (system == nullptr)
    return std::nullopt;

  const Expr given(Symbol{givenTrips, {}, {Int(0), powerOfTwo(128)}});
  const bool needsEntries = lastTripReaches(function.words.bodyOf(loop), loop, rules_);
  const std::optional<RankedBound> ranked = rankLoop(
      *system, {nest, trips ? std::optional(given) : std::nullopt}, loop, needsEntries, budget_);
  if (!ranked || ranked->proof.empty())
    return std::nullopt;
  const Expr total = ranked->backEdges + (needsEntries ? *ranked->entries : 0);
  std::optional<Derived> bound =
      onEntry(total, *system, outer.lifter(), scan, trips ? trips->value : 0);
  if (!bound)
    return std::nullopt;
  const Settled settled = settle(bound->premises, outer, 0);
  if (settled.broken)
    return std::nullopt;
  bound->premises = settled.premises;
  if (total.mentions(given))
    bound->premises.add(trips->premises);
  addExactness(*system, nest, bound->premises);
  bound->premises.add(premises_.at({&loop, scan}));
  *bound = outer.withValues(*bound);
  bound->value = bound->premises.assumedIn(outer.facts()).simplify(bound->value);
  return Proved{*bound, proofOf(*system, *ranked, loop, outermost)};
}

std::vector<ProofStep> GeneralMethods::proofOf(const System &system, const RankedBound &ranked,
                                               const llvm::Loop &loop,
                                               const llvm::Loop &region) const {
  return rules_.explains ? stepsOf(system, ranked.proof, loop, region, rules_.words)
                         : std::vector<ProofStep>();
}

} // namespace scevd
