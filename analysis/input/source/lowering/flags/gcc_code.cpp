#include "analysis/input/source/lowering/flags/gcc_code.h"

#include "analysis/input/source/frontend/extensions/extensions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/IR/Module.h>

namespace scevd {
namespace {

using namespace clang;

constexpr std::pair<Sighting, llvm::StringLiteral> causesInText[] = {
    {Sighting::ByteOrder,
     "GCC's scalar_storage_order changes the order of bytes in some of the file's structs."},
    {Sighting::CopyAttribute, "GCC's attribute copy passes on attributes that are not followed."},
    {Sighting::AlignedEnum,
     "GCC and Clang lay out an enum with the attribute aligned differently."},
    {Sighting::PaddedAtomic, "GCC and Clang give an _Atomic struct of the file different sizes."},
    {Sighting::PackedByMacro, "GCC does not expand the macro in a #pragma pack, and Clang does."},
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

struct DifferenceFinder final : ConstDynamicRecursiveASTVisitor {
  explicit DifferenceFinder(const ASTContext &context) : context(context) {}

  bool VisitForStmt(const ForStmt *loop) override {
    return checkHead(loop->getCond()) && checkHead(loop->getInc());
  }
  bool VisitWhileStmt(const WhileStmt *loop) override { return checkHead(loop->getCond()); }
  bool VisitDoStmt(const DoStmt *loop) override { return checkHead(loop->getCond()); }

  bool VisitBinaryOperator(const BinaryOperator *operation) override {
    const bool mayWrap = operation->isAdditiveOp() || operation->getOpcode() == BO_Mul;
    return operation->getOpcode() == BO_Shl
               ? checkWidth(*operation->getLHS(), nullptr)
               : !mayWrap || (checkWidth(*operation->getLHS(), operation->getRHS()) &&
                              checkWidth(*operation->getRHS(), operation->getLHS()));
  }
  bool VisitUnaryOperator(const UnaryOperator *operation) override {
    return !llvm::is_contained({UO_Minus, UO_Not}, operation->getOpcode()) ||
           checkWidth(*operation->getSubExpr(), nullptr);
  }

  bool checkHead(const Stmt *head) {
    if (jumpsOut(head))
      cause = "GCC takes a break or continue in a loop's head to be of the loop around it.";
    return cause.empty();
  }

  /// A bit-field that `int` cannot hold keeps its own width, unless the other side is wider.
  bool checkWidth(const Expr &operand, const Expr *other) {
    const FieldDecl *field = operand.IgnoreParenImpCasts()->getSourceBitField();
    if (context.getLangOpts().CPlusPlus || field == nullptr)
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
