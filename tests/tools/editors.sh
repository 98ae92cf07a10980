# shellcheck shell=bash
# ./dev test-editors, which sources this file.
: "${root:?}" "${build:?}" "${python:?}"

declare -A editor_packages=(
  [neovim]=nvim=0.12 [helix]=helix=25.07 [emacs]=emacs=30 [vscode]=code-server=4.114
  [zed]=zed=0.226
)
cannot_install=77 # The exit status by which .ci/run tells a skip from a failure.

# Installs those of the given conda-forge packages, each NAME=VERSION, that are missing.
need_editors() {
  local package missing=() prefix=$build/editors action=create
  for package; do
    compgen -G "$prefix/conda-meta/${package/=/-}*.json" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  has micromamba || { say "this needs micromamba, to install ${missing[*]}"; return 1; }
  say "installing from conda-forge into build/editors: ${missing[*]}"
  [[ ! -d $prefix/conda-meta ]] || action=install
  micromamba "$action" -qy -p "$prefix" --override-channels -c conda-forge "${missing[@]}" >&2
}

test_editors() {
  local name packages=() debian=(python3-pytest clangd-22) tests=()
  (($#)) || set -- neovim helix emacs vscode zed
  for name; do
    [[ $name && ${editor_packages[$name]:-} ]] ||
      { say "no editor '$name': choose from ${!editor_packages[*]}"; exit 2; }
    packages+=("${editor_packages[$name]}")
    if [[ $name == vscode ]]; then
      debian+=(chromium)
      tests+=("$root/tests/editors/test_vscode.py")
    elif [[ $name == zed ]]; then
      debian+=(xvfb xdotool libegl1 libgl1-mesa-dri)
      tests+=("$root/tests/editors/test_zed.py")
    else
      debian+=(tmux)
      tests+=("$root/tests/editors/test_terminal_editors.py::test_$name")
    fi
  done
  need_editors "${packages[@]}" || exit $cannot_install
  need "${debian[@]}"
  compile_programs
  if [[ " $* " == *" vscode "* ]]; then
    vsix
    extension_npm run driver
    extension_npm test
  fi
  "$python" -m pytest -v "${tests[@]}"
}
