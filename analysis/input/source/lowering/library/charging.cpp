#include "analysis/input/source/lowering/library/charging.h"

#include "analysis/input/source/ast/standard.h"
#include "analysis/input/source/lowering/generator.h"
#include "analysis/input/source/lowering/library/conduct.h"
#include "analysis/library/charges.h"
#include "analysis/program/world.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

namespace scevd {
namespace {

/// Finds the user's code that the library's may run.
class Callbacks {
public:
  explicit Callbacks(const Declarations &declarations) : declarations_(declarations) {}

  /// Without those that make no trips and write nothing.
  std::vector<std::string> of(const llvm::Function &routine) {
    // The entry is empty while it is worked out, which ends a recursion.
    if (const auto [known, isNew] = found_.try_emplace(&routine); !isNew)
      return known->second;
    std::set<std::string> names;
    llvm::SmallSetVector<const llvm::Function *, 32> reached;
    reached.insert(&routine);
    for (std::size_t next = 0; next < reached.size(); ++next)
      for (const llvm::Instruction &instruction : llvm::instructions(*reached[next])) {
        const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        if (call == nullptr || call->isInlineAsm())
          continue;
        const auto *callee =
            llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
        if (callee == nullptr)
          names.insert("");
        else if (isUsers(*callee) ? !isIdle(*callee)
                                  : isOfElement(*callee, routine) && !of(*callee).empty())
          names.insert(callee->getName().str());
        else if (!isUsers(*callee))
          reached.insert(callee);
      }
    return found_[&routine] = {names.begin(), names.end()};
  }

  /// With the function that the call hands over, in place of an indirect call.
  std::vector<std::string> at(const llvm::CallBase &call, const llvm::Function &routine) {
    std::vector<std::string> names = of(routine);
    const auto parameters = declarations_.lookup(&routine)->parameters();
    const auto pointers = llvm::count_if(
        parameters, [](auto *each) { return each->getType()->isFunctionPointerType(); });
    if (pointers == 0 || pointers != llvm::count_if(call.args(), llvm::IsaPred<llvm::Function>) ||
        !llvm::all_of(parameters, isPlainlyCalled) || std::erase(names, "") == 0)
      return names;
    for (const llvm::Value *argument : call.args())
      if (const auto *given = llvm::dyn_cast<llvm::Function>(argument);
          given != nullptr && !isIdle(*given))
        names.push_back(given->getName().str());
    return names;
  }

private:
  /// Whether it brings no indirect call but that of a function which it is.
  static bool isPlainlyCalled(const clang::ParmVarDecl *parameter) {
    const clang::QualType type = parameter->getType();
    const clang::QualType element = pointeeOfIterator(type);
    return type->isFunctionPointerType() || type->isArithmeticType() ||
           (!element.isNull() && element.isTriviallyCopyableType(parameter->getASTContext()));
  }

  /// Whether it makes, assigns or destroys an element. That may run the user's code many times,
  /// as for a pair or an inner container, so it has a work of its own.
  [[nodiscard]] bool isOfElement(const llvm::Function &function,
                                 const llvm::Function &routine) const {
    const auto methodOf = [&](const llvm::Function &each) {
      return llvm::dyn_cast_or_null<clang::CXXMethodDecl>(declarations_.lookup(&each));
    };
    const clang::CXXMethodDecl *method = methodOf(function);
    return method != nullptr &&
           (llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(method) ||
            method->getOverloadedOperator() == clang::OO_Equal) &&
           !method->getParent()->getName().starts_with("_") &&
           (methodOf(routine) == nullptr || methodOf(routine)->getParent() != method->getParent());
  }

  [[nodiscard]] bool isUsers(const llvm::Function &function) const {
    const clang::FunctionDecl *declaration = declarations_.lookup(&function);
    return declaration != nullptr && !isLibrarys(*declaration) && !declaration->isDefaulted() &&
           !declaration->isReservedGlobalPlacementOperator() && declaration->getBuiltinID() == 0 &&
           !isFree(function);
  }

  bool isIdle(const llvm::Function &function) {
    // The entry is false while it is worked out, which ends a recursion.
    if (!idle_.try_emplace(&function, false).second)
      return idle_[&function];
    const auto doesNothing = [&](const llvm::Instruction &each) {
      if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&each))
        return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(store->getPointerOperand()));
      const auto *call = llvm::dyn_cast<llvm::CallBase>(&each);
      if (call == nullptr)
        return !each.isAtomic();
      if (const auto *copy = llvm::dyn_cast<llvm::MemIntrinsic>(call))
        return llvm::isa<llvm::Constant>(copy->getLength()) &&
               llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(copy->getDest()));
      const llvm::Function *callee = call->getCalledFunction();
      return callee != nullptr && !chargeOf(*call) && (isFree(*callee) || isIdle(*callee));
    };
    const bool isIdle = !function.isDeclaration() && !function.isInterposable() &&
                        !hasCycle(function) &&
                        llvm::all_of(llvm::instructions(function), doesNothing);
    return idle_[&function] = isIdle;
  }

  const Declarations &declarations_;
  llvm::DenseMap<const llvm::Function *, bool> idle_;
  std::map<const llvm::Function *, std::vector<std::string>> found_;
};

