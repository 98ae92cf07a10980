#include "analysis/input/source/lowering/generator.h"

#include "analysis/input/source/lowering/code_options.h"
#include "analysis/ir/tags.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/Constants.h>

namespace scevd {
namespace {

using namespace clang;

const Decl *decodeDeclaration(const llvm::MDOperand &address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang gives the address as a number.
  return reinterpret_cast<const Decl *>(
      llvm::mdconst::extract<llvm::ConstantInt>(address)->getZExtValue());
}

template <class Global>
std::vector<std::pair<const Global *, const Decl *>> declarationsOf(const llvm::Module &module) {
  std::vector<std::pair<const Global *, const Decl *>> declarations;
  if (const llvm::NamedMDNode *notes = module.getNamedMetadata("clang.global.decl.ptrs"))
    for (const llvm::MDNode *note : notes->operands())
      if (const auto *global = llvm::mdconst::dyn_extract_or_null<Global>(note->getOperand(0)))
        declarations.emplace_back(global, decodeDeclaration(note->getOperand(1)));
  return declarations;
}

/// GCC makes a function weak by a declaration after its definition. Clang drops that attribute, so
/// only the text still has it, perhaps as a macro.
void keepLateWeakness(FunctionDecl &function) {
  if (!function.doesThisDeclarationHaveABody() || !function.isExternallyVisible())
    return;
  ASTContext &context = function.getASTContext();
  const SourceManager &sources = context.getSourceManager();
  for (const FunctionDecl *later = function.getMostRecentDecl();
       later != nullptr && later != &function; later = later->getPreviousDecl()) {
    const auto [file, offset] = sources.getDecomposedExpansionLoc(later->getBeginLoc());
    if (sources.getBufferData(file).substr(offset).split(';').first.contains_insensitive("weak"))
      function.addAttr(WeakAttr::CreateImplicit(context));
  }
}

} // namespace

Generator::Generator(CompilerInstance &compiler, llvm::LLVMContext &context, const Damage &damage)
    : compiler_(compiler), ast_(compiler.getASTContext()), damage_(damage),
      options_(codeOptionsFor(compiler.getCodeGenOpts())),
      diagnostics_(DiagnosticIDs::create(), diagnosticOptions_, this, false) {
  diagnostics_.setIgnoreAllWarnings(true);
  diagnostics_.setSourceManager(&compiler.getSourceManager());
  generator_ = CreateLLVMCodeGen(diagnostics_, "", compiler.getVirtualFileSystemPtr(),
                                 compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
                                 options_, context);
  generator_->Initialize(ast_);
  // Or Clang takes it that an exported function throws no more than its body here does.
  generator_->GetModule()->setSemanticInterposition(true);
}

void Generator::HandleDiagnostic(DiagnosticsEngine::Level /*level*/, const Diagnostic &diagnostic) {
  // After any other error, such as a missing feature of the target, the code still means the same.
  if (diagnostic.getID() == diag::err_codegen_unsupported)
    compiler_.getDiagnostics().Report(diagnostic.getLocation(), diagnostic.getID())
        << diagnostic.getArgStdStr(0);
  diagnostics_.Reset(/*soft=*/true);
}

void Generator::add(Decl &declaration) {
  if (auto *function = dyn_cast<FunctionDecl>(&declaration))
    keepLateWeakness(*function);
  if (damage_.any() && isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
    for (Decl *inner : cast<DeclContext>(declaration).decls())
      add(*inner);
  } else if (!damage_.any() ||
             (isa<FunctionDecl, VarDecl>(declaration) && !damage_.touches(declaration))) {
    generator_->HandleTopLevelDecl(DeclGroupRef(&declaration));
  }
}

void Generator::addTableOf(CXXRecordDecl &record) { generator_->HandleVTable(&record); }

void Generator::letCalleesThrow(const Survey &survey) {
  for (const Expr *expression : survey.expressions) {
    const auto *call = dyn_cast<CallExpr>(expression);
    const FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
    const auto *type = callee != nullptr ? callee->getType()->getAs<FunctionProtoType>() : nullptr;
    if (type == nullptr || type->isNothrow() || callee->hasAttr<NoThrowAttr>())
      continue;
    for (FunctionDecl *each : callee->redecls())
      each->dropAttrs<PureAttr, ConstAttr>();
  }
}

std::string Generator::demand(const FunctionDecl &function, bool isNeeded) {
  // The variant for a base class holds the body; Microsoft's ABI has no such constructor.
  const bool hasVariants = ast_.getTargetInfo().getCXXABI().hasConstructorVariants();
  GlobalDecl variant;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    variant = {constructor, hasVariants ? Ctor_Base : Ctor_Complete};
  else if (const auto *destructor = dyn_cast<CXXDestructorDecl>(&function))
    variant = {destructor, Dtor_Base};
  else
    variant = &function;
  if (isNeeded)
    generator_->GetAddrOfGlobal(variant, /*isForDefinition=*/false);
  return generator_->GetMangledName(variant).str();
}

std::unique_ptr<llvm::Module> Generator::takeModule() {
  generator_->HandleTranslationUnit(ast_);
  std::unique_ptr<llvm::Module> module = generator_->ReleaseModule();
  if (!module)
    throw std::runtime_error("Clang generated no code for the file");
  module->setModuleFlag(llvm::Module::Error, "SemanticInterposition",
                        ast_.getLangOpts().SemanticInterposition ? 1 : 0);
  // C++ demands that all definitions of an inline function agree. C and `gnu_inline` do not.
  for (llvm::Function &function : *module)
    if (const Decl *declaration = function.hasAvailableExternallyLinkage()
                                      ? generator_->GetDeclForMangledName(function.getName())
                                      : nullptr)
      if (!ast_.getLangOpts().CPlusPlus || declaration->hasAttr<GNUInlineAttr>())
        function.addFnAttr(Label::InlineOnly);
  return module;
}

const Decl *declarationOf(const llvm::Instruction &local) {
  const llvm::MDNode *note = local.getMetadata("clang.decl.ptr");
  return note != nullptr ? decodeDeclaration(note->getOperand(0)) : nullptr;
}

void setDeclaration(llvm::Instruction &local, const Decl &declaration) {
  llvm::LLVMContext &context = local.getContext();
  auto *address = llvm::ConstantInt::get(llvm::Type::getInt64Ty(context),
                                         reinterpret_cast<std::uintptr_t>(&declaration));
  local.setMetadata("clang.decl.ptr",
                    llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(address)));
}

llvm::DenseMap<const llvm::Value *, const VarDecl *> globalsOf(const llvm::Module &module) {
  llvm::DenseMap<const llvm::Value *, const VarDecl *> globals;
  for (const auto &[global, declaration] : declarationsOf<llvm::GlobalVariable>(module))
    if (const auto *variable = dyn_cast<VarDecl>(declaration))
      globals[global] = variable->getMostRecentDecl();
  return globals;
}

llvm::DenseMap<const llvm::Function *, const FunctionDecl *>
functionDeclarationsOf(const llvm::Module &module) {
  llvm::DenseMap<const llvm::Function *, const FunctionDecl *> functions;
  for (const auto &[function, declaration] : declarationsOf<llvm::Function>(module))
    if (const auto *written = dyn_cast<FunctionDecl>(declaration))
      functions[function] = written;
  return functions;
}

std::vector<std::pair<const llvm::Function *, const Decl *>>
functionsOf(const llvm::Module &module) {
  auto functions = declarationsOf<llvm::Function>(module);
  std::erase_if(functions, [](const auto &each) { return each.first->isDeclaration(); });
  return functions;
}

} // namespace scevd
