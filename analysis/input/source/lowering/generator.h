#pragma once

#include "analysis/input/source/ast/subjects.h"

#include <clang/Basic/CodeGenOptions.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>

namespace scevd {

/// Clang's code generator, set up the same way whatever the project's `-O` level: untouched IR with
/// type-based aliasing, lines and columns, and each variable's declaration.
class Generator : private clang::DiagnosticConsumer {
public:
  /// What Clang parses but cannot make code for becomes an error of `compiler`.
  Generator(clang::CompilerInstance &compiler, llvm::LLVMContext &context, const Damage &damage);

  void add(clang::Decl &declaration);
  /// For a class whose virtual table this file must define.
  void addTableOf(clang::CXXRecordDecl &record);
  [[nodiscard]] clang::ASTConsumer &consumer() const { return *generator_; }
  /// Clang takes it that a `pure` function does not throw, and GCC does not. For a function that
  /// would catch that, call this before any code is added.
  static void letCalleesThrow(const Survey &survey);
  /// Gives its linkage name. With `isNeeded`, it is generated even if nothing uses it.
  std::string demand(const clang::FunctionDecl &function, bool isNeeded);
  std::unique_ptr<llvm::Module> takeModule();

private:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  clang::CompilerInstance &compiler_;
  clang::ASTContext &ast_;
  const Damage &damage_;
  clang::CodeGenOptions options_;
  /// The compiler's own would end the generation at the first error anywhere.
  clang::DiagnosticOptions diagnosticOptions_;
  clang::DiagnosticsEngine diagnostics_;
  std::unique_ptr<clang::CodeGenerator> generator_;
};

/// The declaration of a local variable's memory, as the generator notes it.
const clang::Decl *declarationOf(const llvm::Instruction &local);
void setDeclaration(llvm::Instruction &local, const clang::Decl &declaration);

/// The declarations of the module's global variables.
llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> globalsOf(const llvm::Module &module);

/// The declarations of its functions, with a body or without.
llvm::DenseMap<const llvm::Function *, const clang::FunctionDecl *>
functionDeclarationsOf(const llvm::Module &module);

/// The functions that it defines, each with its declaration.
std::vector<std::pair<const llvm::Function *, const clang::Decl *>>
functionsOf(const llvm::Module &module);

} // namespace scevd
