#include "analysis/input/source/lowering/flags/gcc_code.h"

#include "analysis/input/source/frontend/extensions/extensions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/Builtins.h>
#include <llvm/IR/Module.h>

namespace scevd {
namespace {

using namespace clang;

constexpr std::pair<Sighting, llvm::StringLiteral> causesInText[] = {
    {Sighting::ByteOrder,
     "GCC's scalar_storage_order changes the order of bytes in some of the file's structs."},
    {Sighting::CopyAttribute, "GCC's attribute copy passes on attributes that are not followed."},
    {Sighting::AlignedEnum,
     "GCC and Clang lay out an enum with the attribute aligned or mode differently."},
    {Sighting::PaddedAtomic, "GCC and Clang give an _Atomic struct of the file different sizes."},
    {Sighting::PackedByMacro, "GCC does not expand the macro in a #pragma pack, and Clang does."},
    {Sighting::PackedBits, "GCC and Clang pack a bit-field that is aligned or empty differently."},
    {Sighting::PackedAlignment, "Under -fpack-struct, GCC and Clang lay out a struct with an "
                                "alignment of its own differently."},
    {Sighting::UnusualType,
     "The file asks for the size, alignment or class of a type on which GCC and Clang may differ."},
    {Sighting::ConceptsMacro,
     "-fconcepts defines a macro that the file tests, and Clang lacks it."},
    {Sighting::LayoutPragma,
     "The file has a #pragma about layout that only GCC or only Clang follows."},
    {Sighting::ClangVector, "GCC ignores the attribute ext_vector_type."},
    {Sighting::SignatureSize, "The size of __PRETTY_FUNCTION__ is GCC's to choose."},
    {Sighting::TargetMacro, "#pragma GCC target may define a macro that the file then tests."}};

/// Whether a `break` or `continue` in this code belongs to a loop outside it.
bool jumpsOut(const Stmt *code, bool isInSwitch = false) {
  if (code == nullptr || isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(code))
    return false;
  return isa<ContinueStmt>(code) || (isa<BreakStmt>(code) && !isInSwitch) ||
         llvm::any_of(code->children(), [&](const Stmt *part) {
           return jumpsOut(part, isInSwitch || isa<SwitchStmt>(code));
         });
}

bool overridesPart(const Stmt *initialiser) {
  return isa_and_nonnull<DesignatedInitUpdateExpr>(initialiser) ||
         (isa_and_nonnull<InitListExpr>(initialiser) &&
          llvm::any_of(initialiser->children(), overridesPart));
}

bool readsVariable(const Stmt *code) {
  const auto *name = dyn_cast_or_null<DeclRefExpr>(code);
  return code != nullptr && !isa<UnaryExprOrTypeTraitExpr>(code) &&
         ((name != nullptr && isa<VarDecl>(name->getDecl())) ||
          llvm::any_of(code->children(), readsVariable));
}

struct DifferenceFinder final : ConstDynamicRecursiveASTVisitor {
  explicit DifferenceFinder(const ASTContext &context) : context(context) {}

  bool VisitForStmt(const ForStmt *loop) override {
    return checkHead(loop->getCond()) && checkHead(loop->getInc());
  }
  bool VisitWhileStmt(const WhileStmt *loop) override { return checkHead(loop->getCond()); }
  bool VisitDoStmt(const DoStmt *loop) override { return checkHead(loop->getCond()); }

  bool VisitBinaryOperator(const BinaryOperator *operation) override {
    const Expr &left = *operation->getLHS();
    const Expr &right = *operation->getRHS();
    if (operation->isAdditiveOp() || operation->getOpcode() == BO_Mul) {
      checkWidth(left, &right);
      checkWidth(right, &left);
    } else if (operation->getOpcode() == BO_Shl) {
      checkWidth(left, nullptr);
    }
    if (llvm::is_contained({BO_Div, BO_DivAssign}, operation->getOpcode()) &&
        operation->getType()->isComplexIntegerType())
      cause = "GCC and Clang round the division of complex integers differently.";
    // These give the same bits with either sign.
    if (!operation->isBitwiseOp() && !operation->isEqualityOp() && !operation->isLogicalOp() &&
        !operation->isAssignmentOp() && !operation->isCommaOp())
      for (const auto [one, other] : {std::pair(&left, &right), std::pair(&right, &left)})
        if (isSignedOrSmall(*other))
          checkEnumerator(*one);
    return cause.empty();
  }
  bool VisitUnaryOperator(const UnaryOperator *operation) override {
    const Expr &operand = *operation->getSubExpr();
    return !llvm::is_contained({UO_Minus, UO_Not}, operation->getOpcode()) ||
           (checkWidth(operand, nullptr) &&
            (operation->getOpcode() == UO_Not || checkEnumerator(operand)));
  }
  bool VisitInitListExpr(const InitListExpr *list) override {
    const InitListExpr *meant = list->isSemanticForm() ? list : list->getSemanticForm();
    if (meant != nullptr && overridesPart(meant))
      cause = "GCC forgets the rest of a struct's initialiser when a designator overrides a part.";
    return cause.empty();
  }
  bool VisitGenericSelectionExpr(const GenericSelectionExpr *choice) override {
    return !choice->isExprPredicate() || checkTypeOf(*choice->getControllingExpr());
  }
  bool VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *query) override {
    if (query->getKind() == UETT_AlignOf && query->getTypeOfArgument()->isVectorType())
      cause = "GCC and Clang give a vector different alignments.";
    return cause.empty() && (query->isArgumentType() || checkTypeOf(*query->getArgumentExpr()));
  }
  bool VisitCallExpr(const CallExpr *call) override {
    if (isC() && call->getBuiltinCallee() == Builtin::BI__builtin_constant_p &&
        call->getNumArgs() == 1 && readsVariable(call->getArg(0)) &&
        call->getArg(0)->isEvaluatable(context))
      cause = "Whether __builtin_constant_p holds for a const variable is GCC's to choose.";
    return cause.empty();
  }

