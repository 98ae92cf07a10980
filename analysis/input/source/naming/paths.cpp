#include "analysis/input/source/naming/paths.h"

#include "analysis/input/source/naming/library_members.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>

namespace scevd {
namespace {

using namespace clang;

/// The text, fit for `[` or `.` to follow.
std::string postfix(const std::string &text) {
  return text.starts_with('*') ? "(" + text + ")" : text;
}

/// Takes whole elements out of the offset, and gives their number as text.
std::string takeIndex(Offset &offset, std::int64_t stride) {
  const std::int64_t steps = llvm::divideFloorSigned(offset.constant, stride);
  offset.constant -= steps * stride;
  const auto index =
      std::ranges::find(offset.indices, stride, [](auto &each) { return each.first; });
  if (index == offset.indices.end())
    return std::to_string(steps);
  std::string text = index->second;
  offset.indices.erase(index);
  if (steps != 0)
    text += (steps > 0 ? " + " : " - ") + std::to_string(std::abs(steps));
  return text;
}

std::string capturedName(const CXXRecordDecl &closure, const FieldDecl &field) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> captures;
  FieldDecl *self = nullptr;
  closure.getCaptureFields(captures, self);
  for (const auto &[variable, holder] : captures)
    if (holder == &field)
      return variable->getNameAsString();
  return field.getType()->isPointerType() ? "this" : "*this";
}

/// Whether a class or its bases declare something else of the field's name.
bool hides(const CXXRecordDecl &derived, const FieldDecl &field) {
  const auto lacksName = [&](const CXXRecordDecl *record) {
    return record == field.getParent() || record->lookup(field.getDeclName()).empty();
  };
  return !lacksName(&derived) || !derived.forallBases(lacksName);
}

/// The range of a range-based loop as a name, unless writing it again would mean another.
std::optional<std::string> rangeText(const Expr &range, const SourceText &text,
                                     const ASTContext &context) {
  if (range.HasSideEffects(context, /*IncludePossibleEffects=*/false))
    return std::nullopt;
  const Expr *bare = range.IgnoreUnlessSpelledInSource()->IgnoreParens();
  const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(bare);
  const bool isLoose = isa<AbstractConditionalOperator, BinaryOperator, CStyleCastExpr>(bare) ||
                       (overloaded != nullptr && overloaded->isInfixBinaryOp());
  return isLoose ? "(" + text.textOf(*bare) + ")" : text.textOf(range);
}

} // namespace

struct Paths::Object {
  std::string text;
  /// What goes before a member's name: `p->`, `s.`, or nothing for `*this`.
  std::string prefix;
  QualType type;
  /// Set within the hidden members of a standard class, whose text it keeps.
  const RecordDecl *library = nullptr;
  llvm::StringRef member;
  /// Within a base class, the class whose members `prefix` reaches.
  const CXXRecordDecl *derived = nullptr;

  static Object named(const std::string &text, QualType type) {
    return {text, text == "*this" ? "" : postfix(text) + ".", type};
  }
};

Paths::Paths(const Survey &survey, const SourceText &text)
    : survey_(survey), text_(text), context_(survey.function->getASTContext()) {
  for (const ValueDecl *declaration : survey.named)
    if (isa<VarDecl>(declaration) && declaration->getIdentifier() != nullptr)
      namesakes_[declaration->getName()].insert(declaration->getCanonicalDecl());
  for (const Expr *expression : survey.expressions) {
    if (const auto *reference = dyn_cast<DeclRefExpr>(expression);
        reference != nullptr && !reference->hasQualifier() && !reference->hasExplicitTemplateArgs())
      plainlyNamed_.insert(reference->getDecl()->getCanonicalDecl());
    if (const auto *cast = dyn_cast<ExplicitCastExpr>(expression))
      castsPointers_ = castsPointers_ || cast->getTypeAsWritten()->isPointerOrReferenceType();
  }
}

bool Paths::isAmbiguous(const NamedDecl &declaration) const {
  const auto found = namesakes_.find(declaration.getNameAsString());
  return found != namesakes_.end() &&
         found->second.size() > found->second.count(declaration.getCanonicalDecl());
}

std::int64_t Paths::sizeOf(QualType type) const {
  if (type->isReferenceType())
    type = context_.VoidPtrTy;
  if (type->isIncompleteType() || type->isFunctionType() || !type->isConstantSizeType())
    return 0;
  return context_.getTypeSizeInChars(type).getQuantity();
}

std::optional<Path> Paths::of(const VarDecl &variable) const {
  if (variable.getIdentifier() == nullptr)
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
  if (isOfPack || (variable.isImplicit() && name != "this"))
    return std::nullopt;
  if (variable.isImplicit() || variable.hasLocalStorage() || variable.isStaticLocal())
    return Path{name, variable.getType()};
  // In C++, a name that the function does not write may be hidden by a member or a namespace's.
  if (!isAmbiguous(variable) &&
      (!context_.getLangOpts().CPlusPlus || plainlyNamed_.contains(variable.getCanonicalDecl())))
    return Path{name, variable.getType()};
  std::string qualified;
  llvm::raw_string_ostream out(qualified);
  variable.getCanonicalDecl()->getNameForDiagnostic(out, context_.getPrintingPolicy(),
                                                    /*Qualified=*/true);
  const bool isTopLevel = variable.getDeclContext()->getRedeclContext()->isTranslationUnit();
  return Path{(isTopLevel ? "::" : "") + qualified, variable.getType()};
}

