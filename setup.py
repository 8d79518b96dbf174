"""Compiles every module that imports `cython`. All other settings are in pyproject.toml."""

import os
import re
import shlex
import subprocess
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CORES = os.cpu_count() or 1
BACK_ENDS = {  # the folders of _engine/lanes, and their flags, by the compiler's target
    "x86_64": {"avx2": ["-mavx2", "-mbmi", "-mbmi2"], "sse4": ["-msse4.1", "-mpopcnt"]},
    "aarch64": {"neon": []},
}


def target() -> str:
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))
    triple = subprocess.check_output([*compiler, "-dumpmachine"], text=True)
    return triple.split("-")[0].replace("arm64", "aarch64")


def compiled(sources: list[Path], back_end: str = "", *flags: str) -> list[Extension]:
    """A back end's modules go into its folder, beside its header."""
    extensions: list[Extension] = cythonize(
        [Extension(".".join([*(s.parent / back_end).parts, s.stem]), [str(s)]) for s in sources],
        build_dir=os.path.join("build", back_end),
        nthreads=CORES,
        compiler_directives={"auto_pickle": False},
    )
    # Set only now, as cythonize would pass one back end's settings on to the next.
    for extension in extensions:
        *parts, name = extension.name.split(".")
        folder = Path(*parts)
        extension.include_dirs = [str(folder)]
        extension.depends = [str(header) for header in folder.glob("*.h")]
        extension.extra_compile_args = ["-O3", "-g0", *flags]
        if name in ("flat", "tall"):
            extension.extra_compile_args.append("-fno-tree-vectorize")
        if name in ("records", "heights"):  # Their tiny loops run once for each line.
            extension.extra_compile_args.append("-funroll-loops")
    return extensions


if __name__ == "__main__":
    texts = {path: path.read_text("utf-8") for path in sorted(Path("tetrisbatch").rglob("*.py"))}
    typed = [path for path in texts if re.search("^(import|from) cython", texts[path], re.M)]
    vector_code = [path for path in typed if "lanes.vectors import" in texts[path]]
    modules = compiled([path for path in typed if path not in vector_code])
    for back_end, flags in BACK_ENDS.get(target(), {}).items():
        modules += compiled(vector_code, back_end, *flags)
    setup(ext_modules=modules, options={"build_ext": {"parallel": CORES}})
