"""The formats that write a table. Each is a row of TABLE_FORMATS, and is imported when chosen."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tetrisbatch._output.columns import Columns
from tetrisbatch._output.files import CSV, JSON_LINES, PARQUET, Content
from tetrisbatch._output.format import Format


class TableFormat(NamedTuple):
    content: Content
    load: Callable[[Columns], Format]

    def format(self, columns: Columns) -> Format:
        format = self.load(columns).showing(columns.ours)
        return format._replace(suffix=self.content.suffixes[0])


def _csv(columns: Columns) -> Format:
    from tetrisbatch._output.csv import csv_format

    return csv_format(columns)


def _json_lines(columns: Columns) -> Format:
    from tetrisbatch._output.json_lines import json_lines_format

    return json_lines_format(columns)


def _parquet(columns: Columns) -> Format:
    with needing_the_extra("Parquet"):
        from tetrisbatch._output.parquet import parquet_format

    return parquet_format(columns)


TABLE_FORMATS = {
    "csv": TableFormat(CSV, _csv),
    "jsonl": TableFormat(JSON_LINES, _json_lines),
    "parquet": TableFormat(PARQUET, _parquet),
}


@contextmanager
def needing_the_extra(feature: str) -> Iterator[None]:
    """Turn a failed import into one line that says what to install."""
    try:
        yield
    except ImportError as error:
        hint = 'pip install ".[tables]" in the checkout'
        cause = f'{error}: {feature} needs the "tables" extra ({hint})'
        raise OSError(errno.ENOSYS, cause) from None
