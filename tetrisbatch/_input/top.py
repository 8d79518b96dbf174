"""The top of an input: which lines to pass over, and whether `--id` can read its names."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from tetrisbatch._input.decoding import without_first_lines
from tetrisbatch._input.name_check import TOP_BYTES, TOP_LINES, until_names_are_checked
from tetrisbatch._input.sources import AnyBlock, Block, Source

# It matches a name that has a delimiter but no moves: `alice,` or `"Smith, Al",""`.
_NAME_ALONE = r"""("[^"]*"|[^,;\t]*)[,;\t][ "]*"""
# It matches a row whose last cell is `moves` or `game`: `id,moves` or `"Player";"Game";`.
_NAMES_OF_COLUMNS = r"""(?i).*[,;\t][ "]*(moves|game)[ ",;\t]*"""


class Skipped(NamedTuple):
    """What was passed over at the top of one input."""

    lines: int = 0
    first_game: int | None = None  # This line is the first game that `skip_lines` passed over.


class Top(NamedTuple):
    """What to do at the top of each input.

    This folder knows no Tetris, so the caller gives it the functions that judge a line or a word.
    """

    skip_lines: int = 0
    header: bool = False  # Titles and headings are passed over too.
    is_heading: Callable[[str], bool] | None = None
    is_move: Callable[[str], bool] | None = (
        None  # It is given only with `--id`, to check the names.
    )
    is_clearly_game: Callable[[str], bool] | None = None  # To skip such a line earns a warning.

    @property
    def skips(self) -> bool:
        return self.skip_lines > 0 or self.header

    def skip(self, text: Iterable[Block]) -> tuple[Skipped, Iterator[Block]]:
        """Read no more of the plain text than it takes to say what is skipped. Return the rest."""
        if not self.skips:
            return Skipped(), iter(text)
        lines = _LinesAhead(text)
        first_game = self._first_skipped_game(lines)
        rest = without_first_lines(lines.text(), self.skip_lines)
        if not self.header:
            return Skipped(self.skip_lines, first_game), rest
        lines = _LinesAhead(rest)
        headings = self._count_headings(lines)
        rest = without_first_lines(lines.text(), headings)
        return Skipped(self.skip_lines + headings, first_game), rest

    def checked(
        self, games: Iterator[AnyBlock], source: Source, first_line: int
    ) -> Iterator[AnyBlock | bytes]:
        """Pass the games on. With `--id`, first raise InputError if names would be misread."""
        if self.is_move:
            yield from until_names_are_checked(games, source, first_line, self.is_move)
        yield from games

    def check_names(self, games: Iterator[bytes], source: Source, first_line: int) -> None:
        """Read just enough of the games for that check, and nothing without `--id`."""
        if self.is_move:
            for _ in until_names_are_checked(games, source, first_line, self.is_move):
                pass

    def _first_skipped_game(self, lines: Iterable[str]) -> int | None:
        """Return the number of the first line within `skip_lines` that is clearly a game."""
        for number, line in enumerate(islice(lines, min(self.skip_lines, TOP_LINES)), 1):
            if self.is_clearly_game and self.is_clearly_game(line):
                return number
        return None

    def _count_headings(self, lines: Iterable[str]) -> int:
        """Count the lines up to the last heading before a game, and the blank ones after it."""
        count = 0
        is_past_columns = False  # After the row that names the columns, any other is a game.
        for number, line in enumerate(lines, 1):
            if _is_blank(line):
                is_heading = count > 0 and count == number - 1  # It is one if it follows one.
            elif is_past_columns or self._is_game(line):
                break
            else:  # With names, `alice,` is a game, unless a later heading shows it to be a title.
                is_heading = not (self.is_move and re.fullmatch(_NAME_ALONE, line))
                is_past_columns = re.fullmatch(_NAMES_OF_COLUMNS, line) is not None
            if is_heading:
                count = number
        return count

    def _is_game(self, line: str) -> bool:
        return not (_is_blank(line) or (self.is_heading and self.is_heading(line)))


def _is_blank(line: str) -> bool:
    """A spreadsheet saves an empty row as `,,` or as `"";""`, so those are blank too."""
    return not line.strip(""",; \t"'""")


class _LinesAhead:
    """It yields the whole lines at the top of a text, and can then give all the text again."""

    def __init__(self, text: Iterable[Block]) -> None:
        self._rest = iter(text)
        self._read = b""

    def __iter__(self) -> Iterator[str]:
        start = 0
        for _ in range(TOP_LINES):
            while b"\n" not in self._read[start:TOP_BYTES]:
                block = next(self._rest, None) if len(self._read) < TOP_BYTES else None
                if block is None:
                    return
                self._read += block
            end = self._read.index(b"\n", start)
            yield self._read[start:end].decode("utf-8-sig", "surrogateescape")
            start = end + 1

    def text(self) -> Iterator[Block]:
        return chain([self._read], self._rest)
