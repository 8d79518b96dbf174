"""The columns that `--keep` copies from the input, in the forms that the formats need.

They come as Arrow arrays. CSV gives strings, and Parquet any type. JSON lines give each value's
JSON text, as a key's type may change from one line to the next.
"""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from tetrisbatch._errors import InputError, printable
from tetrisbatch._output.buffers import string_array
from tetrisbatch._output.format import PlayedLines

_JSON_MARK = {b"json": b"1"}  # This is the metadata of a column of JSON text.
_ENCODER = msgspec.json.Encoder(decimal_format="number", enc_hook=str)
# A column of JSON text has the first of these types whose pattern all its values match.
_JSON_TYPES = {
    pa.bool_(): "true|false",
    pa.int64(): r"-?\d+",
    # A float would round a longer whole number.
    pa.float64(): r"-?\d{1,15}|-?\d+\.\d+|-?[\d.]+[eE][-+]?\d{1,2}",
}


class KeptColumn(NamedTuple):
    field: pa.Field
    values: pa.Array

    @property
    def is_json(self) -> bool:
        return bool(self.field.metadata == _JSON_MARK)

    def json_texts(self) -> list[str]:
        """Return each value as JSON."""
        if self.is_json:
            return [text or "null" for text in self.values.to_pylist()]
        return _ENCODER.encode_lines(self._python_values()).decode().split("\n")[:-1]

    def texts(self) -> list[str | None]:
        """Return each string as it is, each null as None, and any other value as JSON."""
        is_string = self.field.type in (pa.string(), pa.large_string()) and not self.is_json
        if is_string:
            return self._python_values()
        if pa.types.is_floating(self.field.type):  # JSON has no NaN or infinity.
            return [None if value is None else repr(value) for value in self._python_values()]
        return list(map(_unquoted, self.json_texts()))

    def own_type(self) -> pa.DataType:
        """Return the type that holds these values. For JSON text, that depends on them all."""
        if not self.is_json:
            return self.field.type
        values = _without_json_nulls(self.values)
        if values.null_count == len(values):
            return pa.null()
        for type, pattern in _JSON_TYPES.items():
            if pc.all(pc.match_substring_regex(values, f"^({pattern})$")).as_py():
                return type if _fits(values, type) else pa.string()
        return pa.string()

    def as_type(self, type: pa.DataType) -> pa.Array:
        """Return the values in another type. Raise ArrowException if that would change one."""
        if self.field.type == type and not self.is_json:
            return self.values
        if type in (pa.string(), pa.large_string()):
            return string_array(self.texts()).cast(type)
        own_type = self.own_type()
        if self.is_json and own_type == pa.string():  # Its values are still spelt as JSON.
            return string_array(self.texts()).cast(type)
        if own_type == pa.null():
            return pa.nulls(len(self.values), type)
        if self.is_json:
            return _without_json_nulls(self.values).cast(own_type).cast(type)
        return self.values.cast(type)

    def _python_values(self) -> list[Any]:
        values = self.values
        if pa.types.is_dictionary(values.type):
            values = values.dictionary_decode()
        try:
            # Python's times have no nanoseconds, and its floats would turn 0.1 into 0.10000000149.
            if pa.types.is_timestamp(values.type) or pa.types.is_time(values.type):
                values = values.cast(pa.string())
            elif pa.types.is_float32(values.type):
                values = values.cast(pa.string()).cast(pa.float64())
            return list(values.to_pylist())
        except (ValueError, OverflowError) as error:
            column = f"the kept column '{printable(self.field.name, 40)}'"
            cause = f"{column} cannot be written as text: {printable(str(error), 100)}"
            raise InputError(cause) from None


def kept_columns(lines: PlayedLines, count: int) -> list[KeptColumn]:
    """Return the `count` kept columns, with a value for each record."""
    rows = len(lines.records)
    if lines.kept is None:  # These records stand for no rows of the input.
        return [KeptColumn(pa.field("", pa.null()), pa.nulls(rows))] * count
    return columns_of(lines.kept.slice(0, rows))


def columns_of(batch: pa.RecordBatch) -> list[KeptColumn]:
    return list(map(KeptColumn, batch.schema, batch.columns))


def common_type(types: list[pa.DataType], pieces: Iterable[KeptColumn]) -> pa.DataType:
    """Return the type that holds a column exactly, given those of its pieces. Text always does."""
    types = [type for type in types if type != pa.null()]
    if len(types) <= 1:
        return types[0] if types else pa.string()
    try:
        schemas = [pa.schema([("values", type)]) for type in types]
        [widest] = pa.unify_schemas(schemas, promote_options="permissive").types
        for piece in pieces:
            piece.as_type(widest)  # A float, for one, cannot hold every integer.
    except pa.ArrowException:
        return pa.string()
    return widest


def _without_json_nulls(texts: pa.Array) -> pa.Array:
    is_null = pc.starts_with(texts, "null")
    return pc.if_else(is_null, pa.nulls(len(texts), texts.type), texts)


def _fits(texts: pa.Array, type: pa.DataType) -> bool:
    try:
        texts.cast(type)
    except pa.ArrowInvalid:
        return False
    return True


def _unquoted(text: str) -> str | None:
    if text == "null":
        return None
    if not text.startswith('"'):
        return text
    if "\\" not in text:
        return text[1:-1]
    string: str = json.loads(text)
    return string.encode("utf-8", "backslashreplace").decode()  # JSON can spell half a character.
