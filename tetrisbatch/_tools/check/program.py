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
from enum import Enum
from pathlib import Path
from typing import IO

from tetrisbatch._tools.check.descendants import Descendants
from tetrisbatch._tools.check.suspension import TICK, signal_group, stopping_with_us, waking_time

INPUT, OUTPUT = "{input}", "{output}"  # in a command, these stand for files
SPARE_OUTPUT = 1 << 20  # bytes beyond the right answer after which output counts as endless
STDERR_KEPT = 2000  # bytes, from its end
_STOPWATCH = [sys.executable, "-I", "-S", str(Path(__file__).with_name("stopwatch.py"))]


class Unreadable(Enum):
    """What may be given in place of an input file."""

    MISSING = "a file that does not exist"
    DIRECTORY = "a directory"


@dataclass
class Run:
    output: str = ""
    stderr: str = ""
    status: int | None = None  # minus a signal's number if one ended it; None if we stopped it
    still_printing: bool = False  # when we stopped it
    flooded: bool = False
    seconds: float = 0  # for which we watched it, or if it was measured, for which it ran
    peak_bytes: int | None = None  # known only if it was measured, and ended


class CannotStartError(OSError):
    """The fault is the command's, and not ours."""


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    timeout: float
    measured: bool = False

    def names(self, file: str) -> bool:
        """Does the command hold INPUT, or OUTPUT? If not, a standard stream takes its place."""
        return any(file in word for word in self.command)

    def run(self, case: str | Unreadable, expected_size: int) -> Run:
        """However this ends, no process and no file is left."""
        began, awake = time.monotonic(), waking_time()
        run = self._run_once(case, expected_size)
        if self.measured and time.monotonic() - began > waking_time() - awake + 4 * TICK:
            run = self._run_once(case, expected_size)  # the stopwatch went on while we were stopped
        return run

    def _run_once(self, case: str | Unreadable, expected_size: int) -> Run:
        with tempfile.TemporaryDirectory(prefix="tetrisbatch-") as folder:
            source, answer = Path(folder, "input.txt"), Path(folder, "output.txt")
            figures = Path(folder, "figures")
            if isinstance(case, str):
                source.write_text(case)
            elif case is Unreadable.DIRECTORY:
                source.mkdir()
            words = [
                w.replace(INPUT, str(source)).replace(OUTPUT, str(answer)) for w in self.command
            ]
            if self.measured:
                words = [*_STOPWATCH, str(figures), *words]
            with open(os.devnull if self.names(INPUT) else source, "rb") as stdin:
                run = self._execute(words, stdin, answer, expected_size + SPARE_OUTPUT)
            if figures.exists() and (measures := figures.read_text().split()):
                run.status, run.peak_bytes = map(int, measures[:2])
                run.seconds = float(measures[2])
            return run

    def _execute(self, words: list[str], stdin: IO[bytes], answer: Path, output_limit: int) -> Run:
        descendants = Descendants()
        process = None
        try:
            process = self._start(words, stdin)
            with stopping_with_us(process.pid):
                answer_file = answer if self.names(OUTPUT) else None
                return _watch(process, answer_file, self.timeout, output_limit)
        finally:
            if process:
                with process:
                    signal_group(process.pid, signal.SIGKILL)
            descendants.kill()

    def _start(self, words: list[str], stdin: IO[bytes]) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                words, stdin=stdin, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            # People expect a shell's help in starting a program, so say what to do without it.
            cause = error.strerror
            if error.errno == errno.ENOEXEC:
                cause = f"{cause}: add a #! line, or put its interpreter before it"
            elif error.errno == errno.ENOENT and " " in words[0]:
                cause = f"{cause}: give each word of the command apart, without quotes"
            raise CannotStartError(error.errno, cause, error.filename) from None


def _watch(
    process: subprocess.Popen[bytes], answer_file: Path | None, timeout: float, output_limit: int
) -> Run:
    """Collect what it prints until it ends, or passes a limit."""
    assert process.stdout and process.stderr
    output, stderr = bytearray(), bytearray()
    size = 0
    began = last_printed = now = waking_time()
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, stderr if answer_file else output)
        pipes.register(process.stderr, selectors.EVENT_READ, stderr)
        while size <= output_limit:
            # A child may hold the pipes open, so their end is not the only sign of the program's.
            has_ended = process.poll() is not None
            if not has_ended and now - began >= timeout:
                break
            if pipes.get_map():
                _read(pipes, 0 if has_ended else TICK)
                del stderr[:-STDERR_KEPT]
            else:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(TICK)
            now = waking_time()
            earlier, size = size, _size(answer_file) if answer_file else len(output)
            if size > earlier:
                last_printed = now
            elif has_ended:
                break
    if answer_file and size:
        with answer_file.open("rb") as file:
            output += file.read(output_limit)
    return Run(
        output.decode(errors="backslashreplace"),
        stderr.decode(errors="backslashreplace"),
        process.returncode,
        still_printing=last_printed - began > timeout / 2,
        flooded=size > output_limit,
        seconds=now - began,
    )


def _read(pipes: selectors.BaseSelector, patience: float) -> None:
    for pipe, _ in pipes.select(patience):
        if piece := os.read(pipe.fd, 1 << 16):
            pipe.data.extend(piece)
        else:
            pipes.unregister(pipe.fd)


def _size(file: Path) -> int:
    with suppress(OSError):  # it is not written yet
        return file.stat().st_size if file.is_file() else 0
    return 0
