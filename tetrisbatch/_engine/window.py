"""Plays 8 games at once, clears and all.

A game is ten 32-bit columns: a window on the top of its stack, with bit 31 as the lowest row. So
a column's lowest set bit is its top cell, and the AND of the columns is the full rows. When the
stack nears the top of the window, the window slides up and its lowest rows are forgotten. A game
is lost if it needs one of those again, or if one move both clears a row and slides the window.
"""

import cython
from cython.cimports.tetrisbatch._engine.avx2 import (
    Bytes,
    Words,
    as_bytes,
    bit_index,
    byte_of,
    every_word,
    is_zero,
    larger,
    load_halves,
    shift_left,
    spread_top_bit,
    store,
    transpose_words,
)
from cython.cimports.tetrisbatch._engine.lanes import VECTOR, WIDTH, LanePlayer
from cython.cimports.tetrisbatch._engine.scanner import LAST
from cython.cimports.tetrisbatch._engine.table import Index, MovePointer


class WindowPlayer(LanePlayer):
    """Each code has an entry of four words.

    Bytes 0 to 9 are the piece's share of each column: bits 6, 5 and 4 are its cells from the
    bottom up, and bit 0 or 1 says which is the lowest. The last word has the piece's height in its
    low byte, bit 29 set if there is a piece, and bit 31 if the line ends.
    """

    def __init__(self) -> None:
        super().__init__(lanes=8, lost_from=1 << 29, most_lost=0.65)
        self.entries[LAST][15] = LAST

    def learn(self, piece: cython.int, move: MovePointer) -> cython.void:
        ending: cython.int
        x: cython.int
        y: cython.int
        for ending in range(2):
            entry: cython.p_uchar = self.entries[ending * LAST + 16 * piece + move.column]
            for x in range(move.width):
                entry[move.column + x] = 1 << move.bottoms[x]
                for y in range(move.bottoms[x], move.tops[x]):
                    entry[move.column + x] |= 0x40 >> y
            entry[12] = move.height
            entry[15] = ending * LAST | 0x20

    def play(self, heights: cython.p_uchar) -> cython.void:
        columns = cython.declare(Words[WIDTH])
        shares = cython.declare(Words[WIDTH])
        entries = cython.declare(Bytes[4])
        words = cython.declare(Words[4])
        height: Words = every_word(0)
        forgotten: Words = every_word(0)  # rows below the window
        lost: Words = every_word(0)  # in bit 29
        x: cython.int
        step: Index
        for x in range(WIDTH):
            columns[x] = every_word(0)

        for step in range(self.steps):
            for x in range(4):
                entries[x] = load_halves(
                    self.entries[self.runs[x][step]], self.entries[self.runs[x + 4][step]]
                )
            transpose_words(entries, words)

            # A product's lowest bit is the sum of its factors': where this column stops the piece.
            stops: Words = every_word(0)
            for x in range(WIDTH):
                shares[x] = byte_of(words[x >> 2], x & 3)
                stops |= columns[x] * shares[x]
            stops = stops >> 3 | 1 << 29  # bit 29: the piece's three rows are the window's lowest
            landing: Words = stops & -stops
            lost |= landing & words[3] & ~is_zero(forgotten)
            height = larger(height, forgotten + 29 - bit_index(landing) + (words[3] & 255))

            full: Words = ~every_word(0)
            for x in range(WIDTH):
                columns[x] |= (shares[x] >> 4) * landing
                full &= columns[x]
            highest: Words = full & -full
            # At most two rows are full, and they touch: L and J leave a gap beside their stem.
            cleared: Words = 2 + is_zero(full) + is_zero(full ^ highest)
            height -= cleared
            store(heights + step * VECTOR, as_bytes(height | lost & 1 << 29))

            # One masked shift clears rows, or slides the window up, or empties it for a new game.
            ended: Words = spread_top_bit(words[3])
            slide: Words = larger(height - forgotten - 29, every_word(0))
            lost |= ~(is_zero(slide) | is_zero(full))
            above: Words = highest - 1
            below: Words = ~(above | full | ended)
            shift: Words = cleared | slide | ended
            for x in range(WIDTH):
                columns[x] = columns[x] & below | shift_left(columns[x] & above, shift)
            forgotten = (forgotten + slide) & ~ended
            height &= ~ended
            lost &= ~ended
