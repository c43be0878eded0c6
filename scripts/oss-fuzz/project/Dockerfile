FROM gcr.io/oss-fuzz-base/base-builder
# Only Jansson's header is used; no target links the library.
RUN apt-get update && apt-get install -y --no-install-recommends make cmake zip libjansson-dev
# Replace REPOSITORY_URL with the project's public address, here and in project.yaml.
RUN git clone --depth 1 REPOSITORY_URL shadefray
RUN git clone --depth 1 https://github.com/KhronosGroup/SPIRV-Tools spirv-tools && \
    git clone --depth 1 https://github.com/KhronosGroup/SPIRV-Headers spirv-tools/external/spirv-headers
WORKDIR $SRC/shadefray
COPY build.sh $SRC/
