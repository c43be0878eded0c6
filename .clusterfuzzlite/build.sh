#!/bin/bash -eu
exec "$SRC/shadefray/scripts/oss-fuzz/build.sh"
