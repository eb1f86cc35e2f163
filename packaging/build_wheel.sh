#!/usr/bin/env bash
# usage: build_wheel.sh PYTHON FOLDER
#
# Makes a wheel that carries its libraries. PYTHON needs pip, scikit-build-core, pybind11, auditwheel
# and patchelf. The compiler and the libraries are the system's: conda-forge's would need a newer
# libstdc++ than users' systems have, and a wheel may not carry that.
set -euo pipefail
python=$1
folder=$(realpath -m "$2")
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
linked=$(mktemp -d)
trap 'rm -rf "$linked" "$root/build/wheel"' EXIT

mapfile -t caching < <(env | grep -E '^(CCACHE_|CMAKE_CXX_COMPILER_LAUNCHER=)')
env -i HOME="$HOME" PATH=/usr/bin:/bin CC=cc CXX=c++ "${caching[@]}" \
    "$python" -m pip wheel --quiet --no-build-isolation --no-index --no-deps \
    --config-settings build-dir=build/wheel --wheel-dir "$linked" "$root"
PATH=$(dirname "$python"):$PATH "$python" -m auditwheel repair --wheel-dir "$folder" "$linked"/*.whl
