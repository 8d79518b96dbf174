"""Compiles every module that imports `cython`. All other settings are in pyproject.toml."""

import itertools
import multiprocessing
import os
import re
import subprocess
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError
from setuptools.modified import newer_group

import toolchain

CORES = min(os.cpu_count() or 1, 16)
AVX2 = ["-mavx2", "-mbmi", "-mbmi2"]
AVX512 = [*AVX2, "-mavx512vl", "-mavx512bw", "-mavx512dq"]
BACK_ENDS = {  # the folders of _engine/lanes, and their flags, by CPU
    "x86_64": {
        "avx512vbmi": [*AVX512, "-mavx512vbmi"],
        "avx512": [*AVX512, "-mprefer-vector-width=256"],
        "avx2": AVX2,
        "sse4": ["-msse4.1", "-mpopcnt"],
    },
    "aarch64": {"neon": []},
}
FLAGS = {  # what some modules need besides -O3
    "flat": ["-fno-tree-vectorize"],
    "tall": ["-fno-tree-vectorize"],
    "deep_window": ["-DWORD_SIZE=4"],
    "records": ["-funroll-loops"],  # The tiny loops of these two run once for each line.
    "heights": ["-funroll-loops"],
}
LANES = Path("tetrisbatch/_engine/lanes")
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
    vector_code = [path for path in typed if "import vectors as v" in texts[path]]
    scalar_code = [path for path in typed if path not in vector_code]
    found = [Extension(SHARED, []), *(module(path.stem, path) for path in scalar_code)]
    for back_end, flags in BACK_ENDS.get(toolchain.CPU, {}).items():
        found += [module(path.stem, path, back_end, *flags) for path in vector_code]
        found += [module("deep_window", LANES / "window.py", back_end, *flags)]
    return found


def module(name: str, source: Path, back_end: str = "", *flags: str) -> Extension:
    """A back end's modules go into its folder, beside its header."""
    folder = source.parent / back_end
    headers = [*folder.glob("*.h"), Path("tetrisbatch/_system.h")]
    if back_end:  # One back end's header may include another's.
        headers += LANES.glob("*/*.h")
    return Extension(
        ".".join([*folder.parts, name]),
        [source.as_posix()],
        include_dirs=[str(folder), "tetrisbatch"],
        depends=[header.as_posix() for header in headers],
        extra_compile_args=[*flags, *FLAGS.get(name, [])],
    )


def translated_name(extension: Extension) -> str:
    """Leave the back end out of a module's name, as all back ends compile the same C."""
    back_ends = BACK_ENDS.get(toolchain.CPU, {})
    return ".".join(part for part in extension.name.split(".") if part not in back_ends)


def translate(processes: Executor, name: str, sources: list[str]) -> Future[list[Extension]]:
    """Have Cython write a module's file of C, which is the same for every system and Python."""
    folder = os.path.join("build", "c", name)
    bare = Extension(name, sources)
    return processes.submit(cythonize, [bare], build_dir=folder, **CYTHON_OPTIONS)


class Build(build_ext):
    """Takes each module through Cython and the C compiler, a module on each core.

    It calls the compiler itself, as setuptools would insist on Microsoft's on Windows, and on both
    CPUs for a universal Python on macOS.
    """

    command_name = "build_ext"  # Its settings are found by this name.

    def build_extensions(self) -> None:
        self.parallel = CORES  # These are threads, and Cython needs processes of its own.
        self.finished = itertools.count(1)
        with ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn")) as processes:
            sources = {translated_name(each): each.sources for each in self.extensions}
            self.translations = {
                name: translate(processes, name, sources[name]) for name in sources
            }
            super().build_extensions()

    def build_extension(self, extension: Extension) -> None:
        (translated,) = self.translations[translated_name(extension)].result()
        (c_file,) = translated.sources
        result = Path(self.get_ext_fullpath(extension.name))
        is_stale = newer_group([c_file, *extension.depends, "setup.py", "toolchain.py"], result)
        if is_stale:
            self.compile(extension, c_file, result)
        number = next(self.finished)
        if is_stale:
            sys.stderr.write(f"[{number}/{len(self.extensions)}] {extension.name}\n")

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
