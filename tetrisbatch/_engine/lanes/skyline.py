# cython: cdivision=True
"""Plays a game in each byte of a vector, as ten column tops. Read twins/skyline.py first.

A byte cannot count far. So after each *stride* of 16 steps the stack *sinks*: the rows below its
lowest top are taken off every figure, and added to `sunk`. That sum stops at 255, and a game whose
height comes near it is given up. The lane plays on all the same, and leaves checkpoints for the
guide.
"""

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tetrisbatch._engine.lanes import vectors as v
from cython.cimports.tetrisbatch._engine.lanes import watch as w
from cython.cimports.tetrisbatch._engine.lanes.batch import (
    CHECKPOINT_VECTORS,
    RISE,
    STRIDE,
    WIDTH,
    Batch,
    Layout,
)
from cython.cimports.tetrisbatch._engine.lanes.columns import (
    GROUPS,
    Moves,
    decode,
    fetch,
    group_of,
    put_back,
    table_index,
)
from cython.cimports.tetrisbatch._engine.lanes.kernel import Kernel
from cython.cimports.tetrisbatch._engine.lanes.transpose import load_transposed
from cython.cimports.tetrisbatch._engine.lanes.vectors import Bytes, Table
from cython.cimports.tetrisbatch._engine.table import Index, MovePointer, MoveTable

Games = cython.struct(tops=Bytes[WIDTH], height=Bytes, watch=w.Watch, sunk=Bytes)


@cython.final
@cython.cclass
class Skyline(Kernel):
    # For each group of columns, these describe the piece's column in it, by its `table_index`. They
    # hold 255 if the piece has none there, which saturating arithmetic then turns into 0.
    bottoms: Table[GROUPS]  # Its lowest cell is in this row of the piece: 0, or 1 if it overhangs.
    dips: Table[GROUPS]  # Its top is so far below the top of a piece of three rows.

    @staticmethod
    def accepts(table: MoveTable) -> bool:
        return table.is_like_standard

    def __init__(self, table: MoveTable) -> None:
        # Near 255, `_drop` may have pressed a piece down.
        self.layout = Layout(lanes=v.SIZE, lane_size=1, gave_up_from=250)
        self.least_cost = 0.07
        self.writes_checkpoints = True
        memset(self.bottoms, 255, cython.sizeof(self.bottoms))
        memset(self.dips, 255, cython.sizeof(self.dips))

    @cython.cfunc
    @cython.exceptval(check=False)
    def learn(self, number: cython.int, move: MovePointer) -> cython.void:
        x: cython.int
        for x in range(move.width):
            group: cython.int = group_of(move.column + x)
            self.bottoms[group][table_index(number)] = move.bottoms[x]
            self.dips[group][table_index(number)] = 3 - move.tops[x]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, batch: Batch) -> cython.void:
        codes = cython.declare(Bytes[STRIDE])
        moves_storage = cython.declare(Moves)
        games_storage = cython.declare(Games)
        moves: cython.pointer[Moves] = cython.address(moves_storage)
        games: cython.pointer[Games] = cython.address(games_storage)
        memset(games, 0, cython.sizeof(Games))
        safe_height: Bytes = v.splat(self.layout.gave_up_from - 3 * STRIDE)
        heights: cython.p_uchar = batch.heights
        checkpoint: cython.p_uchar = batch.checkpoints
        stride: Index
        step: cython.int
        x: cython.int
        for stride in range((batch.steps + STRIDE - 1) // STRIDE):
            load_transposed(batch.slices, stride * STRIDE, codes)
            for x in range(WIDTH):
                v.store(checkpoint + x * v.SIZE, games.tops[x])
            # A stride in which the stack can outgrow its bytes counts as one that may clear.
            may_clear: Bytes = ~v.at_most(games.height, safe_height)

            for step in range(STRIDE):
                decode(codes[step], moves)
                self._drop(games, moves)
                gives_up: Bytes = w.may_be_full(games.watch, _lowest(games.tops))
                may_clear |= gives_up
                v.store(heights, v.saturating_add(games.sunk, games.height) | gives_up)
                heights += v.SIZE
                _restart(games, moves.goes_on)

            rise: Bytes = _lowest(games.tops)
            v.store(checkpoint + RISE * v.SIZE, rise | may_clear)  # A set mask is MAY_CLEAR.
            checkpoint += CHECKPOINT_VECTORS * v.SIZE
            _sink(games, rise)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _drop(self, games: cython.pointer[Games], moves: cython.pointer[Moves]) -> cython.void:
        """Drop each lane's piece."""
        grounds = cython.declare(Bytes[GROUPS])  # These are the tops of the columns under it.
        landing: Bytes = v.splat(0)
        lowest_ground: Bytes = v.splat(255)
        lowest_overhung: Bytes = v.splat(255)  # It is the lowest ground under an overhang.
        group: cython.int
        for group in range(GROUPS):
            grounds[group] = fetch(games.tops, moves, group)
            bottom: Bytes = v.lookup_32(self.bottoms[group], moves.index)
            landing = v.max(landing, v.saturating_sub(grounds[group], bottom))
            # A bottom of 255 takes a column out of both minima, and one of 0 out of the second.
            lowest_ground = v.min(lowest_ground, v.max(grounds[group], bottom))
            lowest_overhung = v.min(lowest_overhung, grounds[group] | (bottom - 1))

        # A piece that would outgrow the byte is pressed down into the stack. Its game is given up
        # anyway, but the guide still needs the watch to list every row from the lane's height up.
        landing = v.min(landing, v.splat(255 - 3))

        # The rows from the lowest ground up to the landing now have a hole. So has the landing's
        # own row, if an overhang covers it. A mask that is set counts as -1.
        holes_start: Bytes = v.min(lowest_ground, lowest_overhung)
        holes_stop: Bytes = landing - v.at_most(lowest_overhung, landing)
        games.watch = w.note_holes(games.watch, holes_start, holes_stop)

        third_row_top: Bytes = landing + 3
        for group in range(GROUPS):
            top: Bytes = v.saturating_sub(third_row_top, v.lookup_32(self.dips[group], moves.index))
            games.height = v.max(games.height, top)
            put_back(games.tops, moves, group, v.max(grounds[group], top))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _lowest(tops: cython.pointer[Bytes]) -> Bytes:
    lowest: Bytes = v.min(tops[0], tops[1])
    x: cython.int
    for x in range(2, WIDTH, 2):  # Pairs shorten the chain that the result waits for.
        lowest = v.min(lowest, v.min(tops[x], tops[x + 1]))
    return lowest


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _restart(games: cython.pointer[Games], goes_on: Bytes) -> cython.void:
    """Empty the well in the lanes whose game does not go on."""
    x: cython.int
    for x in range(WIDTH):
        games.tops[x] &= goes_on
    games.height &= goes_on
    games.sunk &= goes_on
    games.watch = w.restart(games.watch, goes_on)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _sink(games: cython.pointer[Games], rows: Bytes) -> cython.void:
    """Take off the rows below the lowest top. If one may be full, the game stays given up."""
    games.sunk = v.saturating_add(games.sunk, rows) | w.may_be_full(games.watch, rows)
    games.watch = w.sink(games.watch, rows)
    games.height -= rows
    x: cython.int
    for x in range(WIDTH):
        games.tops[x] -= rows
