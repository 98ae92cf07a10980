# shellcheck shell=bash
# ./dev package, which sources this file.
: "${root:?}" "${build:?}" "${python:?}"

out=$build/packages
work=$build/packaging
oldest_glibc=2_36 # That of Debian 12, whose libraries the packages hold.

# Prints the libraries that the given programs load, except those of glibc.
libraries_of() {
  ldd "$@" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|pthread|rt|resolv)\.so/ { print $3 }' | sort -u
}

# Copies the notice of the Debian package that the file $1 belongs to into the folder $2.
copy_notice() {
  local real package
  real=$(realpath "$1")
  package=$(dpkg-query -S "$real" 2>/dev/null || dpkg-query -S "${real#/usr}")
  package=${package%%:*}
  cp -L "/usr/share/doc/$package/copyright" "$2/$package"
  dpkg-query -W -f '${Package} ${Version}, built from the source package ${source:Package}\n' \
    "$package" >>"$2/README"
}

# Installs into the folder $1, with all that the programs need beyond glibc.
install_with_libraries() {
  local tree=$1 own=$1/libexec/scevd notices=$1/share/doc/scevd/licences library resources
  flock "$build" cmake --install "$build" --prefix "$tree" --strip >/dev/null
  mkdir -p "$own/clang" "$notices"
  # shellcheck disable=SC2016 # The loader expands $ORIGIN.
  {
    for library in $(libraries_of "$tree"/bin/*); do
      install -m 644 "$library" "$own"
      patchelf --set-rpath '$ORIGIN' "$own/${library##*/}"
      copy_notice "$library" "$notices"
    done
    patchelf --set-rpath '$ORIGIN/../libexec/scevd' "$tree"/bin/*
  }
  resources=$(clang-22 -print-resource-dir)
  cp -rL "$resources/include" "$own/clang"
  copy_notice "$resources/include/stddef.h" "$notices"
  # These are compiled into the programs.
  for library in /usr/include/{asio.hpp,CLI/CLI.hpp,cereal/cereal.hpp,isl/ctx.h,nlohmann/json.hpp}; do
    copy_notice "$library" "$notices"
  done
  sort -u -o "$notices/README" "$notices/README"
  sed -i '1i These are the notices of the Debian 12 packages that scevd holds parts of. Debian has their\
sources. The licences that the notices refer to are in common-licenses.\
' "$notices/README"
  cp -rL /usr/share/common-licenses "$notices"
}

# Makes the extension from the tree $1, as the file $2, for the target $3.
platform_vsix() {
  local from=$root/clients/vscode
  mkdir "$work/vscode"
  (cd "$from" && cp --parents .vscodeignore package.json README.md ./*.tmLanguage.json \
    dist/{extension.js,notices.txt} "$work/vscode")
  cp -r "$1" "$work/vscode/server"
  (cd "$work/vscode" && "$from/node_modules/.bin/vsce" package --no-dependencies \
    --allow-missing-repository --skip-license --target "$3" --out "$2")
}

# Adds the tree $1 to a copy of the plain wheel. pip puts its parts under the environment's prefix.
platform_wheel() {
  local unpacked=$work/scevd-$version data
  "$python" -m wheel unpack -d "$work" "$out"/*-any.whl
  data=$unpacked/scevd-$version.data
  mkdir -p "$data/data"
  cp -r "$1/bin" "$data/scripts"
  cp -r "$1/libexec" "$1/share" "$data/data"
  sed -i -e "s/^Tag: .*/Tag: py3-none-manylinux_${oldest_glibc}_$(uname -m)/" \
    -e 's/^Root-Is-Purelib: .*/Root-Is-Purelib: false/' "$unpacked"/*.dist-info/WHEEL
  "$python" -m wheel pack -d "$out" "$unpacked"
}

package() {
  local version tree platform zipping
  need dpkg-dev file patchelf xz-utils python3-build python3-setuptools python3-wheel
  compile scev scevd scevd-worker manuals
  vsix
  rm -rf "$out" "$work"
  mkdir "$out" "$work"
  flock "$build" cpack --config "$build/CPackConfig.cmake" -B "$work" >&2
  mv "$work"/*.deb "$out"
  version=$(dpkg-deb --field "$out"/*.deb Version)
  cp "$build/scevd.vsix" "$out/scevd-$version.vsix"
  cp -r "$root/clients/python" "$work" # setuptools writes into the folder that it builds.
  (cd "$work/python" && env -u PYTHONPATH "$python" -m build --no-isolation --wheel -o "$out") >&2

  tree=scevd-$version-linux-$(uname -m)
  platform=linux-$(dpkg --print-architecture | sed s/amd64/x64/)
  install_with_libraries "$work/$tree"
  tar -C "$work" --owner=0 --group=0 --sort=name -I 'xz -T0' -cf "$out/$tree.tar.xz" "$tree" &
  zipping=$!
  platform_vsix "$work/$tree" "$out/scevd-$version-$platform.vsix" "$platform" >&2
  platform_wheel "$work/$tree" >&2
  wait $zipping
  printf '%s\n' "$out"/*
}
