#include "analysis/remarks/excerpt.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace scevd {
namespace {

class Declarer final : public llvm::ValueMaterializer {
public:
  explicit Declarer(llvm::Module &module) : module_(module) {}

  llvm::Value *materialize(llvm::Value *value) override {
    const auto *global = llvm::dyn_cast<llvm::GlobalValue>(value);
    if (global == nullptr)
      return nullptr;
    if (auto *type = llvm::dyn_cast<llvm::FunctionType>(global->getValueType())) {
      llvm::Function *copy =
          llvm::Function::Create(type, llvm::Function::ExternalLinkage, global->getAddressSpace(),
                                 global->getName(), &module_);
      if (const auto *function = llvm::dyn_cast<llvm::Function>(global)) {
        copy->setAttributes(function->getAttributes());
        copy->setCallingConv(function->getCallingConv());
      }
      return copy;
    }
    const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(global);
    auto *copy = new llvm::GlobalVariable(
        module_, global->getValueType(), variable != nullptr && variable->isConstant(),
        llvm::GlobalValue::ExternalLinkage, nullptr, global->getName(), nullptr,
        global->getThreadLocalMode(), global->getAddressSpace());
    copy->setDSOLocal(global->isDSOLocal());
    if (variable != nullptr)
      copy->setAlignment(variable->getAlign());
    if (copy->isConstant() && variable->hasDefinitiveInitializer())
      constants.emplace_back(copy, variable->getInitializer());
    return copy;
  }

  /// Their values are still to be copied.
  std::vector<std::pair<llvm::GlobalVariable *, const llvm::Constant *>> constants;

private:
  llvm::Module &module_;
};

/// In instructions, before any is optimised. The inliner's limits are far below it.
constexpr unsigned largestInlined = 800;

bool hasOneCaller(const llvm::Function &function) {
  return function.hasLocalLinkage() && function.hasOneUse();
}

/// The numbers of metadata, attributes and literals run through the module.
std::string withoutNumbering(llvm::StringRef text) {
  std::string plain;
  for (bool isNumber = false; const char letter : text) {
    if (!isNumber || !llvm::isDigit(letter))
      plain += letter;
    isNumber = letter == '!' || letter == '#' || llvm::StringRef(plain).ends_with(".str.") ||
               (isNumber && llvm::isDigit(letter));
  }
  return plain;
}

} // namespace

std::unique_ptr<llvm::Module> excerptOf(llvm::ArrayRef<const llvm::Function *> functions) {
  const llvm::Module &whole = *functions.front()->getParent();
  auto module = std::make_unique<llvm::Module>("", whole.getContext());
  module->setDataLayout(whole.getDataLayout());
  module->setTargetTriple(whole.getTargetTriple());
  llvm::SmallVector<llvm::Module::ModuleFlagEntry> flags;
  whole.getModuleFlagsMetadata(flags);
  for (const auto &flag : flags)
    if (llvm::isa<llvm::ConstantAsMetadata, llvm::MDString>(flag.Val))
      module->addModuleFlag(flag.Behavior, flag.Key->getString(), flag.Val);

  llvm::ValueToValueMapTy copies;
  Declarer declarer(*module);
  for (const llvm::Function *function : functions) {
    auto &copy = *llvm::cast<llvm::Function>(
        llvm::MapValue(function, copies, llvm::RF_None, nullptr, &declarer));
    for (const auto [argument, own] : llvm::zip(function->args(), copy.args())) {
      own.setName(argument.getName());
      copies[&argument] = &own;
    }
    llvm::SmallVector<llvm::ReturnInst *> returns;
    llvm::CloneFunctionInto(&copy, function, copies, llvm::CloneFunctionChangeType::DifferentModule,
                            returns, "", nullptr, nullptr, &declarer);
  }
  while (!declarer.constants.empty()) {
    const auto [copy, value] = declarer.constants.back();
    declarer.constants.pop_back();
    copy->setInitializer(llvm::MapValue(value, copies, llvm::RF_None, nullptr, &declarer));
    copy->setDSOLocal(true);
  }
  return module;
}

std::vector<const llvm::Function *> Excerpts::closureOf(const llvm::Function &root) {
  constexpr std::size_t mostFunctions = 2000;
  llvm::SetVector<const llvm::Function *, std::vector<const llvm::Function *>> closure;
  closure.insert(&root);
  for (std::size_t next = 0; next < closure.size() && closure.size() < mostFunctions; ++next)
    for (const llvm::Instruction &instruction : llvm::instructions(*closure[next]))
      for (const llvm::Value *operand : instruction.operand_values())
        if (const auto *callee = llvm::dyn_cast<llvm::Function>(operand);
            callee != nullptr && !callee->isDeclaration() && !callee->isInterposable() &&
            !callee->hasFnAttribute(llvm::Attribute::NoInline) && !closure.contains(callee) &&
            (hasOneCaller(*callee) || callee->hasFnAttribute(llvm::Attribute::AlwaysInline) ||
             callee->getInstructionCount() <= largestInlined))
          closure.insert(callee);
  return closure.takeVector();
}

const std::string &Excerpts::digestOf(const llvm::Function &function) {
  const auto [known, isNew] = digests_.try_emplace(&function);
  if (!isNew)
    return known->second;
  std::string text =
      function.getAttributes().getFnAttrs().getAsString() + (hasOneCaller(function) ? " once" : "");
  llvm::raw_string_ostream out(text);
  static_cast<const llvm::Value &>(function).print(out, slots_);
  for (const llvm::Instruction &instruction : llvm::instructions(function)) {
    if (const llvm::DebugLoc &place = instruction.getDebugLoc(); place && place.getLine() != 0)
      out << place.getLine() - function.getSubprogram()->getLine() << ':' << place.getCol() << ' ';
    // A pragma's hints lie in the loop's metadata.
    if (const llvm::MDNode *note = instruction.getMetadata(llvm::LLVMContext::MD_loop))
      for (const llvm::MDOperand &hint : llvm::drop_begin(note->operands()))
        if (llvm::isa_and_nonnull<llvm::MDTuple>(hint))
          hint->print(out, slots_);
    for (const llvm::Value *operand : instruction.operand_values())
      if (const auto *global =
              llvm::dyn_cast<llvm::GlobalVariable>(operand->stripInBoundsOffsets()))
        global->print(out, slots_);
      else if (const auto *callee = llvm::dyn_cast<llvm::Function>(operand))
        out << callee->getAttributes().getFnAttrs().getAsString();
  }
  return known->second = llvm::utohexstr(llvm::xxh3_64bits(withoutNumbering(text))) + " ";
}

std::string Excerpts::keyOf(const llvm::Function &root, llvm::StringRef flags) {
  std::string all = flags.str();
  for (const llvm::Function *function : closureOf(root))
    all += digestOf(*function);
  return llvm::utohexstr(llvm::xxh3_64bits(all));
}

std::unique_ptr<llvm::Module> Excerpts::of(const llvm::Function &root) {
  const std::vector<const llvm::Function *> closure = closureOf(root);
  std::unique_ptr<llvm::Module> module = excerptOf(closure);
  for (const llvm::Function *callee : llvm::drop_begin(closure))
    module->getFunction(callee->getName())
        ->setLinkage(hasOneCaller(*callee) ? llvm::Function::InternalLinkage
                                           : llvm::Function::LinkOnceODRLinkage);
  return module;
}

} // namespace scevd
