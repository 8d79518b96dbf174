# cython: boundscheck=False, wraparound=False
"""The format for `stats`: exact totals of some lines, which the parent adds up."""

import heapq
from functools import partial
from typing import NamedTuple

import cython
from cython.cimports.tetrisbatch._engine.records import BAD, Records
from cython.cimports.tetrisbatch._engine.table import Index

from tetrisbatch._output.format import Format, PlayedLines


class Totals(NamedTuple):
    """These count games alone, and not blank or bad lines."""

    moves: int
    cleared: int
    histogram: dict[int, int]  # It stays small, as n different heights take n² / 2 rows.
    # Each is (height, -row, raw name). The minus sign lets the earlier game win a tie.
    tallest: list[tuple[int, int, bytes]]


def totals_format(top: int) -> Format:
    return Format(partial(TotalsSink, top), output_ratio=0)


@cython.final
@cython.cclass
class TotalsSink:
    top: Index  # So many of the tallest games are kept.
    lines: Index
    moves: Index
    cleared: Index
    low_counts: Index[1024]  # Most heights are low, and an array counts them faster than a dict.
    high_counts: dict[int, int]
    tallest: list[tuple[int, int, bytes]]  # It is a heap, with the lowest first.

    def __init__(self, top: int) -> None:
        self.top = top
        self.high_counts = {}
        self.tallest = []

    @property
    def size(self) -> int:
        return 0  # What it holds does not grow with the input.

    def add(self, lines: PlayedLines) -> None:
        records: Records = lines.records
        heights: cython.pointer[Index] = records.height
        cleared: cython.pointer[Index] = records.cleared
        moves: cython.pointer[Index] = records.moves
        all_cleared: Index = 0
        all_moves: Index = 0
        is_left_out: cython.p_char = lines.is_left_out
        to_beat: Index = self.height_to_beat()
        names: list[bytes] = []
        row: Index
        for row in range(records.count):
            if heights[row] == BAD or is_left_out[row]:
                continue
            height: Index = heights[row]
            all_cleared += cleared[row]
            all_moves += moves[row]
            if height < 1024:
                self.low_counts[height] += 1
            else:
                self.high_counts[height] = self.high_counts.get(height, 0) + 1
            if height > to_beat:
                names = names or lines.names.split(b"\n")
                game = height, -(self.lines + row), names[row] if lines.names else b""
                if len(self.tallest) < self.top:
                    heapq.heappush(self.tallest, game)
                else:
                    heapq.heapreplace(self.tallest, game)
                to_beat = self.height_to_beat()
        self.cleared += all_cleared
        self.moves += all_moves
        self.lines += records.count

    def take(self) -> Totals:
        histogram = self.high_counts
        height: Index
        for height in range(1024):
            if self.low_counts[height]:
                histogram[height] = self.low_counts[height]
                self.low_counts[height] = 0
        taken = Totals(self.moves, self.cleared, histogram, self.tallest)
        self.lines = self.moves = self.cleared = 0
        self.high_counts, self.tallest = {}, []
        return taken

    @cython.cfunc
    def height_to_beat(self) -> Index:
        """Return the height that a game must pass to be among the tallest."""
        if len(self.tallest) < self.top:
            return -1
        return self.tallest[0][0] if self.top else 1 << 62  # With `--top 0`, no game can.
