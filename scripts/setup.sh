#!/bin/sh
# Installs the Debian packages that a job lacks. On other systems it names them.
# Usage: scripts/setup.sh build|fuzz|test|lint
set -eu

build="gcc libc6-dev make libjansson-dev"
fuzz="$build binutils spirv-tools"
engines="clang libclang-rt-dev llvm afl++ g++ zip unzip pkg-config"
drivers="libvulkan-dev mesa-vulkan-drivers vulkan-validationlayers llvm-22 spirv-cross glslang-tools"

case "${1:-}" in
build) packages=$build ;;
fuzz) packages=$fuzz ;;
test) packages="$fuzz $engines $drivers libcmocka-dev python3" ;;
lint) packages="$fuzz $engines libvulkan-dev libcmocka-dev clang-format clang-tidy flake8 mypy shellcheck" ;;
*)
    echo "usage: $0 build|fuzz|test|lint" >&2
    exit 2
    ;;
esac

if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This system has no apt. 'make $1' needs its equivalents of these Debian packages:" >&2
    echo "  $packages" >&2
    exit 0
fi

missing=
for package in $packages; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Missing packages:$missing"
as_root=
if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "There is no sudo. As root, run: apt-get install$missing" >&2
        exit 2
    fi
    as_root=sudo
fi
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word per package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
