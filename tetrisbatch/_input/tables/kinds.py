"""Tells a table's kind by its content, starts the reader for it, and feeds that whole rows.

A reader's library is imported only when a table needs it.
"""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, Protocol

from tetrisbatch._errors import InputError
from tetrisbatch._input.decoding import decode, plain_text_of, without_first_lines
from tetrisbatch._input.lines import Lines
from tetrisbatch._input.sources import Block, File, Source
from tetrisbatch._input.tables.columns import Columns, missing_column
from tetrisbatch._input.tables.csv_header import header_with, likeliest_header
from tetrisbatch._input.tables.signs import PARQUET_MARK, is_json_document, is_json_record

# The header, or the first JSON record, starts within so many lines and bytes.
_MOST_TOP_LINES = 1000
_MOST_TOP_BYTES = 1 << 20


class TextReader(Protocol):
    """It reads CSV or JSON lines from any row on, and can be pickled for a worker."""

    @property
    def block_size(self) -> int:
        """Return how many bytes it reads fastest at a time."""

    @property
    def reach(self) -> int:
        """Return how many bytes of `before` and of `after` `lines_left_of_row` needs to see."""

    def read(self, text: bytes) -> Lines:
        """Return a line for each line of some whole rows."""

    def end_of_rows(self, text: bytes) -> int:
        """Return how much of some whole lines is sure to be whole rows, whatever follows."""

    def lines_left_of_row(self, before: bytes, after: bytes) -> int:
        """Return how many lines of `after` may belong to a row that starts in `before`.

        The splitter asks this of the text on either side of a cut, so as not to cut a row in two.
        """


class TextTable(NamedTuple):
    """CSV or JSON lines, read as far as the first row."""

    reader: TextReader
    header_lines: int  # The titles and the header take so many, after any skipped lines.
    rows: Iterator[bytes]  # This is the plain text that follows them.


def is_parquet(file: File) -> bool:
    return file.bytes_at(file.start, file.start + len(PARQUET_MARK)) == PARQUET_MARK


def open_table(
    source: Source, stored: Iterable[bytes], columns: Columns, skip_lines: int
) -> TextTable | File | None:
    """Return a table of text, or a file of Parquet, or None if the input is blank.

    `stored` is the source's blocks, which the caller may be counting.
    """
    if isinstance(source, File) and is_parquet(source):
        return source
    head, blocks = _peek(decode(stored, source.name))
    if head.startswith(PARQUET_MARK):
        from tetrisbatch._input.tables.parquet import spooled

        return spooled(blocks, source.name)
    text = without_first_lines(plain_text_of(blocks, source), skip_lines)
    return text_table(text, columns, source.name, skip_lines)


def _peek(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Return enough of the first bytes to tell Parquet from text, and all the blocks again."""
    head = b""
    for block in blocks:
        head += block
        if len(head) >= len(PARQUET_MARK) or b"\n" in head:
            break
    return head, chain([head], blocks)


def read_table(source: Source, columns: Columns, skip_lines: int) -> Iterator[Lines]:
    """Yield a line for each line of a table of any kind, after the skipped ones."""
    table = open_table(source, source.blocks(), columns, skip_lines)
    if isinstance(table, File):
        from tetrisbatch._input.tables.parquet import ParquetReader

        yield from ParquetReader(table, columns, source.name).read(skip=skip_lines)
    elif table:
        # Blank lines stand in for the header. They are left out, but keep the line numbers true.
        blank_header = b"\n" * table.header_lines
        yield from read_rows(table.reader, chain([blank_header], table.rows))


def read_rows(reader: TextReader, text: Iterable[Block]) -> Iterator[Lines]:
    """Yield a line for each line of a text that starts with a row."""
    return (reader.read(rows) for rows in whole_rows(reader, text, reader.block_size) if rows)


def whole_rows(reader: TextReader, text: Iterable[Block], size: int) -> Iterator[bytes]:
    """Yield the text again, cut between rows about `size` bytes apart.

    It yields at least once for each block, if only empty bytes. So the caller can
    deal with what it has before the next read waits.
    """
    held: list[Block] = []  # This is the start of a row whose end has not come yet.
    for block in text:
        if not block:
            yield b""
        for start in range(0, len(block), size):
            piece = bytes(block[start : start + size])
            if b"\n" not in piece:
                held.append(piece)
                yield b""
                continue
            end_of_lines = piece.rindex(b"\n") + 1
            lines = b"".join([*held, memoryview(piece)[:end_of_lines]])
            end_of_rows = reader.end_of_rows(lines)
            held = [lines[end_of_rows:], piece[end_of_lines:]]
            yield lines[:end_of_rows]
    yield b"".join(held)


def text_table(
    text: Iterator[bytes], columns: Columns, name: str, skip_lines: int
) -> TextTable | None:
    """Read up to the first JSON record or the header. Return None if the text is blank."""
    top = _FirstLines(text)
    unclosed = b""  # These lines have left a quote open, as a name may have a line break in it.
    for line in top.lines():
        number = skip_lines + len(top.seen)
        if is_json_document(line) and _is_blank(top.seen[:-1]):
            cause = "this is JSON, but not one record on each line: `jq -c '.[]' FILE` makes it so"
            raise InputError(cause, name, number)
        if is_json_record(line):
            from tetrisbatch._input.tables.json_lines import JsonReader

            rows = chain([b"".join(top.seen)], top.rest())
            return TextTable(JsonReader(columns, name), header_lines=0, rows=rows)
        row = unclosed + line
        is_closed = row.count(b'"') % 2 == 0
        unclosed = b"" if is_closed else row
        # The line is also tried by itself, as the open quote may be a stray one in a title.
        header = header_with(columns.moves, [row, line] if is_closed else [line])
        if header:
            from tetrisbatch._input.tables.csv_rows import CsvReader

            names, delimiter = header
            columns.check(names, name, number)
            reader = CsvReader(columns, tuple(names), delimiter)
            return TextTable(reader, len(top.seen), top.rest())
    _refuse_unless_blank(top, columns.moves, name)
    return None


def _refuse_unless_blank(top: "_FirstLines", column: str, name: str) -> None:
    """Raise the error of a text in which no header or record was found, unless it is all blank."""
    if any(b"\0" in line for line in top.seen):
        raise InputError("this is neither text nor Parquet: is it a binary file?", name)
    if any(block.removeprefix(codecs.BOM_UTF8).strip() for block in chain(top.seen, top.rest())):
        raise missing_column(column, likeliest_header(top.seen), name)


def _is_blank(lines: Iterable[bytes]) -> bool:
    return not any(line.strip() for line in lines)


class _FirstLines:
    """It hands out the first lines of a text one by one, and reads no further than it must."""

    def __init__(self, text: Iterator[bytes]) -> None:
        self.seen: list[bytes] = []  # These lines have been handed out.
        self._text = text
        self._unread = bytearray()

    def lines(self) -> Iterator[bytes]:
        size = 0
        for block in self._text:
            self._unread += block
            if b"\n" not in block:  # This saves searching all of a long line again.
                continue
            while b"\n" in self._unread:
                end = self._unread.index(b"\n") + 1
                line = bytes(self._unread[:end]).removeprefix(codecs.BOM_UTF8)
                del self._unread[:end]
                self.seen.append(line)
                yield line
                size += end
                if len(self.seen) == _MOST_TOP_LINES or size > _MOST_TOP_BYTES:
                    return

    def rest(self) -> Iterator[bytes]:
        """Return the blocks that follow the lines that were seen."""
        return chain([bytes(self._unread)], self._text)
