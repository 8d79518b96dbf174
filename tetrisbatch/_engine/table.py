"""Every legal move, worked out once from the drawings in the rules."""

import cython
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.tetrisbatch._engine.table import SIDE, Move, MovePointer

from tetrisbatch._rules.rules import Rules, legal_moves
from tetrisbatch._rules.shape import Shape

FAR = 1 << 61  # more than any height


class MoveTable:
    """`by_name[letter][turns][column]` is a move's index in `moves`, or 0 if there is none.

    `by_pair` serves `short_move` in table.pxd.
    """

    def __init__(self, rules: Rules) -> None:
        legal = list(legal_moves(rules))
        self.moves = cython.cast(MovePointer, calloc(len(legal) + 1, cython.sizeof(Move)))
        self.by_pair = cython.cast(
            cython.pointer[MovePointer], calloc(1 << 16, cython.sizeof(MovePointer))
        )
        if not (self.moves and self.by_pair):
            raise MemoryError
        self.width = rules.width
        self.full_row = (1 << rules.width) - 1
        self.rotation = rules.rotation
        self.widest_piece = max([shape.width for _, shape in legal])
        self.tallest_piece = max([shape.height for _, shape in legal])
        for index, ((letter, column, turns), shape) in enumerate(legal, 1):
            move: MovePointer = self.moves + cython.cast(cython.int, index)
            _describe(move, shape, column)
            self.by_name[ord(letter) - ord("A")][turns][column] = index
            if column < 10 and not turns:
                for spelling in (letter, letter.lower()):
                    self.by_pair[ord(spelling) | ord(str(column)) << 8] = move

    def __dealloc__(self) -> None:
        free(self.moves)
        free(self.by_pair)


@cython.cfunc
def _describe(move: MovePointer, shape: Shape, column: int) -> None:
    move.column, move.width, move.height = column, shape.width, shape.height
    for x in range(SIDE):
        move.bottoms[x], move.tops[x] = FAR, -FAR
    for x, y in shape.cells:
        move.bottoms[x] = min(move.bottoms[x], y)
        move.tops[x] = max(move.tops[x], y + 1)
        move.rows[y] |= 1 << (column + x)
