# Clang as a library: from C and C++ to the units that the engine analyses.
find_library(CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)

add_subdirectory(frontend)

scevd_sources(sources ast facts lowering naming optimiser)
add_library(scevd_source STATIC ${sources})
target_link_libraries(scevd_source PUBLIC scevd_frontend scevd_engine scevd_comments PRIVATE tomlplusplus::tomlplusplus)
target_precompile_headers(scevd_source PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/DynamicRecursiveASTVisitor.h>
  <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h>
  <clang/Basic/SourceManager.h>
  <llvm/Analysis/LoopInfo.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/Instructions.h>
  <llvm/IR/Module.h>)
