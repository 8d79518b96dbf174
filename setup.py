"""Compiles every module that imports `cython`. All other settings are in pyproject.toml."""

import itertools
import multiprocessing
import os
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError
from setuptools.modified import newer_group

import toolchain

CORES = min(os.cpu_count() or 1, 16)
BACK_ENDS = {  # the folders of _engine/lanes, and their flags, by CPU
    "x86_64": {"avx2": ["-mavx2", "-mbmi", "-mbmi2"], "sse4": ["-msse4.1", "-mpopcnt"]},
    "aarch64": {"neon": []},
}
FLAGS = {  # what some modules need besides -O3
    "flat": ["-fno-tree-vectorize"],
    "tall": ["-fno-tree-vectorize"],
    "records": ["-funroll-loops"],  # The tiny loops of these two run once for each line.
    "heights": ["-funroll-loops"],
}
SHARED = "tetrisbatch._cython"  # Cython's helpers are compiled once, into this module.
CYTHON_OPTIONS = {
    "compiler_directives": {"auto_pickle": False, "freethreading_compatible": True},
    "shared_utility_qualified_name": SHARED,
    "shared_utility_features_disabled": ["MemoryView"],
    "quiet": True,
}


def modules() -> list[Extension]:
    texts = {path: path.read_text("utf-8") for path in sorted(Path("tetrisbatch").rglob("*.py"))}
    typed = [path for path in texts if re.search("^(import|from) cython", texts[path], re.M)]
    vector_code = [path for path in typed if "lanes.vectors import" in texts[path]]
    found = [Extension(SHARED, []), *(module(path) for path in typed if path not in vector_code)]
    for back_end, flags in BACK_ENDS.get(toolchain.CPU, {}).items():
        found += [module(path, back_end, *flags) for path in vector_code]
    return found


def module(source: Path, back_end: str = "", *flags: str) -> Extension:
    """A back end's modules go into its folder, beside its header."""
    folder = source.parent / back_end
    headers = [*folder.glob("*.h"), Path("tetrisbatch/_system.h")]
    return Extension(
        ".".join([*folder.parts, source.stem]),
        [source.as_posix()],
        include_dirs=[str(folder), "tetrisbatch"],
        depends=[header.as_posix() for header in headers],
        extra_compile_args=[*flags, *FLAGS.get(source.stem, [])],
    )


class Build(build_ext):
    """Takes each module through Cython and the C compiler, a module on each core.

    It calls the compiler itself, as setuptools would insist on Microsoft's on Windows, and on both
    CPUs for a universal Python on macOS.
    """

    command_name = "build_ext"  # Its settings are found by this name.

    def build_extensions(self) -> None:
        self.parallel = CORES  # These are threads, and Cython needs processes of its own.
        self.finished = itertools.count(1)
        with ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn")) as self.processes:
            super().build_extensions()

    def build_extension(self, extension: Extension) -> None:
        c_file = self.translate(extension)
        result = Path(self.get_ext_fullpath(extension.name))
        is_stale = newer_group([c_file, *extension.depends, "setup.py", "toolchain.py"], result)
        if is_stale:
            self.compile(extension, c_file, result)
        number = next(self.finished)
        if is_stale:
            sys.stderr.write(f"[{number}/{len(self.extensions)}] {extension.name}\n")

    def translate(self, extension: Extension) -> str:
        """Return the module's file of C, which is the same for every system and every Python."""
        bare = Extension(extension.name, extension.sources)
        folder = os.path.join("build", "c", extension.name)
        done = self.processes.submit(cythonize, [bare], build_dir=folder, **CYTHON_OPTIONS)
        return done.result()[0].sources[0]

    def compile(self, extension: Extension, c_file: str, result: Path) -> None:
        # It is linked elsewhere, as a linker for Windows leaves other files beside it.
        draft = Path(self.build_temp, extension.name, result.name)
        for path in draft, result:
            path.parent.mkdir(parents=True, exist_ok=True)
        object_file = str(draft.with_name("module.o"))
        options = [*extension.extra_compile_args, *(f"-I{path}" for path in extension.include_dirs)]
        for command in (
            toolchain.compile_command(c_file, object_file, options),
            toolchain.link_command(object_file, str(draft)),
        ):
            if subprocess.run(command).returncode:
                raise CompileError(f"{extension.name} did not compile")
        draft.replace(result)


if __name__ == "__main__":
    setup(
        ext_modules=modules(),
        cmdclass={"build_ext": Build},
        options={"bdist_wheel": {"plat_name": toolchain.PLATFORM}},
    )
