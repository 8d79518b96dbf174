"""A piece's cells, taken from its drawing."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

from tetrisbatch._errors import InputError, printable

Cell = tuple[int, int]  # A cell is an (x, y), with y counted upwards.
LARGEST_SIDE = 8


class Shape:
    """The cells of a piece in one of its turns, moved to touch the left edge and the floor."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        xs, ys = zip(*cells, strict=True)
        left, bottom = min(xs), min(ys)
        self.cells = frozenset((x - left, y - bottom) for x, y in zip(xs, ys, strict=True))
        self.width = max(xs) - left + 1
        self.height = max(ys) - bottom + 1

    @cached_property
    def underside(self) -> list[Cell]:
        """The cells that have no other directly below them. Only these can stop a fall."""
        return [(x, y) for x, y in self.cells if (x, y - 1) not in self.cells]

    @classmethod
    def drawn(cls, rows: Sequence[str]) -> Self:
        """Read a drawing, top row first. Raises InputError unless it is one joined shape."""
        if not isinstance(rows, list | tuple) or not all(isinstance(row, str) for row in rows):
            raise InputError('must be a list of rows, such as ["#.#", "###"]')
        if len(rows) > LARGEST_SIDE or any(len(row) > LARGEST_SIDE for row in rows):
            raise InputError(f"is larger than {LARGEST_SIDE} by {LARGEST_SIDE}")
        for number, row in enumerate(rows, 1):
            stray = row.lstrip("#.")  # What is left starts with the first wrong character.
            if stray:
                raise InputError(f"has '{printable(stray[0])}' in row {number}: draw with # and .")
            if len(row) != len(rows[0]):
                raise InputError(f"is ragged: row {number} is not as long as row 1")
        upwards = enumerate(reversed(rows))
        cells = {(x, y) for y, row in upwards for x, mark in enumerate(row) if mark == "#"}
        if not cells:
            raise InputError("has no #")
        if not _joined(cells):
            raise InputError("is disconnected: its cells must be joined by their sides")
        return cls(cells)

    def turned(self) -> Self:
        """Return the shape after a quarter turn clockwise."""
        return type(self)((y, -x) for x, y in self.cells)


def _joined(cells: set[Cell]) -> bool:
    """Say whether every cell can be reached from any other, by way of their sides."""
    unreached = set(cells)
    frontier = [unreached.pop()]
    while frontier:
        x, y = frontier.pop()
        beside = unreached & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
        unreached -= beside
        frontier += beside
    return not unreached
