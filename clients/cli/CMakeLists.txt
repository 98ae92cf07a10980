scevd_sources(cli_sources .)
add_executable(scev ${cli_sources})
target_compile_definitions(scev PRIVATE SCEV_VERSION="${PROJECT_VERSION}"
                                        SCEV_LLVM_VERSION="${LLVM_PACKAGE_VERSION}")
find_package(OpenSSL 3 REQUIRED)
target_link_libraries(scev PRIVATE scevd_protocol OpenSSL::SSL)
# Loading the shared C++ library would take as long as all the rest of a warm query.
target_link_options(scev PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)

# The HTML report's style and script are built in.
foreach(kind css js)
  file(READ page/report.${kind} page_${kind})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/report.${kind})
endforeach()
configure_file(page/page_template.h.in page_template.h @ONLY)
target_include_directories(scev PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
