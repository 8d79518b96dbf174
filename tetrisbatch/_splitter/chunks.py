"""The kinds of chunk, and the tasks that carry them. All are values that nobody changes.

Every chunk has an `input`, an `end`, which is an offset in the stored input and serves to show
progress, and `lines(size)`, which reads it in blocks for the engine. Tables' libraries are imported
only where a table is read.
"""

import os
from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, nullcontext
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple, cast

from tetrisbatch._errors import InputError, without_secrets
from tetrisbatch._input.decoding import plain_range, plain_text, without_first_lines
from tetrisbatch._input.lines import Lines
from tetrisbatch._input.locations import absolute, local_path, open_location
from tetrisbatch._input.sources import Block, File, Source, input_name
from tetrisbatch._input.top import Top

if TYPE_CHECKING:
    from tetrisbatch._input.tables.columns import Columns
    from tetrisbatch._input.tables.kinds import TextReader


class Input(NamedTuple):
    """It says which of the run's inputs a chunk comes from."""

    number: int
    name: str
    first_line: int  # This is the number of its first line that is not skipped.


class NamedFile(NamedTuple):
    """A file that is opened by its name, by whoever plays the chunk.

    It has two uses. On this machine, it lets the parent hand out a `WholeFile` without holding it
    open. For a cluster, every kind of chunk has one, and only then does it have a `fingerprint`.
    """

    location: str
    fingerprint: Hashable = None  # Another machine must find the same one.

    @property
    def is_for_cluster(self) -> bool:
        return bool(self.fingerprint)

    @staticmethod
    def on_this_machine(location: str) -> "NamedFile":
        path = local_path(location)
        return NamedFile(absolute(path) if path else location)

    @staticmethod
    def on_any_machine(location: str, file: File) -> "NamedFile":
        path = local_path(location)
        return NamedFile(os.path.realpath(path) if path else location, file.fingerprint())

    def open(self) -> Source:
        try:
            source = open_location(self.location)
        except OSError as error:
            cause = error.strerror
            if self.is_for_cluster:
                cause = f"a worker cannot open it: {cause}"
            raise OSError(error.errno, cause, without_secrets(self.location)) from None
        if self.is_for_cluster and not (
            isinstance(source, File) and source.fingerprint() == self.fingerprint
        ):
            source.close()
            cause = "a worker sees a different file: its size or content differs"
            raise InputError(cause, input_name(self.location))
        return source


def opened(file: File | NamedFile) -> AbstractContextManager[File]:
    """Give a file that has been cut to whoever plays a piece of it.

    On this machine it is a `File`, which is open already: in a worker it has opened itself again
    as it was unpickled (see `LocalFile.__reduce__`). For a cluster it is a `NamedFile`.
    """
    return cast(File, file.open()) if isinstance(file, NamedFile) else nullcontext(file)


class FileChunk(NamedTuple):
    """Whole lines of a plain file. The splitter has not read them: it knows only their range."""

    input: Input
    file: File | NamedFile
    start: int
    end: int
    reader: "TextReader | None" = None  # If it is given, the lines are whole rows of a table.

    def blocks(self, size: int) -> Iterator[Block]:
        with opened(self.file) as file:
            yield from plain_range(file, self.start, self.end, size)

    def lines(self, size: int) -> Iterator[Lines]:
        return _lines_of_text(self, size)


class Segment(NamedTuple):
    """A piece of one long line of a plain file. It may start and end in the middle of a word."""

    input: Input
    file: File | NamedFile
    start: int
    end: int  # The last segment ends where the line end starts.
    line_start: int
    is_last: bool

    def blocks(self, size: int) -> Iterator[Block]:
        with opened(self.file) as file:
            yield from file.read(self.start, self.end, size)
            if self.is_last:
                yield self.late_addition(file) + b"\n"

    def lines(self, size: int) -> Iterator[Lines]:
        return map(Lines, self.blocks(size))

    def late_addition(self, file: File) -> bytes:
        """Return the rest of a line that was still being written when the file was opened."""
        return file.rest_of_last_line() if self.end == file.size else b""


class WholeFile(NamedTuple):
    """All of a small file or of an archive. Whoever plays it also decodes it."""

    input: Input
    file: NamedFile
    end: int  # This is the file's size.
    top: Top
    columns: "Columns | None" = None  # If they are given, it is a table.

    def lines(self, size: int) -> Iterator[Lines]:
        skip_lines = self.input.first_line - 1
        with self.file.open() as source:
            source.name = self.input.name
            if self.columns:
                from tetrisbatch._input.tables.kinds import read_table

                yield from read_table(source, self.columns, skip_lines)
            else:
                games = without_first_lines(plain_text(source), skip_lines)
                for block in self.top.checked(games, source, self.input.first_line):
                    yield from map(Lines, _slices(block, size))


class StreamChunk(NamedTuple):
    """Text that the splitter has read from a stream.

    It is whole lines, unless it is a fragment of a line that is too long to hold.
    """

    input: Input
    end: int
    text: tuple[Block, ...]  # The pieces are not joined, which spares a copy.
    reader: "TextReader | None" = None  # If it is given, the text is whole rows of a table.

    def blocks(self, size: int) -> Iterator[Block]:
        for piece in self.text:
            yield from _slices(piece, size)

    def lines(self, size: int) -> Iterator[Lines]:
        return _lines_of_text(self, size)


class ItemChunk(NamedTuple):
    """Some items of a Python iterable. They come with the errors of those that are not lines."""

    input: Input
    end: int
    items: Lines

    def lines(self, size: int) -> Iterator[Lines]:
        yield self.items


class UnreadInput(NamedTuple):
    """All that is left of an input which the splitter could not read. It is one bad line."""

    input: Input
    end: int
    error: InputError | OSError

    def lines(self, size: int) -> Iterator[Lines]:
        raise self.error


class RowGroups(NamedTuple):
    """Some row groups of a Parquet file. Each row counts as a line."""

    input: Input
    file: File | NamedFile
    start: int
    end: int
    columns: "Columns"
    groups: range
    skipped_rows: int
    rows: int  # So many follow the skipped ones.

    def lines(self, size: int) -> Iterator[Lines]:
        from tetrisbatch._input.tables.parquet import ParquetReader

        with opened(self.file) as file:
            reader = ParquetReader(file, self.columns, self.input.name)
            yield from reader.read(self.groups, self.skipped_rows)


Chunk = FileChunk | Segment | WholeFile | StreamChunk | ItemChunk | RowGroups | UnreadInput


class Locality(Enum):
    """It says where a task is to be played."""

    PARENT = auto()  # The process that splits and merges plays it.
    POOL = auto()  # A worker process on this machine plays it.
    CLUSTER = auto()  # A worker of the user's executor, or of Dask, plays it.


class Task(NamedTuple):
    """What one worker is given at a time: one chunk, or several small `WholeFile`s."""

    number: int
    locality: Locality
    chunks: tuple[Chunk, ...]


def _lines_of_text(chunk: FileChunk | StreamChunk, size: int) -> Iterator[Lines]:
    if chunk.reader is None:
        return map(Lines, chunk.blocks(size))
    from tetrisbatch._input.tables.kinds import read_rows

    return read_rows(chunk.reader, chunk.blocks(chunk.reader.block_size))


def _slices(block: Block, size: int) -> Iterator[Block]:
    view = memoryview(block)
    return (view[start : start + size] for start in range(0, len(view), size))
