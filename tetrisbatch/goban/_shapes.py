# cython: boundscheck=False, wraparound=False
# mypy: disable-error-code="import-untyped, untyped-decorator, no-any-return"
"""Plays a record's moves at a cost that does not grow with the shapes beside them.

`Goban.play` searches each of those shapes for a freedom, which a long ko fight would repeat a
million times. Here each shape keeps a count of its *contacts*: the pairs of one of its stones and
an empty point beside that stone. A shape is taken exactly when it has no contact.
"""

import cython
from cython.cimports.libc.string import memset

_BLACK = cython.declare(cython.uchar, 2)  # These are Status values. Those up to BLACK are stones.
_EMPTY = cython.declare(cython.uchar, 3)
_SEEN = cython.declare(cython.uchar, 8)  # No Status has this bit.


@cython.final
@cython.cclass
class Shapes:
    """The shapes on a Grid's cells, as a union-find forest. Each is counted when first needed."""

    cells: bytearray  # This keeps `board` alive.
    board: cython.p_uchar
    steps: cython.int[4]  # These lead from a cell to its neighbours.
    # Each array has room for the largest board of SGF, 52 x 52, with its border: 53 x 54 cells.
    parent: cython.short[2862]  # A root is its own parent. It is 0 unless a stone is counted.
    contacts: cython.short[2862]  # Only a root's count is kept up.
    stones: cython.short[2862]  # `_walk` lists a shape here.

    def __init__(self, cells: bytearray, stride: cython.int) -> None:
        if len(cells) > len(self.stones):
            raise ValueError("the board is larger than SGF allows")
        self.cells = cells
        self.board = cells
        self.steps = [-stride, -1, 1, stride]

    def forget(self) -> None:
        """Drop the counts, after the cells were changed other than by `play`."""
        memset(self.parent, 0, cython.sizeof(self.parent))

    def play(self, cell: cython.int, colour: cython.uchar) -> int:
        """Lay a stone on an empty point, and return how many of the other colour's it takes.

        If its own shape then has no freedom, that is removed.
        """
        self._lay(cell, colour)
        taken: cython.int = 0
        step: cython.int
        for step in self.steps:
            near: cython.int = cell + step
            is_enemy: cython.bint = self.board[near] <= _BLACK and self.board[near] != colour
            if is_enemy and self.contacts[self._root(near)] == 0:
                taken += self._remove(near)
        if self.contacts[cell] == 0:
            self._remove(cell)
        return taken

    @cython.cfunc
    @cython.exceptval(check=False)
    def _lay(self, cell: cython.int, colour: cython.uchar) -> cython.void:
        """Add a stone, as the root of the shapes that it joins."""
        step: cython.int
        for step in self.steps:
            if self.board[cell + step] <= _BLACK and not self.parent[cell + step]:
                self._count(cell + step)
        self.board[cell] = colour
        self.parent[cell] = cell
        self.contacts[cell] = 0
        for step in self.steps:
            near: cython.int = cell + step
            if self.board[near] == _EMPTY:
                self.contacts[cell] += 1
            elif self.board[near] <= _BLACK:
                root: cython.int = self._root(near)
                self.contacts[root] -= 1
                if self.board[near] == colour and root != cell:
                    self.parent[root] = cell
                    self.contacts[cell] += self.contacts[root]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _count(self, root: cython.int) -> cython.void:
        """Make a stone the root of its shape, and count that shape's contacts."""
        self.contacts[root] = 0
        size: cython.int = self._walk(root)
        stone: cython.short
        step: cython.int
        for stone in self.stones[:size]:
            self.parent[stone] = root
            for step in self.steps:
                if self.board[stone + step] == _EMPTY:
                    self.contacts[root] += 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def _remove(self, start: cython.int) -> cython.int:
        """Take a shape off the board, and return its number of stones."""
        size: cython.int = self._walk(start)
        stone: cython.short
        step: cython.int
        for stone in self.stones[:size]:
            self.board[stone] = _EMPTY
            self.parent[stone] = 0
        for stone in self.stones[:size]:
            for step in self.steps:
                if self.parent[stone + step]:
                    self.contacts[self._root(stone + step)] += 1
        return size

    @cython.cfunc
    @cython.exceptval(check=False)
    def _walk(self, start: cython.int) -> cython.int:
        """List a shape in `stones`, and return its number of stones."""
        colour: cython.uchar = self.board[start]
        self.board[start] = colour | _SEEN
        self.stones[0] = start
        found: cython.int = 1
        done: cython.int = 0
        stone: cython.short
        step: cython.int
        while done < found:
            for step in self.steps:
                near: cython.int = self.stones[done] + step
                if self.board[near] == colour:
                    self.board[near] = colour | _SEEN
                    self.stones[found] = near
                    found += 1
            done += 1
        for stone in self.stones[:found]:
            self.board[stone] = colour
        return found

    @cython.cfunc
    @cython.exceptval(check=False)
    def _root(self, stone: cython.int) -> cython.int:
        """Return the root of a counted stone's shape, and halve the path to it for next time."""
        while self.parent[stone] != stone:
            self.parent[stone] = self.parent[self.parent[stone]]
            stone = self.parent[stone]
        return stone
