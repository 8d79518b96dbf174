"""Runs tables through a pipeline in this process, and shows what a sink is given."""

import io
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq

from tetrisbatch import Rules
from tetrisbatch._input.file_objects import FileObject
from tetrisbatch._input.tables.columns import Columns
from tetrisbatch._output.format import Format
from tetrisbatch._pipeline import Pipeline
from tetrisbatch._workers.job import Job


class RowsSink:
    """Its rows are a line number, a height or an error's cause, and the kept cells."""

    size = 0

    def __init__(self):
        self.rows, self.schema = [], None

    def add(self, lines):
        columns = []
        if lines.kept is not None:
            assert len(lines.kept) == len(lines.records)
            self.schema = lines.kept.schema
            columns = [column.to_pylist() for column in lines.kept.columns]
        for row, record in enumerate(lines.records):
            if not lines.is_left_out[row]:
                answer = lines.errors[row].cause if record.height < 0 else record.height
                self.rows.append((lines.first_line + row, answer, *(c[row] for c in columns)))

    def take(self):
        rows, self.rows = self.rows, []
        return rows, self.schema


def play(given, moves="moves", keep_going=True, **options):
    job = Job(Rules(), Format(RowsSink, 0, needs_line_numbers=True, needs_errors=True), keep_going)
    columns = Columns.wanted(moves, options.pop("keep", ()))
    pipeline = Pipeline([given], job, columns=columns, **options)
    contents = [output.content for output in pipeline.run() if output.content]
    rows = [row for some, _ in contents for row in some]
    schema = next((schema for _, schema in contents if schema), None)
    return SimpleNamespace(rows=rows, schema=schema, tally=pipeline.tally)


def read(folder, content, sizes=(1, 40), **options):
    """Play a table as a whole file, a cut file and a stream, and see that all agree."""
    content = content.encode() if isinstance(content, str) else content
    (path := folder / "table").write_bytes(content)
    whole = play(str(path), **options)
    for size in sizes:
        for given in str(path), FileObject(io.BytesIO(content)):
            cut = play(given, chunk_size=size, **options)
            assert cut.rows == whole.rows
            assert [each.line for each in cut.tally.errors] == [e.line for e in whole.tally.errors]
            assert cut.tally.blank_lines == whole.tally.blank_lines
    return whole


def parquet(columns, **options):
    pq.write_table(pa.table(columns), file := io.BytesIO(), **options)
    return file.getvalue()
