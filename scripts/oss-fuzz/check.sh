#!/bin/bash
# Runs build.sh as OSS-Fuzz would, without Docker. For each configuration it builds a copy of the tree, moves $OUT away,
# deletes the copy, and runs every target on its seed archive and then briefly under its engine.
# Usage: scripts/oss-fuzz/check.sh [libfuzzer-address|libfuzzer-undefined|libfuzzer-memory|afl-address]...
#
#     SPIRV_TOOLS_SOURCE  a SPIRV-Tools source folder, with external/spirv-headers; adds the targets that call it
#     OPTIMIZATION        in place of the service's -O1; -O0 builds sooner
#     JOBS                how many compilers run at once
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
unset ASAN_OPTIONS MSAN_OPTIONS UBSAN_OPTIONS
spirv_tools=${SPIRV_TOOLS_SOURCE:+$(realpath -m "$SPIRV_TOOLS_SOURCE")}
if [ -n "$spirv_tools" ] && [ ! -d "$spirv_tools/external/spirv-headers" ]; then
    echo "$spirv_tools is not a SPIRV-Tools source folder with SPIRV-Headers in external/spirv-headers" >&2
    exit 2
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

common="${OPTIMIZATION:--O1} -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
undefined=array-bounds,bool,builtin,enum,function,integer-divide-by-zero,null,object-size,return
undefined+=,returns-nonnull-attribute,shift,signed-integer-overflow,unreachable,vla-bound,vptr

fail() {
    tail -n 40 "$scratch/log" >&2
    echo "FAILED: $*" >&2
    for input in "$scratch"/failing/* "$scratch"/moved/*.afl/default/crashes/id*; do
        [ ! -f "$input" ] || install -Dv -m 644 -t "$root/crashes/new" "$input" >&2
    done
    exit 1
}

build() {
    local engine=$1 sanitizer=$2 flags cc=clang cxx=clang++
    case $sanitizer in
    address) flags="-fsanitize=address -fsanitize-address-use-after-scope" ;;
    undefined) flags="-fsanitize=$undefined -fno-sanitize-recover=$undefined" ;;
    memory) flags="-fsanitize=memory -fsanitize-memory-track-origins" ;;
    esac
    if [ "$engine" = afl ]; then
        cc=afl-clang-fast cxx=afl-clang-fast++
    else
        flags+=" -fsanitize=fuzzer-no-link"
    fi
    mkdir -p "$scratch"/{src/shadefray,work,out}
    tar -C "$root" --exclude=./build --exclude=./.git --exclude=./crashes/new -cf - . | tar -C "$scratch/src/shadefray" -xf -
    if [ -n "$spirv_tools" ] && [ "$sanitizer" = memory ]; then
        echo "SPIRV-Tools is left out under MSan, which needs the service's instrumented C++ library"
    elif [ -n "$spirv_tools" ]; then
        cp -RL "$spirv_tools" "$scratch/src/spirv-tools"
    fi
    (cd "$scratch/src/shadefray" && env -u MAKEFLAGS -u MAKELEVEL CC=$cc CXX=$cxx CFLAGS="$common $flags" \
        CXXFLAGS="$common $flags" LIB_FUZZING_ENGINE=-fsanitize=fuzzer FUZZING_ENGINE="$engine" SANITIZER="$sanitizer" \
        SRC="$scratch/src" WORK="$scratch/work" OUT="$scratch/out" AFL_QUIET=1 \
        bash -eu scripts/oss-fuzz/project/build.sh) >"$scratch/log" 2>&1 || fail "the build"
    mv "$scratch/out" "$scratch/moved"
    rm -rf "$scratch/src" "$scratch/work"
}

run_target() {
    local engine=$1 name=$2 program=$scratch/moved/$2 seeds=$scratch/moved/$2.seeds
    unzip -q "${program}_seed_corpus.zip" -d "$seeds"
    ldd "$program" >"$scratch/log"
    if grep -vE 'linux-vdso|ld-linux|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so' "$scratch/log"; then
        fail "$name needs a library that the runner lacks"
    fi
    "$program" "$seeds"/* >"$scratch/log" 2>&1 || fail "$name on its seeds"
    if [ "$engine" = afl ]; then
        AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_NO_AFFINITY=1 AFL_NO_UI=1 AFL_FAST_CAL=1 \
            afl-fuzz -V 2 -t 25000 -x "$program.dict" -i "$seeds" -o "$program.afl" -- "$program" >"$scratch/log" 2>&1 ||
            fail "$name under AFL++"
        grep -q 'target_mode.*persistent' "$program.afl/default/fuzzer_stats" || fail "$name is not persistent"
        grep -q 'saved_crashes *: 0$' "$program.afl/default/fuzzer_stats" || fail "$name crashes under AFL++"
    else
        "$program" -seed=1 -runs=500 -max_len=16384 -timeout=25 -rss_limit_mb=2560 -dict="$program.dict" \
            -artifact_prefix="$scratch/failing/$name-" "$seeds" >"$scratch/log" 2>&1 || fail "$name under libFuzzer"
    fi
}

[ $# -gt 0 ] || set -- libfuzzer-address libfuzzer-undefined libfuzzer-memory afl-address
cd "$scratch"
mkdir failing
for configuration; do
    case $configuration in
    libfuzzer-address | libfuzzer-undefined | libfuzzer-memory | afl-address) ;;
    *)
        echo "there is no configuration '$configuration'" >&2
        exit 2
        ;;
    esac
    build "${configuration%-*}" "${configuration#*-}"
    count=0
    for options in moved/*.options; do
        run_target "${configuration%-*}" "$(basename "$options" .options)"
        count=$((count + 1))
    done
    echo "$configuration: $count targets pass"
    rm -rf moved
done
