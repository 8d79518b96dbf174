"""Run the installed commands as a user would."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "data"
WINDOWS = sys.platform == "win32"
PATIENCE = 500 if WINDOWS else 100  # In seconds. Wine crawls on a busy machine.


def script(name):
    return str(Path(sys.executable).parent / name)


def tetrisbatch(*arguments, stdin=b"", **options):
    """Returns the finished process, with its output as text. `stdin` is bytes, text or a file."""
    return execute(script("tetrisbatch"), *arguments, stdin=stdin, **options)


def execute(*command, stdin=b"", **options):
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    options["input" if isinstance(stdin, bytes) else "stdin"] = stdin
    done = subprocess.run(list(map(str, command)), capture_output=True, timeout=PATIENCE, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def shell(line, *arguments, **options):
    """Run a line of bash, in which $0 is `tetrisbatch`."""
    return execute("bash", "-c", line, script("tetrisbatch"), *arguments, **options)


windows_only = pytest.mark.skipif(not WINDOWS, reason="is about Windows")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses a feature of Linux")
