#include "analysis/program/memory/shown_writes.h"

#include "analysis/ir/tags.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace scevd {
namespace {

/// A search that would go further counts as having found a write.
constexpr std::size_t mostGoals = 20'000;
/// A path grows where a callee is given an object that only holds a pointer, as in a recursion.
constexpr std::size_t longestPath = 5;
constexpr std::size_t mostWays = 48;

bool isClosure(const llvm::Type &type) {
  const auto *record = llvm::dyn_cast<llvm::StructType>(&type);
  return record != nullptr && record->hasName() && record->getName().starts_with("class.anon");
}

} // namespace

ShownWrites::ShownWrites(const llvm::Module &module) {
  for (const llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (function.hasAddressTaken())
      indirect_[function.getFunctionType()].push_back(&function);
    for (const llvm::Argument &parameter : function.args())
      for (const llvm::User *user : parameter.users())
        if (const auto *capture = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
            capture != nullptr && parameter.getArgNo() == 0 &&
            isClosure(*capture->getSourceElementType()))
          lambdas_[capture->getSourceElementType()].push_back(&function);
  }
}

std::size_t ShownWrites::GoalHash::operator()(const Goal &goal) const {
  llvm::hash_code hash = llvm::hash_combine(goal.first, goal.second.root);
  for (const Span &step : goal.second.steps)
    hash = llvm::hash_combine(hash, step.first);
  return hash;
}

void ShownWrites::addWays(unsigned argument, const AccessPath &pointer, Ways &ways) {
  ways.push_back({argument, pointer});
  if (const auto *local = llvm::dyn_cast<llvm::AllocaInst>(pointer.root);
      local != nullptr && pointer.steps.size() == 1)
    for (const auto &[offset, held] : pointersIn(*local))
      for (const AccessPath &start : paths.of(*held))
        if (ways.size() < mostWays)
          ways.push_back({argument, start, offset - pointer.steps[0].first});
}

const ShownWrites::Ways &ShownWrites::waysOf(const llvm::CallBase &call) {
  const auto [known, isNew] = ways_.try_emplace(&call);
  if (isNew)
    for (const llvm::Use &argument : call.args())
      if (argument->getType()->isPointerTy())
        for (const AccessPath &pointer : paths.of(*argument))
          addWays(argument.getOperandNo(), pointer, known->second);
  return known->second;
}

const ShownWrites::Body &ShownWrites::bodyOf(const llvm::Function &function) {
  const auto [known, isNew] = bodies_.try_emplace(&function);
  Body &body = known->second;
  if (!isNew)
    return body;
  const auto isShared = [](const AccessPath &path) {
    return llvm::isa_and_nonnull<llvm::Argument, llvm::GlobalValue>(path.root);
  };
  for (const llvm::Instruction &instruction : llvm::instructions(function)) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee != nullptr && !callee->isDeclaration()) {
      body.callees.insert(callee);
      for (const Way &way : waysOf(*call))
        if (isShared(way.start))
          body.byRoot[way.start.root].passed.emplace_back(callee, &way);
    } else if (instruction.mayWriteToMemory()) {
      for (AccessPath &written : paths.writtenBy(instruction))
        if (isShared(written))
          body.byRoot[written.root].writes.push_back(std::move(written));
    }
  }
  return body;
}

void ShownWrites::addGoal(const Way &way, const llvm::Function &callee, const AccessPath &target,
                          std::vector<Goal> &goals) {
  std::optional<AccessPath> rest =
      way.argument < callee.arg_size() ? target.from(way.start) : std::nullopt;
  if (!rest || rest->steps.size() >= longestPath)
    return;
  if (way.offset)
    rest->steps.insert(rest->steps.begin(), {*way.offset, *way.offset});
  rest->root = callee.getArg(way.argument);
  if (rest->steps.size() > 1 || !callee.getArg(way.argument)->hasByValAttr())
    goals.emplace_back(&callee, std::move(*rest));
}

void ShownWrites::addGoals(const Ways &ways, const llvm::Function &callee, const AccessPath &target,
                           std::vector<Goal> &goals) {
  if (llvm::isa<llvm::GlobalValue>(target.root))
    goals.emplace_back(&callee, target);
  for (const Way &way : ways)
    addGoal(way, callee, target, goals);
}

bool ShownWrites::follow(const Goal &goal, std::vector<Goal> &goals) {
  const auto &[function, target] = goal;
  const Body &body = bodyOf(*function);
  if (llvm::isa<llvm::GlobalValue>(target.root))
    for (const llvm::Function *callee : body.callees)
      goals.emplace_back(callee, target);
  const auto uses = body.byRoot.find(target.root);
  if (uses == body.byRoot.end())
    return false;
  for (const auto &[callee, way] : uses->second.passed)
    addGoal(*way, *callee, target, goals);
  return llvm::any_of(uses->second.writes,
                      [&](const AccessPath &each) { return each.overlaps(target); });
}

/// The function's own lambdas may run behind any pointer to a function.
void ShownWrites::addLambdas(const llvm::Function &around, const AccessPath &target,
                             std::vector<Goal> &goals) {
  for (const llvm::Instruction &each : around.getEntryBlock())
    if (const auto *closure = llvm::dyn_cast<llvm::AllocaInst>(&each))
      for (const llvm::Function *lambda : lambdas_.lookup(closure->getAllocatedType())) {
        Ways ways;
        addWays(0, {closure}, ways);
        addGoals(ways, *lambda, target, goals);
      }
}

bool ShownWrites::isShown(const llvm::CallBase &call, const AccessPath &target) {
  std::vector<Goal> pending;
  Ways top;
  llvm::copy_if(waysOf(call), std::back_inserter(top),
                [&](const Way &way) { return target.from(way.start).has_value(); });
  if (const llvm::Function *callee = call.getCalledFunction())
    addGoals(top, *callee, target, pending);
  else
    for (const llvm::Function *candidate : indirect_[call.getFunctionType()])
      addGoals(top, *candidate, target, pending);
  if (call.isIndirectCall() || call.getCalledOperand()->getName().contains("St8function") ||
      call.getCalledOperand()->getName().contains("St3__18function"))
    addLambdas(*call.getFunction(), target, pending);

  Goals reached;
  while (!pending.empty()) {
    const Goal goal = std::move(pending.back());
    pending.pop_back();
    if (idle_.contains(goal) || !reached.insert(goal).second)
      continue;
    if (reached.size() > mostGoals || follow(goal, pending))
      return true;
  }
  idle_.merge(reached);
  return false;
}

} // namespace scevd
