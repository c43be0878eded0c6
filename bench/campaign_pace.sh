#!/usr/bin/env bash
# Two ratios, each of two runs made here.
#
#     bench/campaign_pace.sh SHADEFRAY [SECONDS]
set -euo pipefail

shadefray=$1 seconds=${2:-240} count=3000
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
TIMEFORMAT='%U %S'

# Prints how many programs it tried. Status 1 means findings.
campaign() {
    rm -rf "$scratch/findings"
    { "$shadefray" fuzz --seed 1 --jobs 1 --json -o "$scratch/findings" "$@" 2>/dev/null || [ $? -eq 1 ]; } |
        sed 's/.*"programs": *\([0-9]*\).*/\1/'
}

# A campaign against the spirv-opt on PATH, triage included, beside a loop that only starts it on programs made before.
"$shadefray" generate spirv --seed 1 --count $count -o "$scratch/programs" >/dev/null
loop_cpu=$({ time for program in "$scratch"/programs/*; do
    spirv-opt -O "$program" -o "$scratch/out.spv" || true
done &>/dev/null; } 2>&1)
programs_and_cpu=$({ time campaign --against spirv-opt --time "$seconds"; } 2>&1 | xargs)
echo "$count $loop_cpu $programs_and_cpu" | awk '{
    loop = $1 / ($2 + $3); campaign = $4 / ($5 + $6)
    printf "programs per CPU second: loop %.0f, campaign %.0f; ratio %.2f\n", loop, campaign, campaign / loop }'

# A compiler that hangs on one input in a hundred, beside one that never does.
cat >"$scratch/compiler" <<'END'
#!/bin/sh
sum=$(cksum <"$2")
[ $((${sum% *} % 100)) != "$1" ] || while :; do :; done
END
chmod +x "$scratch/compiler"
sound=$(campaign --consumer "$scratch/compiler never {in}" --time 40)
hanging=$(campaign --consumer "$scratch/compiler 0 {in}" --time 40)
echo "$sound $hanging" | awk '{ printf "programs in 40 seconds: no hangs %d, 1%% hangs %d; ratio %.2f\n", $1, $2, $2 / $1 }'
