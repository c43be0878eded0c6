#!/bin/bash
# Uses everything under an install prefix, from an empty folder.
# Usage: tests/install/use_installed.sh PREFIX
set -euo pipefail
prefix=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'echo "$0: line $LINENO failed" >&2' ERR
cd "$folder"
export PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
seed=$prefix/share/shadefray/corpus/spirv/sort.comp.spv

# Status 1 means findings.
shadefray fuzz --against spirv-opt --time 1 --jobs 1 -o campaign >fuzz.log 2>&1 || [ $? -eq 1 ] || { cat fuzz.log; false; }
shadefray report campaign >/dev/null
shadefray convert "$seed" --to aco --gfx 10.3 -o sort.aco
shadefray check sort.aco >/dev/null

read -ra flags < <(pkg-config --cflags --libs shadefray)
cc "$prefix/share/doc/shadefray/examples/check.c" "${flags[@]}" -o check
[ "$(./check "$seed")" = "$seed: valid" ]
head -c 400 "$seed" >cut.spv
./check cut.spv >cut.log || [ $? -eq 1 ]
grep -q '\[spirv\.' cut.log
[ "shadefray $(pkg-config --modversion shadefray)" = "$(shadefray --version)" ]

nm "$prefix/lib/libshadefray-libfuzzer.a" | grep ' T LLVMFuzzerCustomMutator' >/dev/null
nm -D "$prefix/lib/libshadefray-afl.so" | grep ' T afl_custom_fuzz' >/dev/null
grep -q '^\.SS reduce' "$prefix/share/man/man1/shadefray.1"
grep -qF '.B \-\-gfx LEVEL' "$prefix/share/man/man1/shadefray.1"

# shellcheck source=scripts/install/completion.bash
. "$prefix/share/bash-completion/completions/shadefray"
COMP_WORDS=(shadefray red) COMP_CWORD=1
_shadefray shadefray red shadefray
[ "${COMPREPLY[*]}" = reduce ]
COMP_WORDS=(shadefray fuzz --aga) COMP_CWORD=2
_shadefray shadefray --aga fuzz
[ "${COMPREPLY[*]}" = --against ]

if [ -d "$prefix/libexec/shadefray/replay" ]; then
    shadefray repro "$seed" --target spirv_check | grep 'no failure in spirv_check' >/dev/null
fi
