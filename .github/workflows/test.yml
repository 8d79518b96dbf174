# Builds the wheels on Linux, and runs the tests on real machines of every system: once on a build
# from source, and once on the wheel. .ci/run does as much of this as one Linux machine can.
name: test

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheels:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: make lint wheels
      - uses: actions/upload-artifact@v4
        with:
          name: wheels
          path: dist/*.whl

  test:
    needs: wheels
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
        install: [source, wheel]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v4
        with:
          name: wheels
          path: dist
      - name: Build a wheel on this system
        if: matrix.install == 'source'
        run: rm dist/*.whl && python -m pip wheel --no-deps --wheel-dir dist .
      - name: Install the wheel in place of the source
        run: |
          rm -r tetrisbatch
          python -m venv .venv
          source .venv/*/activate
          python -m pip install --no-index --no-deps --find-links dist tetrisbatch
          python -m pip install "tetrisbatch[remote,cluster,tables,dev]"
          cp -R "$(python -c 'import tetrisbatch; print(*tetrisbatch.__path__)')" tetrisbatch
      - name: Test
        run: |
          source .venv/*/activate
          tetrisbatch --version | grep -E 'avx2|avx512|neon'
          if [ "$RUNNER_OS" = Windows ]; then set -- @.ci/windows-tests.txt; fi
          python -m pytest --numprocesses=auto "$@"
