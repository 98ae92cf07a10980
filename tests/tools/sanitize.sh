#!/usr/bin/env bash
# usage: sanitize.sh REPORTS COMMAND [ARGS]
# Runs a command, and fails if it does or if any process that it starts makes a sanitizer report.
# Reports go to files in the folder REPORTS, since nobody reads a daemon's or a worker's stderr.
set -euo pipefail
shopt -s nullglob

reports=$(realpath -m "$1")
shift
mkdir -p "$reports"
rm -f "$reports"/report.*

# LLVM crashes on some half-typed IR by itself, and the tests expect the worker to die of that.
echo handle_segv=0:handle_sigbus=0:handle_sigfpe=0 >"$reports/scevd-worker.options"

common="log_path='$reports/report':log_exe_name=1:external_symbolizer_path=/usr/bin/llvm-symbolizer-22"
# libLLVM is not instrumented, so it would not unpoison what its headers poison in our code.
mixed=allow_user_poisoning=0:detect_container_overflow=0
export ASAN_OPTIONS="$common:$mixed:detect_leaks=1:include_if_exists='$reports/%b.options'"
export UBSAN_OPTIONS=$common:print_stacktrace=1 TSAN_OPTIONS=$common
export SCEVD_SANITIZED=1

failed=0
"$@" || failed=1
found=("$reports"/report.*)
if ((${#found[@]})); then
  tail -v -n +1 "${found[@]}"
  failed=1
fi
echo "sanitizer reports: ${#found[@]}, in $reports"
exit $failed
