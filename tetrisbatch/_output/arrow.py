"""A table as Arrow's record batches. Parquet is made from them, and Python's `table` returns them.

The sink's pieces are batches in Arrow's stream format, so they travel as bytes. Each batch is a
stream of its own, as the types of the kept columns may differ from one to the next.
"""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from tetrisbatch._input.sources import Block
from tetrisbatch._output.buffers import number_array, string_array
from tetrisbatch._output.columns import (
    NUMBER_COLUMNS,
    Headings,
    causes_of,
    ids_of,
    numbers_of,
    valid_unicode,
)
from tetrisbatch._output.format import Format, PlayedLines
from tetrisbatch._output.kept import KeptColumn, columns_of, common_type, kept_columns

_ZERO = number_array(array("q", [0]))[0]


def arrow_format(headings: Headings) -> Format:
    return Format(partial(ArrowSink, headings), output_ratio=2)


class ArrowSink:
    def __init__(self, headings: Headings) -> None:
        self._headings = headings
        self._streams = pa.BufferOutputStream()

    @property
    def size(self) -> int:
        return int(self._streams.tell())

    def add(self, lines: PlayedLines) -> None:
        if 0 not in lines.is_left_out:  # No row is to be written.
            return
        kept = kept_columns(lines, len(self._headings.kept))
        fields = [column.field.with_nullable(True) for column in kept]
        arrays = [column.values for column in kept]
        for name in self._headings.ours:
            fields.append(_our_field(name))
            arrays.append(_our_array(lines, name))
        batch = pa.RecordBatch.from_arrays(arrays, schema=pa.schema(fields))
        # Arrow's `filter` lacks some types, such as string views, but all can be sliced. So the
        # rows that stay are taken in runs, each of which is a run of zeros in `is_left_out`.
        runs = [batch[run.start() : run.end()] for run in re.finditer(b"\0+", lines.is_left_out)]
        with pa.ipc.new_stream(self._streams, batch.schema) as stream:
            stream.write_table(pa.Table.from_batches(runs).combine_chunks())

    def take(self) -> memoryview:
        taken, self._streams = self._streams, pa.BufferOutputStream()
        return memoryview(taken.getvalue()).cast("B")


def _our_field(name: str) -> pa.Field:
    return pa.field(name, pa.int64() if name in NUMBER_COLUMNS else pa.string())


def _our_array(lines: PlayedLines, name: str) -> pa.Array:
    count = len(lines.records)
    if name == "file":
        return pa.repeat(string_array([valid_unicode(lines.file)])[0], count)
    if name == "id":
        return pc.split_pattern(string_array([ids_of(lines)]), "\n").values[:count]
    if name == "error":
        return string_array(causes_of(lines)) if lines.errors else pa.nulls(count, pa.string())
    numbers = number_array(numbers_of(lines, name))
    is_of_bad_line = pc.less(numbers, _ZERO)
    return pc.if_else(is_of_bad_line, pa.nulls(count, pa.int64()), numbers)


def batches_in(piece: Block) -> Iterator[pa.RecordBatch]:
    """Yield the batches of one of the sink's pieces. They outlast it."""
    streams = pa.BufferReader(bytes(piece))
    while streams.tell() < streams.size():
        yield from pa.ipc.open_stream(streams)


def common_schema(headings: Headings, batches: Callable[[], Iterable[pa.RecordBatch]]) -> pa.Schema:
    """Return the table's schema. Each call of `batches` goes through the table from its start."""
    types_found: list[list[pa.DataType]] = [[] for _ in headings.kept]
    for batch in batches():
        for types, column in zip(types_found, columns_of(batch), strict=False):
            type = column.own_type()
            if type not in types:
                types.append(type)

    kept = []
    for index, heading in enumerate(headings.kept):
        type = common_type(types_found[index], _column_of_each(batches(), index))
        kept.append(pa.field(valid_unicode(heading), type))
    return pa.schema([*kept, *map(_our_field, headings.ours)])


def _column_of_each(batches: Iterable[pa.RecordBatch], index: int) -> Iterator[KeptColumn]:
    return (columns_of(batch)[index] for batch in batches)


def conformed(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    """Return the batch with the headings and the types of the common schema."""
    typed = zip(columns_of(batch), schema.types, strict=True)
    arrays = [column.as_type(type) for column, type in typed]
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def table_of(headings: Headings, pieces: Iterable[Block]) -> pa.Table:
    batches = [batch for piece in pieces for batch in batches_in(piece)]
    schema = common_schema(headings, lambda: batches)
    return pa.Table.from_batches([conformed(batch, schema) for batch in batches], schema)
