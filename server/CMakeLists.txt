find_package(spdlog REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(SQLite3 REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# What the daemon and a worker say to each other.
add_library(scevd_jobs STATIC workers/job.cpp workers/content_key.cpp)
target_link_libraries(scevd_jobs PUBLIC scevd_protocol PRIVATE ${XXHASH_LIBRARY})
# The cache on disk tells builds apart by this note.
target_link_options(scevd_jobs INTERFACE LINKER:--build-id)

# The daemon. Of LLVM it links only the demangler, which stands alone.
scevd_sources(server_sources compiling coverage daemon documents editor optimiser project queries remote rpc work workers)
list(FILTER server_sources EXCLUDE REGEX "/(job|content_key)\\.cpp$")
add_library(scevd_server STATIC ${server_sources})
target_include_directories(scevd_server SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(scevd_server
  PUBLIC scevd_jobs scevd_outline scevd_comments Threads::Threads
  PRIVATE spdlog::spdlog OpenSSL::SSL LLVMDemangle)
# Asio 1.22 does not detect Clang's standard coroutines.
target_compile_definitions(scevd_server
  PUBLIC ASIO_HAS_CO_AWAIT ASIO_HAS_STD_COROUTINE
  PRIVATE SCEVD_VERSION="${PROJECT_VERSION}" SCEVD_LLVM_VERSION="${LLVM_PACKAGE_VERSION}")
# GCC misreads how Asio allocates coroutine frames.
target_compile_options(scevd_server PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)
target_precompile_headers(scevd_server PRIVATE
  <utility> <asio/awaitable.hpp> <asio/co_spawn.hpp> <asio/io_context.hpp>
  <asio/local/stream_protocol.hpp> <asio/steady_timer.hpp> <asio/use_awaitable.hpp>
  <filesystem> <nlohmann/json.hpp> <spdlog/spdlog.h>)

add_executable(scevd daemon_main.cpp)
target_link_libraries(scevd PRIVATE scevd_server CLI11::CLI11)

scevd_sources(store_sources store)
add_executable(scevd-worker worker_main.cpp ${store_sources})
target_include_directories(scevd-worker SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# Clang, LLVM and isl make many small objects. A sanitizer brings an allocator of its own.
# The daemon keeps the usual one, which throws where this one aborts for lack of memory.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Instrumented")
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  target_link_libraries(scevd-worker PRIVATE ${MIMALLOC_LIBRARY})
endif()
target_link_libraries(scevd-worker PRIVATE scevd_jobs scevd_source LLVM SQLite::SQLite3 Threads::Threads)
