#!/usr/bin/env bash
# Programs per CPU second of a campaign against the spirv-opt on PATH, triage included, beside a shell loop that only
# starts `spirv-opt -O` on programs that were generated before.
#
#     bench/campaign_pace.sh SHADEFRAY [SECONDS]
set -euo pipefail

shadefray=$1 seconds=${2:-240} count=1000
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
TIMEFORMAT='%U %S'

"$shadefray" generate spirv --seed 1 --count $count -o "$scratch/programs" >/dev/null
loop_cpu=$({ time for program in "$scratch"/programs/*; do
    spirv-opt -O "$program" -o "$scratch/out.spv" || true
done &>/dev/null; } 2>&1)
# Status 1 means findings.
campaign_cpu=$({ time "$shadefray" fuzz --against spirv-opt --seed 1 --jobs 1 --time "$seconds" --json \
    -o "$scratch/findings" >"$scratch/log" 2>/dev/null || [ $? -eq 1 ]; } 2>&1)
programs=$(tail -n 1 "$scratch/log" | sed 's/.*"programs": *\([0-9]*\).*/\1/')

echo "$count $loop_cpu $programs $campaign_cpu" | awk '{
    loop = $1 / ($2 + $3); campaign = $4 / ($5 + $6)
    printf "programs per CPU second: loop %.0f, campaign %.0f; ratio %.2f\n", loop, campaign, campaign / loop }'
