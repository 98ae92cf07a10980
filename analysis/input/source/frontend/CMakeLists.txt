scevd_sources(frontend_sources .)
add_library(scevd_frontend STATIC ${frontend_sources})
target_include_directories(scevd_frontend SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(scevd_frontend PUBLIC ${CLANG_LIBRARY} LLVM)
