# What `cmake --install` and the .deb hold. No file names the prefix, so the tree can be moved.
include(GNUInstallDirs)

# Each program looks for the next beside its own real path, so the three share a folder.
set_target_properties(scevd-worker PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS scev scevd scevd-worker)

find_program(SCEVD_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB generator CONFIGURE_DEPENDS manuals/*.py)
set(share ${CMAKE_CURRENT_BINARY_DIR}/share)
add_custom_command(OUTPUT ${share}/man/man1/scev.1
  COMMAND ${SCEVD_PYTHON} -B -m clients.packaging.manuals ${share}
          $<TARGET_FILE:scev> $<TARGET_FILE:scevd>
  DEPENDS scev scevd ${generator}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Making man pages and completions from --help"
  VERBATIM)
add_custom_target(manuals ALL DEPENDS ${share}/man/man1/scev.1)
install(DIRECTORY ${share}/ TYPE DATA)

# Laid out as in the repository, so that the pages' links hold.
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(DIRECTORY ../emacs ../helix ../neovim ../zed DESTINATION ${CMAKE_INSTALL_DOCDIR}/clients)

install(FILES scevd.service DESTINATION lib/systemd/system)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The scevd project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tells how many times a loop runs")
set(CPACK_PACKAGE_DESCRIPTION
  "A daemon in the style of a language server, and its command line, scev.
They give the trip counts of loops in C, C++ and LLVM IR.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see the headers that compiling a user's file reads, and it lists libLLVM
# on only some runs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libllvm${LLVM_VERSION_MAJOR}, libclang-common-${LLVM_VERSION_MAJOR}-dev, libc6-dev | libc-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libstdc++-12-dev | libstdc++-dev, ca-certificates")
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/p*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian/compress_manuals.cmake)
include(CPack)
