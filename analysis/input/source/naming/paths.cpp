#include "analysis/input/source/naming/paths.h"

#include "analysis/input/source/naming/library_members.h"
#include "analysis/input/source/naming/members.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/IR/Type.h>

namespace scevd {
namespace {

using namespace clang;

/// The text, fit for `[` or `.` to follow.
std::string postfix(const std::string &text) {
  return text.starts_with('*') ? "(" + text + ")" : text;
}

/// Takes whole elements out of the offset, and gives their number as text.
std::string takeIndex(Offset &offset, std::int64_t stride) {
  std::int64_t steps = llvm::divideFloorSigned(offset.constant, stride);
  offset.constant -= steps * stride;
  const auto index = std::ranges::find(offset.indices, stride, &Index::stride);
  if (index == offset.indices.end())
    return std::to_string(steps);
  std::string text = index->text;
  steps += index->added;
  if (steps != 0)
    text +=
        (steps > 0 ? " + " : " - ") + std::to_string(std::abs(steps)) + (index->wraps ? "LL" : "");
  offset.indices.erase(index);
  return text;
}

/// Whether an operator in the expression's text binds less tightly than `.` does.
bool isLoose(const Expr &bare) {
  if (const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(&bare))
    return !llvm::is_contained({OO_Call, OO_Subscript, OO_Arrow}, overloaded->getOperator());
  return isa<AbstractConditionalOperator, BinaryOperator, UnaryOperator, CStyleCastExpr,
             CXXRewrittenBinaryOperator>(bare);
}

/// The range of a range-based loop as a name, unless writing it again would mean another.
std::optional<std::string> rangeText(const Expr &range, const SourceText &text,
                                     const ASTContext &context) {
  if (range.HasSideEffects(context, /*IncludePossibleEffects=*/false))
    return std::nullopt;
  const Expr *bare = range.IgnoreUnlessSpelledInSource()->IgnoreParens();
  const std::string written = text.textOf(isLoose(*bare) ? *bare : range);
  if (written.ends_with("…") || written.find("//") != std::string::npos)
    return std::nullopt;
  const auto *unary = dyn_cast<UnaryOperator>(bare);
  const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(bare);
  const bool isPointee =
      written.starts_with('*') &&
      (unary != nullptr || (overloaded != nullptr && overloaded->getNumArgs() == 1));
  return isLoose(*bare) && !isPointee ? "(" + written + ")" : written;
}

/// Whether the closure is the one whose captures the function calls by their names.
bool isOwnClosure(const std::string &text, const CXXRecordDecl &closure,
                  const FunctionDecl &function) {
  if (!isLambdaCallOperator(&function) || function.getParent() != &closure)
    return false;
  return function.hasCXXExplicitFunctionObjectParameter()
             ? function.getParamDecl(0)->getName() == text
             : text == "*this";
}

} // namespace

struct Paths::Object {
  std::string text;
  /// What goes before a member's name: `p->`, `s.`, or nothing for `*this`.
  std::string prefix;
  QualType type;
  /// Set within the hidden members of a standard class, whose text it keeps.
  const RecordDecl *library = nullptr;
  /// From the class whose members `prefix` reaches, to the one that has the next member.
  Lineage lineage;
  bool isInUnion = false;

