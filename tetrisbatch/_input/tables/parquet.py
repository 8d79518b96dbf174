"""Reads Parquet, a few rows at a time and only the wanted columns."""

import io
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from tetrisbatch._errors import InputError, named, printable
from tetrisbatch._input.lines import Lines, TableRows
from tetrisbatch._input.local_file import LocalFile, Version
from tetrisbatch._input.sources import File
from tetrisbatch._input.tables.arrow import holds_games, lines_of_column
from tetrisbatch._input.tables.columns import Columns
from tetrisbatch._system import spill_directory

_BUFFER = 1 << 20  # Without it, pyarrow reads all of a row group's column at once.
# A row group is read in batches of about this size, so that it is never held whole.
_BATCH_BYTES = 1 << 20
_MOST_ROWS = 1 << 12


class ParquetReader:
    """Reads the games of a Parquet file, which keeps its rows in *row groups*.

    Making one raises InputError if the index at the file's end is damaged, or lacks a column.
    """

    def __init__(self, file: File, columns: Columns, name: str) -> None:
        self._columns = columns
        self._name = name
        with self._damage_reported():
            self._parquet = pq.ParquetFile(_Seekable(file), buffer_size=_BUFFER, pre_buffer=False)
            fields = list(_with_nested(self._parquet.schema_arrow))
        if sum(self.row_counts()) < self._parquet.metadata.num_rows:
            raise self._damaged("its index lacks some rows")
        names = [field.name for field in fields]
        columns.check(names, name)
        kind = fields[names.index(columns.moves)].type
        if not holds_games(kind):
            cause = f"the column '{columns.moves}' holds {kind}, and not strings or lists of moves"
            raise InputError(printable(cause, 200), name)

    def row_counts(self) -> list[int]:
        """Return the number of rows of each row group."""
        # Their stored sizes are not asked for, as pyarrow aborts the process if those are damaged.
        metadata = self._parquet.metadata
        return [metadata.row_group(number).num_rows for number in range(metadata.num_row_groups)]

    def read(self, groups: range | None = None, skip: int = 0) -> Iterator[Lines]:
        """Yield the games of some row groups, or of all, but for the first `skip` rows."""
        if groups is None:
            groups = range(self._parquet.num_row_groups)
        for group in groups:
            for batch in self._batches(group):
                if skip < len(batch):
                    yield self._lines(batch[skip:])
                skip = max(0, skip - len(batch))

    def _batches(self, number: int) -> Iterator[pa.RecordBatch]:
        group = self._parquet.metadata.row_group(number)
        rows_that_fit = _BATCH_BYTES * group.num_rows // max(1, group.total_byte_size)
        rows = max(1, min(rows_that_fit, _MOST_ROWS))
        found = 0
        with self._damage_reported():
            names = self._columns.names
            for batch in self._parquet.iter_batches(rows, [number], names, use_threads=False):
                found += len(batch)
                yield batch
        if found != group.num_rows:
            raise self._damaged(f"a row group has {found} rows, and should have {group.num_rows}")

    def _lines(self, batch: pa.RecordBatch) -> Lines:
        arrays = dict(_arrays(batch.schema, batch.columns))
        kept = None
        keep = self._columns.keep
        if keep:
            kept = pa.RecordBatch.from_arrays([arrays[name] for name in keep], names=keep)
        return lines_of_column(arrays[self._columns.moves])._replace(table=TableRows(kept=kept))

    @contextmanager
    def _damage_reported(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            if isinstance(error, MemoryError) or getattr(error, "errno", None):
                raise  # The system has failed, and not the data.
            raise self._damaged(printable(str(error), 200)) from None

    def _damaged(self, sign: str) -> InputError:
        return InputError(f"the Parquet data is truncated or corrupt: {sign}", self._name)


def spooled(blocks: Iterable[bytes], name: str) -> File:
    """Copy a stream to a temporary file, as Parquet has its index at its end."""
    with tempfile.TemporaryFile(dir=spill_directory()) as copy:
        try:
            copy.writelines(blocks)
            copy.flush()
        except OSError as error:  # An error of the input has its name already.
            raise named(error, error.filename or spill_directory()) from None
        return LocalFile(os.dup(copy.fileno()), name, None, Version.of(copy.fileno()))


def _with_nested(fields: Iterable[pa.Field]) -> Iterator[pa.Field]:
    """Yield each field, and after a struct its own, with names such as `a.b`."""
    for field in fields:
        yield field
        if pa.types.is_struct(field.type):
            yield from _with_nested(field.flatten())


def _arrays(fields: Iterable[pa.Field], arrays: list[pa.Array]) -> Iterator[tuple[str, pa.Array]]:
    """Yield the name and the array of each field that `_with_nested` does."""
    for field, array in zip(fields, arrays, strict=True):
        yield field.name, array
        if pa.types.is_struct(field.type):
            yield from _arrays(field.flatten(), array.flatten())


class _Seekable(io.RawIOBase):
    """It shows a `File`, local or at a URL, as the file object that pyarrow wants."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        size = self._file.size - self._file.start
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: size}
        self._position = origins[whence] + offset
        return self._position

    def read(self, size: int = -1) -> bytes:
        start = self._file.start + self._position
        end = self._file.size if size < 0 else min(start + size, self._file.size)
        data = b"".join(self._file.read(start, end, max(1, end - start)))
        self._position += len(data)
        return data
