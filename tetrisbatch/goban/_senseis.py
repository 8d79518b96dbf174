"""Turns a diagram of Sensei's Library, whose lines start with $$, into a plain drawing."""

import re

from tetrisbatch._errors import InputError
from tetrisbatch.goban._frame import error_at, first_row, remove_frame

# A title may start with the first colour, a size and the first move's number, as in "Wc19m21".
_TITLE_FLAGS = re.compile(r"(?P<colour>[BW]?)c?[0-9]*(?:m[0-9]+)?(?!\S)")
# A line such as "| a 1", "a 1 |" or ". X O" can only be a row, and never a title.
_PLAIN_ROW = re.compile(r"\s*\|.*|.*\|\s*|[.,XO\s]+")
# The top or bottom of a frame looks like "+-----+" or "|-----|".
_EDGE = re.compile(r"[\s+|]*-[-+|\s]*")
# A link looks like "[a|Ko]", and an arrow like "{AR 1:1 2:2}".
_LINK_OR_ARROW = re.compile(r"\s*(?:\[.*\]|\{.*\})\s*")
# Among points that stand apart, as in "X 12 .", two digits may be meant as one move.
_LONG_NUMBER = re.compile(r"(?<=\S )[0-9]{2,3}(?!\S)|(?<!\S)[0-9]{2,3}(?= \S)")
_SYMBOLS = {"#": "XB#YZ", "o": "OW@QP", ".": ".,*CSTMabcdefghijklmnopqrstuvwxyz"}


def read_senseis(lines: list[str]) -> tuple[str, list[str]]:
    """Return the plain drawing, and its open sides, which are those that have no edge."""
    first = first_row(lines)
    flags = _TITLE_FLAGS.match(lines[first].lstrip().removeprefix("$$"))
    for index, line in enumerate(lines):
        if line.strip() and not line.lstrip().startswith("$$"):
            raise InputError("this line lacks the diagram's $$", line=index + 1)
        line = line.replace("$$", "  ", 1)
        lines[index] = "" if _LINK_OR_ARROW.fullmatch(line) else line

    odd, even = "o#" if flags and flags["colour"] == "W" else "#o"
    points = {symbol: point for point, symbols in _SYMBOLS.items() for symbol in symbols}
    points |= {str(move): odd if move % 2 else even for move in range(10)}  # The tenth move is 0.
    if (flags and flags[0]) or _is_title(lines, first, set(points)):
        lines[first] = ""
    open_sides = remove_frame(lines, _EDGE)
    _check_symbols(lines, set(points))
    return "\n".join(lines).translate(str.maketrans(points)), open_sides


def _is_title(lines: list[str], first: int, known: set[str]) -> bool:
    """Say whether the first line is a title. It should be one, but people leave it out."""
    line, below = lines[first], "".join(lines[first + 1 : first + 2])
    if not line.strip() or _EDGE.fullmatch(line) or _PLAIN_ROW.fullmatch(line):
        return False
    symbols = "".join(line.split())
    fits = len(symbols) == len("".join(below.replace("|", "").split()))
    if fits and set(symbols) <= known and not _EDGE.fullmatch(below):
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
