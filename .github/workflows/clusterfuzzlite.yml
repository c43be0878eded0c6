name: ClusterFuzzLite
on:
  pull_request:
  schedule:
    - cron: '17 3 * * *'
permissions: read-all
jobs:
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined, memory]
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ matrix.sanitizer }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ matrix.sanitizer }}
          mode: ${{ github.event_name == 'schedule' && 'batch' || 'code-change' }}
          fuzz-seconds: ${{ github.event_name == 'schedule' && 3600 || 600 }}
