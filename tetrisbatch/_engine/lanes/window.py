# cython: cdivision=True
"""Plays a game in each word of a vector, clears and all. Read twins/window.py first.

This module is compiled twice. `window` has words of 16 bits. `deep_window` has words of 32, so it
gives up on fewer games, but has half as many lanes. A *word* here is such an integer, and not text.

A game is ten columns of one word each, whose highest bit is the window's lowest row. That is upside
down, so that cheap operations do the work:

    x & -x      keeps the lowest bit that is set, which is a column's top cell.
    x * 2**n    moves cells down by n rows. Not every CPU can shift each lane by its own count.
    a & b & …   of all the columns gives the full rows.

For example, let an L fall on a single cell in its left column. These are the highest bits:

    row                    0 1 2 3 4
    the left column        1 0 0 0 0    This is the highest obstacle.
    `third_row`            0 0 0 1 0    It is three rows higher.
    the L's left cells     0 1 1 1 0    They are 0b111 times `third_row`,
    the L's right cell     0 1 0 0 0    and this is 0b100 times it.
"""

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tetrisbatch._engine.lanes import vectors as v
from cython.cimports.tetrisbatch._engine.lanes.batch import (
    MOST_LANES,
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
from cython.cimports.tetrisbatch._engine.lanes.vectors import Bytes, Table, Words
from cython.cimports.tetrisbatch._engine.table import Index, MovePointer, MoveTable, Text

Games = cython.struct(
    columns=Bytes[WIDTH],
    used=Words,  # It has a bit for each row of the window that has a cell.
    forgotten=Words,  # So many rows lie below the window.
    cleared=Words,
    gave_up=Words,  # Only its highest bit counts, which is that of the window's lowest row.
)


@cython.final
@cython.cclass
class Window(Kernel):
    # These describe a piece, by its `table_index`. Its three rows are bits 2, 1 and 0, from the
    # bottom up. `cells` and `lifts` have its column in each group, or 0 if it has none there.
    rows: Table
    cells: Table[GROUPS]
    lifts: Table[GROUPS]  # It is 2 if the column overhangs, as the piece may then sink a row more.
    slides: Table  # It counts the rows in use among the window's top three, by their bits.
    powers_less_one: Table  # Entry n is 2**n - 1.
    heights: Table  # `_height` explains it.

    @staticmethod
    def accepts(table: MoveTable) -> bool:
        """No move may fill its third row, so that two rows clear at most, and those touch.

        A piece cannot fill that row if it leaves a gap there above one of its own cells, as L and
        J do. So it is refused if its third row covers all its columns.
        """
        index: Index
        for index in range(table.count):
            move: MovePointer = table.moves + index
            if move.rows[2] == move.rows[0] | move.rows[1] | move.rows[2]:
                return False
        return table.is_like_standard

    def __init__(self, table: MoveTable) -> None:
        lanes: Index = v.SIZE // v.WORD_SIZE
        self.layout = Layout(lanes, lane_size=v.WORD_SIZE, gave_up_from=0x8000)
        self.least_cost = 0.09 * v.WORD_SIZE
        for rows in range(4):
            self.slides[_lowest_of_three(rows)] = rows
            self.powers_less_one[rows] = 2**rows - 1
        bits = int(v.WORD_BITS)
        for height in range(bits):
            product = int(v.DE_BRUIJN) * 2 ** (bits - height) % 2**bits
            self.heights[product >> (bits - 5)] = height

    @cython.cfunc
    @cython.exceptval(check=False)
    def learn(self, number: cython.int, move: MovePointer) -> cython.void:
        index: cython.int = table_index(number)
        self.rows[index] = _lowest_of_three(move.height)
        x: cython.int
        y: cython.int
        for x in range(move.width):
            group: cython.int = group_of(move.column + x)
            self.lifts[group][index] = 1 << move.bottoms[x]
            for y in range(3):
                if move.rows[y] >> (move.column + x) & 1:
                    self.cells[group][index] |= 0b100 >> y

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, batch: Batch) -> cython.void:
        # Each code is loaded into every byte of its word, so that `decode`'s masks fill the word.
        sources = cython.declare(Text[MOST_LANES])
        byte: cython.int
        for byte in range(v.SIZE):
            sources[byte] = batch.slices[byte // v.WORD_SIZE]
        codes = cython.declare(Bytes[STRIDE])
        moves_storage = cython.declare(Moves)
        games_storage = cython.declare(Games)
        moves: cython.pointer[Moves] = cython.address(moves_storage)
        games: cython.pointer[Games] = cython.address(games_storage)
        memset(games, 0, cython.sizeof(Games))
        heights: cython.p_uchar = batch.heights
        cleared: cython.p_uchar = batch.cleared
        stride: Index
        step: cython.int
        for stride in range((batch.steps + STRIDE - 1) // STRIDE):
            load_transposed(sources, stride * STRIDE, codes)
            for step in range(STRIDE):
                decode(codes[step], moves)
                goes_on: Words = v.as_words(moves.goes_on)
                self._drop(games, moves)
                self._clear_or_slide(games, goes_on)
                gave_up: Words = games.gave_up >> (v.WORD_BITS - 1)
                v.store(heights, v.as_bytes(self._height(games) | gave_up << 15))
                v.store(cleared, v.as_bytes(games.cleared))
                heights += v.SIZE
                cleared += v.SIZE
                games.used &= goes_on
                games.forgotten &= goes_on
                games.cleared &= goes_on
                games.gave_up &= goes_on

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _drop(self, games: cython.pointer[Games], moves: cython.pointer[Moves]) -> cython.void:
        """Drop each lane's piece, as if the floor were just below the window."""
        # Only a word's low byte is looked up. Its other bytes get index 0, whose entries are 0.
        index: Bytes = v.as_bytes(v.as_words(moves.index) & 0xFF)
        grounds = cython.declare(Words[GROUPS])  # These are the columns under the piece.
        obstacles: Words = v.as_words(v.splat(0))
        group: cython.int
        for group in range(GROUPS):
            grounds[group] = v.as_words(fetch(games.columns, moves, group))
            obstacles |= grounds[group] * v.as_words(v.lookup_32(self.lifts[group], index))

        # The piece's third row lies three above the highest obstacle, or else above the floor.
        places: Words = obstacles >> 3 | 1 << (v.WORD_BITS - 3)
        third_row: Words = places & -places
        for group in range(GROUPS):
            cells: Words = v.as_words(v.lookup_32(self.cells[group], index)) * third_row
            put_back(games.columns, moves, group, v.as_bytes(grounds[group] | cells))

        rows: Words = v.as_words(v.lookup_32(self.rows, index)) * third_row
        games.used |= rows
        games.gave_up |= rows & ~v.is_zero(games.forgotten)  # It might have fallen further.

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _clear_or_slide(self, games: cython.pointer[Games], goes_on: Words) -> cython.void:
        """Move rows down: those above the full ones, or all of them to make room at the top.

        The same multiplication empties the columns of a game that does not go on.
        """
        full: Words = v.as_words(games.columns[0])
        x: cython.int
        for x in range(1, WIDTH):
            full &= v.as_words(games.columns[x])
        has_none: Words = v.is_zero(full)
        has_at_most_one: Words = v.is_zero(full & (full - 1))
        cleared: Words = 2 + has_none + has_at_most_one  # A mask that is set counts as -1.
        slide: Words = _lookup(self.slides, games.used & 0b111) & has_none

        factor: Words = _lookup(self.powers_less_one, cleared + slide) + 1
        staying: Words = ~(full | (full - 1)) & goes_on  # These are the rows below the full ones.
        moving: Words = (full - 1) & ~full & goes_on  # These are the rows above, or else all.
        for x in range(WIDTH):
            column: Words = v.as_words(games.columns[x])
            games.columns[x] = v.as_bytes(column & staying | (column & moving) * factor)

        games.used *= factor
        games.cleared += cleared
        games.forgotten += slide
        # Give up if the third row from the top is in use, or if the height outgrows 15 bits.
        games.gave_up |= games.used << (v.WORD_BITS - 3) | games.forgotten << (v.WORD_BITS - 16)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _height(self, games: cython.pointer[Games]) -> Words:
        """Count the rows, by finding the place of the top one's bit, as vectors.pxd explains."""
        top_row: Words = -games.used  # The used rows have no gap, so this is their lowest bit.
        index: Words = top_row * v.DE_BRUIJN >> (v.WORD_BITS - 5)
        return games.forgotten + v.as_words(v.lookup_32(self.heights, v.as_bytes(index)))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _lookup(table: Text, indices: Words) -> Words:
    """Look up numbers below 16, in a table that starts with 0."""
    return v.as_words(v.shuffle(v.load_repeated(table), v.as_bytes(indices)))


@cython.cfunc
@cython.exceptval(check=False)
def _lowest_of_three(rows: cython.int) -> cython.int:
    """Return the bits of the lowest so many of three rows."""
    return 0b111000 >> rows & 0b111
