# shellcheck shell=bash
# Sourced by the scripts that build packages: it goes to the root, and installs what they ask for.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
mkdir -p "${CARGO_TARGET_DIR:-target}/packages" dist
work=$(cd "${CARGO_TARGET_DIR:-target}/packages" && pwd)

# need_debian PACKAGE…
need_debian() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -q
    "${as_root[@]}" apt-get install -q -y --no-install-recommends "$@"
}

# need_conda FOLDER PACKAGE…: puts them first on the path.
need_conda() {
    local prefix=$1
    [ -e "$prefix/done" ] || { micromamba create -q -y -p "$prefix" -c conda-forge "${@:2}" && touch "$prefix/done"; } || return
    PATH=$prefix/bin:$PATH
}

# need_target TARGET: from rustup or, where that cannot download, in a second toolchain.
need_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1" ||
        need_conda "$work/rust" rust=1.94.0 rust-std-wasm32-unknown-unknown rust-std-aarch64-unknown-linux-gnu
}

# need_python FOLDER PACKAGE…: a virtual environment with them, first on the path.
need_python() {
    local prefix=$1 python
    python=$(command -v python3 || command -v python)
    "$python" -c 'import ensurepip, venv' 2>/dev/null || need_debian python3-venv
    [ -d "$prefix" ] || "$python" -m venv "$prefix"
    PATH=$prefix/bin:$prefix/Scripts:$PATH
    python -m pip install --quiet --disable-pip-version-check "${@:2}"
}

# make_outside: $outside becomes an empty folder outside the checkout, until the script ends.
make_outside() {
    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
}
