"""Plays by rules with movements, such as the slide in `Q6s2`.

The engine plays every block first. It knows no movement, so it *refuses* a word that has one, as it
would any bad word. Only a refused line is played again from its start, as a `Game`,
whose record is put in place of the engine's.

A line may span many blocks, and its first movement may come in the last of them. So the unfinished
line is always in one of three states:

    HELD        The engine has refused nothing so far. The text is held, in case a movement follows.
    REPLAYED    It was refused, and goes on in the `Game`.
    REPORTED    Its bad move has been reported, and the rest of it is ignored.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from itertools import chain
from typing import IO, TYPE_CHECKING

from tetrisbatch._engine.movements.game import Game
from tetrisbatch._engine.records import BadMove, Records
from tetrisbatch._engine.spill import spill_error
from tetrisbatch._rules.moves import has_movement
from tetrisbatch._rules.rules import Rules
from tetrisbatch._system import spill_directory

if TYPE_CHECKING:
    from tetrisbatch._engine.engine import Engine

MOST_HELD = 1 << 22  # A held line of more bytes than this goes to a temporary file.
_READ_SIZE = 1 << 16


class _State(Enum):
    HELD = auto()
    REPLAYED = auto()
    REPORTED = auto()


class MovingEngine:
    """Wraps an `Engine`, whose methods say what these do."""

    def __init__(self, engine: "Engine", rules: Rules) -> None:
        self._engine = engine
        self._rules = rules
        self._state = _State.HELD
        self._held = _HeldText()
        self.game = Game(rules)
        self.bad_moves_kept: int = engine.bad_moves_kept
        engine.bad_moves_kept = 1  # Only a refusal in a block's first line is looked at.

    def play(self, block: bytes | bytearray | memoryview) -> Records:
        text = bytes(block)
        records: Records = self._engine.play(text)
        refusal = next((bad_move for bad_move in records.bad_moves if bad_move.row == 0), None)
        if len(records) == 0:
            bad_moves = self._continue_line(text, refusal)
        else:
            bad_moves = self._continue_line(text[: text.index(b"\n") + 1], refusal)
            self._end_line(records)
            bad_moves += self.game.replay_whole_lines(text, records, self.bad_moves_kept)
            bad_moves += self._start_line(text[text.rindex(b"\n") + 1 :], len(records))
        records.bad_moves = bad_moves[: self.bad_moves_kept]
        return records

    def reset(self) -> None:
        self._engine.reset()
        self._held.forget()
        self._state = _State.HELD

    def snapshot(self, count: int) -> tuple[int, int, list[int]]:
        self.play(b" ")
        if self._state is _State.REPLAYED:
            return self.game.snapshot(count)
        return self._engine.snapshot(count)

    def _continue_line(self, text: bytes, refusal: BadMove | None) -> list[BadMove]:
        """Take a block's first line, and return the bad move in it, if any.

        `refusal` is the word of that text at which the engine stopped. The engine ignores a line
        from there on, so only a held line can have one.
        """
        if self._state is _State.REPORTED:
            return []
        if self._state is _State.REPLAYED:
            return self._replay([text], row=0)
        if refusal is None:
            if not text.endswith(b"\n"):
                self._held.hold(text)
            return []
        # The held text may make a stack too tall for memory, so a mere bad word is not replayed.
        if has_movement(refusal.excerpt, self._rules):
            self.game.start()
            bad_moves = self._replay(chain(self._held.blocks(), [text]), row=0)
        else:
            self._state = _State.REPORTED
            bad_moves = [refusal]
        self._held.forget()
        return bad_moves

    def _end_line(self, records: Records) -> None:
        """End a block's first line. Unless it was replayed, the engine's record of it is right."""
        if self._state is _State.REPLAYED:
            self.game.write_record(records, 0)
        self._held.forget()
        self._state = _State.HELD

    def _start_line(self, text: bytes, row: int) -> list[BadMove]:
        """Take the text after a block's last line end, and return the bad move in it, if any."""
        if self._engine.reader.is_bad:
            self.game.start()
            return self._replay([text], row)
        self._held.hold(text)
        return []

    def _replay(self, blocks: Iterable[bytes], row: int) -> list[BadMove]:
        self._state = _State.REPLAYED
        for block in blocks:
            bad_move = self.game.play(block, row)
            if bad_move is not None:
                self._state = _State.REPORTED
                return [bad_move]
        return []


class _HeldText:
    """Keeps the text that earlier blocks had of a line. Most lines have none, and need no file."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None

    def hold(self, text: bytes) -> None:
        if not text:
            return
        if self._file is None:
            import tempfile  # At the top, it would slow every start.

            self._file = tempfile.SpooledTemporaryFile(MOST_HELD, dir=spill_directory())  # noqa: SIM115
        try:
            self._file.write(text)
            self._file.flush()
        except OSError as error:
            raise spill_error("a long line", error) from None

    def blocks(self) -> Iterator[bytes]:
        if self._file is not None:
            self._file.seek(0)
            while block := self._file.read(_READ_SIZE):
                yield block

    def forget(self) -> None:
        if self._file is not None:
            with suppress(OSError):  # A full disk fails again on closing.
                self._file.close()
            self._file = None