  static Object named(const std::string &text, QualType type) {
    return {text, text == "*this" ? "" : postfix(text) + ".", type};
  }
};

Paths::Paths(const Survey &survey, const SourceText &text, const Scopes &scopes,
             const PointingIterators &pointing)
    : survey_(survey), text_(text), scopes_(scopes), pointing_(pointing),
      context_(survey.function->getASTContext()) {}

std::int64_t Paths::sizeOf(QualType type) const {
  if (type->isReferenceType())
    type = context_.VoidPtrTy;
  if (type->isIncompleteType() || type->isFunctionType() || !type->isConstantSizeType())
    return 0;
  return context_.getTypeSizeInChars(type).getQuantity();
}

std::optional<Path> Paths::of(const VarDecl &variable) const {
  // These are held as integers, but their names do not stand for those numbers.
  const QualType type = variable.getType().getAtomicUnqualifiedType();
  if (variable.getIdentifier() == nullptr || type->isFixedPointType() ||
      type->isMemberPointerType() || type->isExtVectorBoolType())
    return std::nullopt;
  const std::string name = variable.getNameAsString();
  if (variable.isImplicit() && name.starts_with("__range") && variable.hasInit()) {
    const std::optional<std::string> range = rangeText(*variable.getInit(), text_, context_);
    return range ? std::optional(Path{*range, variable.getType()}) : std::nullopt;
  }
  // The parameters of a pack all have one name.
  const bool isOfPack = isa<ParmVarDecl>(variable) &&
                        llvm::any_of(survey_.function->parameters(), [&](const ParmVarDecl *other) {
                          return other != &variable && other->getName() == name;
                        });
  if (isOfPack || (variable.isImplicit() && name != "this") || scopes_.isMacro(name))
    return std::nullopt;
  if (variable.isImplicit() || variable.hasLocalStorage() || variable.isStaticLocal())
    return Path{name, variable.getType()};
  const std::optional<std::string> text = scopes_.textOfGlobal(variable);
  if (!text)
    return std::nullopt;
  return Path{.text = *text, .type = variable.getType(), .root = &variable};
}

std::optional<Path> Paths::within(const Path &object, Offset offset) const {
  return descend(Object::named(object.text, object.type), std::move(offset));
}

std::optional<Path> Paths::behind(const Path &pointer, Offset offset) const {
  const QualType type = pointer.type->getPointeeType();
  if (pointer.type->isReferenceType())
    return descend(Object::named(pointer.text, type), std::move(offset));
  if (!pointer.type->isPointerType() || sizeOf(type) == 0 ||
      (pointer.text.empty() && pointer.container.empty()))
    return std::nullopt;
  const Object pointee{"*" + pointer.text,
                       pointer.text == "this" ? "" : postfix(pointer.text) + "->", type};
  if (pointer.container.empty()) {
    if (std::optional<Path> path = descend(pointee, offset))
      return path;
    if (pointer.isPosition)
      return std::nullopt;
    // What lies behind a record that was cast to a larger one is no second element.
    if (type->isRecordType() && offset.indices.empty() &&
        !llvm::is_contained(offset.steps, sizeOf(type)))
      return std::nullopt;
  }
  const std::string index = takeIndex(offset, sizeOf(type));
  const std::string array = postfix(pointer.container.empty() ? pointer.text : pointer.container);
  return descend(Object::named(array + "[" + index + "]", type), std::move(offset));
}

std::optional<Path> Paths::descend(const Object &object, Offset offset) const {
  if (offset.objects != nullptr && offset.constant == 0 && offset.indices.empty() &&
      object.library == nullptr)
    offset.objects->push_back({object.text, object.type});
  if (const ArrayType *array = context_.getAsArrayType(object.type)) {
    const std::int64_t stride = sizeOf(array->getElementType());
    if (stride == 0 || object.library != nullptr || offset.constant < 0 ||
        hasOwnOperator(object, OO_Subscript))
      return std::nullopt;
    const std::string index = takeIndex(offset, stride);
    Object element =
        Object::named(postfix(object.text) + "[" + index + "]", array->getElementType());
    element.isInUnion = object.isInUnion;
    return descend(element, std::move(offset));
  }
  if (const RecordDecl *record = object.type->getAsRecordDecl()) {
    record = record->getDefinition();
    return record == nullptr || record->isInvalidDecl() || !scopes_.isDefined(*record)
               ? std::nullopt
               : inRecord(object, *record, offset);
  }
  if (offset.constant != 0 || !offset.indices.empty() || !isReadAs(object, offset))
    return std::nullopt;
  return object.library != nullptr ? inLibrary(object) : Path{object.text, object.type};
}

/// The same bits are another number in a type of another kind.
bool Paths::isReadAs(const Object &scalar, const Offset &offset) const {
  const QualType type = scalar.type.getAtomicUnqualifiedType();
  if (sizeOf(scalar.type) != offset.size)
    return false;
  if (offset.type->isPointerTy())
    return type->isPointerOrReferenceType();
  if (offset.type->isFloatingPointTy())
    return type->isRealFloatingType();
  // Another member of a union may have set the bits that a `bool` does not use.
  return type->isIntegralOrEnumerationType() &&
         (!scalar.isInUnion || context_.getIntWidth(type) == context_.getTypeSize(type) ||
          (offset.isTruth && type->isBooleanType()));
}

/// Whether a derived class gives the operator a meaning other than its standard base's.
bool Paths::hasOwnOperator(const Object &object, OverloadedOperatorKind kind) const {
  return qualifierFor(object.lineage, context_.DeclarationNames.getCXXOperatorName(kind)) != "";
}

std::optional<std::string> Paths::memberText(const Object &object, llvm::StringRef name,
                                             bool isCalled) const {
  const std::optional<std::string> qualifier =
      qualifierFor(object.lineage, &context_.Idents.get(name));
  if (!qualifier || scopes_.isMacro(name, isCalled))
    return std::nullopt;
  const std::string text = *qualifier + name.str();
  const llvm::StringRef first =
      llvm::StringRef(text).take_until([](char c) { return c == ':' || c == '<'; });
  const bool needsThis =
      object.prefix.empty() && scopes_.needsThis(first, object.lineage.size() > 1);
  return (needsThis ? "this->" : object.prefix) + text + (isCalled ? "()" : "");
}

std::optional<Path> Paths::inLibrary(const Object &scalar) const {
  const std::optional<llvm::StringRef> function = libraryFunctionFor(*scalar.library, scalar.type);
  if (!function)
    return std::nullopt;
  if (function->empty()) {
    if (llvm::any_of(std::array{OO_Arrow, OO_Star, OO_Subscript, OO_Minus},
                     [&](auto kind) { return hasOwnOperator(scalar, kind); }))
      return std::nullopt;
    Path pointer{scalar.text, scalar.type};
    if (ownsArray(*scalar.library))
      pointer.container = scalar.text;
    return pointer;
  }
  const std::optional<std::string> call = memberText(scalar, *function, true);
  if (!call)
    return std::nullopt;
  Path path{*call, scalar.type};
  if (function == "data" && scalar.prefix.ends_with('.') && !hasOwnOperator(scalar, OO_Subscript))
    path.container = scalar.text;
  return path;
}

std::optional<Path> Paths::inContainer(const Object &object, const CXXRecordDecl &container,
                                       const Offset &offset) const {
  const ContainerFamily family = *familyOf(&container);
  const bool isSize = offset.constant == 0 && offset.type->isIntegerTy();
  if (!offset.isCell || !offset.indices.empty() ||
      (!isSize && offset.constant != sizeOf(context_.VoidPtrTy)))
    return std::nullopt;
  Path path{.type = context_.getSizeType(), .owner = object.text};
  if (isSize && family == ForwardList) {
    const std::optional<std::string> begin = memberText(object, "begin", true);
    const std::optional<std::string> end = memberText(object, "end", true);
    if (begin && end)
      path.text = "std::distance(" + *begin + ", " + *end + ")";
  } else if (isSize) {
    path.text = memberText(object, "size", true).value_or("");
  } else {
    path.type = context_.getPointerType(memberType(container, "value_type"));
    if ((family & contiguous) != 0 && object.library == nullptr)
      path.text = memberText(object, "data", true).value_or("");
    if ((family & indexed) != 0 && object.library == nullptr && object.prefix.ends_with('.') &&
        !hasOwnOperator(object, OO_Subscript))
      path.container = object.text;
  }
  return path;
}

std::optional<std::string> Paths::fieldText(const Object &object, const FieldDecl &field) const {
  const CXXMethodDecl *getter =
      survey_.named.contains(&field) ? nullptr : getterFor(field, *survey_.function);
  return getter != nullptr ? memberText(object, getter->getName(), true)
                           : memberText(object, field.getName(), false);
}

/// Only a lambda's own body has names for its captures.
std::optional<Path> Paths::inCapture(const Object &closure, const FieldDecl &field,
                                     const Offset &offset) const {
  const auto &record = cast<CXXRecordDecl>(*field.getParent());
  if (!isOwnClosure(closure.text, record, *survey_.function))
    return std::nullopt;
  llvm::DenseMap<const ValueDecl *, FieldDecl *> captures;
  FieldDecl *self = nullptr;
  record.getCaptureFields(captures, self);
  if (self == &field)
    return descend(
        Object::named(field.getType()->isPointerType() ? "this" : "*this", field.getType()),
        offset);
  const auto capture = llvm::find_if(captures, [&](auto &each) { return each.second == &field; });
  if (capture == captures.end())
    return std::nullopt;
  // The elements of a pack all have one name.
  const std::string name = capture->first->getNameAsString();
  const auto isNamesake = [&](auto &each) { return each.first->getNameAsString() == name; };
  if (llvm::count_if(captures, isNamesake) > 1 || scopes_.isMacro(name))
    return std::nullopt;
  std::optional<Path> path = descend(Object::named(name, field.getType()), offset);
  if (path)
    path->root = capture->first;
  return path;
}

std::optional<Path> Paths::inField(const Object &object, const FieldDecl &field,
                                   const Offset &offset) const {
  if (const auto *owner = dyn_cast<CXXRecordDecl>(field.getParent()); owner && owner->isLambda())
    return inCapture(object, field, offset);
  Object member = object;
  member.type = field.getType();
  if (object.library == nullptr && !field.isAnonymousStructOrUnion() && !isLibraryArray(field)) {
    const std::optional<std::string> text = fieldText(object, field);
    if (!text)
      return std::nullopt;
    member = Object::named(*text, field.getType());
  }
  member.isInUnion = object.isInUnion || field.getParent()->isUnion();
  std::optional<Path> path = descend(member, offset);
  if (const FieldDecl *start = path && object.library == nullptr ? startFor(field) : nullptr) {
    path->start = fieldText(object, *start).value_or("");
    path->size = memberText(object, "size", true).value_or("");
  }
  return path;
}

std::optional<Path> Paths::inRecord(const Object &object, const RecordDecl &record,
                                    const Offset &offset) const {
  const bool isContainer = familyOf(&record).has_value();
  if (object.library != nullptr &&
      !(isContainer ? isAdaptor(*object.library) : isLibraryDetail(record)))
    return std::nullopt;
  Object whole = object;
  const auto *derived = dyn_cast<CXXRecordDecl>(&record);
  if (whole.library == nullptr && derived != nullptr && !record.isAnonymousStructOrUnion())
    whole.lineage.push_back(derived);
  if (whole.library == nullptr && pointing_.contains(derived) &&
      !memberType(*derived, "pointer").isNull() && offset.constant == 0 && offset.indices.empty() &&
      offset.type->isPointerTy() && whole.lineage.size() == 1)
    return Path{.text = object.text, .type = memberType(*derived, "pointer"), .isPosition = true};
  if (isContainer)
    return inContainer(whole, *derived, offset);
  if (whole.library == nullptr && hidesMembers(record))
    whole.library = &record;
  if (std::optional<Path> path = inFields(whole, record, offset); path || derived == nullptr)
    return path;
  const ASTRecordLayout &layout = context_.getASTRecordLayout(&record);
  for (const CXXBaseSpecifier &base : derived->bases()) {
    if (base.isVirtual())
      continue;
    Object part = whole;
    part.type = base.getType();
    const CharUnits start = layout.getBaseClassOffset(part.type->getAsCXXRecordDecl());
    if (const std::optional<Offset> rest = offsetIn(part.type, start.getQuantity(), offset))
      if (std::optional<Path> path = descend(part, *rest))
        return path;
  }
  return std::nullopt;
}

std::optional<Path> Paths::inFields(const Object &object, const RecordDecl &record,
                                    const Offset &offset) const {
  const ASTRecordLayout &layout = context_.getASTRecordLayout(&record);
  std::optional<Path> found;
  // Of a union's members, those that the function names come first.
  for (const bool named : {true, false})
    for (const FieldDecl *field : record.fields()) {
      if (field->isBitField() || survey_.named.contains(field) != named)
        continue;
      const auto start =
          static_cast<std::int64_t>(layout.getFieldOffset(field->getFieldIndex()) / 8);
      const std::optional<Offset> rest = offsetIn(field->getType(), start, offset);
      std::optional<Path> path = rest ? inField(object, *field, *rest) : std::nullopt;
      if (!path)
        continue;
      if (!record.isUnion() || !offset.type->isPointerTy())
        return path;
      if (!found)
        found = path;
      if (sizeOf(path->type->getPointeeType()) != sizeOf(found->type->getPointeeType()))
        found->isPunned = true;
    }
  return found;
}

/// The offset from the start of a part, if it lies in that part.
std::optional<Offset> Paths::offsetIn(QualType part, std::int64_t start,
                                      const Offset &offset) const {
  const std::int64_t constant = offset.constant - start;
  if (constant < 0 || (constant >= sizeOf(part) && !part->isIncompleteArrayType()))
    return std::nullopt;
  Offset rest = offset;
  rest.constant = constant;
  return rest;
}

Wording Paths::wordingOf(const Path &scalar, bool inBytes) const {
  const QualType type = scalar.type.getAtomicUnqualifiedType();
  if (!type->isPointerOrReferenceType() || scalar.text.empty())
    return {scalar.text, type->isSignedIntegerOrEnumerationType()};
  const std::string text = (type->isReferenceType() ? "&" : "") + scalar.text;
  const QualType element = type->getPointeeType();
  const std::int64_t size = sizeOf(element);
  if (size == 1 || element->isVoidType())
    return {text};
  // The rows of a variable-length array have no one size to count in.
  if (inBytes || scalar.isPunned || size == 0)
    return {addressText(text)};
  return {text, false, static_cast<std::uint64_t>(size),
          context_.getTypeAlignInChars(element).getQuantity() >= size};
}

} // namespace scevd
