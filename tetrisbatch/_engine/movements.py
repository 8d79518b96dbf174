"""An engine for rules with movements.

The compiled engine plays everything, and refuses a word with a suffix as it would any bad word.
Only such a line is played again, from its start, on a `Board`.
"""

import codecs
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from tetrisbatch._engine.records import BadMove, Record, Records
from tetrisbatch._errors import InputError
from tetrisbatch._rules.board import EMPTY, Board, steps_of
from tetrisbatch._rules.moves import (
    BYTE_ORDER_MARK,
    LONGEST_WORD,
    QUOTED_LENGTH,
    SEPARATORS,
    has_movement,
    words,
)
from tetrisbatch._rules.rules import Rules

MOST_HELD = 1 << 22  # bytes of an unfinished line in memory; a longer one goes to a file
_Decoder = codecs.getincrementaldecoder("utf-8")


class MovingEngine:
    """Wraps an `Engine`, and has its interface."""

    def __init__(self, engine: Any, rules: Rules) -> None:
        self._engine = engine
        self._rules = rules
        self.bad_moves_kept: int = engine.bad_moves_kept
        engine.bad_moves_kept = sys.maxsize  # any of them may be a movement
        self._after_return = False
        # The unfinished line is either held, in case a movement follows, or on a board, or bad.
        self._held: IO[bytes] | None = None
        self._game: _Game | None = None
        self._is_bad = False

    def play(self, block: bytes | bytearray | memoryview) -> Records:
        text = bytes(block)
        records: Records = self._engine.play(text)
        if text:
            ends_in_return = text.endswith(b"\r")
            text = text.removeprefix(b"\n") if self._after_return else text
            self._after_return = ends_in_return
        self._amend(records, text)
        if not (self._game or self._is_bad):
            start = text.rfind(b"\n") + 1
            self._hold(text[max(start, text.rfind(b"\r", start) + 1) :])
        return records

    def finish(self) -> Records:
        records: Records = self._engine.finish()
        self._amend(records, b"")
        self.reset()
        return records

    def reset(self) -> None:
        self._engine.reset()
        self._after_return = False
        self._forget_line()

    def snapshot(self, count: int) -> tuple[int, int, list[int]]:
        self.play(b" ")
        if not self._game:
            return self._engine.snapshot(count)
        board = self._game.board
        rows = board.rows[::-1][:count]
        masks = [sum(1 << x for x, cell in enumerate(row) if cell != EMPTY) for row in rows]
        return board.height, board.cleared, masks

    def _amend(self, records: Records, text: bytes) -> None:
        """Put in what `Board` makes of the lines with a movement."""
        faults = []
        rows = [0] if self._game else []  # row 0 is the line that earlier blocks began
        for fault in records.bad_moves:
            if has_movement(fault.excerpt, self._rules):
                rows.append(fault.row)
            else:
                faults.append(fault)
        lines = [*text.splitlines(), b""] if rows else []
        unfinished = None
        for row in rows:
            game = self._game if row == 0 and self._game else _Game(self._rules)
            for part in self._release() if row == 0 else ():
                game.play(part)
            game.play(lines[row], is_last=row < len(records))
            if game.fault:
                faults.append(game.fault._replace(row=row))
            elif row < len(records):
                records[row] = Record(game.board.height, game.board.cleared, game.moves)
            else:
                unfinished = game
        if len(records):
            self._forget_line()
        self._game = unfinished
        self._is_bad |= any(fault.row == len(records) for fault in faults)
        records.bad_moves = sorted(faults)[: self.bad_moves_kept]

    def _hold(self, part: bytes) -> None:
        import tempfile  # it would slow the start of every game without movements

        self._held = self._held or tempfile.SpooledTemporaryFile(MOST_HELD)  # noqa: SIM115
        try:
            self._held.write(part)
            self._held.flush()
        except OSError as error:
            cause = f"cannot keep a long line here: {error.strerror} (TMPDIR sets the place)"
            raise OSError(error.errno, cause, tempfile.gettempdir()) from None

    def _release(self) -> Iterator[bytes]:
        held, self._held = self._held, None
        if held:
            with held:
                held.seek(0)
                while part := held.read(1 << 16):
                    yield part

    def _forget_line(self) -> None:
        held, self._held, self._game, self._is_bad = self._held, None, None, False
        if held:
            with suppress(OSError):  # a full disk fails again on closing
                held.close()


class _Game:
    """A line on a board, given in parts that may break off at any byte."""

    def __init__(self, rules: Rules) -> None:
        self.board = Board(rules)
        self.moves = 0
        self.fault: BadMove | None = None
        self._decoder = _Decoder("surrogateescape")
        self._unread = ""  # a word that may go on
        self._characters = 0  # before it

    def play(self, part: bytes, is_last: bool = False) -> None:
        if self.fault:
            return
        text = self._unread + self._decoder.decode(part, is_last)
        end = len(text) if is_last else max(map(text.rfind, SEPARATORS)) + 1
        if len(text) - end > LONGEST_WORD:  # it is refused however it ends
            end = len(text)
        text, self._unread = text[:end], text[end:]
        try:
            for _ in steps_of(self.board, text):
                self.board.clear()
                self.moves += 1
        except InputError as error:
            column, word = next(found for found in words(text) if found[0] == error.column)
            excerpt = word[:QUOTED_LENGTH].encode("utf-8", "surrogateescape")
            self.fault = BadMove(0, self._characters + column, excerpt, error)
        self._characters += len(text) - text.count(BYTE_ORDER_MARK)
