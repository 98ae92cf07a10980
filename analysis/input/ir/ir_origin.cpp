#include "analysis/input/ir/ir_origin.h"

#include "analysis/ir/notation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>

namespace scevd {
namespace {

class IrVocabulary final : public Vocabulary {
public:
  [[nodiscard]] bool overflowsToPoison() const override { return true; }

  IrVocabulary(const IrOrigin &origin, const WorkingCopy &copy) : origin_(origin), copy_(copy) {}

  [[nodiscard]] std::vector<Name> namesOnEntry(const llvm::Value &value,
                                               const llvm::Loop *loop) const override {
    if (llvm::isa<llvm::GlobalValue>(value) && value.hasName())
      return {origin_.named(value)};
    // A branch that is sure to be taken may yet define values that are out of scope at the loop.
    const auto *made = llvm::dyn_cast<llvm::Instruction>(&value);
    if (made != nullptr && loop != nullptr &&
        !copy_.analyses().dominators.dominates(made->getParent(), loop->getHeader()))
      return {};
    if (const llvm::Value *written = copy_.writtenOf(value))
      return {origin_.named(*written)};
    // A phi in a preheader that we added is what the header's phi holds on entry.
    if (loop != nullptr && llvm::isa<llvm::PHINode>(value))
      for (const llvm::PHINode &phi : loop->getHeader()->phis())
        if (const llvm::Value *written = copy_.writtenOf(phi);
            written != nullptr && llvm::is_contained(phi.incoming_values(), &value))
          return {origin_.named(*written)};
    return {};
  }

  [[nodiscard]] std::string describe(const llvm::Value &value) const override {
    const llvm::Value *written = copy_.writtenOf(value);
    if (const auto *call = llvm::dyn_cast_or_null<llvm::CallBase>(written))
      return "the call to " + origin_.nameOf(*call->getCalledOperand());
    if (const auto *store = llvm::dyn_cast_or_null<llvm::StoreInst>(written))
      return "the store to " + origin_.nameOf(*store->getPointerOperand());
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    if (instruction != nullptr && (written == nullptr || value.getType()->isVoidTy()))
      return std::string("the ") + instruction->getOpcodeName();
    return origin_.nameOf(written != nullptr ? *written : value);
  }

  [[nodiscard]] std::string describeMemory(const llvm::LoadInst &load) const override {
    return describe(load);
  }

  [[nodiscard]] std::string shortNameOf(const llvm::Value &value) const override {
    const llvm::Value *written = copy_.writtenOf(value);
    const auto *call = llvm::dyn_cast_or_null<llvm::CallBase>(written);
    if (written == nullptr || llvm::isa<llvm::StoreInst>(written))
      return "";
    return origin_.nameOf(call != nullptr ? *call->getCalledOperand() : *written);
  }

  [[nodiscard]] bool isWrittenOut(const llvm::Value &value) const override {
    return copy_.writtenOf(value) != nullptr && !llvm::isa<llvm::CallBase>(value);
  }

  [[nodiscard]] std::optional<Range> rangeOf(const llvm::Value &value) const override {
    const llvm::Value *written = copy_.writtenOf(value);
    return written != nullptr ? origin_.rangeOf(*written) : std::nullopt;
  }

  [[nodiscard]] const llvm::BasicBlock &bodyOf(const llvm::Loop &loop) const override {
    return *loop.getHeader();
  }

private:
  const IrOrigin &origin_;
  const WorkingCopy &copy_;
};

std::optional<Range> toRange(const std::optional<llvm::FileLocRange> &place) {
  if (!place)
    return std::nullopt;
  return Range{{place->Start.Line, place->Start.Col}, {place->End.Line, place->End.Col}};
}

/// The length of the `%name` or `%"any name"` that starts the text.
std::size_t nameLength(llvm::StringRef text) {
  if (text.starts_with("%\""))
    return std::min(text.find('"', 2), text.size() - 1) + 1;
  return 1 + text.drop_front()
                 .take_while(
                     [](char c) { return llvm::isAlnum(c) || llvm::StringRef("-$._").contains(c); })
                 .size();
}

} // namespace

std::string IrOrigin::nameOf(const llvm::Value &value) const { return operandName(value, slots_); }

Name IrOrigin::named(const llvm::Value &value) const {
  const bool isSigned = value.getType()->isIntegerTy() && !value.getType()->isIntegerTy(1);
  return {nameOf(value), isSigned ? Sign::Signed : Sign::Unsigned, rangeOf(value)};
}

std::optional<Range> IrOrigin::rangeOf(const llvm::Value &value) const {
  if (const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value))
    return toRange(places_.getInstructionLocation(instruction));
  if (const auto *block = llvm::dyn_cast<llvm::BasicBlock>(&value))
    return toRange(places_.getBlockLocation(block));
  return std::nullopt;
}

