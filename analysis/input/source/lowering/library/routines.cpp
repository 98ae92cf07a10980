#include "analysis/input/source/lowering/library/routines.h"

#include "analysis/input/source/ast/standard.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>
#include <llvm/IR/Module.h>

namespace scevd {
namespace {

using namespace clang;

const CXXRecordDecl *classOf(QualType type) {
  const CXXRecordDecl *record =
      type.isNull() ? nullptr : type.getNonReferenceType()->getAsCXXRecordDecl();
  return record != nullptr ? record->getDefinition() : nullptr;
}

/// Whether `test` holds for the type of a member, at any depth outside containers.
bool hasMember(QualType type, llvm::function_ref<bool(QualType)> test) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || familyOf(record))
    return false;
  return llvm::any_of(record->fields(),
                      [&](auto *each) {
                        return test(each->getType()) || hasMember(each->getType(), test);
                      }) ||
         llvm::any_of(record->bases(), [&](auto &each) { return hasMember(each.getType(), test); });
}

/// Whether the library may write through what an argument of this type holds.
bool leadsFurther(QualType type) {
  const CXXRecordDecl *record = classOf(type);
  if (record == nullptr || !isLibrarys(*record) || record->getName() == "basic_string_view")
    return false;
  return record->getName().contains("move_iterator") || record->getName().ends_with("_view") ||
         hasMember(type.getNonReferenceType(),
                   [](QualType each) { return each->isReferenceType(); });
}

/// Whether the library's code may keep the address of an `object` in an `element` made from it.
bool mayKeep(QualType element, QualType object, const ASTContext &context) {
  const auto isAddress = [](QualType each) { return each->isPointerOrReferenceType(); };
  const auto keeps = [&](QualType part) {
    const CXXRecordDecl *record = classOf(part);
    const bool isView = record != nullptr && isLibrarys(*record) && record->getName() != "pair" &&
                        hasMember(part, isAddress);
    return part->isReferenceType() ||
           (part->isPointerType() &&
            context.hasSameUnqualifiedType(part->getPointeeType(), object)) ||
           (isView && object->isRecordType() && !context.hasSameUnqualifiedType(part, object));
  };
  return !context.hasSameUnqualifiedType(element, object) &&
         ((element->isRecordType() && keeps(element)) || hasMember(element, keeps));
}

bool isFriendOfContainer(const FunctionDecl &function) {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  const auto befriended = [](const Decl *each) {
    const auto *host = dyn_cast<CXXRecordDecl>(each->getLexicalDeclContext());
    return host != nullptr && familyNamed(host->getName());
  };
  return llvm::any_of(function.redecls(), befriended) ||
         (pattern != nullptr && llvm::any_of(pattern->redecls(), befriended));
}

std::string nameOf(const FunctionDecl &function) {
  if (isa<CXXConstructorDecl>(function))
    return "constructor";
  return isa<CXXDestructorDecl>(function) ? "destructor" : function.getNameAsString();
}

class Finder {
public:
  Finder(const Declarations &declarations, ASTContext &context)
      : context_(context), mangler_(context.createMangleContext()), conducts_(declarations) {}

  std::optional<Routine> ofContainer(llvm::Function &function, const FunctionDecl &declaration) {
    const auto *method = dyn_cast<CXXMethodDecl>(&declaration);
    const CXXRecordDecl *owner = method != nullptr && method->isImplicitObjectMemberFunction()
                                     ? method->getParent()
                                     : nullptr;
    if (method == nullptr && isLibrarys(declaration) && isFriendOfContainer(declaration))
      for (const ParmVarDecl *parameter : declaration.parameters())
        if (parameter->getType()->isReferenceType() && familyOf(classOf(parameter->getType())))
          owner = classOf(parameter->getType());
    const std::optional<Container> &container = containerOf(owner);
    if (!container)
      return std::nullopt;
    Routine routine = describe(function, declaration, *owner, *container);
    routine.conduct = conducts_.of(function);
    routine.conduct.reachesOut |= llvm::any_of(
        declaration.parameters(), [](auto *each) { return leadsFurther(each->getType()); });
    return routine;
  }

