"""Cuts a table into chunks of whole rows, for `--moves`. Whoever plays a chunk also parses it."""

from collections.abc import Callable, Iterator
from itertools import accumulate

from tetrisbatch._input.decoding import plain_range
from tetrisbatch._input.line_ends import end_of_nth_line, with_line_feeds
from tetrisbatch._input.sources import FILE_BLOCK, CountedBlocks, File, Source
from tetrisbatch._input.tables import kinds
from tetrisbatch._input.tables.columns import Columns
from tetrisbatch._splitter.chunks import FileChunk, Input, NamedFile, RowGroups, StreamChunk
from tetrisbatch._splitter.files import range_of_games, split_file


def split_table_file(
    input: Input,
    file: File,
    cluster_file: NamedFile | None,
    columns: Columns,
    chunk_size: Callable[[], int],
) -> Iterator[FileChunk | RowGroups]:
    """Cut a table that is not compressed. Of text, only the top and the cuts are looked at."""
    if kinds.is_parquet(file):
        yield from _split_parquet(input, file, cluster_file, columns, chunk_size)
        return
    skip_lines = input.first_line - 1
    top = plain_range(file, *range_of_games(file, skip_lines), FILE_BLOCK)
    table = kinds.text_table(top, columns, input.name, skip_lines)
    if table is None:
        return
    input = _under_header(input, table)
    start, end = range_of_games(file, input.first_line - 1)
    rest = FileChunk(input, cluster_file or file, start, end, table.reader)
    for lines in split_file(file, rest, chunk_size):
        # A row is never cut into segments, so a long line just joins the next chunk.
        if isinstance(lines, FileChunk) and rest.start < lines.end < end:
            cut = _end_of_row(file, table.reader, rest, lines.end)
            if cut is not None:
                yield rest._replace(end=cut)
                rest = rest._replace(start=cut)
    if rest.start < end:
        yield rest


def split_table_stream(
    input: Input, source: Source, columns: Columns, size: int
) -> Iterator[tuple[StreamChunk | RowGroups, bool]]:
    """Yield each chunk, and whether a worker may play it, as `split_stream` does."""
    stored = CountedBlocks(source.blocks())
    table = kinds.open_table(source, stored, columns, input.first_line - 1)
    if isinstance(table, File):
        for groups in _split_parquet(input, table, None, columns, lambda: size):
            yield groups, True
    elif table:
        input = _under_header(input, table)
        for rows in kinds.whole_rows(table.reader, table.rows, size):
            may_wait = not source.has_data_waiting()
            if rows or may_wait:
                yield (
                    StreamChunk(input, stored.position, (memoryview(rows),), table.reader),
                    not may_wait,
                )


def _under_header(input: Input, table: kinds.TextTable) -> Input:
    return input._replace(first_line=input.first_line + table.header_lines)


def _end_of_row(file: File, reader: kinds.TextReader, rest: FileChunk, cut: int) -> int | None:
    """Move a cut between lines to the end of its row. Return None if that is in doubt too."""
    for _ in range(2):  # The first pass may move the cut, and the second checks where it went.
        before = file.bytes_at(max(rest.start, cut - reader.reach), cut)
        after = file.bytes_at(cut, min(cut + reader.reach, rest.end))
        lines = reader.lines_left_of_row(_plain(before), _plain(after))
        if not lines:
            return cut
        cut = min(cut + end_of_nth_line(after + b"\n", lines), rest.end)
    return None


def _plain(text: bytes) -> bytes:
    return b"".join(with_line_feeds([text]))


def _split_parquet(
    input: Input,
    file: File,
    cluster_file: NamedFile | None,
    columns: Columns,
    chunk_size: Callable[[], int],
) -> Iterator[RowGroups]:
    from tetrisbatch._input.tables.parquet import ParquetReader

    counts = ParquetReader(file, columns, input.name).row_counts()
    all_rows, skip = sum(counts), input.first_line - 1
    first_group = first_row = start = 0
    for end_group, end_row in enumerate(accumulate(counts), 1):
        end = file.size * end_row // max(1, all_rows)  # It is as if all rows were of one size.
        if end - start >= chunk_size() or end_group == len(counts):
            groups, rows = range(first_group, end_group), end_row - first_row
            skipped = min(max(0, skip - first_row), rows)
            yield RowGroups(
                input, cluster_file or file, start, end, columns, groups, skipped, rows - skipped
            )
            first_group, first_row, start = end_group, end_row, end
