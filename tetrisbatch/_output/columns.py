"""Which columns a table has, and what ours hold."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

from tetrisbatch._engine import RECORD_COLUMNS
from tetrisbatch._errors import printable
from tetrisbatch._input.names import name_text
from tetrisbatch._output.format import PlayedLines

COLUMNS = ("file", "line", "id", *RECORD_COLUMNS, "error")
NUMBER_COLUMNS = ("line", *RECORD_COLUMNS)
KEPT_PREFIX = "input_"


class Headings(NamedTuple):
    """The headings of a table. The columns that are kept from the input stand before ours."""

    kept: tuple[str, ...]
    ours: tuple[str, ...]

    @property
    def all(self) -> tuple[str, ...]:
        return self.kept + self.ours


def chosen_headings(names: Sequence[str] | None, keep: Sequence[str], has_names: bool) -> Headings:
    """Return the columns that a user asked for. Raise ValueError if `names` has a wrong one."""
    if names is None:
        names = ["id", "height"] if has_names else ["height"]
    ours = tuple(name.lower() for name in names)
    if not ours:
        raise ValueError(f"name at least one of {', '.join(COLUMNS)}")
    for name in ours:
        if name not in COLUMNS:
            raise ValueError(f"'{printable(name, 24)}' is none of {', '.join(COLUMNS)}")
        if ours.count(name) > 1:
            raise ValueError(f"{name} is named twice")
        if name == "id" and not has_names:
            raise ValueError("the id column needs --id: an input's own column goes in --keep")
    return Headings(_kept_headings(keep, ours), ours)


def listed_names(listed: str | Sequence[str]) -> tuple[str, ...]:
    """Return the names in a list such as "a, b". Raise ValueError if one is there twice."""
    names = tuple(map(str.strip, listed.split(",")) if isinstance(listed, str) else listed)
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"a column's name is a str, not {type(name).__name__}")
        if names.count(name) > 1:
            raise ValueError(f"{printable(name, 24)} is named twice")
    return names


def _kept_headings(keep: Sequence[str], ours: Sequence[str]) -> tuple[str, ...]:
    headings: list[str] = []
    for name in keep:
        heading = name
        if name in ours:
            while heading in (*keep, *headings):  # The input may have an `input_height` too.
                heading = KEPT_PREFIX + heading
        headings.append(heading)
    return tuple(headings)


def numbers_of(lines: PlayedLines, column: str) -> "array[int]":
    """Return one of NUMBER_COLUMNS. The figures of a bad line are negative."""
    if column == "line":
        return array("q", range(lines.first_line, lines.first_line + len(lines.records)))
    return array("q", lines.records.column(column))


def ids_of(lines: PlayedLines) -> str:
    """Return the names, with an LF after each. There may be more of them than of records."""
    if b'"' in lines.names:
        return valid_unicode("\n".join(map(name_text, lines.names.split(b"\n"))))
    return lines.names.decode("utf-8", "backslashreplace")


def causes_of(lines: PlayedLines) -> list[str | None]:
    """Return the `error` column, which is None for a good line."""
    causes: list[str | None] = [None] * len(lines.records)
    for row, error in lines.errors.items():
        if row < len(causes):  # The line that ends a run has an error, but no record.
            causes[row] = valid_unicode(error.cause)
    return causes


def valid_unicode(text: str) -> str:
    """Spell out the bytes that were not UTF-8, as neither JSON nor Parquet may hold them."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
