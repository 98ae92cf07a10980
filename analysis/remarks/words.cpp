#include "analysis/remarks/words.h"

#include "analysis/demangled.h"
#include "analysis/ir/operands.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace scevd {
namespace {

using llvm::dyn_cast;

constexpr unsigned deepest = 4;
constexpr const char *nameless = "…";

std::string stemOf(llvm::StringRef name) { return name.split('.').first.str(); }

std::string globalNamed(llvm::StringRef name) {
  return llvm::demangle(name.substr(name.rfind('.') + 1)); // A static local is `function.name`.
}

std::string wordsFor(const llvm::Value &value, unsigned depth = 0);

std::string objectAt(const llvm::Value &address, unsigned depth) {
  if (llvm::isa<llvm::GlobalValue>(address))
    return globalNamed(address.getName());
  const auto *part = dyn_cast<llvm::GetElementPtrInst>(&address);
  if (part == nullptr)
    return "*" + wordsFor(address, depth);
  const std::string base = wordsFor(*part->getPointerOperand(), depth);
  const std::string member = llvm::StringRef(stemOf(part->getName())).rtrim("0123456789").str();
  return llvm::is_contained({"", "arrayidx", "add", "incdec"}, member) ? base + "[…]"
                                                                       : base + "->" + member;
}

std::string wordsFor(const llvm::Value &value, unsigned depth) {
  if (const auto *number = dyn_cast<llvm::ConstantInt>(&value))
    return llvm::toString(number->getValue(), 10, true);
  if (llvm::isa<llvm::GlobalValue>(value))
    return globalNamed(value.getName());
  if (llvm::isa<llvm::Argument, llvm::PHINode, llvm::AllocaInst>(value) && value.hasName())
    return stemOf(value.getName());
  const auto *step = dyn_cast<llvm::Instruction>(&value);
  if (step == nullptr || ++depth > deepest)
    return nameless;
  if (const auto *load = dyn_cast<llvm::LoadInst>(step))
    return objectAt(*load->getPointerOperand(), depth);
  if (llvm::isa<llvm::CastInst, llvm::FreezeInst>(step))
    return wordsFor(*step->getOperand(0), depth - 1);
  if (const auto *call = dyn_cast<llvm::CallBase>(step); call && call->getCalledFunction())
    return briefName(call->getCalledFunction()->getName().str()) + "(…)";
  if (step->isBinaryOp())
    return "(" + wordsFor(*step->getOperand(0), depth) + " " + step->getOpcodeName() + " " +
           wordsFor(*step->getOperand(1), depth) + ")";
  return nameless;
}

const llvm::Value *valueNamed(llvm::StringRef name, const llvm::Function &function) {
  if (int number = 0; !name.getAsInteger(10, number)) {
    llvm::ModuleSlotTracker slots(function.getParent(), false);
    slots.incorporateFunction(function);
    for (const llvm::Instruction &each : llvm::instructions(function))
      if (slots.getLocalSlot(&each) == number)
        return &each;
  }
  // A rehearsed transform names its values after those that they come from.
  const llvm::Value *value = function.getValueSymbolTable()->lookup(name);
  return value != nullptr || !name.contains('.') ? value
                                                 : valueNamed(name.rsplit('.').first, function);
}

} // namespace

std::string variableOf(const llvm::Value &value) {
  const auto phi = llvm::find_if(value.users(), [](const llvm::User *user) {
    return llvm::isa<llvm::PHINode>(user) && user->hasName() && !user->getName().contains("lcssa");
  });
  return wordsFor(llvm::isa<llvm::BinaryOperator, llvm::GetElementPtrInst>(value) &&
                          phi != value.user_end()
                      ? **phi
                      : value);
}

std::string inWords(llvm::StringRef text, const llvm::Function &function) {
  return replaceOperands(text, [&](llvm::StringRef operand) -> std::string {
    const llvm::StringRef name = operand.drop_front();
    if (operand.starts_with('@'))
      return globalNamed(name);
    if (const llvm::Value *value = valueNamed(name, function))
      return llvm::isa<llvm::BasicBlock>(value) ? "loop" : wordsFor(*value);
    return stemOf(name);
  });
}

} // namespace scevd
