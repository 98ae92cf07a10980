# The outline of IR text. The daemon links it, so it stays free of LLVM.
add_subdirectory(input/outline)
# Likewise the grammar of `scevd:` comments.
add_subdirectory(input/comments)

# The engine: everything that needs LLVM. Only the worker links it.
scevd_sources(engine_sources formula ir library system bounds program causes values cost remarks work input/ir
              input/source/unit driver)
add_library(scevd_engine STATIC ${engine_sources} input/source/notes.cpp)
target_include_directories(scevd_engine SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
# libLLVM exports another revision of isl, for Polly. Linking the whole of ours statically, and
# hiding its symbols, keeps the two apart in any order of libraries.
find_library(ISL_LIBRARY libisl.a REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
target_link_libraries(scevd_engine PUBLIC $<LINK_LIBRARY:WHOLE_ARCHIVE,${ISL_LIBRARY}>
                                          ${GMP_LIBRARY} LLVM)
target_link_options(scevd_engine INTERFACE LINKER:--exclude-libs,libisl.a)
target_precompile_headers(scevd_engine PRIVATE
  <llvm/Analysis/AliasAnalysis.h>
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/ScalarEvolutionExpressions.h>
  <llvm/Analysis/TargetLibraryInfo.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PatternMatch.h>
  <map>
  <set>)

add_subdirectory(input/source)
