"""Boards drawn as text. They are read a block at a time, with no Python step for each point."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from tetrisbatch._errors import InputError, printable
from tetrisbatch.goban._diagram import without_decoration, without_heading
from tetrisbatch.goban._grid import BLACK, EMPTY, OUT, WHITE, Grid

MAX_POINTS = 100_000_000  # Even in one framed row, so many have cell numbers that fit 32 bits.
MAX_CHARACTERS = 4 * MAX_POINTS  # Endless blanks must be refused too.
HEAD_SIZE = 1 << 18  # So many characters tell a file's form, and no diagram may have more.

_UNKNOWN = 0
_MEANINGS = {"#Xx": BLACK, "oO": WHITE, ".+,": EMPTY, "\n": OUT}  # A line's end is its OUT cell.
_VALUES = {ord(symbol): value for symbols, value in _MEANINGS.items() for symbol in symbols}
_TO_CELLS = bytes(_VALUES.get(byte, _UNKNOWN) for byte in range(256))
_TO_SYMBOLS = bytes.maketrans(bytes([BLACK, WHITE, EMPTY, OUT]), b"#o.\n")
_TO_LAYOUT = bytes.maketrans(b"#XxoO.+", b"p" * 7)  # Every point but the comma becomes p.
_BLANKS = b" \t\r\x1a"
_WIDE_BLANK = re.compile("[\xa0\u2000-\u200b\u202f\u3000\ufeff]")  # Web pages have these.
_END = bytes([OUT])


def read_rows(rows: Iterable[str]) -> Grid:
    return read_drawing(*split_head(_join(rows.splitlines() if isinstance(rows, str) else rows)))


def split_head(blocks: Iterator[str]) -> tuple[str, Iterator[str] | None]:
    """Return the head, which does not depend on how the text arrives, and any rest."""
    head = ""
    for block in blocks:
        head += block
        if len(head) > HEAD_SIZE:
            return head[:HEAD_SIZE], chain([head[HEAD_SIZE:]], blocks)
    return head, None


def read_drawing(head: str, rest: Iterator[str] | None) -> Grid:
    head = _with_plain_blanks(head)
    open_sides: Collection[str] = ()
    if rest:
        head = without_heading(head)
    elif _UNKNOWN in _ascii(head).translate(_TO_CELLS, _BLANKS):
        head, open_sides = without_decoration(head)
    if not open_sides:
        _refuse_spreadsheet(head, is_whole=rest is None)
    cells = bytearray()
    characters = line_ends = column = 0
    for block in chain([head], map(_with_plain_blanks, rest or ())):
        text = _ascii(block)
        new_cells = text.translate(_TO_CELLS, _BLANKS)
        if _UNKNOWN in new_cells:
            raise _unknown_character(block, line_ends, column, is_large=rest is not None)
        cells += new_cells
        characters += len(text)
        line_ends += new_cells.count(OUT)
        column = len(text) - text.rfind(b"\n") - 1 if b"\n" in text else column + len(text)
        if len(cells) - line_ends > MAX_POINTS:
            raise InputError(f"the board is too large: the limit is {MAX_POINTS:,} points")
        if characters > MAX_CHARACTERS:
            raise InputError(f"the drawing is too long: the limit is {MAX_CHARACTERS:,} characters")
    return _rectangle(cells, len(cells) - line_ends, open_sides)


def write_rows(grid: Grid) -> str:
    if grid.open_sides:
        rows = bytearray(_END).join(grid.cells[grid.row(y)] for y in range(grid.height))
    else:
        rows = grid.cells[grid.stride : -grid.stride - 1]
    return rows.translate(_TO_SYMBOLS).decode()


def _join(rows: Iterable[str]) -> Iterator[str]:
    lines, size = [], 0
    for row in rows:
        if not isinstance(row, str):
            raise TypeError(f"a row must be a string, not {type(row).__name__}")
        lines += [row.removesuffix("\n"), "\n"]
        size += len(row) + 1
        if size >= HEAD_SIZE:
            yield "".join(lines)
            lines, size = [], 0
    yield "".join(lines)


def _with_plain_blanks(text: str) -> str:
    return text if text.isascii() else _WIDE_BLANK.sub(" ", text)


def _ascii(text: str) -> bytes:
    return text.encode("ascii", "replace")


def _refuse_spreadsheet(head: str, is_whole: bool) -> None:
    """Refuse a spreadsheet, whose commas would be read as points, and whose empty cells lost."""
    if "," not in head and "\t" not in head:
        return
    rows = list(filter(None, _ascii(head).translate(_TO_LAYOUT, b" \r\x1a").split(b"\n")))
    if not is_whole:
        rows = rows[:-1] or rows  # The last row may be cut.
    elif len(rows) == 1:
        return
    line = head.count("\n", 0, len(head) - len(head.lstrip("\n \r"))) + 1
    if _are_cells([row.replace(b"\t", b"") for row in rows], b","):
        cause = "commas separate these points, but a comma is an empty star point: remove them"
        raise InputError(cause, line=line)
    rows = [row.replace(b",", b"p") for row in rows if row.strip()]
    if _are_cells(rows, b"\t") and len(set(rows)) > 1:
        cause = "tabs separate these points, but some cells are empty: write . there"
        raise InputError(cause, line=line)


def _are_cells(rows: list[bytes], separator: bytes) -> bool:
    """Say whether there are points, each alone in its cell, and as many cells in every row."""
    whole = b"\n".join(rows)
    is_sparse = b"p" in whole and b"pp" not in whole and separator in whole
    return is_sparse and len({row.count(separator) for row in rows if row}) == 1


def _rectangle(cells: bytearray, points: int, open_sides: Collection[str]) -> Grid:
    """Drop the empty lines around the rows, and check that the rows are of one length."""
    if not points:
        return Grid.empty(0, 0)
    statuses = [status for status in (BLACK, WHITE, EMPTY) if status in cells]
    lines_above = min(map(cells.index, statuses))
    cells[max(map(cells.rindex, statuses)) + 1 :] = _END  # `strip` would make a copy.
    del cells[:lines_above]
    width = cells.index(OUT)
    ends = cells[width :: width + 1]
    if not len(cells) - points == ends.count(OUT) == len(ends) or len(cells) % (width + 1):
        raise _ragged_row(cells, width, lines_above)
    return Grid(cells, width, open_sides)


def _ragged_row(cells: bytearray, width: int, lines_above: int) -> InputError:
    before = re.search(b"%b(?![^%b]{%d}%b)" % (_END, _END, width, _END), cells)
    assert before is not None
    start = before.end()
    length = cells.index(OUT, start) - start
    line = lines_above + start // (width + 1) + 1
    if not length:
        return InputError("an empty line stands between two rows of the board", line=line)
    points = "1 point" if length == 1 else f"{length} points"
    return InputError(f"this row has {points}, but the first row has {width}", line=line)


def _unknown_character(block: str, lines: int, columns: int, is_large: bool) -> InputError:
    """Return the error for a block's first unknown character. `lines` and `columns` precede it."""
    at = len(block) - len(block.lstrip("".join(_MEANINGS) + _BLANKS.decode()))
    line_start = block.rfind("\n", 0, at) + 1
    cause = f"'{printable(block[at])}' is not a point: Black is # or X, White is o or O, empty is ."
    if is_large and block[at] in "$|-=()[]<>*`0123456789":
        cause += f" (the limit for a drawing with labels or marks is {HEAD_SIZE:,} characters)"
    return InputError(
        cause,
        line=lines + block.count("\n", 0, at) + 1,
        column=at - line_start + 1 + (0 if line_start else columns),
    )
