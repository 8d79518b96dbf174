"""Plays a segment of one long line by itself, so that workers can share that line's game.

A worker cannot know the stack that the earlier moves left. So it guesses, and the guess is checked:

1. The guess. A stack soon forgets its past, so the worker first plays the *warm-up*, the text just
   before its segment, in an empty well. That almost always leaves the same top rows as the whole
   game so far would.
2. The play. The worker plays its segment on that stack, and notes the lowest row that mattered.
   It reports the rows from there up as they were `before` the segment, and as they are `after`.
3. The *join*. If the earlier segments left those very `before` rows on top, the guess was right,
   and the figures are added up. If not, the join fails, and the caller plays the line in order.

A join is exact because a piece falls from above, and never passes the top cell of a column. A row
below the tops of all the columns can thus neither stop a piece nor be filled, until a clear
uncovers it. The well notes the lowest row that any column's top has been in. So the segment's moves
do the same on every stack that ends in the `before` rows, whatever lies beneath them.

For example, in a well of four columns, let the last move of `Q0,T0,T1,Q2` be a segment. Here are
the stacks on which it is played, with the `before` rows marked:

    the true stack     after the warm-up `T0,T1`     after the warm-up `T1`
        .###                   .###  <                      .###  <
        ..#.                   ..#.  <                      ..#.  <
        ###.                   ###.  <                      ====  <
        .#..                   .#..
        ##..                   ====
        ##..
        ====  the floor

After `T0,T1`, every column has its top in the three marked rows. The true stack ends in the same
three, so the join holds: the Q adds two rows to the true height, as it did to the guess.

After `T1` alone, column 0 is open down to the floor, so the floor is one of the `before` rows. It
counts as a full row, which can match only the true floor. Here it meets `###.`, and the join fails.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from tetrisbatch._engine.engine import BLOCK, Engine, borrowed
from tetrisbatch._engine.records import Record
from tetrisbatch._rules.rules import Rules

WARM_UP = 1 << 16  # A warm-up needs no more bytes than this.
KEPT_ROWS = 1024  # Only so many top rows are kept, so a game that digs deeper may fail to join.
_ROW_SIZE = 8  # A row is a mask of so many bytes.
_SHORTEST_MOVE = 3  # A move takes at least so many bytes, with its separator.
_MOST_UNREAD = 64  # The engine may keep so many bytes of a block back, and play them with the next.


class PlayedSegment(NamedTuple):
    """States what a segment's moves do to any stack whose top rows are `before`.

    They replace those rows, and touch no other. `after` is the rows that take their place, or the
    top KEPT_ROWS of those. Both list their rows from the lowest up.
    """

    before: bytes
    after: bytes
    growth: int  # The stack gets so many rows higher. It may be negative.
    cleared: int
    moves: int
    rise: int  # At its highest, the stack is so many rows higher than at the start.

    @property
    def record(self) -> Record:
        """Return the line's record, once all its segments are joined. A line starts at height 0."""
        return Record(height=self.growth, cleared=self.cleared, moves=self.moves, peak=self.rise)

    def join(self, later: "PlayedSegment") -> "PlayedSegment | None":
        """Return this segment and the next as one, or None if the next one's guess is unproved."""
        if self.after.endswith(later.before):
            # The later segment relied only on rows that this one left.
            before = self.before
            after = self.after.removesuffix(later.before) + later.after
        elif later.before.endswith(self.after) and self._after_is_complete():
            # It also relied on rows beneath those, which this one did not touch. So the two
            # together rely on them, and the join with an earlier segment will check them.
            before = later.before.removesuffix(self.after) + self.before
            after = later.after
        else:
            return None
        return PlayedSegment(
            before,
            after[-KEPT_ROWS * _ROW_SIZE :],
            self.growth + later.growth,
            self.cleared + later.cleared,
            self.moves + later.moves,
            max(self.rise, self.growth + later.rise),
        )

    def _after_is_complete(self) -> bool:
        """Say whether `after` has all the rows that replaced `before`, and not only the top."""
        return len(self.after) == len(self.before) + self.growth * _ROW_SIZE


NO_MOVES = PlayedSegment(b"", b"", 0, 0, 0, 0)  # It relies on no row, so it joins with any segment.


def play_segment(
    rules: Rules, warm_up: bytes, blocks: Iterable[bytes | memoryview]
) -> PlayedSegment | None:
    """Play a segment, given in blocks, after about WARM_UP bytes of the text just before it.

    The warm-up and the segment each start and end between words, and hold no line end. A line's
    first segment has an empty warm-up. Return None if the line must be played in order: it has a
    bad move, its rules have movements, or its game digs too deep.
    """
    if rules.movements:
        return None
    with borrowed(rules) as engine:
        assert isinstance(engine, Engine)
        guess = _play(engine, [warm_up])
        if guess is None:
            return None
        return _play(engine, blocks)


def _play(engine: Engine, blocks: Iterable[bytes | memoryview]) -> PlayedSegment | None:
    """Play blocks on the engine's stack as it stands, and return what they did to it.

    Memory stays bounded: whenever the flat well may fill up, its lower rows are forgotten. What
    follows then relies on the top rows alone, so it is joined on like any other segment.
    """
    reader = engine.reader
    played = NO_MOVES
    segment = _OpenSegment(engine)
    ended_blocks = chain(blocks, [b" "])  # The space makes the engine play the last word.
    longest_block = min(BLOCK, _room_in_bytes(engine) * 3 // 4)  # It fits above any kept rows.
    for block in _no_longer_than(longest_block, ended_blocks):
        if len(block) > _room_in_bytes(engine):
            joined = played.join(segment.so_far())
            if joined is None:
                return None
            played, segment = joined, _OpenSegment(engine)
        ended_lines = engine.play(block)
        if ended_lines or reader.is_bad or reader.tall is not None:
            return None
    return played.join(segment.so_far())


class _OpenSegment:
    """Cuts an engine's stack down to its top rows, and notes them as a segment's start."""

    def __init__(self, engine: Engine) -> None:
        self._reader = engine.reader
        well = engine.reader.flat
        well.keep_top(KEPT_ROWS)
        self._rows = well.rows_from(0)
        self._start = Record(well.height, well.cleared, engine.reader.moves, well.peak())

    def so_far(self) -> PlayedSegment:
        """Return what the moves since the start have done."""
        well = self._reader.flat
        return PlayedSegment(
            before=self._rows[well.deepest * _ROW_SIZE :],
            after=well.rows_from(max(well.deepest, well.height + 1 - KEPT_ROWS)),
            growth=well.height - self._start.height,
            cleared=well.cleared - self._start.cleared,
            moves=self._reader.moves - self._start.moves,
            rise=well.peak() - self._start.height,
        )


def _room_in_bytes(engine: Engine) -> int:
    """Return how much more text surely fits the flat well."""
    return engine.reader.flat.room_in_moves() * _SHORTEST_MOVE - _MOST_UNREAD


def _no_longer_than(
    size: int, blocks: Iterable[bytes | memoryview]
) -> Iterator[bytes | memoryview]:
    for block in blocks:
        for start in range(0, len(block), size):
            yield block[start : start + size]
