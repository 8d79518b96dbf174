"""Boards drawn as text. They are read a block at a time, with no Python step for each point."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from tetrisbatch._errors import InputError, printable
from tetrisbatch.goban._diagram import without_decoration, without_heading
from tetrisbatch.goban._grid import BLACK, EMPTY, OUT, WHITE, Grid
from tetrisbatch.goban._spreadsheets import refuse_spreadsheet

MAX_POINTS = 100_000_000  # Even as one row with its border, so many have indexes that fit 32 bits.
MAX_CHARACTERS = 4 * MAX_POINTS  # Endless blanks must be refused too.
HEAD_SIZE = 1 << 18  # So many characters tell a file's form, and no diagram may have more.

_UNKNOWN = 0  # _TO_CELLS gives this for a character that no plain drawing has.
_MEANINGS = {"#Xx": BLACK, "oO": WHITE, ".+,": EMPTY, "\n": OUT}  # A line's end is its OUT cell.
_VALUES = {ord(symbol): value for symbols, value in _MEANINGS.items() for symbol in symbols}
_TO_CELLS = bytes(_VALUES.get(byte, _UNKNOWN) for byte in range(256))
_TO_SYMBOLS = bytes.maketrans(bytes([BLACK, WHITE, EMPTY, OUT]), b"#o.\n")
_BLANKS = b" \t\r\x1a"  # The last is Ctrl-Z, with which DOS ends a file.
_WIDE_BLANK = re.compile("[\xa0\u2000-\u200b\u202f\u3000\ufeff]")  # Web pages have these.
_ROW_END = bytes([OUT])
_DECORATION = "$|-=()[]<>*`0123456789"  # These suggest that a drawing was meant as a diagram.


def read_rows(rows: Iterable[str]) -> Grid:
    if isinstance(rows, str):
        rows = rows.splitlines()
    head, rest = split_head(_as_blocks(rows))
    return read_drawing(head, rest)


def split_head(blocks: Iterator[str]) -> tuple[str, Iterator[str] | None]:
    """Return the first HEAD_SIZE characters, and the blocks after them, or None if none follow."""
    head = ""
    for block in blocks:
        head += block
        if len(head) > HEAD_SIZE:
            return head[:HEAD_SIZE], chain([head[HEAD_SIZE:]], blocks)
    return head, None


def read_drawing(head: str, rest: Iterator[str] | None) -> Grid:
    """Read the two parts that `split_head` gives. Only a text that is all head may be a diagram."""
    is_large = rest is not None
    head = _with_plain_blanks(head)
    open_sides: Collection[str] = ()
    if is_large:
        head = without_heading(head)
    elif not _is_plain(head):
        head, open_sides = without_decoration(head)
    if not open_sides:  # Only a diagram of Sensei's Library has any, and that is no spreadsheet.
        refuse_spreadsheet(head, is_whole=not is_large)
    blocks = chain([head], map(_with_plain_blanks, rest or ()))
    cells, points = _read_cells(blocks, is_large)
    return _rectangle(cells, points, open_sides)


def write_rows(grid: Grid) -> str:
    if grid.open_sides:
        rows = bytearray(_ROW_END).join(grid.cells[grid.row(y)] for y in range(grid.height))
    else:  # The one OUT cell after each row becomes its line's end.
        rows = grid.cells[grid.stride : -grid.stride - 1]
    return rows.translate(_TO_SYMBOLS).decode()


def _read_cells(blocks: Iterable[str], is_large: bool) -> tuple[bytearray, int]:
    """Return a cell for each point and each line's end, and the number of points."""
    cells = bytearray()
    characters = line_ends = 0
    column = 0  # So many characters of the current line have been read.
    for block in blocks:
        text = _ascii(block)
        new_cells = text.translate(_TO_CELLS, _BLANKS)
        if _UNKNOWN in new_cells:
            raise _unknown_character(block, line_ends, column, is_large)
        cells += new_cells
        characters += len(text)
        line_ends += new_cells.count(OUT)
        if b"\n" in text:
            column = len(text) - text.rindex(b"\n") - 1
        else:
            column += len(text)
        if len(cells) - line_ends > MAX_POINTS:
            raise InputError(f"the board is too large: the limit is {MAX_POINTS:,} points")
        if characters > MAX_CHARACTERS:
            raise InputError(f"the drawing is too long: the limit is {MAX_CHARACTERS:,} characters")
    return cells, len(cells) - line_ends


def _as_blocks(rows: Iterable[str]) -> Iterator[str]:
    """Join rows into blocks of text, such as a file gives."""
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


def _is_plain(text: str) -> bool:
    return _UNKNOWN not in _ascii(text).translate(_TO_CELLS, _BLANKS)


def _ascii(text: str) -> bytes:
    return text.encode("ascii", "replace")


def _rectangle(cells: bytearray, points: int, open_sides: Collection[str]) -> Grid:
    """Drop the empty lines around the rows, and check that the rows are of one length."""
    if not points:
        return Grid.empty(0, 0)
    statuses = [status for status in (BLACK, WHITE, EMPTY) if status in cells]
    first_point = min(map(cells.index, statuses))
    last_point = max(map(cells.rindex, statuses))
    cells[last_point + 1 :] = _ROW_END  # `strip` would make a copy.
    empty_lines_above = first_point  # Each of those lines is one OUT cell.
    del cells[:first_point]

    width = cells.index(OUT)
    height = len(cells) - points  # Each row has one cell that is not a point.
    row_ends = cells[width :: width + 1]  # These are all OUT if the rows are of one length.
    if len(cells) != height * (width + 1) or row_ends.count(OUT) != height:
        raise _ragged_row(cells, width, empty_lines_above)
    return Grid(cells, width, open_sides)


def _ragged_row(cells: bytearray, width: int, lines_above: int) -> InputError:
    """Return the error for the first row that is not `width` points long."""
    # In a text of width 3 this would be "\n(?![^\n]{3}\n)": a row's end that no such row follows.
    full_row = b"[^%b]{%d}%b" % (_ROW_END, width, _ROW_END)
    last_good_end = re.search(b"%b(?!%b)" % (_ROW_END, full_row), cells)
    assert last_good_end is not None
    start = last_good_end.end()
    length = cells.index(OUT, start) - start
    line = lines_above + start // (width + 1) + 1
    if not length:
        return InputError("an empty line stands between two rows of the board", line=line)
    amount = "1 point" if length == 1 else f"{length} points"
    return InputError(f"this row has {amount}, but the first row has {width}", line=line)


def _unknown_character(block: str, lines: int, columns: int, is_large: bool) -> InputError:
    """Return the error for a block's first unknown character. `lines` and `columns` precede it."""
    known = "".join(_MEANINGS) + _BLANKS.decode()
    at = len(block) - len(block.lstrip(known))
    line = lines + block.count("\n", 0, at) + 1
    is_on_first_line = "\n" not in block[:at]  # That line may have begun in an earlier block.
    column = columns + at + 1 if is_on_first_line else at - block.rindex("\n", 0, at)
    cause = f"'{printable(block[at])}' is not a point: Black is # or X, White is o or O, empty is ."
    if is_large and block[at] in _DECORATION:
        cause += f" (the limit for a drawing with labels or marks is {HEAD_SIZE:,} characters)"
    return InputError(cause, line=line, column=column)
