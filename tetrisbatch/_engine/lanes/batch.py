# cython: boundscheck=False, wraparound=False, cdivision=True
"""Holds one block's codes, cuts them into a slice for each lane, and reads the lanes' results.

With three lanes, and `;` for a code that ends its line, a batch might look like this:

    codes     a b c; d e; f g h; i; j k l m;

    step      0  1  2  3  4
    lane 0    a  b  c; d  e;
    lane 1    f  g  h; i;
    lane 2    j  k  l  m;

A kernel plays one column of that table in each step, and writes every lane's height after it. So
a game's height is the one that was written at its last code.
"""

from collections.abc import Iterator

import cython
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tetrisbatch._engine.lanes.batch import (
    CHECKPOINT_VECTORS,
    LARGEST_BLOCK,
    MOST_LANES,
    NO_LINE_END,
    STRIDE,
    Layout,
)
from cython.cimports.tetrisbatch._engine.records import Records
from cython.cimports.tetrisbatch._engine.table import LAST, PLANE, Index, Text, number_of, zeros

MOST_CODES = cython.declare(Index, LARGEST_BLOCK)  # Each byte may be a blank line.
# `cut` may double a slice, and a kernel plays whole strides.
MOST_LANE_STEPS = cython.declare(Index, 2 * MOST_CODES + 2 * STRIDE * MOST_LANES)
WIDEST_LANE = cython.declare(Index, 4)
SPARE_LINE_ENDS = cython.declare(Index, 64)  # A scanner writes a few beyond the last.