/// One of `std::ranges` is an object, whose class the libraries name after it.
std::string algorithmNameOf(const clang::FunctionDecl &function) {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (method == nullptr)
    return function.isInStdNamespace() ? function.getNameAsString() : "";
  llvm::StringRef name = method->getParent()->getName();
  if (name == "__fn")
    if (const auto *space =
            llvm::dyn_cast<clang::NamespaceDecl>(method->getParent()->getDeclContext()))
      name = space->getName();
  name.consume_back("_fn");
  return method->getOverloadedOperator() == clang::OO_Call && name.consume_front("__") ? name.str()
                                                                                       : "";
}

class AlgorithmCharger {
public:
  AlgorithmCharger(llvm::Function &function, const clang::FunctionDecl &declaration)
      : function_(function), declaration_(declaration), context_(declaration.getASTContext()),
        first_((function.hasStructRetAttr() ? 1 : 0) +
               (llvm::isa<clang::CXXMethodDecl>(declaration) && !declaration.isStatic() ? 1 : 0)) {}

  void charge(const std::string &name, Algorithm algorithm, Callbacks &finder) {
    if (!hasRanges(algorithm))
      return;
    const std::vector<std::string> all = finder.of(function_);
    if (algorithm.isPlainLoop && !all.empty() && !llvm::is_contained(all, "") && strideOf(0) != 0)
      return;
    // Without random access, a search still has to step through the range.
    if (algorithm.complexity == Complexity::Logarithmic && strideOf(0) == 0)
      algorithm.complexity = Complexity::Linear;
    for (llvm::CallBase *call : directCallsOf(function_)) {
      ModelBuilder builder(*call);
      const std::vector<std::string> callbacks = finder.at(*call, function_);
      Charge charge{name, algorithm.complexity, {}, callbacks};
      for (unsigned range = 0; range < algorithm.ranges; ++range)
        charge.sizes.push_back(distanceBetween(
            builder, wordOf(*call, 2 * range),
            wordOf(*call, (2 * range) + (algorithm.hasMiddle ? 2 : 1)), strideOf(2 * range)));
      if (algorithm.ranges == 0)
        charge.sizes.push_back(countOf(*call, builder));
      markCharge(builder, charge);
      pay(*call, !callbacks.empty()
                     ? llvm::StringRef(Payment::Changes)
                     : (algorithm.writes ? paymentForWrites() : llvm::StringRef(Payment::Reads)));
    }
  }

private:
  [[nodiscard]] clang::QualType typeOf(unsigned parameter) const {
    return declaration_.getParamDecl(parameter)->getType();
  }

  [[nodiscard]] bool hasRanges(const Algorithm &algorithm) const {
    // Inserting in the middle may cost more than one step for each element.
    const auto inserts = [](const clang::ParmVarDecl *each) {
      const clang::CXXRecordDecl *record = each->getType()->getAsCXXRecordDecl();
      return record != nullptr && record->getName() == "insert_iterator";
    };
    if (declaration_.getNumParams() <
            std::max(2 * algorithm.ranges, algorithm.hasMiddle ? 3U : 2U) ||
        llvm::any_of(declaration_.parameters(), inserts) ||
        (algorithm.hasMiddle && !context_.hasSameType(typeOf(0), typeOf(2))))
      return false;
    for (unsigned range = 0; range < algorithm.ranges; ++range)
      if (typeOf(2 * range)->isReferenceType() ||
          !context_.hasSameType(typeOf(2 * range), typeOf((2 * range) + 1)))
        return false;
    return algorithm.ranges > 0 || typeOf(1)->isIntegerType();
  }

  [[nodiscard]] std::uint64_t strideOf(unsigned parameter) const {
    const clang::QualType element = pointeeOfIterator(typeOf(parameter));
    return element.isNull() || element->isIncompleteType()
               ? 0
               : context_.getTypeSizeInChars(element).getQuantity();
  }

