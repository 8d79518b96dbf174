"""Writes puzzles as the strict reader wants them, for `generate`, `check` and the tests."""

import random
from collections.abc import Iterable, Sequence

from tetrisbatch._rules.rules import Rules, legal_moves
from tetrisbatch._rules.shape import Cell
from tetrisbatch.fillit._reader import FRAME

# These are the 19 tetrominoes: the game's seven pieces, turned every way.
SHAPES = sorted({tuple(sorted(shape.cells)) for _, shape in legal_moves(Rules(rotation=True))})


def puzzle(pieces: Iterable[str]) -> str:
    """Put an empty line between pieces that `framed` has drawn."""
    return "\n".join(pieces)


def random_puzzle(pieces: int, chance: random.Random) -> str:
    return puzzle([framed(chance.choice(SHAPES), chance) for _ in range(pieces)])


def framed(shape: Sequence[Cell], chance: random.Random | None = None) -> str:
    """Draw the shape at the top left of its frame, or by chance anywhere in it."""
    left, top = 0, 0
    if chance is not None:
        left = chance.randrange(FRAME - max(x for x, _ in shape))
        top = chance.randrange(FRAME - max(y for _, y in shape))
    return "".join(
        "".join("#" if (x - left, y - top) in shape else "." for x in range(FRAME)) + "\n"
        for y in range(FRAME)
    )
