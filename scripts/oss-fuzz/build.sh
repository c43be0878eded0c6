#!/bin/bash
# Builds the fuzz targets for OSS-Fuzz and ClusterFuzzLite, from their CC, CXX, CFLAGS, CXXFLAGS, LIB_FUZZING_ENGINE,
# SRC, WORK and OUT. Where $SRC/spirv-tools holds a checkout, it is built with the same instrumentation, and so are the
# targets that call it.
set -euo pipefail
cd "$(dirname "$0")/../.."

jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
spirv_tools=(HAS_SPIRV_TOOLS=)
if [ -d "$SRC/spirv-tools" ]; then
    # UBSan's vptr check needs RTTI, which SPIRV-Tools turns off unless asked.
    cmake -S "$SRC/spirv-tools" -B "$WORK/spirv-tools" -DCMAKE_BUILD_TYPE=None -DSPIRV_SKIP_TESTS=ON \
        -DSPIRV_SKIP_EXECUTABLES=ON -DSPIRV_WERROR=OFF -DENABLE_RTTI=ON
    cmake --build "$WORK/spirv-tools" --parallel "$jobs" --target SPIRV-Tools-opt
    spirv_tools=(HAS_SPIRV_TOOLS=yes JANSSON=-l:libjansson.a "SPIRV_TOOLS_FLAGS=-I$SRC/spirv-tools/include"
        "SPIRV_TOOLS_LIBRARIES=$WORK/spirv-tools/source/opt/libSPIRV-Tools-opt.a $WORK/spirv-tools/source/libSPIRV-Tools.a")
fi

# The objects depend on the flags, which make does not see.
rm -rf build/obj/oss-fuzz build/oss-fuzz
make --no-print-directory -j"$jobs" "${spirv_tools[@]}" oss-fuzz-targets

for program in build/oss-fuzz/targets/*; do
    name=$(basename "$program")
    cp "$program" "build/oss-fuzz/$name.dict" "$OUT/"
    if [ -d "crashes/targets/$name" ]; then
        cp "crashes/targets/$name"/* "build/oss-fuzz/seeds/$name/"
    fi
    if [ -f "fuzzers/targets/spirv_tools/$name.c" ]; then
        scripts/drop-failing-seeds.sh "build/oss-fuzz/replay/$name" "build/oss-fuzz/seeds/$name"
    fi
    if [ -f "$SRC/$name.known" ]; then
        cp "$SRC/$name.known" "$OUT/"
    fi
    rm -f "$OUT/${name}_seed_corpus.zip"
    zip -qj "$OUT/${name}_seed_corpus.zip" "build/oss-fuzz/seeds/$name"/*
    printf '[libfuzzer]\nmax_len = 16384\ndict = %s.dict\n' "$name" >"$OUT/$name.options"
done
