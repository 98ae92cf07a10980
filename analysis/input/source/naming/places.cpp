#include "analysis/input/source/naming/places.h"

#include "analysis/ir/tags.h"

#include <clang/AST/ExprCXX.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace scevd {
namespace {

using namespace clang;

/// What `i++`, `i += 2` or `i = j` sets.
const Expr *targetOf(const Expr &expression) {
  if (const auto *unary = dyn_cast<UnaryOperator>(&expression))
    return unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&expression);
      call != nullptr && call->getOperator() == OO_Equal && call->getDirectCallee() != nullptr &&
      call->getDirectCallee()->isTrivial())
    return call->getArg(0);
  const auto *binary = dyn_cast<BinaryOperator>(&expression);
  return binary != nullptr && binary->isAssignmentOp() ? binary->getLHS() : nullptr;
}

bool isCall(const Expr &expression) {
  return isa<CallExpr, CXXConstructExpr, CXXNewExpr, CXXDeleteExpr, CXXThrowExpr>(expression);
}

/// Whether the expression is of the kind that Clang makes this instruction for.
bool makes(const Expr &expression, const llvm::Instruction &instruction) {
  if (isPartOfCall(instruction))
    return isCall(expression);
  if (isa<llvm::StoreInst, llvm::CallBase>(instruction))
    return targetOf(expression) != nullptr;
  if (const auto *load = dyn_cast<llvm::LoadInst>(&instruction)) {
    const QualType type = expression.getType();
    return targetOf(expression) != nullptr ||
           (expression.isGLValue() && type->isScalarType() &&
            type->isPointerType() == load->getType()->isPointerTy());
  }
  if (isa<llvm::PHINode, llvm::SelectInst>(instruction))
    return isa<AbstractConditionalOperator, BinaryOperator>(expression);
  return isa<BinaryOperator, UnaryOperator, ArraySubscriptExpr, MemberExpr>(expression);
}

class Placer {
public:
  Placer(const Survey &survey, const SourceText &text, const Variables &variables)
      : text_(text), variables_(variables) {
    const SourceManager &sources = survey.function->getASTContext().getSourceManager();
    for (const Expr *expression : survey.expressions) {
      if (isa<ParenExpr>(expression))
        enclosed_.try_emplace(expression->IgnoreParens(), expression);
      if (isa<ImplicitCastExpr, ParenExpr, FullExpr, MaterializeTemporaryExpr>(expression))
        continue;
      for (const PresumedLoc place : debugPlacesOf(*expression, sources))
        expressions_[{place.getLine(), place.getColumn()}].push_back(expression);
    }
  }

  Place placeOf(const llvm::Value &value) const {
    const auto *instruction = dyn_cast<llvm::Instruction>(&value);
    const bool isOwn = !hasTag(value, Tag::Inlined);
    if (const auto *branch = dyn_cast<llvm::BranchInst>(&value); branch != nullptr && isOwn)
      return branch->isConditional() ? placeOf(*branch->getCondition()) : Place();
    if (const auto *choice = dyn_cast<llvm::SwitchInst>(&value); choice != nullptr && isOwn)
      return placeOf(*choice->getCondition());
    const Variables::Entry *owner = variables_.ownerOf(value);
    if (owner != nullptr && isa<llvm::PHINode, llvm::Argument>(value))
      return {owner->path.text, text_.rangeOf(owner->declaration->getLocation())};
    if (const Expr *expression = instruction != nullptr ? expressionOf(*instruction) : nullptr) {
      if (const auto *call = dyn_cast<llvm::CallBase>(instruction);
          call != nullptr && call->getCalledOperand()->getName() == Label::Suspension)
        return {.text = "the code that runs while the coroutine waits",
                .range = text_.rangeOf(expression->getSourceRange()),
                .isPhrase = true};
      const Expr *target = targetOf(*expression);
      const std::string text =
          text_.textOf(target != nullptr ? *target : *enclosed_.lookup_or(expression, expression));
      const std::optional<std::string> phrase = phraseFor(*expression, text, *instruction);
      return {phrase.value_or(text), text_.rangeOf(expression->getSourceRange()),
              value.getType()->isIntegerTy() &&
                  expression->getType()->isSignedIntegerOrEnumerationType(),
              phrase.has_value(), shortNameOf(*expression, *instruction)};
    }
    if (isa<llvm::CastInst>(value))
      return placeOf(*instruction->getOperand(0));
    // Clang names a variable's memory after it, and the passes add to that name.
    const llvm::StringRef name = value.getName().split('.').first;
    if (name.starts_with("__begin"))
      return {.text = position, .isPhrase = true};
    for (const Variables::Entry &entry : variables_.entries())
      if (entry.declaration->getName() == name)
        return {entry.path.text, text_.rangeOf(entry.declaration->getLocation())};
    return {};
  }

private:
  static constexpr const char *position = "the position in the range";

