#include "analysis/ir/scope_facts.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MDBuilder.h>

#include <cstring>

namespace scevd {

static_assert(std::has_unique_object_representations_v<Fact>, "equal facts need equal bytes");

std::vector<llvm::Value *> valuesOf(llvm::Function &function) {
  std::vector<llvm::Value *> values;
  llvm::append_range(values, llvm::make_pointer_range(function.args()));
  llvm::append_range(values, llvm::make_pointer_range(llvm::instructions(function)));
  return values;
}

std::string encodeFacts(std::vector<Fact> facts, std::size_t values) {
  facts.insert(facts.begin(), {.subject = static_cast<std::uint32_t>(values)});
  return {reinterpret_cast<const char *>(facts.data()), facts.size() * sizeof(Fact)};
}

std::vector<Fact> decodeFacts(const std::string &encoded, const llvm::Function &function) {
  std::vector<Fact> facts(encoded.size() / sizeof(Fact));
  if (facts.empty())
    return facts;
  std::memcpy(facts.data(), encoded.data(), facts.size() * sizeof(Fact));
  if (facts.front().subject != function.arg_size() + function.getInstructionCount())
    return {};
  facts.erase(facts.begin());
  return facts;
}

llvm::ConstantRange rangeIn(const Fact &fact, const llvm::Value &subject) {
  const unsigned bits = subject.getType()->getIntegerBitWidth();
  return {llvm::APInt(bits, fact.first), llvm::APInt(bits, fact.second)};
}

void narrow(llvm::Value &value, llvm::ConstantRange range) {
  auto *argument = llvm::dyn_cast<llvm::Argument>(&value);
  auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  if (argument != nullptr && argument->getRange())
    range = range.intersectWith(*argument->getRange());
  if (const llvm::MDNode *known =
          instruction != nullptr ? instruction->getMetadata(llvm::LLVMContext::MD_range) : nullptr)
    range = range.intersectWith(llvm::getConstantRangeFromMetadata(*known));
  if (range.isFullSet() || range.isEmptySet())
    return;
  if (argument != nullptr)
    argument->addAttr(llvm::Attribute::get(value.getContext(), llvm::Attribute::Range, range));
  else
    instruction->setMetadata(
        llvm::LLVMContext::MD_range,
        llvm::MDBuilder(value.getContext()).createRange(range.getLower(), range.getUpper()));
}

void forgetProgress(llvm::Function &function) {
  function.removeFnAttr(llvm::Attribute::MustProgress);
  function.removeFnAttr(llvm::Attribute::WillReturn);
  for (llvm::BasicBlock &block : function)
    block.getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
}

} // namespace scevd
