#include "analysis/input/source/lowering/flags/following.h"

#include "analysis/input/source/frontend/extensions/extensions.h"
#include "analysis/input/source/lowering/flags/float_modes.h"
#include "analysis/input/source/lowering/flags/gcc_code.h"
#include "analysis/input/source/lowering/flags/sharing.h"
#include "analysis/input/source/lowering/flags/threads.h"
#include "analysis/input/source/lowering/flags/unknowns.h"
#include "analysis/input/source/lowering/generator.h"
#include "analysis/ir/tags.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace scevd {
namespace {

bool catches(const clang::Stmt *statement) {
  return statement != nullptr &&
         (llvm::isa<clang::CXXTryStmt>(statement) || llvm::any_of(statement->children(), catches));
}

bool hasPunningStruct(const clang::ASTContext &context) {
  return llvm::any_of(context.getTypes(), [](const clang::Type *type) {
    const auto *record = llvm::dyn_cast<clang::RecordType>(type);
    const auto *name = llvm::dyn_cast<clang::TypedefType>(type);
    return (record != nullptr && record->getDecl()->hasAttr<clang::MayAliasAttr>()) ||
           (name != nullptr && name->isRecordType() &&
            name->getDecl()->hasAttr<clang::MayAliasAttr>());
  });
}

std::vector<std::string> weakenedBy(llvm::StringRef assembly) {
  std::vector<std::string> names;
  for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(assembly, ".weak")))
    for (const llvm::StringRef name : llvm::split(rest.substr(0, rest.find_first_of(";\n")), ','))
      names.emplace_back(name.trim());
  return names;
}

void makeReplaceable(llvm::GlobalValue &symbol) {
  auto *function = llvm::dyn_cast<llvm::Function>(&symbol);
  if (!symbol.isDeclarationForLinker() && !symbol.hasLocalLinkage())
    symbol.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
  else if (function != nullptr && function->isDeclaration()) {
    function->addFnAttr(llvm::Attribute::NoBuiltin);
    function->addFnAttr(Label::Defined);
  }
}

/// GCC fills variables with another byte than Clang does.
void forgetPattern(llvm::Function &function) {
  for (llvm::Instruction &fill : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&fill);
    llvm::Value *filled =
        bulk != nullptr ? bulk->getRawDest() : llvm::getLoadStorePointerOperand(&fill);
    if (filled != nullptr && fill.hasMetadata(llvm::LLVMContext::MD_annotation))
      Unknowns(*fill.getNextNode(),
               "-ftrivial-auto-var-init=pattern fills variables as the compiler sees fit.")
          .overwrite(*filled);
  }
}

/// Has the wider scopes take it that code out of sight may change the variables that any code does.
void exposeWrittenGlobals(llvm::Module &module) {
  std::vector<llvm::GlobalValue *> written;
  for (llvm::GlobalVariable &global : module.globals())
    if (!global.isConstant() && !global.getName().starts_with("llvm.") &&
        !llvm::all_of(global.users(), llvm::IsaPred<llvm::LoadInst>))
      written.push_back(&global);
  llvm::appendToCompilerUsed(module, written);
}

/// Whether making or ending a copy of the variable runs a constructor or a destructor.
bool hasCodeForCopies(const llvm::Value &variable) {
  if (const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(&variable))
    return global->getValueType()->isStructTy();
  const auto *local = llvm::dyn_cast<llvm::AllocaInst>(&variable);
  const auto *declared =
      local != nullptr ? llvm::dyn_cast_or_null<clang::VarDecl>(declarationOf(*local)) : nullptr;
  if (declared == nullptr)
    return local == nullptr;
  const clang::CXXRecordDecl *record =
      declared->getType().getNonReferenceType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() && !record->isTrivial();
}

/// Whether the region may have its own copy of such a variable, by a clause or by default.
bool copiesObject(const Region &region) {
  if (llvm::any_of(region.items, [](const Region::Item &item) {
        return !llvm::is_contained({"section", "map", "shared", "depend"}, item.clause) &&
               hasCodeForCopies(*item.address);
      }))
    return true;
  const bool byDefault = region.has({"default"})
                             ? llvm::StringRef(region.words.at("default")).ends_with("private")
                             : region.has({"task", "taskloop"});
  return byDefault &&
         llvm::any_of(region.test->getFunction()->getEntryBlock(), [&](llvm::Instruction &each) {
           const auto *local = llvm::dyn_cast<llvm::AllocaInst>(&each);
           return local != nullptr && hasCodeForCopies(*local) && !isDeclaredIn(region, *local) &&
                  !region.lists(*local, {"shared"}) &&
                  llvm::any_of(local->users(), [&](const llvm::User *user) {
                    return region.contains(*llvm::cast<llvm::Instruction>(user));
                  });
         });
}

/// Whether Clang turns floating-point arithmetic on constants into a whole number or a truth, as it
/// does in its own rounding whatever the flags say.
bool foldsFloats(const clang::Stmt *code, const clang::ASTContext &context, bool isFolded = false) {
  if (code == nullptr)
    return false;
  const auto *value = llvm::dyn_cast<clang::Expr>(code);
  const auto *operation = llvm::dyn_cast<clang::BinaryOperator>(code);
  if (isFolded && operation != nullptr && operation->getType()->isRealFloatingType())
    return true;
  const auto isFloat = [](const clang::Stmt *part) {
    const auto *operand = llvm::dyn_cast_or_null<clang::Expr>(part);
    return operand != nullptr && operand->getType()->isRealFloatingType();
  };
  isFolded = isFolded || (value != nullptr && value->getType()->isIntegerType() &&
                          llvm::any_of(code->children(), isFloat) && value->isEvaluatable(context));
  return llvm::any_of(code->children(), [&](const clang::Stmt *part) {
    return foldsFloats(part, context, isFolded);
  });
}

