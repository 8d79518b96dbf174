"""Reads JSON lines. Each line is parsed by itself, so a broken one spoils no other."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec

from tetrisbatch._errors import InputError, printable
from tetrisbatch._input.line_ends import count_lines
from tetrisbatch._input.lines import Lines, TableRows
from tetrisbatch._input.tables.cells import bad_row, decoded, lines_of_cells, without_brackets
from tetrisbatch._input.tables.columns import MOST_LISTED, Columns, Keys

JsonObject = dict[str, msgspec.Raw]  # Its values are still JSON text, exactly as written.

_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_RECORDS_LISTED = 20  # The error of a missing column lists the keys of so many records of a block.
_DEEPEST_LISTED = 3  # It lists `a.b.c`, but no keys within that.
_decode_object = msgspec.json.Decoder(JsonObject).decode


class JsonReader(NamedTuple):
    """The `kinds.TextReader` of JSON lines. Each line is a row, so any line end is a safe cut."""

    columns: Columns
    source: str

    @property
    def block_size(self) -> int:
        return 1 << 17  # The objects made of so much text stay in the cache.

    @property
    def reach(self) -> int:
        return 0

    def read(self, text: bytes) -> Lines:
        """Return the games of some whole lines."""
        lines = io.BytesIO(text).readlines()  # This is twice as fast as `split`.
        return self._read_at_once(lines) or self._read_line_by_line(lines)

    def end_of_rows(self, text: bytes) -> int:
        return len(text)

    def lines_left_of_row(self, before: bytes, after: bytes) -> int:
        return 0

    def _read_at_once(self, lines: list[bytes]) -> Lines | None:
        """Return None unless the moves are all that is wanted, and every line has a string."""
        if self.columns.keep:
            return None
        try:
            decode, game_of = _game_decoder(self.columns.moves)
            games = "\n".join([*map(game_of, map(decode, lines)), ""]).encode()
        except (*_UNREADABLE, ValueError):  # The last is for a key that needs escapes.
            return None
        if count_lines([games]) != len(lines) or b"\r" in games:  # A game has a line break in it.
            return None
        keys = Keys(self.source, missing=(), present=(), gameless_records=0)
        return Lines(without_brackets(games), table=TableRows(keys=keys))

    def _read_line_by_line(self, lines: list[bytes]) -> Lines:
        rows = [_record(line) for line in lines]
        values = {
            name: [_value(row, name) if isinstance(row, dict) else None for row in rows]
            for name in self.columns.names
        }
        games: list[Any] = []
        left_out = []
        for number, (row, moves) in enumerate(zip(rows, values[self.columns.moves], strict=True)):
            if isinstance(row, InputError):
                games.append(row)
            elif moves is None:
                games.append("")
                left_out.append(number)
            else:
                games.append(_parsed(moves))
        table = TableRows(left_out, self._kept(values), self._keys(rows, values))
        return lines_of_cells(games)._replace(table=table)

    def _keys(self, rows: list[Any], values: dict[str, list[bytes | None]]) -> Keys | None:
        """Return the tally of these rows' keys, or None if no row is a record."""
        records = [row for row in rows if isinstance(row, dict)]
        if not records:
            return None
        missing = tuple(name for name in values if not any(values[name]))
        listed = records[:_RECORDS_LISTED] if missing else []
        present = dict.fromkeys(path for record in listed for path in _paths(record))
        game_count = sum(1 for moves in values[self.columns.moves] if moves)
        return Keys(
            self.source,
            missing=missing,
            present=tuple(islice(present, MOST_LISTED + 1)),
            gameless_records=len(records) - game_count,
        )

    def _kept(self, values: dict[str, list[bytes | None]]) -> Any:
        """Return the kept columns as a `pyarrow.RecordBatch`, or None if there are none."""
        if not self.columns.keep:
            return None
        import pyarrow as pa  # Nothing else here needs it, and it is large.

        from tetrisbatch._input.tables.arrow import string_array

        json_mark = {"json": "1"}  # It tells the output that each string is a value's JSON text.
        fields = [pa.field(name, pa.string(), metadata=json_mark) for name in self.columns.keep]
        arrays = [string_array(values[name]) for name in self.columns.keep]
        return pa.RecordBatch.from_arrays(arrays, schema=pa.schema(fields))


@lru_cache
def _game_decoder(path: str) -> tuple[Callable[[bytes], Any], Callable[[Any], str]]:
    """Return a decoder that skips all but the string at this path, and a getter of that string.

    For `a.b` the decoder gives `Record(value=Record(value="Q0"))`, and the getter `.value.value`.
    Every field is called `value`, as a key need not be a name that Python allows.
    """
    keys = path.split(".")
    kind: Any = str
    for key in reversed(keys):
        kind = msgspec.defstruct("Record", [("value", kind)], rename={"value": key}, gc=False)
    return msgspec.json.Decoder(kind).decode, attrgetter(".".join("value" for _ in keys))


def _record(line: bytes) -> JsonObject | InputError | None:
    """Return a line's record, or what is wrong with it, or None if it is blank."""
    line = line.removeprefix(codecs.BOM_UTF8)
    if not line.strip():
        return None
    try:
        return _decode_object(line if line.isascii() else decoded(line).encode())
    except msgspec.ValidationError:
        return bad_row("this line is not a JSON object")
    except _UNREADABLE as error:
        return _not_json(error)


def _value(record: JsonObject, path: str) -> bytes | None:
    """Return the JSON text at a path such as `a.b`, or else at a key that has the dot in it."""
    key, dot, rest = path.partition(".")
    if dot and key in record:
        nested = _value(_object_in(record[key]), rest)
        if nested:
            return nested
    return bytes(record[path]) if path in record else None


def _paths(record: JsonObject, depth: int = 1) -> Iterator[str]:
    """Yield the names by which a record's values can be asked for, such as `id` and `a.b`."""
    for key, value in record.items():
        inner = _object_in(value) if depth < _DEEPEST_LISTED else {}
        if inner:
            yield from (f"{key}.{path}" for path in _paths(inner, depth + 1))
        else:
            yield key


def _object_in(value: msgspec.Raw) -> JsonObject:
    """Return the object that a value is. Any other value has no keys."""
    with suppress(*_UNREADABLE):
        return _decode_object(value)
    return {}


def _parsed(value: bytes) -> Any:
    """Return the value that some JSON text spells, or the InputError of its row."""
    try:
        return msgspec.json.decode(value)
    except _UNREADABLE as error:
        return _not_json(error)


def _not_json(error: Exception) -> InputError:
    return bad_row(f"this line is not sound JSON: {printable(str(error), 80)}")