std::unique_ptr<Vocabulary> IrOrigin::vocabularyFor(WorkingCopy &copy) const {
  return std::make_unique<IrVocabulary>(*this, copy);
}

std::string_view IrOrigin::line(std::uint32_t number) const {
  if (lines_.empty())
    llvm::StringRef(text_).split(lines_, '\n');
  return number < lines_.size() ? lines_[number] : llvm::StringRef();
}

/// The local name under the cursor, outside comments and strings.
std::string IrOrigin::nameAt(Position position) const {
  const llvm::StringRef text = line(position.line);
  for (std::size_t at = 0; at <= position.character && at < text.size() && text[at] != ';'; ++at) {
    if (text[at] == '"')
      at = std::min(text.find('"', at + 1), text.size());
    if (at == text.size() || text[at] != '%')
      continue;
    const std::size_t length = nameLength(text.substr(at));
    if (position.character < at + length)
      return text.substr(at, length).str();
    at += length - 1;
  }
  return {};
}

std::vector<NamedValue> IrOrigin::find(const Question &question,
                                       const llvm::LoopInfo &loops) const {
  std::string wanted = question.name.value_or(question.position ? nameAt(*question.position) : "");
  if (!wanted.starts_with('%'))
    wanted.insert(0, "%");
  const auto isWanted = [&](const llvm::Value &value) {
    if (value.hasName() && value.getName() == llvm::StringRef(wanted).drop_front().trim('"'))
      return true;
    return !value.getType()->isVoidTy() && nameOf(value) == wanted;
  };
  for (llvm::Argument &argument : function_.args())
    if (isWanted(argument))
      return {{named(argument), &argument}};
  // An instruction with no result has no name; its place picks it.
  const bool byPlace = question.kind == QuestionKind::InstructionCost && wanted == "%";
  for (llvm::Instruction &instruction : llvm::instructions(function_)) {
    const std::optional<Range> range = byPlace ? rangeOf(instruction) : std::nullopt;
    if (range ? question.position && range->start.line == question.position->line
              : isWanted(instruction)) {
      const llvm::Loop *loop = loops.getLoopFor(instruction.getParent());
      return {{named(instruction), &instruction, loop != nullptr ? loop->getHeader() : nullptr}};
    }
  }
  return {};
}

// A value has an exit value if it is computed on the last trip: if code after the loop uses it, or
// if it comes before every exit.
std::vector<NamedValue> IrOrigin::valuesLeaving(const llvm::Loop &loop,
                                                const llvm::LoopInfo &loops) const {
  const llvm::DominatorTree tree(function_);
  llvm::SmallVector<llvm::BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  std::vector<NamedValue> values;
  for (llvm::BasicBlock &block : function_) {
    if (!loop.contains(&block))
      continue;
    const bool beforeEveryExit =
        loops.getLoopFor(&block) == &loop &&
        llvm::all_of(exiting, [&](const auto *exit) { return tree.dominates(&block, exit); });
    for (llvm::Instruction &instruction : block) {
      const bool usedAfter = llvm::any_of(instruction.users(), [&](const llvm::User *user) {
        return !loop.contains(llvm::cast<llvm::Instruction>(user));
      });
      const llvm::Type *type = instruction.getType();
      if (usedAfter ? !type->isTokenTy()
                    : beforeEveryExit && type->isIntOrPtrTy() && !type->isIntegerTy(1))
        values.push_back({named(instruction), &instruction, loop.getHeader(), usedAfter});
    }
  }
  return values;
}

} // namespace scevd
