# shellcheck shell=bash
# The commands of ./dev that need an instrumented build. It sources this file.
: "${root:?}" "${python:?}"

# Moves to the build folder $1, compiled with the flags $2. The rest are options for CMake.
instrument() {
  build=$root/$1 SCEVD_BIN=$root/$1/bin
  need libclang-rt-22-dev llvm-22
  configure -DCMAKE_BUILD_TYPE=Instrumented "${@:3}" -DCMAKE_CXX_FLAGS_INSTRUMENTED="-O1 \
    -gline-tables-only -fno-omit-frame-pointer -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS $2"
}

fuzz() {
  instrument build-fuzz -fsanitize=fuzzer-no-link,address,undefined -DSCEVD_FUZZ=ON
  compile fuzz_framing fuzz_outline fuzz_metadata
  "$root/tests/fuzz/run.sh" "$build" "${1:-600}" "${@:2}"
}

sanitize() {
  local suites=. checked=("$root/tests/tools/sanitize.sh" "$root/build-${1:-}/reports")
  case ${1:-} in
    address)
      instrument build-address -fsanitize=address,undefined
      compile all
      ;;
    thread) # A worker does its work on one thread, so the ordinary build of it serves.
      compile scevd-worker
      instrument build-thread -fsanitize=thread
      compile scev scevd scevd_server_tests
      cp "$root/build/bin/scevd-worker" "$SCEVD_BIN"
      suites=server
      ;;
    *) usage >&2; exit 2 ;;
  esac
  shift
  need_test_packages
  (($# == 0)) || exec "${checked[@]}" "$python" -m pytest -n auto "$@"
  "${checked[@]}" ctest --test-dir "$build" --verbose --timeout 7200 -R "$suites|end_to_end"
}
