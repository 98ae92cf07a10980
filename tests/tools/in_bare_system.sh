#!/usr/bin/env bash
# Runs in the minimal Debian of `./dev test-packages bare`, first before g++ is there and then after.
set -euo pipefail
cd "$HOME"

check() {
  local wanted=$1 status=0
  shift
  "$@" >said 2>&1 || status=$?
  cat said
  ((status == ${expected:-0})) || { echo "'$*' ended with $status" >&2; exit 1; }
  grep -q "$wanted" said || { echo "'$*' should have said '$wanted'" >&2; exit 1; }
}

ask_python() {
  venv/bin/python -c 'import scevd, sys
with scevd.connect() as daemon:
    print(*(f"× {loop.trip_count.exact}" for loop in daemon.loops(sys.argv[1])))' "$1"
}

without_gxx() {
  mkdir archive
  tar -C archive --strip-components=1 -xf ./*.tar.xz
  python3 -m venv venv
  venv/bin/python -m pip install -q --no-index ./*manylinux*.whl
  printf '#include <vector>\nvoid f(std::vector<int> &v) { for (int &x : v) x++; }\n' >each.cpp
  for prefix in archive venv; do
    check '× 37$' "$prefix/bin/scev" loops kernel.c
    check '1 proved. 0 findings' "$prefix/bin/scev" audit kernel.c
    expected=2 check 'install g++' "$prefix/bin/scev" loops each.cpp
    "$prefix/bin/scev" stop
  done
  check '× 37$' ask_python kernel.c
  venv/bin/scev stop

  venv/bin/python -m pip install -q --no-index --target apart ./*manylinux*.whl
  PYTHONPATH=apart check '× 37$' ask_python kernel.c
  cp kernel.c other.c
  mv apart moved # Its daemon still runs.
  check '× 37$' moved/bin/scev loops other.c
  moved/bin/scev stop
}

with_gxx() {
  for prefix in archive venv; do
    check '× v.size()$' "$prefix/bin/scev" loops each.cpp
    check 'vectorised [0-9]' "$prefix/bin/scev" remarks each.cpp
    "$prefix/bin/scev" stop
  done
  check '× v.size()$' ask_python each.cpp
  venv/bin/scev stop
}

"$1"
