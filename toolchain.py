"""Finds a C compiler, and is the build backend: that of setuptools, with zig where there is none.

Run as a script, it prints what a build must install besides the requirements in pyproject.toml.
"""

import os
import platform
import shlex
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path
from typing import Any

ZIG = "ziglang>=0.17.1"  # This package holds clang, and the C library's headers for every system.

# A platform is named as "linux-x86_64", "macosx-11.0-arm64" or "win-amd64" is. A universal Python
# serves both of a Mac's CPUs, but the vector code is built for one, so we take the one that runs.
PLATFORM = sysconfig.get_platform()
if PLATFORM.endswith("universal2"):
    PLATFORM = f"macosx-11.0-{platform.machine()}"
SYSTEM, *_, _MACHINE = PLATFORM.split("-")
CPU = {"amd64": "x86_64", "arm64": "aarch64"}.get(_MACHINE, _MACHINE)
_HEADERS = sysconfig.get_path("include")
_IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
_ZIG_SPEED = ["-fomit-frame-pointer", "-Xclang", "-O3"]  # By itself it takes -O3 for -O2.
_OPTIONS = ["-O3", "-fwrapv", "-DNDEBUG", "-g0", "-Wno-constant-conversion"]


def compile_command(c_file: str, object_file: str, options: list[str]) -> list[str]:
    words = [*(_system_compiler() or [*_zig(), *_ZIG_SPEED]), *_OPTIONS]
    if SYSTEM == "win":  # Python's headers define these only for Microsoft's compiler.
        words += ["-DMS_WIN64", *(["-DPy_GIL_DISABLED"] if _IS_FREE_THREADED else [])]
    else:
        words += ["-fPIC"]
    words += [*options, *shlex.split(os.environ.get("CFLAGS", "")), f"-I{_HEADERS}"]
    return [*words, "-c", c_file, "-o", object_file]


def link_command(object_file: str, module: str) -> list[str]:
    """Linking is a step of its own, or zig would compile its C library anew for each back end."""
    words = [*(_system_compiler() or [*_zig(), "-O3", "-s"]), "-shared", object_file, "-o", module]
    if SYSTEM == "macosx":
        words += ["-undefined", "dynamic_lookup"]
    libraries = Path(sys.base_prefix, "libs")
    if libraries.is_dir():  # Only a Python for Windows has them.
        version = f"3{sys.version_info.minor}{'t' if _IS_FREE_THREADED else ''}"
        words += [f"-L{libraries}", f"-lpython{version}"]
    return [*words, *shlex.split(os.environ.get("LDFLAGS", ""))]


@cache
def _system_compiler() -> list[str] | None:
    """Return $CC or cc, if it works. Microsoft's compiler lacks the vector types that we use."""
    compiler = shlex.split(os.environ.get("CC", "" if SYSTEM == "win" else "cc"))
    if not compiler:
        return None
    if SYSTEM == "macosx":
        compiler += ["-arch", _MACHINE, "-mmacosx-version-min=11.0"]
    trial = [*compiler, "-E", "-x", "c", "-"]  # A Mac has a `cc` even where it has no compiler.
    try:
        subprocess.run(trial, input=b"#include <stdio.h>\n", capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return compiler


def _zig() -> list[str]:
    """Name a target, or zig would use all of this very CPU."""
    linux = "linux-musl" if "musl" in sysconfig.get_config_var("EXT_SUFFIX") else "linux-gnu.2.17"
    system = {"linux": linux, "macosx": "macos.11.0", "win": "windows-gnu"}.get(SYSTEM, "native")
    return [sys.executable, "-m", "ziglang", "cc", "-target", f"{CPU}-{system}"]


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    if not Path(_HEADERS, "Python.h").exists():
        sys.exit("Python's C headers are needed: apt install python3-dev, or install a wheel")
    return [] if _system_compiler() else [ZIG]


get_requires_for_build_editable = get_requires_for_build_wheel


def __getattr__(hook: str) -> Any:
    """Leave every other step to setuptools, which the script must do without."""
    from setuptools import build_meta

    return getattr(build_meta, hook)


if __name__ == "__main__":
    print(*get_requires_for_build_wheel(), sep="\n")