std::optional<Path> Paths::within(const Path &object, Offset offset) const {
  return descend(Object::named(object.text, object.type), std::move(offset));
}

std::optional<Path> Paths::behind(const Path &pointer, Offset offset) const {
  const QualType type = pointer.type->getPointeeType();
  if (pointer.type->isReferenceType())
    return descend(Object::named(pointer.text, type), std::move(offset));
  if (!pointer.type->isPointerType() || sizeOf(type) == 0)
    return std::nullopt;
  const Object pointee{"*" + pointer.text,
                       pointer.text == "this" ? "" : postfix(pointer.text) + "->", type};
  const llvm::StringRef container = pointer.text;
  const bool isData = container.ends_with(".data()");
  if (!isData)
    if (std::optional<Path> path = descend(pointee, offset))
      return path;
  // What lies behind a struct that was cast to a larger one is no second element.
  if (!isData && castsPointers_ && type->isRecordType() && offset.indices.empty())
    return std::nullopt;
  const std::string index = takeIndex(offset, sizeOf(type));
  const std::string array = postfix(container.drop_back(isData ? strlen(".data()") : 0).str());
  return descend(Object::named(array + "[" + index + "]", type), std::move(offset));
}

std::optional<Path> Paths::descend(const Object &object, Offset offset) const {
  if (const ArrayType *array = context_.getAsArrayType(object.type)) {
    const std::int64_t stride = sizeOf(array->getElementType());
    if (stride == 0 || object.library != nullptr || offset.constant < 0)
      return std::nullopt;
    const std::string index = takeIndex(offset, stride);
    return descend(Object::named(postfix(object.text) + "[" + index + "]", array->getElementType()),
                   std::move(offset));
  }
  if (const RecordDecl *record = object.type->getAsRecordDecl()) {
    record = record->getDefinition();
    return record == nullptr || record->isInvalidDecl() ? std::nullopt
                                                        : inRecord(object, *record, offset);
  }
  if (offset.constant != 0 || !offset.indices.empty() || sizeOf(object.type) != offset.size)
    return std::nullopt;
  if (object.library != nullptr)
    return libraryMember(*object.library, object.member, {object.text, object.type}, object.prefix);
  return Path{object.text, object.type};
}

Paths::Object Paths::memberOf(const Object &object, const FieldDecl &field) const {
  const auto *owner = dyn_cast<CXXRecordDecl>(field.getParent());
  if (owner != nullptr && owner->isLambda())
    return Object::named(capturedName(*owner, field), field.getType());
  Object member = object;
  member.type = field.getType();
  member.member = field.getName();
  if (object.library != nullptr || field.isAnonymousStructOrUnion() || isLibraryArray(field))
    return member;
  const std::string prefix = object.prefix.empty() && isAmbiguous(field) ? "this->" : object.prefix;
  const bool isHidden = object.derived != nullptr && hides(*object.derived, field);
  return Object::named(prefix + (isHidden ? field.getParent()->getNameAsString() + "::" : "") +
                           field.getNameAsString(),
                       field.getType());
}

std::optional<Path> Paths::inRecord(const Object &object, const RecordDecl &record,
                                    const Offset &offset) const {
  Object whole = object;
  if (whole.library == nullptr && hidesMembers(record))
    whole.library = &record;
  const ASTRecordLayout &layout = context_.getASTRecordLayout(&record);
  const auto tryPart = [&](const Object &part, std::int64_t start) {
    Offset rest = offset;
    rest.constant -= start;
    const bool inside = rest.constant >= 0 &&
                        (rest.constant < sizeOf(part.type) || part.type->isIncompleteArrayType());
    return inside ? descend(part, std::move(rest)) : std::nullopt;
  };
  // Of a union's members, those that the function names come first.
  for (const bool named : {true, false})
    for (const FieldDecl *field : record.fields()) {
      const auto start =
          static_cast<std::int64_t>(layout.getFieldOffset(field->getFieldIndex()) / 8);
      if (field->isBitField() || start > offset.constant ||
          survey_.named.contains(field) != named ||
          (start + sizeOf(field->getType()) <= offset.constant && sizeOf(field->getType()) > 0))
        continue;
      if (std::optional<Path> path = tryPart(memberOf(whole, *field), start))
        return path;
    }
  if (const auto *derived = dyn_cast<CXXRecordDecl>(&record))
    for (const CXXBaseSpecifier &base : derived->bases()) {
      Object part = whole;
      part.type = base.getType();
      part.derived = whole.derived != nullptr ? whole.derived : derived;
      if (!base.isVirtual())
        if (std::optional<Path> path = tryPart(
                part, layout.getBaseClassOffset(part.type->getAsCXXRecordDecl()).getQuantity()))
          return path;
    }
  return std::nullopt;
}

Wording Paths::wordingOf(const Path &scalar, bool inBytes) const {
  const QualType type = scalar.type.getAtomicUnqualifiedType();
  if (!type->isPointerType() && !type->isReferenceType())
    return {scalar.text, type->isSignedIntegerOrEnumerationType()};
  const std::string text = (type->isReferenceType() ? "&" : "") + scalar.text;
  const auto scale =
      static_cast<std::uint64_t>(std::max<std::int64_t>(sizeOf(type->getPointeeType()), 1));
  if (inBytes && scale > 1)
    return {"(uintptr_t)" + text};
  return {text, false, scale};
}

} // namespace scevd
