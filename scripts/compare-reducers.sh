#!/bin/bash
# Reduces a SPIR-V module with shadefray and with spirv-reduce, under the same outside test: its disassembly matches
# every pattern. Prints the instructions left, the test calls and the CPU time of each.
set -euo pipefail

if [ $# -lt 2 ]; then
    echo "usage: $0 MODULE.spv PATTERN..." >&2
    exit 2
fi
module=$1
shift
shadefray=$(dirname "$0")/../build/bin/shadefray
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

printf '%s\n' "$@" >"$folder/patterns"
cat >"$folder/test" <<'END'
#!/bin/sh
folder=${0%/*}
echo >>"$folder/calls"
spirv-dis --raw-id --no-header "$1" -o "$folder/text" || exit 1
while IFS= read -r pattern; do
    grep -Eq -- "$pattern" "$folder/text" || exit 1
done <"$folder/patterns"
END
chmod +x "$folder/test"

measure() {
    local name=$1 seconds TIMEFORMAT='%U %S'
    shift
    : >"$folder/calls"
    rm -f "$folder/out.spv"
    if ! seconds=$({ time "$@" -o "$folder/out.spv" -- "$folder/test" >"$folder/log" 2>&1; } 2>&1); then
        cat "$folder/log" >&2
        exit 1
    fi
    printf '%-13s %5d instructions %6d calls %8.2f CPU seconds\n' "$name" \
        "$(spirv-dis --raw-id --no-header "$folder/out.spv" | grep -Ec '^ *(%[0-9]+ = )?Op')" \
        "$(wc -l <"$folder/calls")" "$(awk '{ print $1 + $2 }' <<<"$seconds")"
}

measure shadefray "$shadefray" reduce --jobs 1 "$module"
measure spirv-reduce spirv-reduce --step-limit=1000000 --temp-file-prefix="$folder/candidate" "$module"
