FROM gcr.io/oss-fuzz-base/base-builder:v1
# Only Jansson's header is used; no target links the library.
RUN apt-get update && apt-get install -y --no-install-recommends make zip libjansson-dev
COPY . $SRC/shadefray
WORKDIR $SRC/shadefray
COPY .clusterfuzzlite/build.sh $SRC/
