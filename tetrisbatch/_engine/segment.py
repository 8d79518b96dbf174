"""Plays a stretch from the middle of one long game by itself, so that workers can share the game.

The moves before a stretch are not known, but a stack soon forgets its past: the last few thousand,
played in an empty well, almost always leave the top rows that the whole game does. That guess is
never trusted. A stretch names the rows that it relied on, and joining it to the one before checks
them.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from tetrisbatch._engine.engine import BLOCK, Engine, borrowed
from tetrisbatch._rules.rules import Rules

WARM_UP = 1 << 16  # bytes
DEEPEST = 1024  # rows that are kept; a game that needs more is not proved
_ROW = 8  # bytes


class PlayedSegment(NamedTuple):
    """On any stack whose top rows are `before`, these moves replace them, and touch no other.

    Rows are listed from the lowest, and the floor is a full one. `after` is the rows that take
    their place, or the top DEEPEST of those. `height` is what the stack grows by.
    """

    before: bytes
    after: bytes
    height: int
    cleared: int
    moves: int

    def then(self, later: "PlayedSegment") -> "PlayedSegment | None":
        """This stretch and the next as one, or None if the seam is not proved."""
        if self.after.endswith(later.before):
            before, left = self.before, self.after.removesuffix(later.before)
        elif later.before.endswith(self.after) and self._is_whole():
            before, left = later.before.removesuffix(self.after) + self.before, b""
        else:
            return None
        return PlayedSegment(
            before,
            (left + later.after)[-DEEPEST * _ROW :],
            self.height + later.height,
            self.cleared + later.cleared,
            self.moves + later.moves,
        )

    def _is_whole(self) -> bool:
        return len(self.after) == len(self.before) + self.height * _ROW


def play_segment(
    rules: Rules, lead: bytes, blocks: Iterable[bytes | memoryview]
) -> PlayedSegment | None:
    """Play part of a line, after up to WARM_UP bytes of the text before it. Both end between words.

    Gives None for a bad move, rules with movements, or a game that digs too deep to be proved.
    """
    with borrowed(rules) as engine:
        if not isinstance(engine, Engine):
            return None
        total = PlayedSegment(b"", b"", 0, 0, 0)
        for piece in _pieces([lead + b" "], engine):
            if _play(engine, piece) is None:
                return None
        for piece in _pieces(chain(blocks, [b" "]), engine):
            part = _play(engine, piece)
            joined = part and total.then(part)
            if joined is None:
                return None
            total = joined
        return total


def _pieces(blocks: Iterable[bytes | memoryview], engine: Engine) -> Iterator[bytes | memoryview]:
    """So short that none fills the flat well. Each is a copy or a view that is soon dropped."""
    size = min(BLOCK, 2 * engine.reader.flat.room_in_moves())
    for block in blocks:
        for start in range(0, len(block), size):
            yield block[start : start + size]


def _play(engine: Engine, piece: bytes | memoryview) -> PlayedSegment | None:
    reader, well = engine.reader, engine.reader.flat
    well.keep_top(DEEPEST)
    rows, height, cleared, moves = well.rows_from(0), well.height, well.cleared, reader.moves
    if len(engine.play(piece)) or reader.is_bad or reader.tall is not None:
        return None
    return PlayedSegment(
        rows[well.deepest * _ROW :],
        well.rows_from(max(well.deepest, well.height + 1 - DEEPEST)),
        well.height - height,
        well.cleared - cleared,
        reader.moves - moves,
    )
