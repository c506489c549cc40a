# shellcheck shell=bash
# Sourced by the checks of an installed library, which they find through pkg-config. Each runs in a
# temporary directory, outside the checkout.
set -euo pipefail
export LC_ALL=C
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
libdir=$(pkg-config --variable=libdir simdcompact)
includedir=$(pkg-config --variable=includedir simdcompact)
export checkout library=$libdir/libsimdcompact.so.1
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect_output EXPECTED COMMAND...
expect_output() {
    local actual
    actual=$("${@:2}") || fail "${*:2}: exit status $?"
    [ "$actual" = "$1" ] || fail "${*:2}: printed '$actual', expected '$1'"
}

# The headers as plain declarations, by the recipe in docs/linking.md.
print_declarations() {
    sed '/^#include/d' "$includedir"/simdcompact{,_arrow}.h | cc -E -P -
}

list_declared_functions() {
    print_declarations | grep -oP '\bsimdc_\w+(?=\()' | sort
}

# list_passed_suites FILE: what passed, according to the output of `simdcompact check` in FILE.
list_passed_suites() {
    awk '$2 == "ok" { printf "%s ", $1 }' "$1"
}
