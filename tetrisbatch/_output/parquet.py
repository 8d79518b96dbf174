"""The Parquet format. Its sink is Arrow's, and its writer gathers the batches into row groups."""

import io
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from tetrisbatch._errors import named
from tetrisbatch._input.sources import Block
from tetrisbatch._output.arrow import arrow_format, batches_in, common_schema, conformed
from tetrisbatch._output.columns import Headings
from tetrisbatch._output.format import Format, Write

ROW_GROUP_SIZE = 8 << 20  # A row group is written as soon as its batches have so many bytes.
_BATCH_OVERHEAD = 2048  # This counts too, as a slow pipe makes a batch of every row.


def parquet_format(headings: Headings) -> Format:
    writer = _writer_of_kept_columns if headings.kept else _writer
    return arrow_format(headings)._replace(is_binary=True, writer=partial(writer, headings))


@contextmanager
def _writer(headings: Headings, write: Write) -> Iterator[Write]:
    file = _ParquetFile(common_schema(headings, lambda: []), write)

    def add_piece(piece: Block) -> None:
        for batch in batches_in(piece):
            file.add(batch)

    yield add_piece
    file.finish()


@contextmanager
def _writer_of_kept_columns(headings: Headings, write: Write) -> Iterator[Write]:
    """Hold the pieces in a temporary file, since the last row may yet change a column's type."""

    def add_piece(piece: Block) -> None:
        try:
            pickle.dump(bytes(piece), waiting)
            waiting.flush()
        except OSError as error:
            raise named(error, tempfile.gettempdir()) from None

    with tempfile.TemporaryFile() as waiting:
        yield add_piece
        schema = common_schema(headings, partial(_batches_waiting_in, waiting))
        file = _ParquetFile(schema, write)
        for batch in _batches_waiting_in(waiting):
            file.add(conformed(batch, schema))
        file.finish()


def _batches_waiting_in(file: IO[bytes]) -> Iterator[pa.RecordBatch]:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    while file.tell() < size:
        yield from batches_in(pickle.load(file))


class _ParquetFile:
    """Without `finish` it gets no footer, so no reader takes a failed run's rows for all."""

    def __init__(self, schema: pa.Schema, write: Write) -> None:
        self._write = write
        self._encoded = io.BytesIO()  # pyarrow adds a footer even to a file that is dropped.
        repeating = [name for name in schema.names if name not in ("line", "id")]
        self._encoder = pq.ParquetWriter(self._encoded, schema, use_dictionary=repeating)
        self._batches: list[pa.RecordBatch] = []
        self._size = 0

    def add(self, batch: pa.RecordBatch) -> None:
        self._batches.append(batch)
        self._size += batch.get_total_buffer_size() + _BATCH_OVERHEAD
        if self._size >= ROW_GROUP_SIZE:
            self._write_row_group()

    def finish(self) -> None:
        if self._batches:
            self._write_row_group()
        self._encoder.close()
        self._pass_on()

    def _write_row_group(self) -> None:
        self._encoder.write_table(pa.Table.from_batches(self._batches))
        self._batches, self._size = [], 0
        self._pass_on()

    def _pass_on(self) -> None:
        self._write(self._encoded.getvalue())
        self._encoded.seek(0)
        self._encoded.truncate()
