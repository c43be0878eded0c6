# Replace REPOSITORY_URL and MAINTAINER_EMAIL before submitting this folder as projects/shadefray.
homepage: "REPOSITORY_URL"
main_repo: "REPOSITORY_URL"
primary_contact: "MAINTAINER_EMAIL"
language: c++ # C, but linked with the C++ compiler and with SPIRV-Tools
fuzzing_engines:
  - libfuzzer
  - afl
sanitizers:
  - address
  - undefined
  - memory
