#!/bin/bash
# Installs the last commit as a user would, once from the tarball and once from a git URL. Each source tree is deleted
# before its installation is used.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset MAKEFLAGS MAKELEVEL

install_and_use() {
    make -s -C "$scratch/source" -j"$(getconf _NPROCESSORS_ONLN)" install PREFIX="$scratch/prefix" >"$scratch/log"
    rm -rf "$scratch/source"
    "$root/tests/install/use_installed.sh" "$scratch/prefix"
    rm -rf "$scratch/prefix"
    echo "installed from $1 as $(id -un): passes"
}

git clone -q "file://$root" "$scratch/source"
make -s -C "$scratch/source" dist
mv "$scratch"/source/build/shadefray-*.tar.gz "$scratch/release.tar.gz"
install_and_use "a git URL"

mkdir "$scratch/source"
tar -C "$scratch/source" --strip-components=1 -xzf "$scratch/release.tar.gz"
install_and_use "the tarball"
