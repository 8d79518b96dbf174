# cython: cdivision=True
"""Plays as `skyline` does, for a well of any width and pieces of up to 7 by 7, but more slowly.

Its twin is twins/skyline.py too. The columns fall into seven groups, as they fall into four in
columns.pxd. There are too many moves for a vector to look up. So each code has an *entry* of 16
bytes, and every step transposes the entries of its lanes into 16 vectors.

Nothing sinks here, and no checkpoint is written. A game is given up once its height reaches 255.
"""

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tetrisbatch._engine.lanes import vectors as v
from cython.cimports.tetrisbatch._engine.lanes import watch as w
from cython.cimports.tetrisbatch._engine.lanes.batch import MOST_LANES, Batch, Layout
from cython.cimports.tetrisbatch._engine.lanes.entry import (
    BOTTOMS,
    COLUMN,
    ENTRY_SIZE,
    GOES_ON,
    GROUPS,
    TOPS,
)
from cython.cimports.tetrisbatch._engine.lanes.kernel import Kernel
from cython.cimports.tetrisbatch._engine.lanes.transpose import load_transposed
from cython.cimports.tetrisbatch._engine.lanes.vectors import Bytes
from cython.cimports.tetrisbatch._engine.table import (
    COLUMNS,
    LAST,
    PLANE,
    Index,
    MovePointer,
    MoveTable,
    Text,
)

Games = cython.struct(
    tops=Bytes[COLUMNS],
    height=Bytes,
    watch=w.Watch,
    is_touched=Bytes[COLUMNS],  # Is this the column of its group that the current piece may touch?
    grounds=Bytes[GROUPS],  # These are the tops of those columns.
)


@cython.final
@cython.cclass
class Broad(Kernel):
    memory: bytearray
    entries: cython.p_uchar  # They are listed by a code's two bytes, with or without LAST.
    width: cython.int

    @staticmethod
    def accepts(table: MoveTable) -> bool:
        return max(table.widest_piece, table.tallest_piece) <= GROUPS

    def __init__(self, table: MoveTable) -> None:
        self.layout = Layout(lanes=v.SIZE, lane_size=1, gave_up_from=255)
        self.least_cost = 0.3
        self.width = table.width
        codes: Index = table.numbers + LAST
        self.memory = bytearray(ENTRY_SIZE * codes)
        self.entries = self.memory
        code: Index
        for code in range(codes):  # Each starts as no move.
            entry: cython.p_uchar = self.entries + ENTRY_SIZE * code
            memset(entry + BOTTOMS, 255, GROUPS)
            entry[GOES_ON] = 0 if code & LAST else 255

    @cython.cfunc
    @cython.exceptval(check=False)
    def learn(self, number: cython.int, move: MovePointer) -> cython.void:
        code: cython.int
        x: cython.int
        for code in (number, number + LAST):
            entry: cython.p_uchar = self.entries + ENTRY_SIZE * code
            entry[COLUMN] = move.column
            for x in range(move.width):
                group: cython.int = (move.column + x) % GROUPS
                entry[BOTTOMS + group] = move.bottoms[x]
                entry[TOPS + group] = move.tops[x]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, batch: Batch) -> cython.void:
        sources = cython.declare(Text[MOST_LANES])
        entry = cython.declare(Bytes[ENTRY_SIZE])
        games_storage = cython.declare(Games)
        games: cython.pointer[Games] = cython.address(games_storage)
        memset(games, 0, cython.sizeof(Games))
        entries: Text = self.entries
        width: cython.int = self.width
        step: Index
        lane: cython.int
        for step in range(batch.steps):
            for lane in range(v.SIZE):
                code: Text = batch.slices[lane] + step
                sources[lane] = entries + ENTRY_SIZE * (code[0] | code[PLANE] << 8)
            load_transposed(sources, 0, entry)

            landing: Bytes = _find_landing(games, width, entry)
            _note_holes(games, entry, landing)
            lowest_top: Bytes = _raise_tops(games, width, entry, landing)
            gives_up: Bytes = w.may_be_full(games.watch, lowest_top)
            v.store(batch.heights + step * v.SIZE, games.height | gives_up)
            games.height &= entry[GOES_ON]
            games.watch = w.restart(games.watch, entry[GOES_ON])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _find_landing(
    games: cython.pointer[Games], width: cython.int, entry: cython.pointer[Bytes]
) -> Bytes:
    """Fetch the grounds under each lane's piece, and return the row in which it lands."""
    landing: Bytes = v.splat(0)
    group: cython.int
    for group in range(GROUPS):
        ground: Bytes = v.splat(0)
        distance: Bytes = v.splat(group) - entry[COLUMN]  # It wraps around left of the piece.
        x: cython.int = group
        while x < width:
            games.is_touched[x] = v.at_most(distance, v.splat(GROUPS - 1))
            ground |= games.tops[x] & games.is_touched[x]
            distance += v.splat(GROUPS)
            x += GROUPS
        games.grounds[group] = ground
        landing = v.max(landing, v.saturating_sub(ground, entry[BOTTOMS + group]))
    return landing


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _note_holes(
    games: cython.pointer[Games], entry: cython.pointer[Bytes], landing: Bytes
) -> cython.void:
    lowest_ground: Bytes = v.splat(255)
    overhang: Bytes = v.splat(0)  # So many rows from the landing up have a hole.
    group: cython.int
    for group in range(GROUPS):
        is_absent: Bytes = v.is_byte(entry[TOPS + group], 0)
        ground: Bytes = games.grounds[group] | is_absent
        lowest_ground = v.min(lowest_ground, ground)
        overhang = v.max(overhang, entry[BOTTOMS + group] & v.at_most(ground, landing))
    games.watch = w.note_holes(games.watch, lowest_ground, landing + overhang)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _raise_tops(
    games: cython.pointer[Games], width: cython.int, entry: cython.pointer[Bytes], landing: Bytes
) -> Bytes:
    """Put each piece down, and return the lowest top. Then empty the well if its game is over."""
    lowest_top: Bytes = v.splat(255)
    group: cython.int
    for group in range(GROUPS):
        is_absent: Bytes = v.is_byte(entry[TOPS + group], 0)
        piece_top: Bytes = v.saturating_add(landing, entry[TOPS + group]) & ~is_absent
        games.height = v.max(games.height, piece_top)
        x: cython.int = group
        while x < width:
            top: Bytes = v.max(games.tops[x], piece_top & games.is_touched[x])
            lowest_top = v.min(lowest_top, top)
            games.tops[x] = top & entry[GOES_ON]
            x += GROUPS
    return lowest_top
