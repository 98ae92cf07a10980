# Every build compiles the fuzzers, so that they keep up with the code. `./dev fuzz` links them.
option(SCEVD_FUZZ "Link the fuzzers with libFuzzer" OFF)

function(scevd_fuzzer name)
  if(SCEVD_FUZZ)
    add_executable(fuzz_${name} ${name}.cpp ${ARGN})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
  endif()
endfunction()

scevd_fuzzer(framing ${PROJECT_SOURCE_DIR}/protocol/framing.cpp)
scevd_fuzzer(outline ../unit/outline/mirror.cpp)
scevd_fuzzer(metadata)
target_link_libraries(fuzz_outline PRIVATE scevd_outline)
target_link_libraries(fuzz_metadata PRIVATE scevd_outline)
