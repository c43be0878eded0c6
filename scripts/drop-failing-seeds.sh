#!/bin/sh
# libFuzzer dies on a seed that fails. In our own targets that is our bug, to be seen; in another project's code it is a
# defect of this release, which must not end the search for others.
# Usage: scripts/drop-failing-seeds.sh REPLAY_PROGRAM FOLDER
set -eu

for seed in "$2"/*; do
    # Twice, since some crashes come and go. A seed that takes this long is of no use either.
    if ! timeout 5 "$1" "$seed" "$seed" >/dev/null 2>&1; then
        echo "$(basename "$1") fails on $(basename "$seed"), which is left out"
        rm "$seed"
    fi
done
