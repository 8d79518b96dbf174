"""Keeps Ctrl-Z from changing a verdict: the program stops with us, and so do our time limits."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

TICK = 0.05  # A running program is looked at after at most so many seconds.


class _Clock:
    """Counts the seconds for which this process is not stopped. Read it at every tick.

    SIGSTOP and a paused container give no warning, so a stop is known by the gap that it leaves.
    """

    def __init__(self) -> None:
        self._seconds = 0.0
        self._last_read = time.monotonic()

    def __call__(self) -> float:
        now = time.monotonic()
        self._seconds += min(now - self._last_read, 2 * TICK)  # A longer gap counts as a stop.
        self._last_read = now
        return self._seconds


waking_time = _Clock()


@contextmanager
def stopping_with_us(group: int) -> Iterator[None]:
    """Pass Ctrl-Z on to the program, whose own session the terminal would leave running."""

    def stop(*_: object) -> None:
        signal_group(group, signal.SIGSTOP)
        signal.signal(signal.SIGTSTP, earlier)
        signal.raise_signal(signal.SIGTSTP)  # This returns once we are continued.
        signal.signal(signal.SIGTSTP, stop)
        signal_group(group, signal.SIGCONT)

    earlier = signal.getsignal(signal.SIGTSTP)
    signal.signal(signal.SIGTSTP, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTSTP, earlier)


def signal_group(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # It has ended, or is another user's.
        os.killpg(group, number)