  /// `a[i]` and `a` begin in one place. The outermost that fits is taken.
  [[nodiscard]] const Expr *expressionOf(const llvm::Instruction &instruction) const {
    const llvm::DebugLoc &place = instruction.getDebugLoc();
    const auto found =
        place ? expressions_.find({place.getLine(), place.getCol()}) : expressions_.end();
    if (found == expressions_.end())
      return nullptr;
    const auto *load = dyn_cast<llvm::LoadInst>(&instruction);
    const auto *gep =
        load != nullptr ? dyn_cast<llvm::GetElementPtrInst>(load->getPointerOperand()) : nullptr;
    const bool isElement = gep != nullptr && gep->getName().starts_with("arrayidx");
    const Expr *best = nullptr;
    for (const Expr *expression : found->second) {
      if (!makes(*expression, instruction))
        continue;
      if (load == nullptr || isa<ArraySubscriptExpr>(expression) == isElement)
        return expression;
      best = best != nullptr ? best : expression;
    }
    return best != nullptr || isa<llvm::PHINode>(instruction) ? best : found->second.front();
  }

  /// `u.next` for `p->u.next`, `link` for `cells[k].link`, `next` for `next[k]`, or a callee.
  std::string shortNameOf(const Expr &whole, const llvm::Instruction &instruction) const {
    const Expr *expression = whole.IgnoreParenImpCasts();
    if (const auto *call = dyn_cast<CallExpr>(expression)) {
      const FunctionDecl *callee = call->getDirectCallee();
      if (callee != nullptr && callee->getIdentifier() != nullptr)
        return callee->getNameAsString() + (isa<llvm::LoadInst>(instruction) ? "()" : "");
      if (const auto *member = dyn_cast<CXXOperatorCallExpr>(call);
          member != nullptr && member->getOperator() == OO_Call)
        return text_.textOf(*member->getArg(0));
      if (callee == nullptr) {
        const std::string whole = text_.textOf(*call->getCallee());
        const auto *member = dyn_cast<MemberExpr>(call->getCallee()->IgnoreParenImpCasts());
        return member != nullptr && whole.ends_with("…")
                   ? member->getMemberDecl()->getNameAsString()
                   : whole;
      }
    }
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(expression))
      return text_.textOf(*element->getBase());
    std::string members;
    for (const auto *member = dyn_cast<MemberExpr>(expression); member != nullptr;
         member = member->isArrow()
                      ? nullptr
                      : dyn_cast<MemberExpr>(member->getBase()->IgnoreParenImpCasts()))
      if (member->getMemberDecl()->getIdentifier() != nullptr)
        members.insert(0,
                       member->getMemberDecl()->getNameAsString() + (members.empty() ? "" : "."));
    if (!members.empty() || !isa<llvm::LoadInst>(instruction))
      return members;
    // Clang names the address of a member after it, and numbers those of one name.
    const auto *address = dyn_cast<llvm::GetElementPtrInst>(instruction.getOperand(0));
    return address != nullptr && address->getSourceElementType()->isStructTy() &&
                   !hasTag(*address, Tag::Inlined)
               ? address->getName().split('.').first.rtrim("0123456789").str()
               : "";
  }

  /// Nothing where the expression's own text serves.
  static std::optional<std::string> phraseFor(const Expr &expression, const std::string &text,
                                              const llvm::Instruction &instruction) {
    if (text == ":")
      return isa<llvm::CallBase>(instruction) ? "a call to the range's iterator" : position;
    const auto *call = dyn_cast<CallExpr>(&expression);
    if (hasTag(instruction, Tag::Assignment))
      return "the store to " + text;
    if (isCall(expression) && (isa<llvm::CallBase>(instruction) || instruction.mayWriteToMemory() ||
                               instruction.isTerminator())) {
      const FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
      if (callee != nullptr && callee->getIdentifier() != nullptr)
        return "the call to " + callee->getNameAsString();
      if (const auto *made = dyn_cast<CXXConstructExpr>(&expression))
        return "the constructor of " + made->getConstructor()->getParent()->getNameAsString();
      return "the call in " + text;
    }
    if (isa<llvm::CallBase>(instruction))
      return "a call";
    return isa<llvm::StoreInst>(instruction) ? std::optional("the store to " + text) : std::nullopt;
  }

  /// The outermost parentheses around an expression.
  llvm::DenseMap<const Expr *, const Expr *> enclosed_;
  const SourceText &text_;
  const Variables &variables_;
  llvm::DenseMap<std::pair<unsigned, unsigned>, llvm::SmallVector<const Expr *, 4>> expressions_;
};

} // namespace

std::vector<Place> placesOf(const Survey &survey, const SourceText &text,
                            const Variables &variables, const Numbering &numbering) {
  const Placer placer(survey, text, variables);
  std::vector<Place> places;
  for (const llvm::Value *value : numbering.values())
    places.push_back(placer.placeOf(*value));
  return places;
}

} // namespace scevd