class Batch:
    def __init__(self) -> None:
        self.codes = cython.cast(cython.p_uchar, zeros(2 * PLANE))
        self.line_ends = cython.cast(
            cython.p_int, zeros((MOST_CODES + SPARE_LINE_ENDS) * cython.sizeof(cython.int))
        )
        self.heights = cython.cast(cython.p_uchar, zeros(MOST_LANE_STEPS * WIDEST_LANE))
        self.cleared = cython.cast(cython.p_uchar, zeros(MOST_LANE_STEPS * WIDEST_LANE))
        self.checkpoints = cython.cast(
            cython.p_uchar, zeros(MOST_LANE_STEPS // STRIDE * CHECKPOINT_VECTORS)
        )

    def __dealloc__(self) -> None:
        free(self.codes)
        free(self.line_ends)
        free(self.heights)
        free(self.cleared)
        free(self.checkpoints)

    def empty(self) -> cython.void:
        self.count = self.lines = 0

    def add_line(self, codes: Text, count: Index) -> cython.void:
        """Copy in a line of another batch, whose moves are numbered below LAST."""
        memcpy(self.codes + self.count, codes, count)
        self.count += count
        self.line_ends[self.lines] = self.count
        self.lines += 1
        self.line_ends[self.lines] = NO_LINE_END
        self.has_bare_ends = True  # Assuming so is safe, and as quick as finding out.

    def count_moves(self, start: Index, stop: Index) -> Index:
        """Count the moves among these codes of one line, whose last may only end the line."""
        return stop - start - (1 if self.codes[stop - 1] == LAST else 0)

    def cut(self, layout: Layout) -> cython.void:
        """Cut the codes into equal slices, but let each finish its line if that ends soon.

        Every lane plays as many steps as the longest slice has. What it reads beyond its own slice
        does no harm, as nobody looks at those results.
        """
        self.layout = layout
        self.slices[0] = self.codes
        self.steps = 0
        self.next_line_end = self.line_ends
        # With fewer lines than lanes, most slices must start in mid-line anyway.
        soon: Index = self.count // layout.lanes if self.lines >= layout.lanes else 0
        lane: Index
        for lane in range(layout.lanes):
            equal_cut: Index = self.count * (lane + 1) // layout.lanes
            line_end: Index = _first_line_end_from(self, equal_cut)
            cut: Index = line_end if line_end <= equal_cut + soon else equal_cut
            self.slices[lane + 1] = self.codes + cut
            self.steps = max(self.steps, self.slices[lane + 1] - self.slices[lane])

    def record_games(
        self, lane: Index, start: Index, records: Records, needs_peak: cython.bint
    ) -> Index:
        """Record a lane's games from the code at `start` on, and return where the next one starts.

        This stops at a game on which the lane gave up, or which goes on beyond its slice.
        `records` must have room.
        """
        row: Index = records.count
        if self.layout.lane_size == 1:
            games: Index = _copy_heights(self, lane, records.height + row, 1)
            memset(records.cleared + row, 0, games * cython.sizeof(Index))
        else:
            games = _copy_heights(self, lane, records.height + row, 2)
            _copy_cleared(self, lane, records.cleared + row, games)
        if games == 0:
            return start
        _copy_moves(self, start, records.moves + row, games)
        if needs_peak and self.layout.lane_size == 1:  # With no clear, a game ends at its peak.
            memcpy(records.peak + row, records.height + row, games * cython.sizeof(Index))
        elif needs_peak:
            _find_peaks(self, lane, start, records.peak + row, games)
        records.count += games
        self.games_recorded += games
        self.next_line_end += games
        return (self.next_line_end - 1)[0]

    def trace(self, lane: Index) -> Iterator[tuple[int, bool, int | None, int]]:
        """Tell what a lane did in each step, so that a test can hold it equal to its twin.

        A step is the move's number, whether it ends its line, the height, and the rows cleared.
        The height is None if the lane has given up.
        """
        size: Index = min(self.layout.lane_size, 2)
        for place in range(self.slices[lane] - self.codes, self.slices[lane + 1] - self.codes):
            offset: Index = _offset(self, lane, place)
            height = _figure(self.heights + offset, size)
            yield (
                number_of(self.codes + cython.cast(Index, place)),
                self.codes[place] >= LAST,
                height if height < self.layout.gave_up_from else None,
                _figure(self.cleared + offset, size) if size == 2 else 0,
            )


@cython.cfunc
@cython.exceptval(check=False)
def _first_line_end_from(batch: Batch, place: Index) -> Index:
    """Return the first line end that is not before this place, which is found by bisection."""
    first: Index = 0
    candidates: Index = batch.lines + 1
    while candidates > 1:
        half: Index = candidates // 2
        first += half if batch.line_ends[first + half - 1] < place else 0
        candidates -= half
    return batch.line_ends[first]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _offset(batch: Batch, lane: Index, place: Index) -> Index:
    """Return where a lane's figure for the code at this place lies, in `heights` or `cleared`."""
    step: Index = batch.codes + place - batch.slices[lane]
    return (step * batch.layout.lanes + lane) * batch.layout.lane_size


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _figure(place: Text, size: Index) -> Index:
    """Read a height, or a count of rows cleared, which a kernel wrote in one or two bytes."""
    return place[0] | place[1] << 8 if size == 2 else place[0]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _copy_heights(batch: Batch, lane: Index, to: cython.pointer[Index], size: Index) -> Index:
    """Copy the heights of the games that the lane has finished, and return how many those are."""
    # The batch's fields are read once, as the compiler fears that each store may change them.
    line_ends: cython.p_int = batch.next_line_end
    stop: Index = batch.slices[lane + 1] - batch.codes
    heights: Text = batch.heights
    origin: Index = _offset(batch, lane, -1)  # A line's last code is one place before its end.
    vector_size: Index = batch.layout.lanes * batch.layout.lane_size
    gave_up_from: Index = batch.layout.gave_up_from
    games: Index = 0
    while line_ends[games] <= stop:
        height: Index = _figure(heights + (origin + line_ends[games] * vector_size), size)
        if height >= gave_up_from:
            break
        to[games] = height
        games += 1
    return games


@cython.cfunc
@cython.exceptval(check=False)
def _copy_cleared(
    batch: Batch, lane: Index, to: cython.pointer[Index], games: Index
) -> cython.void:
    game: Index
    for game in range(games):
        to[game] = _figure(batch.cleared + _offset(batch, lane, batch.next_line_end[game] - 1), 2)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _copy_moves(batch: Batch, start: Index, to: cython.pointer[Index], games: Index) -> cython.void:
    line_ends: cython.p_int = batch.next_line_end
    game: Index
    to[0] = line_ends[0] - start
    for game in range(1, games):
        to[game] = cython.cast(cython.uint, line_ends[game] - line_ends[game - 1])
    if batch.has_bare_ends:
        for game in range(games):
            if batch.codes[line_ends[game] - 1] == LAST:
                to[game] -= 1


@cython.cfunc
@cython.exceptval(check=False)
def _find_peaks(
    batch: Batch, lane: Index, start: Index, to: cython.pointer[Index], games: Index
) -> cython.void:
    """Find each game's peak, from its height and its total of rows cleared after each move."""
    game: Index
    place: Index
    for game in range(games):
        peak: Index = 0
        total_before: Index = 0
        for place in range(start, batch.next_line_end[game]):
            offset: Index = _offset(batch, lane, place)
            total: Index = _figure(batch.cleared + offset, 2)
            peak = max(peak, _figure(batch.heights + offset, 2) + total - total_before)
            total_before = total
        to[game] = peak
        start = batch.next_line_end[game]
