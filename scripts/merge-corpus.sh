#!/bin/bash
# Merges corpora for one fuzz target into a folder, keeping only the inputs that add coverage. The folder's own inputs
# are minimised with the rest, and it is replaced only once the merge has succeeded. AFL++'s queue/ folders work too.
# Usage: scripts/merge-corpus.sh TARGET FOLDER [OTHER_FOLDER]...
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

if [ $# -lt 2 ]; then
    echo "usage: $0 TARGET FOLDER [OTHER_FOLDER]..." >&2
    exit 2
fi
target=$1
mkdir -p -- "$2"
folder=$(cd -- "$2" && pwd -P)
shift 2
if [ -n "$(find "$folder" -mindepth 1 -type d -print -quit)" ]; then
    echo "$folder holds folders, so it is no corpus; name a new one, and this one after it" >&2
    exit 2
fi

make -s -C "$root" -j"$(getconf _NPROCESSORS_ONLN)" "build/fuzz/libfuzzer/$target"
scratch=$(mktemp -d "$folder.XXXXXX")
mkdir "$scratch/merged" "$scratch/failing"
if ! "$root/build/fuzz/libfuzzer/$target" -merge=1 -timeout=25 -artifact_prefix="$scratch/failing/$target-" \
    "$scratch/merged" "$folder" "$@" >"$scratch/log" 2>&1; then
    tail -n 20 "$scratch/log" >&2
    rm -rf "$scratch"
    exit 2
fi

echo "$(find "$folder" "$@" -type f | wc -l) inputs became $(find "$scratch/merged" -type f | wc -l) in $folder"
mv "$folder" "$scratch/old"
mv "$scratch/merged" "$folder"
# libFuzzer leaves out inputs that crash, and those are the ones worth keeping.
if [ -n "$(ls "$scratch/failing")" ]; then
    mkdir -p "$folder.failing"
    mv "$scratch/failing"/* "$folder.failing/"
    echo "Inputs that fail are in $folder.failing"
fi
rm -rf "$scratch"
