PYTHON ?= python3
BIN := .venv/bin
SOURCES := $(shell find tetrisbatch -name '*.py' -o -name '*.pxd' -o -name '*.h')
BUILD := pyproject.toml setup.py toolchain.py

PLATFORMS := linux-x86_64 linux-aarch64 macosx-11.0-x86_64 macosx-11.0-arm64 win-amd64

.PHONY: all run test wheels test-arm test-windows lint sanitize bench clean
.DELETE_ON_ERROR:

all: tetris fillit

run: all
	@$(BIN)/tetrisbatch run data/input.txt

test: all .venv/dev
	$(BIN)/pytest --numprocesses=auto $(ARGS)

wheels: $(PLATFORMS:%=build/wheels/%/checked)
	@mkdir -p dist && rm -f dist/*.whl
	@cp build/wheels/*/*.whl dist
	@ls dist/*.whl

build/wheels/%/checked: $(BUILD) $(SOURCES) README.md .ci/wheel .venv/wheel-tools
	@echo "Building the wheel for $* ..." >&2
	@bash .ci/wheel $*
	@touch $@

test-arm: build/wheels/linux-aarch64/checked
	@bash .ci/arm $(ARGS)

test-windows: all build/wheels/win-amd64/checked
	@bash .ci/windows $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The engine indexes raw memory, so run its fuzz tests on a checked build (Linux and GCC).
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
sanitize: .venv/dev
	rm -rf build/sanitize && mkdir -p build/sanitize
	tar c --exclude '*.so' $(BUILD) README.md data tetrisbatch tests | tar x -C build/sanitize
	cd build/sanitize && CFLAGS='$(SANITIZE)' LDFLAGS='$(SANITIZE)' \
		../../$(BIN)/python setup.py --quiet build_ext --inplace
	cd build/sanitize && LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) PYTHONMALLOC=malloc \
		ASAN_OPTIONS=detect_leaks=0 ../../$(BIN)/python -m pytest --capture=no --timeout=900 \
		tests/engine tests/fillit/test_solve.py tests/input/test_line_ends.py \
		tests/input/test_names.py::test_names_may_break_off_anywhere \
		tests/input/test_names.py::test_the_short_cut_changes_nothing \
		tests/output/test_gaps.py::test_filled_gaps_give_the_same_text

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
LIST_wheels := toml['dependency-groups']['wheels']
PIP := $(BIN)/pip install --quiet --disable-pip-version-check

.venv/%.txt: pyproject.toml | $(BIN)/pip
	@$(BIN)/python -c "import tomllib; toml = tomllib.load(open('$<', 'rb')); print(*$(LIST_$*), sep='\n')" > $@

.venv/tools: .venv/build.txt
	@$(BIN)/python toolchain.py > .venv/compiler.txt
	@echo Installing the build tools $$(cat .venv/compiler.txt) ... >&2
	@$(PIP) --requirement $< --requirement .venv/compiler.txt >&2
	@touch $@

.venv/wheel-tools: .venv/wheels.txt .venv/run.txt .venv/extras.txt .venv/tools
	@$(PIP) --requirement $< >&2
	@touch $@

# The old modules go first, as one that is no longer compiled would hide its source.
.venv/compiled: setup.py toolchain.py $(SOURCES) .venv/tools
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