  /// Null unless the parameters up to this one are each passed as one word.
  [[nodiscard]] llvm::Value *wordOf(const llvm::CallBase &call, unsigned parameter) const {
    for (unsigned each = 0; each <= parameter; ++each) {
      const clang::CXXRecordDecl *record = typeOf(each)->getAsCXXRecordDecl();
      if (first_ + each >= call.arg_size() || call.isByValArgument(first_ + each) ||
          (record != nullptr &&
           (!record->canPassInRegisters() ||
            context_.getTypeSize(typeOf(each)) != context_.getTypeSize(context_.VoidPtrTy))))
        return nullptr;
    }
    return call.getArgOperand(first_ + parameter);
  }

  llvm::Value *countOf(const llvm::CallBase &call, ModelBuilder &builder) const {
    llvm::Value *count = wordOf(call, 1);
    return count != nullptr && count->getType()->isIntegerTy()
               ? builder.CreateIntCast(count, builder.sizeType(), typeOf(1)->isSignedIntegerType())
               : builder.any(*builder.sizeType());
  }

  /// Whether a container may be written through it. The library's iterators name their elements
  /// among their template arguments.
  static bool mayLeadToContainer(clang::QualType type) {
    if (type->isPointerOrReferenceType())
      return mayLeadToContainer(type->getPointeeType());
    const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (record == nullptr || record->isLambda() || holdsContainer(type))
      return record != nullptr && !record->isLambda();
    const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
    return instance != nullptr &&
           llvm::any_of(instance->getTemplateArgs().asArray(),
                        [](const clang::TemplateArgument &each) {
                          return each.getKind() == clang::TemplateArgument::Type &&
                                 mayLeadToContainer(each.getAsType());
                        });
  }

  [[nodiscard]] llvm::StringRef paymentForWrites() const {
    const bool isFlat =
        llvm::all_of(declaration_.parameters(), [&](const clang::ParmVarDecl *each) {
          const clang::QualType element = pointeeOfIterator(each->getType());
          const clang::CXXRecordDecl *record = each->getType()->getAsCXXRecordDecl();
          if (!element.isNull())
            return !holdsContainer(element);
          return (record == nullptr || record->isEmpty() || record->isLambda() ||
                  isLibrarys(*record)) &&
                 !mayLeadToContainer(each->getType());
        });
    return isFlat ? Payment::Elements : Payment::Changes;
  }

  llvm::Function &function_;
  const clang::FunctionDecl &declaration_;
  const clang::ASTContext &context_;
  /// The argument of its first parameter.
  unsigned first_;
};

/// Clang makes the same code for such a call as for the copy of a struct, and may later drop it.
void chargeWrittenCopies(const Survey &survey, llvm::Function &function) {
  const clang::SourceManager &sources = survey.function->getASTContext().getSourceManager();
  std::set<std::pair<unsigned, unsigned>> places;
  for (const clang::Expr *expression : survey.expressions)
    if (const auto *call = llvm::dyn_cast<clang::CallExpr>(expression);
        call != nullptr && call->getDirectCallee() != nullptr &&
        call->getDirectCallee()->getMemoryFunctionKind() != 0)
      for (const clang::PresumedLoc place : debugPlacesOf(*call, sources))
        places.emplace(place.getLine(), place.getColumn());
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *copy = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
    const llvm::DebugLoc &place = instruction.getDebugLoc();
    if (copy == nullptr || !place || !places.contains({place.getLine(), place.getCol()}))
      continue;
    ModelBuilder builder(*copy);
    if (const std::optional<Charge> charge = chargeOf(*copy))
      markCharge(builder, *charge);
    pay(*copy, Payment::Unknown);
  }
}

} // namespace

void chargeLibrary(llvm::Module &module, llvm::ArrayRef<Survey> surveys,
                   llvm::ArrayRef<llvm::Function *> functions) {
  for (const auto [survey, function] : llvm::zip(surveys, functions))
    if (function != nullptr)
      chargeWrittenCopies(survey, *function);
  Declarations declarations = functionDeclarationsOf(module);
  Callbacks callbacks(declarations);
  for (llvm::Function &function : module) {
    const clang::FunctionDecl *declaration = declarations.lookup(&function);
    if (function.hasFnAttribute(Label::Modelled)) {
      for (llvm::CallBase *call : directCallsOf(function)) {
        for (llvm::Instruction &each : llvm::instructions(*call->getFunction()))
          if (auto *marker = llvm::dyn_cast<llvm::CallBase>(&each);
              marker != nullptr && isChargeMarker(*marker))
            setCallbacks(*marker, callbacks.of(function));
        pay(*call, Payment::Unknown);
      }
    } else if (declaration != nullptr && isLibrarys(*declaration)) {
      const std::string name = algorithmNameOf(*declaration);
      if (const std::optional<Algorithm> algorithm = algorithmNamed(name))
        AlgorithmCharger(function, *declaration).charge(name, *algorithm, callbacks);
    }
  }
}

} // namespace scevd
