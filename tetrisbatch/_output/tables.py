"""The formats that write a table. Each is a row of TABLE_FORMATS, and is imported when chosen."""

from collections.abc import Callable
from typing import NamedTuple

from tetrisbatch._input.tables.columns import require_libraries
from tetrisbatch._output.columns import Headings
from tetrisbatch._output.files import CSV, JSON_LINES, PARQUET, Content
from tetrisbatch._output.format import Format


class TableFormat(NamedTuple):
    content: Content
    load: Callable[[Headings], Format]

    def format(self, headings: Headings) -> Format:
        format = self.load(headings).showing(headings.ours)
        return format._replace(suffix=self.content.suffixes[0])


def _csv(headings: Headings) -> Format:
    from tetrisbatch._output.csv import csv_format

    return csv_format(headings)


def _json_lines(headings: Headings) -> Format:
    from tetrisbatch._output.json_lines import json_lines_format

    return json_lines_format(headings)


def _parquet(headings: Headings) -> Format:
    require_libraries()
    from tetrisbatch._output.parquet import parquet_format

    return parquet_format(headings)


TABLE_FORMATS = {
    "csv": TableFormat(CSV, _csv),
    "jsonl": TableFormat(JSON_LINES, _json_lines),
    "parquet": TableFormat(PARQUET, _parquet),
}
