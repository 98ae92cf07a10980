# shellcheck shell=bash
# ./dev test-packages, which sources this file. Each try_ function installs scevd in one way, in a
# folder outside the checkout, and prints the trip count of kernel.c as "× N".
: "${root:?}" "${build:?}" "${python:?}"

sudo=()
((EUID == 0)) || sudo=(sudo)

try_deb() (
  [[ ! -e /usr/bin/scev ]] || { say "scevd is installed already, and this would remove it"; exit 2; }
  trap '"${sudo[@]}" dpkg --purge scevd >&2' EXIT
  "${sudo[@]}" apt-get install -y -qq "$build"/packages/*.deb >&2 </dev/null
  systemd-analyze verify --recursive-errors=no /usr/lib/systemd/system/scevd.service >&2
  dpkg -L scevd | grep -x /usr/share/man/man1/scev.1.gz >&2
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

try_wheel() { try_python "$build"/packages/*-any.whl; }

# A minimal Debian without LLVM, where a user who is not root runs the archive and the wheel.
try_bare() (
  local system=$PWD/system mirror
  trap '"${sudo[@]}" umount -q "$system/proc"; "${sudo[@]}" rm -rf --one-file-system "$system"' EXIT
  need debootstrap
  # shellcheck disable=SC2016 # apt expands it.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' 'Origin: Debian' | sed -n 1p)
  "${sudo[@]}" debootstrap --variant=minbase --include=xz-utils,python3-venv,libc6-dev \
    bookworm "$system" "$mirror" >&2
  "${sudo[@]}" mount -t proc proc "$system/proc"
  "${sudo[@]}" install -d -o 1000 "$system/home/a user"
  "${sudo[@]}" cp kernel.c "$build"/packages/*.{tar.xz,whl} "$root/tests/tools/in_bare_system.sh" \
    "$system/home/a user"
  as_user() {
    "${sudo[@]}" chroot --userspec=1000:1000 "$system" env -i PATH=/usr/bin "HOME=/home/a user" \
      bash "/home/a user/in_bare_system.sh" "$1"
  }
  as_user without_gxx
  "${sudo[@]}" chroot "$system" apt-get install -y -qq --no-install-recommends g++ >&2 </dev/null
  as_user with_gxx
)

try_vsix() {
  local packages=("$build"/packages/*-linux-*.vsix)
  SCEVD_PLATFORM_VSIX=${packages[0]} "$root/dev" test-editors vscode >&2
  "$python" -m zipfile -e "${packages[0]}" .
  chmod +x extension/server/bin/*
  extension/server/bin/scev loops kernel.c
}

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
  (($#)) || set -- deb wheel bare vsix git clone
  for way; do
    [[ $way =~ ^(deb|wheel|bare|vsix|git|clone)$ ]] ||
      { say "no way '$way': choose from deb wheel bare vsix git clone"; exit 2; }
  done
  need git systemd python3-venv python3-pip
  [[ $* == clone ]] || package >&2
  for way; do try "$way"; done
}
