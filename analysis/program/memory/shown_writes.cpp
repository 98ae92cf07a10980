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

void ShownWrites::addWays(unsigned argument, const AccessPath &pointer, Call &call) {
  call.ways.push_back({argument, pointer});
  if (const auto *local = llvm::dyn_cast<llvm::AllocaInst>(pointer.root);
      local != nullptr && pointer.steps.size() == 1)
    for (const auto &[offset, held] : pointersIn(*local))
      for (const AccessPath &start : paths.of(*held))
        if (call.ways.size() < mostWays)
          call.ways.push_back({argument, start, offset - pointer.steps[0].first});
}

const ShownWrites::Call &ShownWrites::describe(const llvm::CallBase &call) {
  const auto [known, isNew] = calls_.try_emplace(&call, Call{call.getCalledFunction()});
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
  if (isNew)
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && call->getCalledFunction() != nullptr &&
          !call->getCalledFunction()->isDeclaration())
        body.calls.push_back(&describe(*call));
      else if (instruction.mayWriteToMemory())
        llvm::append_range(body.writes, paths.writtenBy(instruction));
    }
  return body;
}

void ShownWrites::addGoals(const Call &call, const llvm::Function &callee, const AccessPath &target,
                           std::vector<Goal> &goals) {
  if (llvm::isa<llvm::GlobalValue>(target.root))
    goals.emplace_back(&callee, target);
  for (const Way &way : call.ways) {
    std::optional<AccessPath> rest =
        way.start.root == target.root && way.argument < callee.arg_size() ? target.from(way.start)
                                                                          : std::nullopt;
    if (!rest || rest->steps.size() >= longestPath)
      continue;
    if (way.offset)
      rest->steps.insert(rest->steps.begin(), {*way.offset, *way.offset});
    rest->root = callee.getArg(way.argument);
    if (rest->steps.size() > 1 || !callee.getArg(way.argument)->hasByValAttr())
      goals.emplace_back(&callee, std::move(*rest));
  }
}

/// The function's own lambdas may run behind any pointer to a function.
void ShownWrites::addLambdas(const llvm::Function &around, const AccessPath &target,
                             std::vector<Goal> &goals) {
  for (const llvm::Instruction &each : around.getEntryBlock())
    if (const auto *closure = llvm::dyn_cast<llvm::AllocaInst>(&each))
      for (const llvm::Function *lambda : lambdas_.lookup(closure->getAllocatedType())) {
        Call call;
        addWays(0, {closure}, call);
        addGoals(call, *lambda, target, goals);
      }
}

bool ShownWrites::isShown(const llvm::CallBase &call, const AccessPath &target) {
  std::vector<Goal> pending;
  const Call &top = describe(call);
  if (const llvm::Function *callee = call.getCalledFunction())
    addGoals(top, *callee, target, pending);
  else
    for (const llvm::Function *candidate : indirect_.lookup(call.getFunctionType()))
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
    const Body &body = bodyOf(*goal.first);
    if (reached.size() > mostGoals || llvm::any_of(body.writes, [&](const AccessPath &each) {
          return each.overlaps(goal.second);
        }))
      return true;
    for (const Call *inner : body.calls)
      addGoals(*inner, *inner->callee, goal.second, pending);
  }
  idle_.merge(reached);
  return false;
}

} // namespace scevd
