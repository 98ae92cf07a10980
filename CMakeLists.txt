cmake_minimum_required(VERSION 3.25)
project(scevd VERSION 0.1.0 LANGUAGES C CXX) # LLVM's package needs C.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR})

# Sets `variable` to the C++ sources under the given folders.
function(scevd_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp")
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

include(CTest)
add_subdirectory(analysis)
add_subdirectory(protocol)
add_subdirectory(server)
add_subdirectory(clients/cli)
add_subdirectory(clients/packaging)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
