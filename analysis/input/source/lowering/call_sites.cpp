#include "analysis/input/source/lowering/call_sites.h"

#include "analysis/demangled.h"
#include "analysis/input/source/ast/source_text.h"
#include "analysis/input/source/lowering/generator.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/word_list.h"
#include "analysis/library/charges.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

namespace scevd {
namespace {

using Kind = CallSite::Kind;

/// A label, a jump to the current address, a prefix that repeats, or the common jumps and calls.
bool mayBranch(const llvm::CallBase &call) {
  static const llvm::Regex signs(
      R"((^|[;[:space:]])[[:alnum:]_.$}{:]+:([[:space:]]|$)|[[:space:],][.]([-+][0-9]+)?[[:space:]]*(;|$)|)"
      R"((^|;)[[:space:]]*(rep[a-z]*|loop[a-z]*|j[a-z]+|rjmp|ijmp|r?call|br[a-z]{0,2}|b|bl|bx|blx|b[.]?(eq|ne|lt|le|gt|ge|cc|cs|hi|ls|mi|pl)[uz]?|cbn?z)([[:space:].]|$))",
      llvm::Regex::Newline | llvm::Regex::IgnoreCase);
  return llvm::isa<llvm::CallBrInst>(call) ||
         signs.match(llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->getAsmString());
}

class Sites {
public:
  Sites(const llvm::Module &module, const llvm::DenseSet<const clang::FunctionDecl *> &written)
      : declarations_(functionDeclarationsOf(module)), written_(written) {}

  /// Null unless the function is a written one.
  [[nodiscard]] const clang::FunctionDecl *definitionOf(const llvm::Function &function) const {
    const clang::FunctionDecl *declaration = declarations_.lookup(&function);
    const clang::FunctionDecl *definition =
        declaration != nullptr ? declaration->getDefinition() : nullptr;
    return !function.isDeclaration() && written_.contains(definition) ? definition : nullptr;
  }

  /// Their lines are not set.
  std::vector<CallSite> of(const llvm::CallBase &call) {
    if (call.isInlineAsm())
      return mayBranch(call) ? std::vector<CallSite>{{Kind::Assembly}} : std::vector<CallSite>();
    const auto *callee =
        llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
    if (callee == nullptr)
      return {{Kind::Indirect}};
    const std::string name = withoutAnyTemplateArguments(briefName(callee->getName()));
    if (isListed(name, "longjmp _longjmp siglongjmp __longjmp_chk llvm.eh.sjlj.longjmp"))
      return {{Kind::Longjmp}};
    if (const auto *copy = llvm::dyn_cast<llvm::MemIntrinsic>(&call);
        copy != nullptr && !llvm::isa<llvm::Constant>(copy->getLength())) {
      const std::string routine = chargeOf(call).value().routine;
      return {{Kind::Call, 0, routine, routine}};
    }
    if (callee->isDeclaration() && (callee->isIntrinsic() || callee->hasFnAttribute(Label::Model) ||
                                    name.starts_with("__cxa_") || name == "_Unwind_Resume"))
      return {};
    if (callee->isDeclaration() || definitionOf(*callee) != nullptr)
      return {{Kind::Call, 0, callee->getName().str(), name, callee->hasLocalLinkage()}};
    std::vector<CallSite> sites = behind(*callee);
    for (CallSite &site : sites)
      if (site.kind != Kind::Call)
        site.name = name;
    return sites;
  }

private:
  std::vector<CallSite> behind(const llvm::Function &function) {
    // The entry is empty while it is worked out, which ends a recursion.
    if (const auto [known, isNew] = behind_.try_emplace(&function); !isNew)
      return known->second;
    std::map<std::pair<Kind, std::string>, CallSite> found;
    for (const llvm::Instruction &instruction : llvm::instructions(function))
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        for (CallSite &site : of(*call))
          if (const llvm::Function *callee = function.getParent()->getFunction(site.callee);
              site.kind == Kind::Call ? callee != nullptr && !callee->isDeclaration()
                                      : site.kind != Kind::Indirect)
            found.try_emplace({site.kind, site.callee}, std::move(site));
    llvm::append_range(behind_[&function], llvm::make_second_range(found));
    return behind_[&function];
  }

  llvm::DenseMap<const llvm::Function *, const clang::FunctionDecl *> declarations_;
  const llvm::DenseSet<const clang::FunctionDecl *> &written_;
  std::map<const llvm::Function *, std::vector<CallSite>> behind_;
};

/// One variant of a constructor may be another's alias.
void addAliases(const llvm::Module &module, std::vector<CallingFunction> &functions) {
  for (const llvm::GlobalAlias &alias : module.aliases())
    if (const auto *target = llvm::dyn_cast_or_null<llvm::Function>(alias.getAliaseeObject());
        target != nullptr && !alias.hasLocalLinkage())
      if (const auto own =
              std::ranges::find(functions, target->getName(), &CallingFunction::linkageName);
          own != functions.end())
        functions.push_back({alias.getName().str(),
                             own->name,
                             own->file,
                             false,
                             {{Kind::Call, 0, own->linkageName, own->name, own->isLocal}}});
}

} // namespace

std::vector<CallingFunction>
callingFunctionsOf(const llvm::Module &module,
                   const llvm::DenseSet<const clang::FunctionDecl *> &written, const Parse &parse) {
  std::vector<CallingFunction> functions;
  Sites sites(module, written);
  for (const llvm::Function &function : module) {
    const clang::FunctionDecl *definition = sites.definitionOf(function);
    if (definition == nullptr)
      continue;
    const SourceText text(*definition);
    const auto included = parse.included.entered.find(text.file());
    CallingFunction &own = functions.emplace_back(CallingFunction{
        function.getName().str(), withoutAnyTemplateArguments(briefName(function.getName())),
        included != parse.included.entered.end() ? included->second : "",
        function.hasLocalLinkage()});
    std::set<std::tuple<Kind, std::string, std::uint32_t>> seen;
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      for (CallSite &site : call != nullptr ? sites.of(*call) : std::vector<CallSite>()) {
        const std::uint32_t line = call->getDebugLoc() ? call->getDebugLoc().getLine() : 0;
        site.line = std::clamp(line - 1, text.whole().start.line, text.whole().end.line);
        if (seen.emplace(site.kind, site.callee, site.kind == Kind::Assembly ? site.line : 0)
                .second)
          own.sites.push_back(std::move(site));
      }
    }
  }
  addAliases(module, functions);
  return functions;
}

} // namespace scevd
