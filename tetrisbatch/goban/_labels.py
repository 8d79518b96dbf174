"""The coordinates around a board: drawn for `--draw`, and passed over in a pasted board."""

import re
from collections.abc import Iterable, Iterator

from tetrisbatch._errors import InputError
from tetrisbatch.goban._grid import BLACK, EMPTY, WHITE, Grid
from tetrisbatch.goban._points import COLUMN_LETTERS

MAX_DRAWN_WIDTH = 10_000

_HAS_HEADING = re.compile(r"\s*A[ \tB-Z]*\r?\n")
_ONLY_NUMBERS = re.compile(r"[\s0-9]*")
_NUMBERED_ROW = re.compile(r"(\s*[0-9]{1,9})([^0-9]*)(?:[0-9]+(?:\s.*)?)?")


def draw(grid: Grid, marks: bytearray) -> Iterator[str]:
    """Yield lines with Go coordinates above and left, x and y below and right, marks in ()."""
    if grid.width > MAX_DRAWN_WIDTH:
        raise InputError(f"a board of more than {MAX_DRAWN_WIDTH:,} columns is too wide to draw")
    margin = len(str(grid.height))
    pitch = max(3, len(str(grid.width - 1)) + 1)
    symbols = {(EMPTY, 0): ".", (BLACK, 0): "#", (WHITE, 0): "o"}
    symbols |= {(BLACK, BLACK): "(#)", (WHITE, WHITE): "(o)"}
    padded = {key: f"{symbol:^{pitch}}" for key, symbol in symbols.items()}

    def ruler(labels: Iterable[object]) -> str:
        return (" " * (margin + 1) + "".join(f"{label:^{pitch}}" for label in labels)).rstrip()

    lettered = grid.width <= len(COLUMN_LETTERS)
    yield ruler(COLUMN_LETTERS[: grid.width] if lettered else range(grid.width))
    for y in range(grid.height):
        row = grid.row(y)
        points = "".join(map(padded.__getitem__, zip(grid.cells[row], marks[row], strict=True)))
        yield f"{grid.height - y if lettered else y:>{margin}} {points} {y}"
    yield ruler(range(grid.width))


def blank_labels(text: str) -> str:
    """Blank the coordinates of a board under a line `A B C`, so that errors keep their places.

    Notes after a row's second number go too, as do the brackets that mark a stone.
    """
    if not _HAS_HEADING.match(text):
        return text
    lines = text.split("\n")
    row_numbers: dict[int, int | None] = {}
    for index, line in enumerate(lines):
        if COLUMN_LETTERS.startswith("".join(line.split())) or _ONLY_NUMBERS.fullmatch(line):
            lines[index] = ""
        elif row := _NUMBERED_ROW.fullmatch(line):
            row_numbers[index] = int(row[1])
            lines[index] = " " * len(row[1]) + row[2].replace("(", " ").replace(")", " ")
        else:
            row_numbers[index] = None
    # Otherwise a row was lost in the pasting, or D4 would not be the point labelled so.
    for expected, (index, number) in enumerate(reversed(row_numbers.items()), 1):
        if number not in (None, expected):
            cause = f"row {expected}, counting from the bottom, is labelled {number}"
            raise InputError(cause, line=index + 1)
    return "\n".join(lines)
