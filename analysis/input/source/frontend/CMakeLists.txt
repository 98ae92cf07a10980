scevd_sources(frontend_sources .)
add_library(scevd_frontend STATIC ${frontend_sources})
target_include_directories(scevd_frontend SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(scevd_frontend PUBLIC ${CLANG_LIBRARY} LLVM)
target_compile_definitions(scevd_frontend PRIVATE
  SCEVD_LLVM_PROGRAMS="${LLVM_TOOLS_BINARY_DIR}"
  SCEVD_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
target_precompile_headers(scevd_frontend PRIVATE
  <clang/Frontend/CompilerInstance.h>
  <clang/Frontend/FrontendAction.h>
  <clang/Lex/Preprocessor.h>)
