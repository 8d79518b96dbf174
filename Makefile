PYTHON ?= python3
BIN := .venv/bin
SOURCES := $(shell find tetrisbatch -name '*.py' -o -name '*.pxd' -o -name '*.h')

.PHONY: all run test test-arm lint sanitize bench clean
.DELETE_ON_ERROR:

all: tetris fillit

run: all
	@$(BIN)/tetrisbatch run data/input.txt

test: all .venv/dev
	$(BIN)/pytest --numprocesses=auto $(ARGS)

# Cross-builds for 64-bit ARM, and runs part of the engine's tests under qemu.
test-arm: .venv/tools .venv/run.txt
	@bash .ci/arm $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The engine indexes raw memory, so run its fuzz tests on a checked build (Linux and GCC).
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
sanitize: .venv/dev
	rm -rf build/sanitize && mkdir -p build/sanitize
	tar c --exclude '*.so' pyproject.toml setup.py README.md data tetrisbatch tests | tar x -C build/sanitize
	cd build/sanitize && CFLAGS='-fwrapv $(SANITIZE)' LDFLAGS='$(SANITIZE)' \
		../../$(BIN)/python setup.py --quiet build_ext --inplace
	cd build/sanitize && LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) PYTHONMALLOC=malloc \
		ASAN_OPTIONS=detect_leaks=0 ../../$(BIN)/python -m pytest --capture=no --timeout=900 \
		tests/engine tests/input/test_line_ends.py tests/input/test_names.py::test_names_may_break_off_anywhere \
		tests/input/test_names.py::test_the_short_cut_changes_nothing tests/output/test_gaps.py::test_filled_gaps_give_the_same_text

bench: all .venv/dev
	$(BIN)/python -m tests.bench $(ARGS)

clean:
	rm -rf .venv build dist tetris fillit *.egg-info
	find tetrisbatch -name '*.so' -delete

# Shell scripts, not links, so that `bash ./tetris` works too.
tetris fillit: .venv/installed
	@printf '#!/bin/sh\nexec '\''%s'\'' "$$@"\n' "$$(pwd | sed "s/'/'\\\\''/g")/$(BIN)/$@" > $@
	@chmod +x $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or later is needed: install it, then run make PYTHON=python3.11" >&2; exit 1; }
	@$(PYTHON) -m venv .venv >&2 || \
		{ echo "Python's venv module is needed: apt install python3-venv" >&2; exit 1; }

# The lists of pyproject.toml, as files for pip. Asking it for ".[dev]" would compile everything again.
LIST_build := toml['build-system']['requires']
LIST_run := toml['project']['dependencies']
LIST_extras := sum(toml['project']['optional-dependencies'].values(), [])
PIP := $(BIN)/pip install --quiet --disable-pip-version-check

.venv/%.txt: pyproject.toml | $(BIN)/pip
	@$(BIN)/python -c "import tomllib; toml = tomllib.load(open('$<', 'rb')); print(*$(LIST_$*), sep='\n')" > $@

.venv/tools: .venv/build.txt
	@command -v $(firstword $(CC)) > /dev/null || \
		{ echo "A C compiler is needed: apt install build-essential, or xcode-select --install" >&2; exit 1; }
	@$(BIN)/python -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2> /dev/null || \
		{ echo "Python's C headers are needed: apt install python3-dev" >&2; exit 1; }
	@$(PIP) --requirement $< >&2
	@touch $@

# The old modules go first, as one that is no longer compiled would hide its source.
.venv/compiled: setup.py $(SOURCES) .venv/tools
	@echo "Compiling what has changed in tetrisbatch ..." >&2
	@find tetrisbatch -name '*.so' -delete
	@$(BIN)/python setup.py --quiet build_ext --inplace --build-lib build/lib > /dev/null
	@$(BIN)/python -m compileall -q tetrisbatch
	@touch $@

# pip is shown the modules in build/lib, or it would compile them all again.
.venv/installed: pyproject.toml | .venv/compiled
	@printf '[build_ext]\nbuild_lib = build/lib\n' > $@.cfg
	@DIST_EXTRA_CONFIG=$@.cfg $(PIP) --no-build-isolation --editable . >&2
	@touch $@

.venv/dev: .venv/extras.txt | .venv/installed
	@echo "Installing the test tools ..." >&2
	@$(PIP) --requirement $< >&2
	@touch $@
