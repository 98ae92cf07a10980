#!/usr/bin/env bash
# usage: run.sh BUILD SECONDS [FUZZERS]
# Runs the fuzzers side by side. Each keeps its corpus, log and failing inputs in BUILD/NAME/.
set -euo pipefail

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
build=$1 seconds=$2
shift 2
(($#)) || set -- framing outline metadata

fuzz() {
  local out=$build/$1
  mkdir -p "$out/corpus"
  if "$build/bin/fuzz_$1" -max_total_time="$seconds" -max_len=1024 -timeout=10 \
    -dict="$here/$1.dict" -artifact_prefix="$out/" "$out/corpus" "$here/seeds/$1" 2>"$out/log"; then
    echo "$1: $(tail -n 1 "$out/log")"
  else
    grep -E 'what\(\)|ERROR|runtime error|Assertion|Test unit' "$out/log" || true
    echo "$1: failed; see $out/log"
    return 1
  fi
}

jobs=() failed=0
for name; do
  fuzz "$name" &
  jobs+=($!)
done
for job in "${jobs[@]}"; do wait "$job" || failed=1; done
exit $failed
