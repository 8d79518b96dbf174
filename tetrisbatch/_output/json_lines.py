"""The JSON lines format: one object for each row.

All rows have the same keys, so each is one template filled with its values. That is several times
as fast as encoding a dict for each row.
"""

import re
from collections.abc import Sequence
from functools import partial
from itertools import compress
from json.encoder import encode_basestring

from tetrisbatch._output.columns import (
    NUMBER_COLUMNS,
    Headings,
    causes_of,
    ids_of,
    numbers_of,
    valid_unicode,
)
from tetrisbatch._output.format import Format, PlayedLines

# JSON allows these in a string, but a terminal may obey them, or a reader take them for line ends.
_CONTROLS = re.compile("[\x80-\x9f\u2028\u2029]")


def json_lines_format(headings: Headings) -> Format:
    return Format(partial(JsonLinesSink, headings), output_ratio=2)


class JsonLinesSink:
    def __init__(self, headings: Headings) -> None:
        self._headings = headings
        keys = [encode_basestring(valid_unicode(heading)) for heading in headings.all]
        fields = [key.replace("%", "%%") + ":%s" for key in keys]
        self._template = "{" + ",".join(fields) + "}\n"
        self._text = bytearray()

    @property
    def size(self) -> int:
        return len(self._text)

    def add(self, lines: PlayedLines) -> None:
        columns = [*self._kept(lines), *(_values(lines, name) for name in self._headings.ours)]
        rows = map(self._template.__mod__, zip(*columns, strict=True))
        if 1 in lines.is_left_out:
            text = "".join(compress(rows, (not out for out in lines.is_left_out)))
        else:
            text = "".join(rows)
        if not text.isascii():
            text = _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
        self._text += text.encode()

    def take(self) -> memoryview:
        taken, self._text = self._text, bytearray()
        return memoryview(taken)

    def _kept(self, lines: PlayedLines) -> list[list[str]]:
        if not self._headings.kept:
            return []
        from tetrisbatch._output.kept import kept_columns  # Only `--keep` needs pyarrow.

        return [column.json_texts() for column in kept_columns(lines, len(self._headings.kept))]


def _values(lines: PlayedLines, column: str) -> Sequence[int | str]:
    """Return a column's values, as the template takes them: integers, or JSON text."""
    if column in NUMBER_COLUMNS:
        numbers = numbers_of(lines, column)
        if lines.records.count_gameless():
            return ["null" if number < 0 else number for number in numbers]
        return numbers
    if column == "file":
        return [encode_basestring(valid_unicode(lines.file))] * len(lines.records)
    if column == "id":
        return list(map(encode_basestring, ids_of(lines).split("\n")[: len(lines.records)]))
    return ["null" if cause is None else encode_basestring(cause) for cause in causes_of(lines)]