  [[nodiscard]] bool isC() const { return !context.getLangOpts().CPlusPlus; }

  [[nodiscard]] bool isSignedOrSmall(const Expr &operand) const {
    const QualType type = operand.IgnoreParenImpCasts()->getType();
    return isSmallEnumerator(operand) || type->isSignedIntegerOrEnumerationType() ||
           context.isPromotableIntegerType(type);
  }

  /// One that `int` can hold, of an enum with another that it cannot. Before version 13, GCC makes
  /// it an `int`; Clang gives it the enum's type.
  [[nodiscard]] bool isSmallEnumerator(const Expr &operand) const {
    const auto *name = dyn_cast<DeclRefExpr>(operand.IgnoreParenImpCasts());
    const auto *constant = name != nullptr ? dyn_cast<EnumConstantDecl>(name->getDecl()) : nullptr;
    return isC() && constant != nullptr && !context.hasSameType(name->getType(), context.IntTy) &&
           !cast<EnumDecl>(constant->getDeclContext())->isFixed() &&
           constant->getInitVal().isRepresentableByInt64() &&
           llvm::isIntN(context.getIntWidth(context.IntTy), constant->getInitVal().getExtValue());
  }

  bool checkEnumerator(const Expr &operand) {
    if (isSmallEnumerator(operand))
      cause = "An enumerator's type depends on GCC's version, if another is too large for int.";
    return cause.empty();
  }

  bool checkTypeOf(const Expr &operand) {
    if (isC() && operand.IgnoreParenImpCasts()->getSourceBitField() != nullptr)
      cause = "GCC gives a bit-field a type of its own width.";
    return cause.empty() && checkEnumerator(operand);
  }

  bool checkHead(const Stmt *head) {
    if (jumpsOut(head))
      cause = "GCC takes a break or continue in a loop's head to be of the loop around it.";
    return cause.empty();
  }

  /// A bit-field that `int` cannot hold keeps its own width, unless the other side is wider.
  bool checkWidth(const Expr &operand, const Expr *other) {
    const FieldDecl *field = operand.IgnoreParenImpCasts()->getSourceBitField();
    if (!isC() || field == nullptr)
      return true;
    const unsigned width = field->getBitWidthValue();
    const Expr *written = other != nullptr ? other->IgnoreParenImpCasts() : nullptr;
    const bool isWidened = written != nullptr && !written->refersToBitField() &&
                           !written->getType()->isIncompleteType() &&
                           context.getTypeSize(written->getType()) > width;
    if (width > context.getIntWidth(context.IntTy) &&
        width < context.getIntWidth(field->getType()) && !isWidened)
      cause = "GCC does arithmetic on a bit-field that is wider than int in the field's own width.";
    return cause.empty();
  }

  const ASTContext &context;
  llvm::StringRef cause;
};

} // namespace

llvm::StringRef gccDiffersIn(Preprocessor &file) {
  for (const auto &[sighting, cause] : causesInText)
    if (wasSighted(file, sighting))
      return cause;
  return "";
}

llvm::StringRef gccDiffersIn(const Decl &function) {
  const ASTContext &context = function.getASTContext();
  DifferenceFinder finder(context);
  if (!context.getSourceManager().isInSystemHeader(function.getLocation()))
    finder.TraverseStmt(function.getBody());
  return finder.cause;
}

void hideSignatures(llvm::Module &module) {
  for (llvm::GlobalVariable &text : llvm::make_early_inc_range(module.globals())) {
    if (!text.getName().starts_with("__PRETTY_FUNCTION__.") || text.isDeclaration())
      continue;
    auto *unknown = new llvm::GlobalVariable(
        module, llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), 0),
        /*isConstant=*/true, llvm::GlobalValue::ExternalLinkage, nullptr, "", &text,
        llvm::GlobalValue::NotThreadLocal, text.getAddressSpace());
    unknown->takeName(&text);
    text.replaceAllUsesWith(unknown);
    text.eraseFromParent();
  }
}

} // namespace scevd
