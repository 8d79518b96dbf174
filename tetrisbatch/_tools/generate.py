# cython: boundscheck=False, wraparound=False, cdivision=True
"""Seeded games of the standard rules, for tests and benchmarks."""

from collections.abc import Iterator

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tetrisbatch._engine.table import Index, Move, MovePointer, MoveTable

from tetrisbatch._rules.rules import Rules, legal_moves

BLOCK_SIZE = 1 << 20  # This many bytes, or moves of a tower, are yielded at a time.
MOVES_A_LINE = {"random": (1, 100), "short": (1, 10), "played": (20, 200)}
PAVINGS = cython.declare(
    cython.int, 1 << 14
)  # So many are kept and reused, as finding one is slow.


def generate(kind: str, size: int, seed: int) -> Iterator[bytes]:
    """Yield about `size` bytes that end in a newline."""
    writer = _MoveWriter(seed)
    if kind in MOVES_A_LINE:
        fewest, most = MOVES_A_LINE[kind]
        while size > 0:
            text = writer.lines(min(size, BLOCK_SIZE), fewest, most, kind == "played")
            size -= len(text)
            yield text
        return
    moves = size // 3
    if kind == "tower":  # The stack grows without bound.
        for done in range(0, moves, BLOCK_SIZE):
            yield writer.stray_moves(min(BLOCK_SIZE, moves - done))
    else:
        for pattern, times in _patterns(moves)[kind]:
            for done in range(0, times, 1 << 16):
                yield pattern * min(1 << 16, times - done)
    yield b"T0\n"


def _patterns(moves: int) -> dict[str, list[tuple[bytes, int]]]:
    piles = b"Q0,Q2,Q4,Q6,"
    return {
        # The stack stays low.
        "steady": [(piles + b"Q8,", moves // 5)],
        # Four tall piles, then a fifth that clears them from the bottom.
        "floor": [(piles, moves // 5), (b"Q8,", moves // 5 - 3)],
        # A deep well is covered and uncovered, again and again.
        "lid": [(piles, moves // 8), (b"I6,I0,Q4,I6,I0,", moves // 10)],
        # Clears alternate between the bottom and the top of a tall stack.
        "seesaw": [(piles, moves // 8), (b"Q8,I6,I0,Q4,I6,I0,", moves // 12)],
    }


@cython.final
@cython.cclass
class _MoveWriter:
    """A seeded source of moves. A *paving* fills rows exactly, and a *stray* move is random."""

    table: MoveTable
    state: cython.ulonglong
    letters: cython.uchar[7]
    moves: MovePointer[112]  # Each piece has 16 entries, by column.
    no_move: Move
    pavings: cython.char[1048576]  # Each is a string in 64 bytes, and empty until first needed.

    def __init__(self, seed: int) -> None:
        rules = Rules()
        self.table = MoveTable(rules)
        self.state = seed
        for piece, letter in enumerate(rules.pieces):
            self.letters[piece] = ord(letter)
        for number, ((letter, column, _), _) in enumerate(legal_moves(rules)):
            piece = list(rules.pieces).index(letter)
            self.moves[16 * piece + column] = self.table.moves + cython.cast(cython.int, number)

    def stray_moves(self, count: Index) -> bytes:
        text = bytearray(3 * count)
        start: cython.p_char = text
        index: Index
        for index in range(count):
            self.write_stray(start + 3 * index)
        return bytes(text)

    def lines(self, size: Index, fewest: cython.int, most: cython.int, paved: cython.bint) -> bytes:
        text = bytearray(size + 3 * most)
        start: cython.p_char = text
        cursor: cython.p_char = start
        while cursor - start < size:
            paving: cython.p_char = b""
            for _ in range(fewest + self.below(most - fewest + 1)):
                if paved and not paving[0]:
                    paving = self.any_paving()
                if paved:
                    self.write_or_slip(cursor, paving)
                    paving += 3
                else:
                    self.write_stray(cursor)
                cursor += 3
            (cursor - 1)[0] = ord("\n")
        return start[: cursor - start]

    @cython.cfunc
    @cython.exceptval(check=False)
    def below(self, limit: cython.uint) -> cython.int:
        """Draw a number from 0 to `limit - 1`. Any change here changes every seed's games."""
        self.state = self.state * cython.cast(cython.ulonglong, 6364136223846793005)
        self.state += cython.cast(cython.ulonglong, 1442695040888963407)
        return (self.state >> 32) * limit >> 32

    @cython.cfunc
    @cython.exceptval(check=False)
    def move(self, piece: cython.int, column: cython.int) -> MovePointer:
        """Return the table's entry, whose width is 0 if the piece would stick out."""
        return self.moves[16 * piece + column] or cython.address(self.no_move)

    @cython.cfunc
    @cython.exceptval(check=False)
    def write_stray(self, to: cython.p_char) -> cython.void:
        piece: cython.int = self.below(7)
        column: cython.int = self.below(11 - self.move(piece, 0).width)
        to[0], to[1], to[2] = self.letters[piece], ord("0") + column, ord(",")

    @cython.cfunc
    @cython.exceptval(check=False)
    def write_or_slip(self, to: cython.p_char, move: cython.p_char) -> cython.void:
        """Copy a move, but once in 200 times write a stray one."""
        roll: cython.int = self.below(200)
        if roll:
            memcpy(to, move, 3)
        else:
            self.write_stray(to)

    @cython.cfunc
    @cython.exceptval(check=False)
    def any_paving(self) -> cython.p_char:
        """Return moves that fill 4, 6 or 8 rows exactly."""
        pick: cython.int = self.below(PAVINGS)
        paving: cython.p_char = self.pavings + 64 * pick
        if not paving[0]:
            heights = cython.declare(Index[10])
            memset(heights, 0, cython.sizeof(heights))
            self.pave(heights, 4 + 2 * (pick % 3), paving)
        return paving

    @cython.cfunc
    @cython.exceptval(check=False)
    def pave(self, heights: cython.pointer[Index], top: Index, to: cython.p_char) -> cython.bint:
        """Fill the lowest gap with each piece in a random order, and backtrack."""
        gap: cython.int = 0
        x: cython.int
        for x in range(10):
            gap = x if heights[x] < heights[gap] else gap
        if heights[gap] == top:
            return True
        after = cython.declare(Index[10])
        piece: cython.int = self.below(7)
        step: cython.int = 1 + self.below(6)
        for _ in range(7):
            # The lowest cell of a piece such as T is in its second column.
            column: cython.int = gap - 1 if self.move(piece, 0).bottoms[0] else gap
            move: MovePointer = self.move(piece, max(column, 0))
            fits: cython.bint = column >= 0 and move.width > 0
            memcpy(after, heights, cython.sizeof(after))
            if fits:
                for x in range(move.width):
                    after[column + x] = heights[gap] + move.tops[x]
                    fits &= heights[column + x] == heights[gap] + move.bottoms[x]
                    fits &= after[column + x] <= top
            to[0], to[1], to[2] = self.letters[piece], ord("0") + column, ord(",")
            if fits:
                is_paved: cython.bint = self.pave(after, top, to + 3)
                if is_paved:
                    return True
            piece = (piece + step) % 7
        return False
