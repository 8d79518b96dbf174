"""Turns a diagram of Sensei's Library, whose lines start with $$, into a plain drawing."""

import re
import string

from tetrisbatch._errors import InputError
from tetrisbatch.goban._frame import error_at, first_row, remove_frame

# A title may start with the first colour, a size and the first move's number, as in "Wc19m21".
_TITLE_FLAGS = re.compile(r"(?P<colour>[BW]?)c?[0-9]*(?:m[0-9]+)?(?!\S)")
# A line such as "| a 1", "a 1 |" or ". X O" can only be a row, and never a title.
_SURE_ROW = re.compile(r"\s*\|.*|.*\|\s*|[.,XO\s]+")
# The top or bottom of a frame looks like "+-----+" or "|-----|".
_EDGE = re.compile(r"[\s+|]*-[-+|\s]*")
# A link looks like "[a|Ko]", and an arrow like "{AR 1:1 2:2}".
_LINK_OR_ARROW = re.compile(r"\s*(?:\[.*\]|\{.*\})\s*")
# Among points that stand apart, as in "X 12 .", two digits may be meant as one move.
_LONG_NUMBER = re.compile(r"(?<=\S )[0-9]{2,3}(?!\S)|(?<!\S)[0-9]{2,3}(?= \S)")
# Besides X, O and ".", the wiki has symbols for points that bear a circle, a square, a triangle, a
# cross or a letter.
_BLACK_SYMBOLS = "XB#YZ"
_WHITE_SYMBOLS = "OW@QP"
_EMPTY_SYMBOLS = ".,*CSTM" + string.ascii_lowercase
# A digit is a numbered move. The tenth is 0.
_ODD_MOVES = "13579"
_EVEN_MOVES = "24680"


def read_senseis(lines: list[str]) -> tuple[str, list[str]]:
    """Return the plain drawing, and its open sides, which are those that have no edge."""
    first = first_row(lines)
    flags = _TITLE_FLAGS.match(lines[first].lstrip().removeprefix("$$"))
    for index, line in enumerate(lines):
        if line.strip() and not line.lstrip().startswith("$$"):
            raise InputError("this line lacks the diagram's $$", line=index + 1)
        line = line.replace("$$", "  ", 1)
        lines[index] = "" if _LINK_OR_ARROW.fullmatch(line) else line

    plain_symbols = _plain_symbols(white_starts=flags is not None and flags["colour"] == "W")
    has_flags = flags is not None and flags[0] != ""
    if has_flags or _is_title(lines, first, set(plain_symbols)):
        lines[first] = ""
    open_sides = remove_frame(lines, _EDGE)
    _check_symbols(lines, set(plain_symbols))
    return "\n".join(lines).translate(str.maketrans(plain_symbols)), open_sides


def _plain_symbols(white_starts: bool) -> dict[str, str]:
    """Return what a plain drawing has for each symbol of a diagram."""
    return {
        **dict.fromkeys(_BLACK_SYMBOLS, "#"),
        **dict.fromkeys(_WHITE_SYMBOLS, "o"),
        **dict.fromkeys(_EMPTY_SYMBOLS, "."),
        **dict.fromkeys(_ODD_MOVES, "o" if white_starts else "#"),
        **dict.fromkeys(_EVEN_MOVES, "#" if white_starts else "o"),
    }


def _is_title(lines: list[str], first: int, known: set[str]) -> bool:
    """Say whether the first line is a title. It should be one, but people leave it out.

    Raises InputError if it could as well be the board's top row.
    """
    line = lines[first]
    below = lines[first + 1] if first + 1 < len(lines) else ""
    if not line.strip() or _EDGE.fullmatch(line) or _SURE_ROW.fullmatch(line):
        return False
    symbols = "".join(line.split())
    is_as_wide = len(symbols) == len("".join(below.replace("|", "").split()))
    if is_as_wide and set(symbols) <= known and not _EDGE.fullmatch(below):
        cause = "this could be a title or a row: start a title with $$B, or put that line above"
        raise InputError(cause, line=first + 1)
    return True


def _check_symbols(lines: list[str], known: set[str]) -> None:
    """Refuse a symbol that has two meanings, or none."""
    text = "\n".join(lines)
    for label, stone in ("x", "X"), ("o", "O"):
        if label in text and stone not in text:
            raise error_at(label, lines, f"could be a stone or a label: write {stone} or .")
    number = _LONG_NUMBER.search(text)
    if number:
        raise error_at(number[0], lines, "could be one move or several: number them 1 to 9, and 0")
    for symbol in text:
        if symbol not in known and not symbol.isspace():
            raise error_at(symbol, lines, "is not a point: Black is X, White is O, empty is .")
