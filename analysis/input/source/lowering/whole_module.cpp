#include "analysis/input/source/lowering/whole_module.h"

#include "analysis/ir/trust.h"
#include "analysis/library/positions.h"
#include "analysis/program/world.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/StructuralHash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace scevd {

ModuleWriter::ModuleWriter(llvm::Module &module) : module_(module) {
  for (llvm::Function &function : module) {
    if (!function.isDeclaration() && !function.use_empty())
      called_.push_back(&function);
    // The external definition of an inline function is compared with its inline ones.
    if (mayBeReplaced(function) ||
        (function.hasExternalLinkage() && function.hasFnAttribute(llvm::Attribute::InlineHint)))
      hashes_.emplace_back(&function, llvm::StructuralHash(function, /*DetailedHash=*/true));
  }
}

std::string ModuleWriter::write(bool isHeader) {
  for (llvm::Function *function : called_)
    function->addFnAttr(Label::Called);
  for (const auto &[function, hash] : hashes_)
    function->addFnAttr(Label::Body, std::to_string(hash));
  if (isHeader) {
    std::vector<llvm::GlobalValue *> open;
    for (llvm::GlobalObject &global : module_.global_objects())
      if (global.hasLocalLinkage())
        open.push_back(&global);
    llvm::appendToCompilerUsed(module_, open);
  }

  // Without lines and addresses, the same code gives the same bytes.
  llvm::StripDebugInfo(module_);
  for (llvm::NamedMDNode &notes : llvm::make_early_inc_range(module_.named_metadata()))
    module_.eraseNamedMetadata(&notes);
  const unsigned declaration = module_.getContext().getMDKindID("clang.decl.ptr");
  for (llvm::Function &function : module_) {
    removePins(function);
    for (llvm::Instruction &instruction : llvm::instructions(function))
      instruction.setMetadata(declaration, nullptr);
  }

  std::string bitcode;
  llvm::raw_string_ostream out(bitcode);
  llvm::WriteBitcodeToFile(module_, out);
  // A unit must not change with the bodies or the callers of other functions.
  for (llvm::Function &function : module_) {
    function.removeFnAttr(Label::Called);
    function.removeFnAttr(Label::Body);
  }
  return bitcode;
}

} // namespace scevd