  /// Only for the iterators of those containers that were seen so far.
  std::optional<Routine> ofIterator(llvm::Function &function, const FunctionDecl &declaration) {
    const auto *method = dyn_cast<CXXMethodDecl>(&declaration);
    const OverloadedOperatorKind kind = declaration.getOverloadedOperator();
    const bool compares = kind == OO_EqualEqual || kind == OO_ExclaimEqual;
    const bool reads = method != nullptr && method->param_empty() &&
                       (kind == OO_Star || kind == OO_Arrow) &&
                       method->getReturnType()->isPointerOrReferenceType();
    const bool moves =
        method != nullptr &&
        llvm::is_contained({OO_PlusPlus, OO_MinusMinus, OO_PlusEqual, OO_MinusEqual}, kind);
    if ((!compares && !reads && !moves) || !isLibrarys(declaration))
      return std::nullopt;
    const CXXRecordDecl *iterator =
        method != nullptr ? method->getParent() : classOf(declaration.getParamDecl(0)->getType());
    const CXXRecordDecl *owner = ownerOfIterator_.lookup(iterator);
    if (owner == nullptr || (compares && !llvm::all_of(declaration.parameters(), [&](auto *each) {
                               return each->getType()->isReferenceType() &&
                                      ownerOfIterator_.contains(classOf(each->getType()));
                             })))
      return std::nullopt;
    Routine routine = describe(function, declaration, *owner, *containerOf(owner));
    routine.isOfIterator = true;
    if (reads && routine.owner.iteratorBytes == bytesOf(context_.VoidPtrTy))
      pointing.insert(iterator);
    return routine;
  }

  PointingIterators pointing;

private:
  [[nodiscard]] std::uint64_t bytesOf(QualType type) const {
    return type.isNull() || type->isIncompleteType() || type->isReferenceType()
               ? 0
               : context_.getTypeSizeInChars(type).getQuantity();
  }

  void noteIterator(const CXXRecordDecl *iterator, const CXXRecordDecl &owner) {
    if (iterator == nullptr || iterator->isEmpty())
      return;
    ownerOfIterator_.try_emplace(iterator, &owner);
    for (const CXXBaseSpecifier &base : iterator->bases())
      noteIterator(classOf(base.getType()), owner);
  }

  const std::optional<Container> &containerOf(const CXXRecordDecl *record) {
    const auto [known, isNew] = containers_.try_emplace(record);
    const std::optional<ContainerFamily> family = isNew ? familyOf(record) : std::nullopt;
    if (!family)
      return known->second;
    const QualType element = memberType(*record, "value_type");
    Container &made = known->second.emplace(Container{
        .family = *family,
        .elementBytes = std::max<std::uint64_t>(bytesOf(element), 1),
        .iteratorBytes =
            std::max({bytesOf(memberType(*record, "iterator")),
                      bytesOf(memberType(*record, "const_iterator")), bytesOf(context_.VoidPtrTy)}),
        .isFlat = !element->isIncompleteType() && element.isTriviallyCopyableType(context_),
        .isHashed = record->getName().starts_with("unordered_")});
    llvm::raw_string_ostream type(made.type);
    mangler_->mangleCanonicalTypeName(context_.getCanonicalTagType(record), type);
    if ((*family & contiguous) == 0)
      for (const char *name : {"iterator", "const_iterator"})
        noteIterator(classOf(memberType(*record, name)), *record);
    return known->second;
  }

  [[nodiscard]] bool isIteratorOf(const CXXRecordDecl &owner, QualType type) const {
    return llvm::any_of(std::array{"iterator", "const_iterator"}, [&](const char *name) {
      const QualType iterator = memberType(owner, name);
      return !iterator.isNull() && context_.hasSameUnqualifiedType(iterator, type);
    });
  }

  Parameter describe(QualType type, const CXXRecordDecl &owner) {
    const QualType object = type.getNonReferenceType();
    Parameter parameter;
    if (!type->isReferenceType()) {
      if (context_.hasSameUnqualifiedType(type, context_.getSizeType()))
        parameter.kind = Parameter::Size;
      else if (isIteratorOf(owner, type))
        parameter.kind = Parameter::Iterator;
      else if (isStandard(classOf(type), "initializer_list"))
        parameter.kind = Parameter::InitializerList;
      parameter.isText = type->isPointerType() && type->getPointeeType()->isCharType();
      parameter.stride = bytesOf(pointeeOfIterator(type));
      parameter.isWritable = !type->isPointerType() || !type->getPointeeType().isConstQualified();
      return parameter;
    }
    parameter.container = containerOf(classOf(type));
    const QualType element = memberType(owner, "value_type");
    parameter.isKept = classOf(type) != &owner && mayKeep(element, object, context_);
    const QualType key = memberType(owner, "key_type");
    parameter.isConverted = classOf(type) != &owner && classOf(type) != classOf(element) &&
                            classOf(type) != classOf(key);
    const auto isAddress = [](QualType each) { return each->isPointerOrReferenceType(); };
    parameter.isPointer = isAddress(object) || hasMember(object, isAddress);
    const bool isPlainRecord =
        classOf(type) != nullptr && object.isTriviallyCopyableType(context_) &&
        (!parameter.isPointer || bytesOf(object) == bytesOf(context_.VoidPtrTy));
    parameter.isCopied = (object->isScalarType() || isPlainRecord) &&
                         !object->isMemberPointerType() && !object.isVolatileQualified() &&
                         !parameter.isKept;
    parameter.isWritable =
        !parameter.isCopied && !context_.getBaseElementType(object).isConstQualified();
    if (classOf(type) == &owner)
      parameter.kind = parameter.isWritable ? Parameter::MutablePeer : Parameter::Peer;
    return parameter;
  }

