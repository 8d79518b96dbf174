"""Plays by rules with movements, such as the slide in `Q6s2`, which only a `Board` can apply.

The compiled engine plays every block first. It knows no movement, so it *refuses* a word that has
one, as it would any bad word. Only such a line is played again, from its start, on a `Board`, and
its record is put in place of the engine's.

A line may span many blocks, and its first movement may come in the last of them. So the current
line is always in one of three states:

    _HeldLine   The engine has refused nothing so far. The text is held, in case a movement follows.
    _BoardLine  It has had a movement, and is being played on a board.
    _BadLine    Its bad move has been reported, and the rest of it is ignored.
"""

import codecs
import io
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain
from typing import IO, TYPE_CHECKING

from tetrisbatch._engine.records import BadMove, Record, Records
from tetrisbatch._engine.spill import spill_error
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
from tetrisbatch._system import spill_directory

if TYPE_CHECKING:
    from tetrisbatch._engine.engine import Engine

MOST_HELD = 1 << 22  # A held line of more bytes than this goes to a temporary file.
_READ_SIZE = 1 << 16
_Utf8Decoder = codecs.getincrementaldecoder("utf-8")


class MovingEngine:
    """Wraps an `Engine`, whose methods say what these do."""

    def __init__(self, engine: "Engine", rules: Rules) -> None:
        self._engine = engine
        self._rules = rules
        self._line: _HeldLine | _BoardLine | _BadLine = _HeldLine()
        self.bad_moves_kept: int = engine.bad_moves_kept
        engine.bad_moves_kept = sys.maxsize  # Any word that it refuses may have a movement.

    def play(self, block: bytes | bytearray | memoryview) -> Records:
        text = bytes(block)
        records: Records = self._engine.play(text)
        refusals = {refusal.row: refusal for refusal in records.bad_moves}
        bad_moves = []
        for row, line_text in _lines_to_follow(text, len(records), refusals):
            bad_move = self._continue_line(line_text, refusals.get(row))
            if bad_move:
                bad_moves.append(bad_move._replace(row=row))
                self._set_line(_BadLine())
            if line_text.endswith(b"\n"):
                if isinstance(self._line, _BoardLine):
                    records[row] = self._line.record()
                self._set_line(_HeldLine())
        records.bad_moves = bad_moves[: self.bad_moves_kept]
        return records

    def reset(self) -> None:
        self._engine.reset()
        self._set_line(_HeldLine())

    def snapshot(self, count: int) -> tuple[int, int, list[int]]:
        self.play(b" ")
        if isinstance(self._line, _BoardLine):
            return self._line.snapshot(count)
        return self._engine.snapshot(count)

    def _continue_line(self, text: bytes, refusal: BadMove | None) -> BadMove | None:
        """Take the current line's next text, and return the bad move in it, if any.

        `refusal` is the word of that text at which the engine stopped. The engine ignores a line
        from there on, so only a held line can have one.
        """
        line = self._line
        if isinstance(line, _BadLine):
            return None
        if isinstance(line, _BoardLine):
            return line.play([text])
        if refusal is None:
            if not text.endswith(b"\n"):
                line.hold(text)
            return None
        if not has_movement(refusal.excerpt, self._rules):
            return refusal
        self._line = _BoardLine(self._rules)
        with closing(line):
            return self._line.play(chain(line.blocks(), [text]))

    def _set_line(self, line: "_HeldLine | _BadLine") -> None:
        if isinstance(self._line, _HeldLine):
            self._line.close()
        self._line = line


def _lines_to_follow(
    block: bytes, ended_lines: int, refused_rows: Collection[int]
) -> list[tuple[int, bytes]]:
    """Return the row and text, with any line end, of each line that the engine cannot settle alone.

    Those are the lines that it refused, and the first and the last, which may span blocks.
    """
    if not ended_lines:
        return [(0, block)]
    last_line = block[block.rindex(b"\n") + 1 :]
    if not refused_rows:  # Splitting a block would take longer than playing it did.
        first_line = block[: block.index(b"\n") + 1]
        return [(0, first_line), (ended_lines, last_line)]
    lines = io.BytesIO(block).readlines()[:ended_lines]
    lines.append(last_line)
    return [(row, lines[row]) for row in sorted({0, *refused_rows, ended_lines})]


class _HeldLine:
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

    def close(self) -> None:
        if self._file is not None:
            with suppress(OSError):  # A full disk fails again on closing.
                self._file.close()


class _BoardLine:
    """Plays a line on a `Board`, from blocks that may break off at any byte."""

    def __init__(self, rules: Rules) -> None:
        self._board = Board(rules)
        self._moves = 0
        self._peak = 0
        self._decoder = _Utf8Decoder("surrogateescape")
        self._characters = 0  # So many have been played.
        self._open_word = ""  # It comes after those, and may go on in the next block.

    def play(self, blocks: Iterable[bytes]) -> BadMove | None:
        """Play up to the first bad move, and return it, as if this line were row 0."""
        for block in blocks:
            text, self._open_word = _split_open_word(self._open_word + self._decoder.decode(block))
            try:
                for _ in steps_of(self._board, text):
                    self._peak = max(self._peak, self._board.height)
                    self._board.clear()
                    self._moves += 1
            except InputError as error:
                return self._bad_move(text, error)
            self._characters += len(text) - text.count(BYTE_ORDER_MARK)
        return None

    def record(self) -> Record:
        return Record(self._board.height, self._board.cleared, self._moves, self._peak)

    def snapshot(self, count: int) -> tuple[int, int, list[int]]:
        top_rows = self._board.rows[::-1][:count]
        masks = [sum(1 << x for x, cell in enumerate(row) if cell != EMPTY) for row in top_rows]
        return self._board.height, self._board.cleared, masks

    def _bad_move(self, text: str, error: InputError) -> BadMove:
        """Return the bad move of an error whose column counts from the start of `text`."""
        column, word = next(found for found in words(text) if found[0] == error.column)
        excerpt = word[:QUOTED_LENGTH].encode("utf-8", "surrogateescape")
        return BadMove(row=0, column=self._characters + column, excerpt=excerpt, error=error)


def _split_open_word(text: str) -> tuple[str, str]:
    """Return the text that can be played now, and the word after it that may still go on."""
    if text.endswith("\n"):
        return text.removesuffix("\n"), ""
    word_start = max(text.rfind(separator) for separator in SEPARATORS) + 1
    if len(text) - word_start > LONGEST_WORD:  # It is a bad move, however it ends.
        return text, ""
    return text[:word_start], text[word_start:]


class _BadLine:
    """Stands for a line whose bad move has been reported. The engine's record of it is right."""
