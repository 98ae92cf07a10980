#include "analysis/ir/notation.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/ModuleSlotTracker.h>

namespace scevd {
namespace {

/// The most nodes printed. Real counts stay under a few hundred.
constexpr unsigned printableSize = 1000;
/// How much of a larger expression is shown.
constexpr unsigned excerptSize = 40;

llvm::StringRef operatorOf(const llvm::SCEV &expression) {
  switch (expression.getSCEVType()) {
  case llvm::scAddExpr:
    return " + ";
  case llvm::scMulExpr:
    return " * ";
  case llvm::scUDivExpr:
    return " /u ";
  case llvm::scAddRecExpr:
    return ",+,";
  default:
    return {};
  }
}

/// Prints the leading operands for as long as they are small.
void printBeginning(const llvm::SCEV *expression, llvm::raw_ostream &out) {
  constexpr unsigned deepest = 6;
  for (unsigned depth = 0; depth < deepest && !operatorOf(*expression).empty(); ++depth) {
    out << (llvm::isa<llvm::SCEVAddRecExpr>(expression) ? '{' : '(');
    unsigned printed = 0;
    const llvm::SCEV *large = nullptr;
    for (const llvm::SCEV *operand : expression->operands()) {
      printed += operand->getExpressionSize();
      if (printed > excerptSize) {
        large = operand;
        break;
      }
      out << *operand << operatorOf(*expression);
    }
    if (large == nullptr)
      break;
    expression = large;
  }
  out << "…";
}

} // namespace

std::string operandName(const llvm::Value &value, llvm::ModuleSlotTracker &slots) {
  std::string name;
  llvm::raw_string_ostream out(name);
  value.printAsOperand(out, /*PrintType=*/false, slots);
  return name;
}

std::optional<std::string> llvmNotation(const llvm::SCEV *expression, bool &truncated) {
  if (llvm::isa<llvm::SCEVCouldNotCompute>(expression))
    return std::nullopt;
  std::string text;
  llvm::raw_string_ostream out(text);
  if (expression->getExpressionSize() > printableSize) {
    truncated = true;
    printBeginning(expression, out);
    return text;
  }
  if (llvm::isa<llvm::SCEVConstant>(expression))
    out << *expression->getType() << ' ';
  out << *expression;
  return text;
}

std::string llvmNotation(const llvm::SCEVPredicate &predicate, bool &truncated) {
  unsigned size = 0;
  if (const auto *wrap = llvm::dyn_cast<llvm::SCEVWrapPredicate>(&predicate))
    size = wrap->getExpr()->getExpressionSize();
  else if (const auto *compare = llvm::dyn_cast<llvm::SCEVComparePredicate>(&predicate))
    size = compare->getLHS()->getExpressionSize() + compare->getRHS()->getExpressionSize();
  if (size > printableSize) {
    truncated = true;
    return "…";
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  predicate.print(out);
  return llvm::StringRef(text).trim().str();
}

} // namespace scevd
