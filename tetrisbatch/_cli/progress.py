"""Progress on standard error: a bar on a terminal, or a plain line now and then in a log."""

import os
import sys
import time
from typing import Self

QUIET_SECONDS = 1.0  # Nothing is shown for so long, unless a bar was asked for.
BAR_SECONDS, LOG_SECONDS = 0.1, 5.0  # So long passes between two bars, or two lines of a log.
USUAL_WIDTH = 80  # Many containers give their terminal no size.


class Progress:
    """A context manager. Call `update` as work is done, and `clear` before printing to a terminal.

    `wanted` is the --progress option: None means only on a terminal, and only after a second.
    tqdm only words the line, as its own bar starts a thread, beside which workers cannot fork.
    """

    def __init__(self, wanted: bool | None, unit: str = "B") -> None:
        self._is_bar = sys.stderr.isatty()
        self._is_shown = self._is_bar and not os.environ.get("TQDM_DISABLE")
        if wanted is not None:
            self._is_shown = wanted
        self._unit = unit
        self._started = time.monotonic()
        self._due = self._started + (0 if wanted and self._is_bar else QUIET_SECONDS)
        self._done = 0
        self._total: int | None = None
        self._drawn = 0  # So many characters of the bar are on the screen.

    def update(self, done: int, total: int | None) -> None:
        self._done, self._total = done, total
        if self._is_shown and time.monotonic() >= self._due:
            self._show()
            self._due = time.monotonic() + (BAR_SECONDS if self._is_bar else LOG_SECONDS)

    def say(self, text: str) -> None:
        """Show a line of text in the bar's place. A log does not get it."""
        if self._is_shown and self._is_bar:
            self._draw(text[: _terminal_width() - 1])

    def clear(self) -> None:
        if self._drawn:
            self._write("\r" + " " * self._drawn + "\r")
            self._drawn = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.clear()
        if self._is_shown and not self._is_bar and not failure:  # A log ends with the total.
            self._show()

    def _show(self) -> None:
        from tqdm import tqdm

        line = tqdm.format_meter(
            self._done,
            self._total or 0,
            time.monotonic() - self._started,
            ncols=_terminal_width() - 1 if self._is_bar else 0,
            ascii=sys.stderr.encoding != "utf-8",
            unit=self._unit,
            unit_scale=self._unit == "B",
        )
        if self._is_bar:
            self._draw(line)
        else:
            self._write(line + "\n")

    def _draw(self, line: str) -> None:
        line = line.ljust(self._drawn)
        self._drawn = len(line)  # This comes first, so that Ctrl-C cannot leave the line behind.
        self._write("\r" + line)

    def _write(self, text: str) -> None:
        try:  # It is not buffered, so that a line that fails is not tried again at exit.
            os.write(sys.stderr.fileno(), text.encode())
        except OSError:  # A full log is no reason to lose the results.
            self._is_shown = False


def _terminal_width() -> int:
    try:
        return os.get_terminal_size(sys.stderr.fileno()).columns or USUAL_WIDTH
    except OSError:  # The terminal has been closed.
        return USUAL_WIDTH
