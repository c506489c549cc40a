# shellcheck shell=bash
# Sourced by the other scripts. It moves to the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

run_as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_packages PACKAGE...: installs the Debian or Ubuntu packages that are missing.
install_packages() {
    local package missing=()
    for package; do
        [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Assuming that this system has the equivalent of: ${missing[*]}" >&2
        return 0
    fi
    echo "Installing ${missing[*]}" >&2
    run_as_root apt-get update -qq
    run_as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_build_tools() {
    install_packages binutils libc6-dev make pkg-config libcpu-features-dev libffi-dev
    install_python_packages meson ninja
    { echo 'cmake version 4.4' && cmake --version 2>/dev/null | sed -n 1p; } |
        sort --version-sort --check=quiet || install_python_packages cmake
}

# The latest releases of some packages, such as NumPy, do not support Debian's Python. So the
# interpreter comes from conda-forge if micromamba is installed.
create_virtual_environment() {
    local interpreter=/usr/bin/python3
    if command -v micromamba >/dev/null; then
        interpreter=build/python/bin/python3
        [ -x $interpreter ] || micromamba create -qy -p "$PWD/build/python" -c conda-forge python
    else
        install_packages python3-venv
    fi
    $interpreter -m venv --clear build/venv
    mkdir build/venv/upgraded
}

# install_python_packages NAME...: installs their latest releases in build/venv, and puts that on
# the PATH. The package index is queried at most once a day for each name.
install_python_packages() {
    local name outdated=()
    [ -d build/venv/upgraded ] || create_virtual_environment
    [[ $PATH == "$PWD/build/venv/bin:"* ]] || PATH=$PWD/build/venv/bin:$PATH
    for name; do
        [ -n "$(find "build/venv/upgraded/$name" -mtime -1 2>/dev/null)" ] || outdated+=("$name")
    done
    [ ${#outdated[@]} -gt 0 ] || return 0
    pip install --quiet --disable-pip-version-check --upgrade "${outdated[@]}"
    touch "${outdated[@]/#/build/venv/upgraded/}"
}

# The libraries that benchmarks/ compares with. Highway comes from conda-forge, because Debian's is
# older and much slower, and is left out if micromamba is not installed.
install_baselines() {
    install_packages libtbb-dev libyuv-dev libblosc-dev
    command -v micromamba >/dev/null || return 0
    [ -d build/highway ] || micromamba create -qy -p "$PWD/build/highway" -c conda-forge 'libhwy>=1.4'
    export PKG_CONFIG_PATH=$PWD/build/highway/lib/pkgconfig
}

# configure_project NAME [MESON OPTION...]: sets up build/NAME, or updates its options.
configure_project() {
    local directory=build/$1 reconfigure=()
    shift
    mkdir -p build
    [ ! -f "$directory/build.ninja" ] || reconfigure=(--reconfigure)
    meson setup "${reconfigure[@]}" "$directory" "$@" >"$directory.log" 2>&1 || {
        cat "$directory.log"
        return 1
    }
}

# build_project NAME [MESON OPTION...]
build_project() {
    configure_project "$@"
    ninja --quiet -C "build/$1"
}

build_tests() {
    install_build_tools
    install_packages libcmocka-dev
    build_project test -Dtests=true -Ddebug=true -Dwerror=true
}

# run_step COMMAND...: prints it with the elapsed time, and runs it.
run_step() {
    echo "### $* (at ${SECONDS}s)"
    "$@"
}
