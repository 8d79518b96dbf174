"""Finds out whether a Tetris program's memory grows with the number of lines.

The peaks at two sizes cannot tell: a slow program reaches only small sizes, and the heap of a
runtime such as Java's grows for a while, whatever is kept. So one run is given a huge input and is
watched. It need not finish. Growth shows in one of two ways:

- A program that reads everything first holds the input at once, however slowly it plays.
- One that keeps its lines or its answers grows at an even pace, with hardly a rest. A heap rests
  whenever its garbage is reused, and levels off in the end.
"""

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from itertools import pairwise

import psutil

from tetrisbatch._tools.check.program import Program
from tetrisbatch._tools.check.suspension import TICK, waking_time

SHORTEST_GAME = "Q0\n"  # This gives the most lines a second.
GAMES = 43_000_000  # So the input has 129 MB.
HELD_BYTES = 100_000_000  # A program that grows by so much holds most of the input.
PERIODS = 6  # The run is cut into so many, of which the first is left for starting up.
LEAST_GROWTH = 300_000  # Fewer bytes than this in a period may be noise.
MOST_UNEVEN = 4  # At an even pace, no period's growth is so many times another's.
MOST_RESTS = 0.1  # At most this share of the readings are *rests*, no higher than the one before.
LEVEL_SECONDS = 2  # A program that answers, and has not grown for so long, has levelled off.


class Growth(StrEnum):
    AT_ONCE = f"it took {HELD_BYTES // 10**6} MB more for a huge input, before its first answer"
    STEADY = "its memory rose at an even pace for as long as the lines kept coming"


def memory_growth(program: Program, usual_bytes: int, can_warm_up: bool) -> Growth | None:
    """Return the way in which the program's memory grows, if it does.

    `usual_bytes` is its peak on a smaller input. Its pace is judged only if it `can_warm_up`,
    which is to say that it is fast enough for a heap to level off within the time limit.
    """
    gauge = _Gauge(usual_bytes)
    huge_case = SHORTEST_GAME * GAMES
    program.run(huge_case, expected_size=len(huge_case), observer=gauge)
    if gauge.holds_the_input:
        return Growth.AT_ONCE
    return Growth.STEADY if can_warm_up and is_steady(gauge.peaks) else None


def is_steady(peaks: Sequence[int]) -> bool:
    """Say whether readings of the peak rise evenly, with hardly a rest, after the first period."""
    if len(peaks) < 2 * PERIODS:
        return False
    period_ends = [peaks[len(peaks) * period // PERIODS - 1] for period in range(1, PERIODS + 1)]
    rises = [later - earlier for earlier, later in pairwise(period_ends)]
    is_even = min(rises) >= LEAST_GROWTH and max(rises) < MOST_UNEVEN * min(rises)
    judged = peaks[len(peaks) // PERIODS :]
    rests = sum(later == earlier for earlier, later in pairwise(judged))
    return is_even and rests <= MOST_RESTS * len(judged)


class _Gauge:
    """An Observer that reads the program's peak memory at every tick."""

    def __init__(self, usual_bytes: int) -> None:
        self.peaks: list[int] = []
        self.holds_the_input = False
        self._usual_bytes = usual_bytes
        self._most_bytes = psutil.virtual_memory().total // 4  # The machine must not run short.
        self._peak = 0
        self._has_answered = False
        self._next_reading = self._last_rise = waking_time()  # Both are times, in seconds.

    def observe(self, pid: int, printed_bytes: int) -> None:
        now = waking_time()
        if now < self._next_reading:
            return
        self._next_reading = now + TICK
        self._has_answered = printed_bytes > 0
        size = _own_bytes(pid)
        if size > self._peak:
            self._peak, self._last_rise = size, now
        self.peaks.append(self._peak)
        if not self._has_answered and self._peak > self._usual_bytes + HELD_BYTES:
            self.holds_the_input = True

    @property
    def has_seen_enough(self) -> bool:
        is_level = self._has_answered and self._next_reading - self._last_rise > LEVEL_SECONDS
        return self.holds_the_input or is_level or self._peak > self._most_bytes


def _own_bytes(pid: int) -> int:
    """Return the memory of the program's largest process, less any files that it has mapped."""
    sizes = [0]
    with suppress(psutil.Error):  # A process may end at any moment.
        program = psutil.Process(pid)
        for process in program, *program.children(recursive=True):
            memory = process.memory_info()
            mapped = getattr(memory, "shared", 0)  # Only Linux tells this.
            sizes.append(memory.rss - mapped)
    return max(sizes)