class Follower {
public:
  Follower(llvm::Module &module, const Parse &parse)
      : module_(module), parse_(parse), semantics_(parse.semantics) {}

  FlagLimits run() {
    const bool hasFloatPragma = sighted(Sighting::FloatPragma);
    const bool hasOtherPattern = semantics_.family != Family::Clang &&
                                 parse_.compiler.getLangOpts().getTrivialAutoVarInit() ==
                                     clang::LangOptions::TrivialAutoVarInitKind::Pattern;
    const bool hasVariants = sighted(Sighting::Variant);
    const bool puns = hasPunningStruct(parse_.compiler.getASTContext());
    const std::string everywhere = causeForAll();
    for (llvm::Function *function : definitions()) {
      if (!everywhere.empty())
        giveUp(*function, everywhere);
      if (puns)
        function->addFnAttr(Label::Punning);
      if (hasVariants)
        limits_.apart.insert(function);
      if (!semantics_.openMp.empty() || !semantics_.openAcc.empty())
        followDirectives(*function);
      if (hasOtherPattern)
        forgetPattern(*function);
      hideLooseFloats(*function, semantics_, hasFloatPragma);
    }
    checkBodies();
    std::vector<std::string> replaceable = weakenedBy(module_.getModuleInlineAsm());
    llvm::append_range(replaceable, semantics_.relinked);
    for (const std::string &name : replaceable)
      if (llvm::GlobalValue *symbol = module_.getNamedValue(name))
        makeReplaceable(*symbol);
    if (semantics_.family == Family::Gcc)
      hideSignatures(module_);
    if (waits_)
      exposeWrittenGlobals(module_);
    if (hasVariants || sighted(Sighting::HiddenCalls))
      limits_.isComplete = false;
    return std::move(limits_);
  }

private:
  [[nodiscard]] bool sighted(Sighting sighting) const {
    return wasSighted(parse_.compiler.getPreprocessor(), sighting);
  }

  [[nodiscard]] std::vector<llvm::Function *> definitions() const {
    std::vector<llvm::Function *> all;
    for (llvm::Function &function : module_)
      if (!function.isDeclaration())
        all.push_back(&function);
    return all;
  }

  void giveUp(const llvm::Function &function, const std::string &cause) {
    limits_.unsupported.try_emplace(&function, cause);
    limits_.apart.insert(&function);
    limits_.isComplete = false;
  }

  /// A constant may carry a literal's size or value into any function.
  [[nodiscard]] std::string causeForAll() const {
    if (sighted(Sighting::ForeignLiteral))
      return semantics_.inputCharset + " changes the file's literals that are not ASCII.";
    if (sighted(Sighting::WideLiteral))
      return semantics_.wideCharset + " changes the file's wide literals.";
    if (sighted(Sighting::Outlining))
      return "#pragma clang __debug captured moves code out of its function.";
    if (sighted(Sighting::OpenMpAttribute))
      return "With " + semantics_.openMp + ", directives are followed only as pragmas, and the " +
             "file has one as an attribute.";
    return gccDiffersIn(parse_.compiler.getPreprocessor()).str();
  }

  void followDirectives(llvm::Function &function) {
    const Directives directives = takeDirectives(function);
    if (!directives.unknown.empty())
      return giveUp(
          function,
          "With " +
              (directives.unknown.starts_with("acc") ? semantics_.openAcc : semantics_.openMp) +
              ", what #pragma " + directives.unknown + " does is not followed.");
    if (directives.regions.empty())
      return;
    limits_.apart.insert(&function);
    if (parse_.compiler.getLangOpts().CPlusPlus && llvm::any_of(directives.regions, copiesObject))
      giveUp(function,
             "With " + semantics_.openMp +
                 ", threads make copies of an object, whose constructors are not followed.");
    waits_ |= sequentialize(
        function, directives.regions,
        {.cause = "With " + semantics_.openMp +
                  ", another thread, another trip or a clause may change its value.",
         .onlySimd = semantics_.onlySimd,
         .hasThreadVariables =
             sighted(Sighting::ThreadPrivate) ||
             llvm::any_of(module_.globals(), std::mem_fn(&llvm::GlobalVariable::isThreadLocal))});
  }

  /// For what only the syntax shows. Clang leads only calls to a handler, and makes no code for one
  /// that no call leads to.
  void checkBodies() {
    for (const auto &[function, declaration] : functionsOf(module_)) {
      if (semantics_.family == Family::Gcc)
        if (const llvm::StringRef cause = gccDiffersIn(*declaration); !cause.empty())
          giveUp(*function, cause.str());
      if (!semantics_.trapsThrow.empty() && catches(declaration->getBody()))
        giveUp(*function,
               "With " + semantics_.trapsThrow +
                   ", any instruction that traps may jump to a handler in the function.");
      if (!semantics_.otherRounding.empty() &&
          foldsFloats(declaration->getBody(), declaration->getASTContext()))
        giveUp(*function,
               semantics_.otherRounding + " changes how the function's constants are rounded.");
    }
  }

  llvm::Module &module_;
  const Parse &parse_;
  const Semantics &semantics_;
  FlagLimits limits_;
  bool waits_ = false;
};

} // namespace

FlagLimits followFlags(llvm::Module &module, const Parse &parse) {
  return Follower(module, parse).run();
}

} // namespace scevd
