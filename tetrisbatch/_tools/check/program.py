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
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import IO, Protocol

from tetrisbatch._system import PEAK_MEMORY_UNIT
from tetrisbatch._tools.check.descendants import Descendants
from tetrisbatch._tools.check.suspension import TICK, signal_group, stopping_with_us, waking_time

INPUT, OUTPUT = "{input}", "{output}"  # In a command, these stand for files.
SPARE_OUTPUT = 1 << 20  # Output that outruns the right answer by so many bytes counts as endless.
STDERR_KEPT = 2000  # So many bytes are kept, from its end.
NOTICEABLE_STOP = 4 * TICK  # Fewer seconds than this may be only a busy machine.
_STOPWATCH = [sys.executable, "-I", "-S", str(Path(__file__).with_name("stopwatch.py"))]


class Unreadable(Enum):
    """What may be given in place of an input file."""

    MISSING = "a file that does not exist"
    DIRECTORY = "a directory"


@dataclass
class Run:
    """What a program did with one case."""

    output: str = ""
    stderr: str = ""
    # The status is minus a signal's number if one ended it, and None if we stopped it.
    status: int | None = None
    still_printing: bool = False  # It printed something in the second half of its time limit.
    flooded: bool = False  # It printed more than SPARE_OUTPUT beyond the size of the answer.
    seconds: float = 0  # We watched it for so long, or if it was measured, it ran for so long.
    peak_bytes: int | None = None  # This is known only if it was measured, and ended.


class Observer(Protocol):
    """Something that looks at a program many times as it runs, and may have it stopped."""

    def observe(self, pid: int, printed_bytes: int) -> None: ...

    @property
    def has_seen_enough(self) -> bool: ...


class CannotStartError(OSError):
    """The command cannot be started, which is no error of ours."""


@dataclass(frozen=True)
class Program:
    """A command, and how it is run."""

    command: Sequence[str]
    timeout: float  # Each run may take so many seconds.
    measured: bool = False  # If so, `stopwatch.py` starts it, to learn its time and peak memory.

    def mentions(self, placeholder: str) -> bool:
        """Say whether the command holds INPUT, or OUTPUT. If not, a standard stream stands in."""
        return any(placeholder in word for word in self.command)

    def run(
        self, case: str | Unreadable, expected_size: int, observer: Observer | None = None
    ) -> Run:
        """Run the program on a case. However this ends, no process and no file is left."""
        clock_start, waking_start = time.monotonic(), waking_time()
        run = self._run_once(case, expected_size, observer)
        seconds_stopped = (time.monotonic() - clock_start) - (waking_time() - waking_start)
        if self.measured and seconds_stopped > NOTICEABLE_STOP:
            # The stopwatch went on during a stop such as Ctrl-Z, so its time is wrong.
            run = self._run_once(case, expected_size, observer)
        return run

    def _run_once(
        self, case: str | Unreadable, expected_size: int, observer: Observer | None
    ) -> Run:
        with tempfile.TemporaryDirectory(prefix="tetrisbatch-") as folder:
            input_file, output_file = Path(folder, "input.txt"), Path(folder, "output.txt")
            figures_file = Path(folder, "figures")
            if isinstance(case, str):
                input_file.write_text(case)
            elif case is Unreadable.DIRECTORY:
                input_file.mkdir()
            words = [
                word.replace(INPUT, str(input_file)).replace(OUTPUT, str(output_file))
                for word in self.command
            ]
            if self.measured:
                words = [*_STOPWATCH, str(figures_file), *words]
            output_limit = expected_size + SPARE_OUTPUT
            with open(os.devnull if self.mentions(INPUT) else input_file, "rb") as stdin:
                run = self._execute(words, stdin, output_file, output_limit, observer)
            return _with_figures(run, figures_file)

    def _execute(
        self,
        words: list[str],
        stdin: IO[bytes],
        output_file: Path,
        output_limit: int,
        observer: Observer | None,
    ) -> Run:
        """Start the program, watch it, and then kill whatever is left of it."""
        judged_file = output_file if self.mentions(OUTPUT) else None
        descendants = Descendants()
        process = None
        try:
            process = self._start(words, stdin)
            with stopping_with_us(process.pid):
                return _watch(process, judged_file, self.timeout, output_limit, observer)
        finally:
            if process:
                with process:  # Leaving this closes its pipes, and waits for its death.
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


def _with_figures(run: Run, figures_file: Path) -> Run:
    """Add what the stopwatch wrote. There is nothing if it was not used, or if we killed it."""
    figures = figures_file.read_text() if figures_file.exists() else ""
    if not figures:
        return run
    status, peak, seconds = figures.split()
    peak_bytes = int(peak) * PEAK_MEMORY_UNIT
    return replace(run, status=int(status), peak_bytes=peak_bytes, seconds=float(seconds))


def _watch(
    process: subprocess.Popen[bytes],
    judged_file: Path | None,
    timeout: float,
    output_limit: int,
    observer: Observer | None,
) -> Run:
    """Collect what it prints until it ends, passes a limit, or has shown the observer enough.

    If there is a `judged_file`, that is its output, and its standard output joins its errors.
    """
    assert process.stdout and process.stderr
    output, stderr = bytearray(), bytearray()
    size = 0
    began = last_printed = now = waking_time()
    with selectors.DefaultSelector() as pipes:
        # Each pipe is registered with the buffer that `_read` adds its bytes to.
        pipes.register(process.stdout, selectors.EVENT_READ, stderr if judged_file else output)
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
            earlier_size = size
            size = _size(judged_file) if judged_file else len(output)
            if size > earlier_size:
                last_printed = now
            elif has_ended:  # All its output has been read.
                break
            if observer and not has_ended:
                observer.observe(process.pid, size)
                if observer.has_seen_enough:
                    break
    if judged_file and size:
        with judged_file.open("rb") as file:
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
    """Wait up to `patience` seconds, and read what has come. A pipe that has ended is dropped."""
    for pipe, _ in pipes.select(patience):
        block = os.read(pipe.fd, 1 << 16)
        if block:
            pipe.data.extend(block)
        else:
            pipes.unregister(pipe.fd)


def _size(file: Path) -> int:
    with suppress(OSError):  # It may not be written yet.
        return file.stat().st_size if file.is_file() else 0
    return 0
