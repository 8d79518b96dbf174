# cython: boundscheck=False, wraparound=False, cdivision=True
"""Seeded games of the standard rules, for tests and benchmarks.

The kinds "random", "short" and "played" are many games. "tower" is one long game of random moves,
and each kind in `_patterns` is one long game that repeats a few moves.

The rules have 7 pieces and 10 columns, and a move with its comma, such as "Q0,", is 3 bytes.
A seed must give the same bytes in every release, so random numbers must be drawn in the same order.
"""

from collections.abc import Iterator

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tetrisbatch._engine.table import Index, Move, MovePointer, MoveTable

from tetrisbatch._rules.rules import Rules, legal_moves

BLOCK_SIZE = 1 << 20  # This many bytes, or moves of a tower, are yielded at a time.
PATTERNS_A_BLOCK = 1 << 16
MOVES_A_LINE = {"random": (1, 100), "short": (1, 10), "played": (20, 200)}
# So many pavings are kept and reused, as finding one is slow.
PAVINGS = cython.declare(cython.int, 16384)


def generate(kind: str, size: int, seed: int) -> Iterator[bytes]:
    """Yield about `size` bytes that end in a newline."""
    if kind in MOVES_A_LINE:
        return _many_games(kind, size, seed)
    return _one_long_game(kind, size // 3, seed)


def _many_games(kind: str, size: int, seed: int) -> Iterator[bytes]:
    writer = _MoveWriter(seed)
    fewest, most = MOVES_A_LINE[kind]
    while size > 0:
        text = writer.lines(min(size, BLOCK_SIZE), fewest, most, paved=kind == "played")
        size -= len(text)
        yield text


def _one_long_game(kind: str, moves: int, seed: int) -> Iterator[bytes]:
    if kind == "tower":  # The stack grows without bound.
        writer = _MoveWriter(seed)
        for done in range(0, moves, BLOCK_SIZE):
            yield writer.stray_moves(min(BLOCK_SIZE, moves - done))
    else:
        for pattern, times in _patterns(moves)[kind]:
            for done in range(0, times, PATTERNS_A_BLOCK):
                yield pattern * min(PATTERNS_A_BLOCK, times - done)
    yield b"T0\n"  # All the moves so far end in a comma, so one more must end the line.


def _patterns(moves: int) -> dict[str, list[tuple[bytes, int]]]:
    """Return each kind's patterns, and how often to repeat each for about so many moves in all."""
    piles = b"Q0,Q2,Q4,Q6,"
    return {
        # The stack stays low.
        "steady": [(piles + b"Q8,", moves // 5)],
        # Four tall piles, then a fifth that clears them from the bottom, but for six rows.
        "floor": [(piles, moves // 5), (b"Q8,", moves // 5 - 3)],
        # A deep well is covered and uncovered, again and again.
        "lid": [(piles, moves // 8), (b"I6,I0,Q4,I6,I0,", moves // 10)],
        # Clears alternate between the bottom and the top of a tall stack.
        "seesaw": [(piles, moves // 8), (b"Q8,I6,I0,Q4,I6,I0,", moves // 12)],
    }


@cython.final
@cython.cclass
class _MoveWriter:
    """A seeded source of moves.

    A *stray* move is a random one. A *paving* is a series of moves that fills some rows exactly, so
    a well-played game is one paving after another. A piece is known by its number, from 0 to 6.
    """

    table: MoveTable  # It is kept because `moves` points into it.
    state: cython.ulonglong  # This is the state of the random numbers.
    letters: cython.uchar[7]
    moves: MovePointer[70]  # Each piece has one for each column, or NULL where it would stick out.
    no_move: Move  # It is all zeros.
    pavings: cython.char[1048576]  # These are PAVINGS C strings of 64 bytes, empty until needed.

    def __init__(self, seed: int) -> None:
        rules = Rules()
        self.table = MoveTable(rules)
        self.state = seed
        for piece, letter in enumerate(rules.pieces):
            self.letters[piece] = ord(letter)
        for number, ((letter, column, _), _) in enumerate(legal_moves(rules)):
            piece = list(rules.pieces).index(letter)
            self.moves[10 * piece + column] = self.table.moves + cython.cast(cython.int, number)

    def stray_moves(self, count: Index) -> bytes:
        text = bytearray(3 * count)
        start: cython.p_char = text
        index: Index
        for index in range(count):
            self.write_stray(start + 3 * index)
        return bytes(text)

    def lines(self, size: Index, fewest: cython.int, most: cython.int, paved: cython.bint) -> bytes:
        """Return lines of `fewest` to `most` moves, until there are at least `size` bytes."""
        text = bytearray(size + 3 * most)
        start: cython.p_char = text
        cursor: cython.p_char = start
        while cursor - start < size:
            paving: cython.p_char = b""  # This is what remains of the current paving.
            for _ in range(fewest + self.below(most - fewest + 1)):
                if paved:
                    if not paving[0]:
                        paving = self.any_paving()
                    self.write_or_slip(cursor, paving)
                    paving += 3
                else:
                    self.write_stray(cursor)
                cursor += 3
            (cursor - 1)[0] = ord("\n")  # It replaces the last comma.
        return start[: cursor - start]

    @cython.cfunc
    @cython.exceptval(check=False)
    def below(self, limit: cython.uint) -> cython.int:
        """Draw a number from 0 to `limit - 1`."""
        # This is Knuth's linear congruential generator. Its top 32 bits are scaled to the limit.
        self.state = self.state * cython.cast(cython.ulonglong, 6364136223846793005)
        self.state += cython.cast(cython.ulonglong, 1442695040888963407)
        return (self.state >> 32) * limit >> 32

    @cython.cfunc
    @cython.exceptval(check=False)
    def move(self, piece: cython.int, column: cython.int) -> MovePointer:
        """Return the table's entry, whose width is 0 if the piece would stick out."""
        return self.moves[10 * piece + column] or cython.address(self.no_move)

    @cython.cfunc
    @cython.exceptval(check=False)
    def write(self, to: cython.p_char, piece: cython.int, column: cython.int) -> cython.void:
        to[0], to[1], to[2] = self.letters[piece], ord("0") + column, ord(",")

    @cython.cfunc
    @cython.exceptval(check=False)
    def write_stray(self, to: cython.p_char) -> cython.void:
        piece: cython.int = self.below(7)
        last_column: cython.int = 10 - self.move(piece, 0).width
        column: cython.int = self.below(last_column + 1)
        self.write(to, piece, column)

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
        """Write moves that raise every column from `heights` to `top`, and say whether any do.

        Each piece is tried in the lowest gap. It fits if it leaves no hole and stays below `top`.
        """
        gap: cython.int = 0  # This becomes the left-most of the lowest columns.
        x: cython.int
        for x in range(10):
            gap = x if heights[x] < heights[gap] else gap
        if heights[gap] == top:
            return True
        after = cython.declare(Index[10])  # These are the heights once the piece has landed.
        piece: cython.int = self.below(7)
        step: cython.int = 1 + self.below(6)  # As 7 is prime, any step visits every piece.
        for _ in range(7):
            # In its column x, a piece reaches from row bottoms[x] to just below row tops[x].
            # A piece such as T has its lowest cell in its second column, so bottoms[0] is not 0.
            column: cython.int = gap - 1 if self.move(piece, 0).bottoms[0] else gap
            move: MovePointer = self.move(piece, max(column, 0))
            fits: cython.bint = column >= 0 and move.width > 0
            memcpy(after, heights, cython.sizeof(after))
            if fits:
                for x in range(move.width):
                    after[column + x] = heights[gap] + move.tops[x]
                    fits &= heights[column + x] == heights[gap] + move.bottoms[x]
                    fits &= after[column + x] <= top
            if fits:
                self.write(to, piece, column)
                is_paved: cython.bint = self.pave(after, top, to + 3)
                if is_paved:
                    return True
            piece = (piece + step) % 7
        return False
