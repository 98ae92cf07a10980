find_package(doctest REQUIRED)
# The system's Python comes first, since it is the one that sees the system's pytest.
find_program(SCEVD_PYTHON python3 HINTS /usr/bin REQUIRED)

add_library(scevd_test_main OBJECT unit/main.cpp)
target_link_libraries(scevd_test_main PUBLIC doctest::doctest)

# One doctest program from the sources under FOLDERS, if there are any.
function(scevd_unit_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LIBRARIES")
  scevd_sources(sources ${arg_FOLDERS})
  if(sources)
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE scevd_test_main ${arg_LIBRARIES})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS unit)
  endif()
endfunction()

scevd_unit_tests(scevd_server_tests
  FOLDERS unit/protocol unit/outline unit/server
  LIBRARIES scevd_protocol scevd_outline scevd_server)
find_library(Z3_LIBRARY z3 REQUIRED)
scevd_unit_tests(scevd_engine_tests FOLDERS unit/engine LIBRARIES scevd_engine ${Z3_LIBRARY})
add_subdirectory(fuzz)

add_test(NAME end_to_end
  COMMAND ${SCEVD_PYTHON} -m pytest -n auto tests/e2e
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(end_to_end PROPERTIES ENVIRONMENT SCEVD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
