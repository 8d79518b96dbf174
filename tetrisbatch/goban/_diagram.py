"""Turns a diagram, as Go programs print it and people paste it, into a plain drawing.

Decoration is overwritten, never cut out, so that errors keep their lines and columns.
"""

import re
import string

from tetrisbatch._errors import InputError
from tetrisbatch.goban._frame import error_at, first_row, remove_frame
from tetrisbatch.goban._points import COLUMN_LETTERS
from tetrisbatch.goban._senseis import read_senseis

# A point is one character, such as "X" or ".". Some programs draw empty points as "*" or "`".
_POINT = r"[#XxoO.+,*`]"
# Points may stand apart, as in "X O", or side by side, as in "XO".
_SPACED = re.compile(rf"{_POINT}[ \t]+{_POINT}")
_COMPACT = re.compile(_POINT * 2)
# The last move has a mark on one side or on both, as in "X)", "X<", "(X)", "[X]" and ">X<".
_MARK = re.compile(rf"(?<={_POINT})[)\]<>]|[(\[<>](?={_POINT}[)\]<>])")
# It may have a number instead, as in "X1". In "X1  WHITE has captured", 1 is the row's number.
_MOVE_NUMBER = re.compile(rf"(?<={_POINT})[1-9][0-9]{{0,2}}+(?!\s+[A-Za-z]{{2}})")
# A terminal's colour is set by a code such as "\x1b[0;31m".
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+m")
# A reply in the Go Text Protocol starts with a line such as "=" or "=12".
_GTP_REPLY = re.compile(r"\A(\s*+)=[0-9]*(?=\s*?\n)")
# A caption has a label, as in "B stones captured: 0", or starts with a word that no row could
# start with, as in "Black (X) to move". A reply's "=" may come first, and a blank line counts too.
# A word that starts with O or X is left out, as those letters are stones.
_WORDS = r"[A-Za-z][A-Za-z ]{2,30}:|[A-NP-WYZ][a-z][A-Za-z]"
_CAPTION = re.compile(rf"[ \t]*(?:=[0-9]*[ \t]*)?(?:(?:{_WORDS}).*)?\r?$", re.M)
# A heading is any captions and then the columns' letters, as in "Move: 49\n  A B C\n".
_HEADING = re.compile(rf"(?:{_CAPTION.pattern}\n)*+[ \t]*A[ \tB-Z]*\r?\n", re.M)
# The columns may have numbers too, as in "0 1 2".
_COLUMN_NUMBERS = re.compile(r"[\s0-9]*")
# A row's number may be repeated, and then a note may follow, as in "3 . X . 3  WHITE has ...".
_NUMBERED_ROW = re.compile(r"(?P<number>\s*[0-9]{1,9})(?P<points>[^0-9]*)(?:[0-9]+(?:\s.*)?)?")
# The top or bottom of a frame looks like "+-----+" or "- - -".
_EDGE = re.compile(r"[\s+]*-[-+\s]*")


def without_decoration(text: str) -> tuple[str, list[str]]:
    """Return the plain drawing and its open sides, which only a Sensei's Library diagram has."""
    if text.lstrip().startswith("$$"):
        return read_senseis(text.split("\n"))
    lines = _without_marks(_GTP_REPLY.sub(r"\1", text))
    _remove_labels(lines)
    _remove_whole_frame(lines)
    return _with_plain_empty_points(lines), []


def without_heading(text: str) -> str:
    """Empty the lines of a heading, which is the only decoration that a large drawing may have."""
    heading = _HEADING.match(text)
    return "\n" * heading[0].count("\n") + text[heading.end() :] if heading else text


def _without_marks(text: str) -> list[str]:
    """Return the lines, less their colours and the marks of the last moves."""
    text = _COLOUR_CODE.sub(_blank, text)
    lines = _MARK.sub(_blank, text).split("\n")
    if not _SPACED.search(text):  # A number would then stand on a point, and not in a gap.
        return lines
    return [line if _COMPACT.search(line) else _MOVE_NUMBER.sub(_blank, line) for line in lines]


def _remove_labels(lines: list[str]) -> None:
    """Remove coordinates, captions and notes, if a line of letters shows that there are any."""
    letters_by_line = [_column_letters(line, index + 1) for index, line in enumerate(lines)]
    if not any(letters_by_line):
        return
    row_numbers: dict[int, int | None] = {}  # A row's index in `lines` gives its number, if any.
    for index, line in enumerate(lines):
        row = _NUMBERED_ROW.fullmatch(line)
        if letters_by_line[index] or _COLUMN_NUMBERS.fullmatch(line) or _CAPTION.match(line):
            lines[index] = ""
        elif row:
            row_numbers[index] = int(row["number"])
            points = re.sub("[()]", " ", row["points"])  # `_MARK` leaves a lone bracket.
            lines[index] = " " * len(row["number"]) + points
        elif not _EDGE.fullmatch(line):
            row_numbers[index] = None
    _check_row_numbers(row_numbers)
    if row_numbers:
        _check_letters_below(lines, letters_by_line, bottom=max(row_numbers))


def _remove_whole_frame(lines: list[str]) -> None:
    """Refuse part of a frame, as its missing sides might be meant as open."""
    missing = remove_frame(lines, _EDGE)
    has_no_frame = len(missing) == 4
    has_only_bars = missing == ["top", "bottom"]  # Rows such as "|.X.|" need no more.
    if missing and not has_no_frame and not has_only_bars:
        cause = f"the frame has no {missing[0]} side: draw it, or open it with $$ on each line"
        raise InputError(cause, line=first_row(lines) + 1)


def _with_plain_empty_points(lines: list[str]) -> str:
    """Join the lines. A * is an empty point, unless it may be the only symbol for Black."""
    text = "\n".join(lines)
    has_only_white = re.search("[oO]", text) and not re.search("[#Xx]", text)
    if "*" in text and has_only_white:
        raise error_at("*", lines, "could be Black or a star point: write X or .")
    return text.replace("*", ".").replace("`", ".")


def _column_letters(line: str, line_number: int) -> str:
    """Return the letters of a line such as "A B C" or "abc", and none for any other line."""
    letters = "".join(line.split()).upper()
    if COLUMN_LETTERS.startswith(letters):
        return letters
    if string.ascii_uppercase.startswith(letters):
        cause = "Go boards have no column I, so a name such as J4 is in doubt: skip that letter"
        raise InputError(cause, line=line_number)
    return ""


def _check_row_numbers(row_numbers: dict[int, int | None]) -> None:
    """Refuse a diagram that lost a row in the pasting, or whose D4 is not the point labelled so."""
    for expected, (index, number) in enumerate(reversed(row_numbers.items()), 1):
        if number not in (None, expected):
            cause = f"row {expected}, counting from the bottom, is labelled {number}"
            raise InputError(cause, line=index + 1)


def _check_letters_below(lines: list[str], letters_by_line: list[str], bottom: int) -> None:
    """Refuse rows that outrun their letters, as some programs draw territory beside the board."""
    columns = max(map(len, letters_by_line[bottom:]))
    points = len(re.findall(_POINT, lines[bottom]))
    if 0 < columns < points:
        cause = f"this row has {points} points, but the letters below name {columns}"
        raise InputError(f"{cause}: give one board", line=bottom + 1)


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
