"""Runs someone else's program, within limits of time and output."""

import errno
import os
import selectors
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tetrisbatch._check.descendants import Descendants

SPARE_OUTPUT = 1 << 20  # bytes beyond the right answer after which output counts as endless
STDERR_KEPT = 2000  # bytes, from its end
POLL_SECONDS = 0.05
_STOPWATCH = [sys.executable, "-I", "-S", str(Path(__file__).with_name("stopwatch.py"))]


@dataclass
class Run:
    output: str = ""
    stderr: str = ""
    status: int | None = None  # minus a signal's number if one ended it; None if we stopped it
    still_printing: bool = False  # when we stopped it
    flooded: bool = False
    seconds: float | None = None  # these two are known only if it was measured, and ended
    peak_bytes: int | None = None


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    timeout: float
    measured: bool = False

    def run(self, arguments: Sequence[str], stdin: str, expected_size: int) -> Run:
        """Raises OSError if it cannot start. However this ends, no process is left."""
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as figures:
            source.write(stdin.encode())
            source.seek(0)
            stopwatch = [*_STOPWATCH, str(figures.fileno())] if self.measured else []
            descendants = Descendants()
            process = None
            try:
                process = subprocess.Popen(
                    [*stopwatch, *self.command, *arguments],
                    stdin=source,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    pass_fds=[figures.fileno()] if self.measured else [],
                    start_new_session=True,
                )
                run = _watch(process, self.timeout, expected_size + SPARE_OUTPUT)
            except OSError as error:
                raise OSError(error.errno, self._explain(error), error.filename) from None
            finally:
                if process:
                    with process, suppress(ProcessLookupError, PermissionError):
                        os.killpg(process.pid, signal.SIGKILL)
                descendants.kill()
            figures.seek(0)
            if measures := figures.read().split():
                run.status, run.peak_bytes = map(int, measures[:2])
                run.seconds = float(measures[2])
            return run

    def _explain(self, error: OSError) -> str | None:
        """People expect a shell's help in starting a program, so say what to do without it."""
        if error.errno == errno.ENOEXEC:
            return f"{error.strerror}: add a #! line, or put its interpreter before it"
        if error.errno == errno.ENOENT and " " in self.command[0]:
            return f"{error.strerror}: give each word of the command apart, without quotes"
        return error.strerror


def _watch(process: subprocess.Popen[bytes], timeout: float, output_limit: int) -> Run:
    """Collect what it prints until it ends, or passes a limit."""
    assert process.stdout and process.stderr
    output, stderr = bytearray(), bytearray()
    last_printed = now = time.monotonic()
    deadline = now + timeout
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, output)
        pipes.register(process.stderr, selectors.EVENT_READ, stderr)
        while pipes.get_map() and now < deadline and len(output) <= output_limit:
            # A child may hold the pipes open, so their end is not the only sign of the program's.
            has_ended = process.poll() is not None
            size = len(output)
            for pipe, _ in pipes.select(0 if has_ended else POLL_SECONDS):
                if piece := os.read(pipe.fd, 1 << 16):
                    pipe.data.extend(piece)
                else:
                    pipes.unregister(pipe.fd)
            del stderr[:-STDERR_KEPT]
            now = time.monotonic()
            if len(output) > size:
                last_printed = now
            elif has_ended:
                break
    flooded = len(output) > output_limit
    if not flooded:
        with suppress(subprocess.TimeoutExpired):
            process.wait(deadline - now)
    return Run(
        output.decode(errors="backslashreplace"),
        stderr.decode(errors="backslashreplace"),
        process.returncode,
        still_printing=last_printed > deadline - timeout / 2,
        flooded=flooded,
    )
