# shellcheck shell=bash
# ./dev test-packages, which sources this file. Each try_ function installs scevd in one way, in a
# folder outside the checkout, and prints the trip count of kernel.c as "× N".
: "${root:?}" "${build:?}" "${python:?}"

try_deb() (
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  [[ ! -e /usr/bin/scev ]] || { say "scevd is installed already, and this would remove it"; exit 2; }
  trap '"${sudo[@]}" dpkg --purge scevd >&2' EXIT
  "${sudo[@]}" apt-get install -y -qq "$build"/packages/*.deb >&2 </dev/null
  systemd-analyze verify --recursive-errors=no /usr/lib/systemd/system/scevd.service >&2
  /usr/bin/scev loops kernel.c
)

# Installs the requirement $1 into a virtual environment, and asks the .deb's daemon from there.
# The environment sees the system's setuptools, so that pip needs no index.
try_python() {
  dpkg-deb --extract "$build"/packages/*.deb unpacked
  "$python" -m venv --system-site-packages --without-pip venv
  venv/bin/python -m pip install -q --no-index --no-build-isolation --ignore-installed "$1" >&2
  PATH=$PWD/unpacked/usr/bin:$PATH venv/bin/python - <<'END'
import scevd

with scevd.connect() as daemon:
    for loop in daemon.loops("kernel.c"):
        print(loop.function, "×", loop.trip_count.exact)
END
}

try_wheel() { try_python "$build"/packages/*.whl; }

try_git() { try_python "git+file://$root#subdirectory=clients/python"; }

try_clone() {
  git clone -q "file://$root" clone
  clone/dev run loops kernel.c
}

try() (
  folder=$(mktemp -d)
  cd "$folder" || exit
  unset PYTHONPATH SCEVD_BIN SCEVD_SERVER
  export SCEVD_SOCKET=$folder/socket
  trap '"$build/bin/scev" stop &>/dev/null || true; rm -rf "$folder"' EXIT
  cat >kernel.c <<'END'
#include <stddef.h>
#include <stdio.h>
void greet(void) { for (size_t i = 0; i < 37; i++) puts("hello"); }
END
  "try_$1" | tee answer
  grep -q '× 37$' answer || { say "$1: the loop should run 37 times"; exit 1; }
  say "$1: passed"
)

test_packages() {
  local way
  (($#)) || set -- deb wheel git clone
  for way; do
    [[ $way =~ ^(deb|wheel|git|clone)$ ]] ||
      { say "no way '$way': choose from deb wheel git clone"; exit 2; }
  done
  need git systemd python3-venv python3-pip
  [[ $* == clone ]] || package >&2
  for way; do try "$way"; done
}
