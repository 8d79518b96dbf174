"""Plays eight runs of games side by side, one move of each in every step.

A game is ten 32-bit columns: a window on the top of its stack, with bit 31 as the lowest row. So
a column's lowest set bit is its top cell, and the AND of the columns is the full rows. When the
stack nears the top of the window, the window slides up and its lowest rows are forgotten. A game
that needs one of those again is marked LOST.
"""

import cython
from cython.cimports.tetrisbatch._engine.avx2 import (
    Lanes,
    any_lane,
    bit_index,
    byte_of,
    every_lane,
    is_zero,
    larger,
    shift_left,
    spread_top_bit,
    store_lanes,
    transpose,
)
from cython.cimports.tetrisbatch._engine.lanes import LANES, WIDTH, Heights
from cython.cimports.tetrisbatch._engine.scanner import LAST
from cython.cimports.tetrisbatch._engine.table import Index, MovePointer, Text


class LanePlayer:
    """Each code has an entry of 16 bytes.

    Bytes 0 to 9 are the piece's share of each column: bits 6, 5 and 4 are its cells from the
    bottom up, and bit 0, 1 or 2 says which is the lowest. Byte 12 is the piece's height. Bytes
    12 to 15, as a word, also have bit 29 set if there is a piece, and bit 31 if the line ends.
    """

    def __init__(self) -> None:
        self.entries[LAST][15] = 0x80

    def learn(self, code: cython.int, move: MovePointer) -> cython.void:
        entry: cython.p_uchar = self.entries[code]
        x: cython.int
        y: cython.int
        for x in range(move.width):
            entry[move.column + x] = 1 << move.bottoms[x]
            for y in range(move.height):
                if move.rows[y] >> (move.column + x) & 1:
                    entry[move.column + x] |= 0x40 >> y
        entry[12] = move.height
        entry[15] = 0x20 | code & LAST

    def play(self, runs: cython.pointer[Text], steps: Index, heights: Heights) -> cython.void:
        """Play `steps` codes of each run. `heights[step * LANES + lane]` gets each height."""
        columns = cython.declare(Lanes[WIDTH])
        shares = cython.declare(Lanes[WIDTH])
        words = cython.declare(Lanes[4])
        entries = cython.declare(Text[LANES])
        height: Lanes = every_lane(0)
        forgotten: Lanes = every_lane(0)  # rows below the window
        lost: Lanes = every_lane(0)
        x: cython.int
        lane: cython.int
        step: Index
        for x in range(WIDTH):
            columns[x] = every_lane(0)

        for step in range(steps):
            for lane in range(LANES):
                entries[lane] = self.entries[runs[lane][step]]
            transpose(entries, words)

            # A product's lowest bit is the sum of its factors': where this column stops the piece.
            stops: Lanes = every_lane(0)
            for x in range(WIDTH):
                shares[x] = byte_of(words[x >> 2], x & 3)
                stops |= columns[x] * shares[x]
            stops = stops >> 3 | 1 << 29  # bit 29: the piece's three rows are the window's lowest
            landing: Lanes = stops & -stops
            lost |= landing & words[3] & ~is_zero(forgotten)
            height = larger(height, forgotten + 29 - bit_index(landing) + (words[3] & 255))

            full: Lanes = ~every_lane(0)
            for x in range(WIDTH):
                columns[x] |= (shares[x] >> 4) * landing
                full &= columns[x]

            while any_lane(full):  # clear the highest run of full rows; a second run is rare
                first: Lanes = full & -full
                run: Lanes = full & ~(full + first)
                count: Lanes = 3 + is_zero(run) + is_zero(run & run << 1) + is_zero(run & run << 2)
                above: Lanes = first - 1
                below: Lanes = ~(above | run)
                for x in range(WIDTH):
                    columns[x] = columns[x] & below | shift_left(columns[x] & above, count)
                height -= count
                full ^= run

            store_lanes(heights + step * LANES, height | lost & 1 << 29)

            # One shift either makes room for the next piece, or empties the well for a new game.
            ended: Lanes = spread_top_bit(words[3])
            slide: Lanes = larger(height - forgotten - 29, every_lane(0))
            for x in range(WIDTH):
                columns[x] = shift_left(columns[x], slide | ended)
            forgotten = (forgotten + slide) & ~ended
            height &= ~ended
            lost &= ~ended
