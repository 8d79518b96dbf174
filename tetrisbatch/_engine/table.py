"""Every legal move, worked out once from the drawings in the rules."""

import cython
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.tetrisbatch._engine.table import SIDE, Move, MovePointer

from tetrisbatch._rules.rules import Rules, legal_moves
from tetrisbatch._rules.shape import Shape

FAR = 1 << 61  # more than any height


class MoveTable:
    """Two lookups give a move's index in `moves`, or 0 if there is no such move.

    `by_name` takes the letter, the turns and the column. `by_pair` takes the two bytes of a
    short move such as `Q0`, the first as the low byte.
    """

    def __init__(self, rules: Rules) -> None:
        legal = list(legal_moves(rules))
        self.moves = cython.cast(MovePointer, calloc(len(legal) + 1, cython.sizeof(Move)))
        if not self.moves:
            raise MemoryError
        self.width = rules.width
        self.full_row = (1 << rules.width) - 1
        self.rotation = rules.rotation
        self.widest_piece = max([shape.width for _, shape in legal])
        self.tallest_piece = max([shape.height for _, shape in legal])
        for index, ((letter, column, turns), shape) in enumerate(legal, 1):
            _describe(self.moves + cython.cast(cython.int, index), shape, column)
            self.by_name[ord(letter) - ord("A")][turns][column] = index
            if column < 10 and not turns:
                for spelling in (letter, letter.lower()):
                    self.by_pair[ord(spelling) | ord(str(column)) << 8] = index

    def __dealloc__(self) -> None:
        free(self.moves)


@cython.cfunc
def _describe(move: MovePointer, shape: Shape, column: int) -> None:
    move.column, move.width, move.height = column, shape.width, shape.height
    for x in range(SIDE):
        move.bottoms[x], move.tops[x] = FAR, -FAR
    for x, y in shape.cells:
        move.bottoms[x] = min(move.bottoms[x], y)
        move.tops[x] = max(move.tops[x], y + 1)
        move.rows[y] |= 1 << (column + x)
