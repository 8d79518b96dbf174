"""The build finds a compiler, or asks for one. `.ci/source` goes on to build with it."""

import os
import platform
import sys

from tests.commands import ROOT, execute, linux_only


def evaluate(expression, before="", **environment):
    program = f"{before}\nimport toolchain\nprint(*eval({expression!r}, vars(toolchain)))"
    return execute(sys.executable, "-c", program, cwd=ROOT, env={**os.environ, **environment})


def test_zig_is_fetched_only_where_no_compiler_works(tmp_path):
    requirements = "get_requires_for_build_wheel()"
    assert evaluate(requirements, CC="true").stdout == "\n"
    assert evaluate(requirements, CC="false").stdout.startswith("ziglang")
    assert evaluate(requirements, CC="cc", PATH=str(tmp_path)).stdout.startswith("ziglang")


def test_missing_headers_are_named(tmp_path):
    no_headers = f"import sysconfig; sysconfig.get_path = lambda _: {str(tmp_path)!r}"
    done = evaluate("get_requires_for_build_wheel()", no_headers, CC="false")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.count("\n") == 1 and "python3-dev" in done.stderr


@linux_only
def test_a_universal_python_gets_a_build_for_one_cpu():
    mac = {"_PYTHON_HOST_PLATFORM": "macosx-10.9-universal2", "CC": "true"}
    name, *words = evaluate("[PLATFORM, *compile_command('a.c', 'a.o', [])]", **mac).stdout.split()
    assert name == f"macosx-11.0-{platform.machine()}"
    assert words.count("-arch") == 1 and words[words.index("-arch") + 1] == platform.machine()
