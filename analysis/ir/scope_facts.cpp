#include "analysis/ir/scope_facts.h"

#include "analysis/ir/tags.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include <cstring>

namespace scevd {
namespace {

constexpr llvm::StringLiteral stringMark = "scevd.string";
constexpr llvm::StringLiteral sizeMark = "scevd.size";

llvm::StringRef markOf(const llvm::Value &value, llvm::StringRef kind) {
  if (const auto *argument = llvm::dyn_cast<llvm::Argument>(&value))
    return argument->getParent()
        ->getAttributes()
        .getParamAttr(argument->getArgNo(), kind)
        .getValueAsString();
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  const llvm::MDNode *mark = instruction != nullptr ? instruction->getMetadata(kind) : nullptr;
  const auto *text = mark != nullptr && mark->getNumOperands() == 1
                         ? llvm::dyn_cast_or_null<llvm::MDString>(mark->getOperand(0))
                         : nullptr;
  return text != nullptr ? text->getString() : "";
}

std::optional<std::uint64_t> greatestMarkAt(const llvm::Value &pointer, llvm::StringRef kind) {
  llvm::SmallVector<const llvm::Value *> objects;
  llvm::getUnderlyingObjects(&pointer, objects);
  std::optional<std::uint64_t> greatest;
  for (const llvm::Value *object : objects) {
    std::uint64_t number = 0;
    if (markOf(*object, kind).getAsInteger(10, number))
      return std::nullopt;
    greatest = std::max(greatest.value_or(0), number);
  }
  return greatest;
}

} // namespace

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

void assumeDifference(const Fact &fact, llvm::Function &function) {
  llvm::IRBuilder<> builder(function.getEntryBlock().getTerminator());
  llvm::Type *type = function.getArg(fact.subject)->getType();
  const auto asNumber = [&](unsigned index) {
    llvm::Value *value = function.getArg(index);
    return type->isPointerTy()
               ? builder.CreatePtrToInt(value, function.getDataLayout().getIntPtrType(type))
               : builder.CreateIntCast(
                     value, builder.getIntNTy(type->getIntegerBitWidth() <= 32 ? 64 : 128),
                     fact.kind == Fact::Kind::SignedDifference);
  };
  llvm::Value *high = asNumber(fact.subject);
  auto *difference = llvm::cast<llvm::Instruction>(builder.CreateSub(high, asNumber(fact.first)));
  if (type->isPointerTy())
    tag(*difference, Tag::PointerDifference);
  else
    difference->setHasNoSignedWrap(true);
  builder.CreateAssumption(builder.CreateICmpSLE(
      difference,
      llvm::ConstantInt::getSigned(high->getType(), static_cast<std::int64_t>(fact.second))));
}

void markPointer(llvm::Value &pointer, const Fact &fact) {
  const llvm::StringRef kind = fact.kind == Fact::Kind::String ? stringMark : sizeMark;
  llvm::LLVMContext &context = pointer.getContext();
  const std::string text = std::to_string(fact.first);
  if (auto *argument = llvm::dyn_cast<llvm::Argument>(&pointer))
    argument->addAttr(llvm::Attribute::get(context, kind, text));
  else
    llvm::cast<llvm::Instruction>(pointer).setMetadata(
        kind, llvm::MDNode::get(context, llvm::MDString::get(context, text)));
}

std::optional<std::uint64_t> longestStringAt(const llvm::Value &pointer) {
  return greatestMarkAt(pointer, stringMark);
}

std::optional<std::uint64_t> largestObjectAt(const llvm::Value &pointer) {
  return greatestMarkAt(pointer, sizeMark);
}

void forgetProgress(llvm::Function &function) {
  function.removeFnAttr(llvm::Attribute::MustProgress);
  function.removeFnAttr(llvm::Attribute::WillReturn);
  for (llvm::BasicBlock &block : function)
    block.getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
}

} // namespace scevd
