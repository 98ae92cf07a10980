#include "analysis/cost/costs.h"

#include "analysis/cost/scratch_copy.h"
#include "analysis/model/answer.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/ScopedPrinter.h>
#include <llvm/Support/SourceMgr.h>

#include <array>

namespace scevd {
namespace {

using CostKind = std::pair<llvm::StringLiteral, llvm::TargetTransformInfo::TargetCostKind>;

constexpr std::array<CostKind, 4> costKinds{{
    {"throughput", llvm::TargetTransformInfo::TCK_RecipThroughput},
    {"latency", llvm::TargetTransformInfo::TCK_Latency},
    {"code-size", llvm::TargetTransformInfo::TCK_CodeSize},
    {"size-latency", llvm::TargetTransformInfo::TCK_SizeAndLatency},
}};

llvm::ArrayRef<CostKind> kindsWanted(const Question &question) {
  if (!question.costKind)
    return costKinds;
  for (const CostKind &kind : costKinds)
    if (kind.first == *question.costKind)
      return kind;
  throw BadQuestion("unknown cost kind '" + *question.costKind + "'; the kinds are " +
                    llvm::join(llvm::make_first_range(costKinds), ", "));
}

std::string typeName(const llvm::Type &type) {
  std::string name;
  llvm::raw_string_ostream out(name);
  type.print(out, /*IsForDebug=*/false, /*NoDetails=*/true);
  return name;
}

/// The copy's value of this name, with or without its `%`.
llvm::Value *namedValue(const ScratchCopy &copy, llvm::StringRef name) {
  llvm::Function &function = copy.function();
  if (name.consume_front("@"))
    return function.getParent()->getNamedValue(name.trim('"'));
  name.consume_front("%");
  return function.getValueSymbolTable()->lookup(name.trim('"'));
}

/// LLVM's parser would wrap an integer that is too large for its type.
void checkIntegersFit(const std::string &typedConstant) {
  static const llvm::Regex typedInteger("(^|[^[:alnum:]])i([0-9]+) +(-?)([0-9]+)");
  llvm::SmallVector<llvm::StringRef> match;
  for (llvm::StringRef rest = typedConstant; typedInteger.match(rest, &match);
       rest = rest.drop_front(match[0].end() - rest.begin())) {
    unsigned bits = 0;
    llvm::APInt magnitude;
    if (match[2].getAsInteger(10, bits) || match[4].getAsInteger(10, magnitude))
      continue;
    const bool negative = !match[3].empty() && !magnitude.isZero();
    if (negative ? (magnitude - 1).getActiveBits() >= bits : magnitude.getActiveBits() > bits)
      throw BadQuestion((match[3] + match[4] + " does not fit in i" + match[2]).str());
  }
}

/// Reads a constant or the name of a value, with or without its type in front.
llvm::Value &replacementFor(const llvm::Use &operand, llvm::StringRef text,
                            const ScratchCopy &copy) {
  const std::string type = typeName(*operand->getType());
  const std::string mismatch = "operand " + std::to_string(operand.getOperandNo()) + " has type " +
                               type + ", and '" + text.str() + "' ";
  text = text.trim();
  if (text.consume_front(type + ' '))
    text = text.ltrim();

  const bool isName = text.starts_with('%') || text.starts_with('@');
  if (!isName) {
    const std::string typed = type + ' ' + text.str();
    llvm::SMDiagnostic ignored;
    if (auto *constant = llvm::parseConstantValue(typed, ignored, *copy.function().getParent())) {
      checkIntegersFit(typed);
      return *constant;
    }
  }
  llvm::Value *named = isName || !llvm::isDigit(text.empty() ? '0' : text.front())
                           ? namedValue(copy, text)
                           : nullptr;
  if (named == nullptr && isName)
    throw BadQuestion("no value " + text.str() + " in " + copy.subject().functionName);
  if (named == nullptr)
    throw BadQuestion(mismatch + "is not a value of that type");
  if (named->getType() != operand->getType())
    throw BadQuestion(mismatch + "has type " + typeName(*named->getType()));
  return *named;
}

/// A new field index selects a new type, which a `getelementptr` keeps a note of.
void updateIndexedType(llvm::GetElementPtrInst &address) {
  const llvm::SmallVector<llvm::Value *> indices(address.indices());
  llvm::Type *indexed =
      llvm::GetElementPtrInst::getIndexedType(address.getSourceElementType(), indices);
  if (indexed == nullptr)
    throw BadQuestion("an index into a struct must be a constant that names one of its fields, "
                      "and later indices must suit that field");
  address.setResultElementType(indexed);
}

/// Changes the instruction itself, since targets look at its operands and users, not at a list.
void replaceOperands(llvm::Instruction &instruction, const Question &question,
                     const ScratchCopy &copy) {
  for (const auto &[index, text] : question.operands) {
    if (index >= instruction.getNumOperands())
      throw BadQuestion("there is no operand " + std::to_string(index) + ": this " +
                        instruction.getOpcodeName() + " has " +
                        std::to_string(instruction.getNumOperands()) + ", numbered from 0");
    instruction.setOperand(index, &replacementFor(instruction.getOperandUse(index), text, copy));
  }
  if (auto *address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
    updateIndexedType(*address);

  std::string complaint;
  llvm::raw_string_ostream out(complaint);
  if (llvm::verifyFunction(copy.function(), &out))
    throw BadQuestion("those operands make the instruction invalid: " +
                      llvm::StringRef(complaint).split('\n').first.str());
}

/// Strips metadata, whose numbers in a unit are not those of the user's file.
std::string bareText(llvm::Instruction &instruction) {
  instruction.eraseMetadataIf([](unsigned, llvm::MDNode *) { return true; });
  return ScratchCopy::withOriginalNumbers(
      llvm::StringRef(llvm::to_string(instruction)).trim().str());
}

} // namespace

InstructionCost instructionCost(const CostSubject &subject, const Question &question,
                                llvm::Instruction &instruction) {
  const CostTarget target(subject.function, question);
  const ScratchCopy copy(subject, target);
  auto &costed = *llvm::cast<llvm::Instruction>(copy.copyOf(instruction));
  if (!question.operands.empty())
    replaceOperands(costed, question, copy);

  InstructionCost result{.function = subject.functionName,
                         .name = subject.nameOf(instruction),
                         .range = subject.rangeOf(instruction),
                         .target = target.triple(),
                         .cpu = target.cpu()};
  const llvm::TargetTransformInfo model = target.costModel(copy.function());
  for (const auto &[name, kind] : kindsWanted(question)) {
    const llvm::InstructionCost cost = model.getInstructionCost(&costed, kind);
    result.costs[name.str()] = cost.isValid() ? std::optional(cost.getValue()) : std::nullopt;
  }
  result.instruction = bareText(costed);
  return result;
}

} // namespace scevd