  /// A class may be passed in no arguments, or in several. So the parameters before the first are
  /// counted from the front, those after the last from the back, and the rest only if all agree.
  static void findArguments(Routine &routine, const FunctionDecl &declaration,
                            llvm::ArrayRef<llvm::Argument *> arguments) {
    const auto isClass = [](const ParmVarDecl *each) {
      return !each->getType()->isScalarType() && !each->getType()->isReferenceType();
    };
    const auto mayVanish = [&](const ParmVarDecl *each) {
      return isClass(each) &&
             (classOf(each->getType()) == nullptr || classOf(each->getType())->isEmpty());
    };
    const llvm::ArrayRef<ParmVarDecl *> written = declaration.parameters();
    const bool areOneToOne =
        written.size() == arguments.size() && llvm::none_of(written, mayVanish);
    for (const auto [index, parameter] : llvm::enumerate(routine.parameters)) {
      const std::size_t later = written.size() - index - 1;
      const bool isCountedFromBack = llvm::none_of(written.take_back(later), isClass);
      if (parameter.kind == Parameter::InitializerList) {
        if (isCountedFromBack && arguments.size() == written.size() + 1 &&
            llvm::count_if(written, isClass) == 1)
          parameter.argument = arguments[index + 1];
      } else if (areOneToOne || llvm::none_of(written.take_front(index + 1), isClass)) {
        parameter.argument = arguments[index];
      } else if (isCountedFromBack && !isClass(written[index])) {
        parameter.argument = arguments[arguments.size() - later - 1];
      }
    }
  }

  Routine describe(llvm::Function &function, const FunctionDecl &declaration,
                   const CXXRecordDecl &owner, const Container &container) {
    Routine routine{&function, nameOf(declaration), container};
    llvm::SmallVector<llvm::Argument *> arguments;
    for (llvm::Argument &argument : function.args())
      if (!argument.hasStructRetAttr())
        arguments.push_back(&argument);
    const QualType result = declaration.getReturnType();
    if (const auto *method = dyn_cast<CXXMethodDecl>(&declaration)) {
      routine.object = arguments.front();
      arguments.erase(arguments.begin());
      routine.isConst = method->isConst();
      routine.returnsObject = isa<CXXConstructorDecl, CXXDestructorDecl>(method) ||
                              (result->isReferenceType() && classOf(result) == method->getParent());
    }
    routine.resultBytes = result->isVoidType() ? 0 : bytesOf(result);
    for (const ParmVarDecl *parameter : declaration.parameters())
      routine.parameters.push_back(describe(parameter->getType(), owner));
    findArguments(routine, declaration, arguments);
    if (const QualType allocator = memberType(owner, "allocator_type");
        routine.name == "constructor" && !declaration.param_empty() && !allocator.isNull() &&
        classOf(declaration.parameters().back()->getType()) == classOf(allocator)) {
      routine.allocator = routine.parameters.back().argument;
      routine.parameters.pop_back();
    }
    return routine;
  }

  ASTContext &context_;
  std::unique_ptr<MangleContext> mangler_;
  Conducts conducts_;
  std::map<const CXXRecordDecl *, std::optional<Container>> containers_;
  llvm::DenseMap<const CXXRecordDecl *, const CXXRecordDecl *> ownerOfIterator_;
};

} // namespace

std::vector<Routine> findRoutines(llvm::Module &module, const Declarations &declarations,
                                  PointingIterators &pointing) {
  std::vector<Routine> routines;
  if (declarations.empty())
    return routines;
  Finder finder(declarations, declarations.begin()->second->getASTContext());
  for (const auto find : {&Finder::ofContainer, &Finder::ofIterator})
    for (llvm::Function &function : module)
      if (const FunctionDecl *declaration = declarations.lookup(&function);
          declaration != nullptr && !function.doesNotReturn() && !function.isVarArg())
        if (std::optional<Routine> routine = (finder.*find)(function, *declaration))
          routines.push_back(std::move(*routine));
  pointing = std::move(finder.pointing);
  return routines;
}

} // namespace scevd
