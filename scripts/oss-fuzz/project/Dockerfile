# Copyright 2026 The shadefray authors
#
# Licensed under the Apache License, Version 2.0 (the "License");
# you may not use this file except in compliance with the License.
# You may obtain a copy of the License at
#
#      http://www.apache.org/licenses/LICENSE-2.0
#
# Unless required by applicable law or agreed to in writing, software
# distributed under the License is distributed on an "AS IS" BASIS,
# WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
# See the License for the specific language governing permissions and
# limitations under the License.

FROM gcr.io/oss-fuzz-base/base-builder
# Only Jansson's header is used; no target links the library.
RUN apt-get update && apt-get install -y --no-install-recommends make cmake zip libjansson-dev
# Replace REPOSITORY_URL with the project's public address, here and in project.yaml.
RUN git clone --depth 1 REPOSITORY_URL shadefray
RUN git clone --depth 1 https://github.com/KhronosGroup/SPIRV-Tools spirv-tools && \
    git clone --depth 1 https://github.com/KhronosGroup/SPIRV-Headers spirv-tools/external/spirv-headers
WORKDIR $SRC/shadefray
COPY build.sh $SRC/
