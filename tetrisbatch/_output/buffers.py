"""Makes Arrow arrays from their buffers. `pyarrow.array` would import pandas, which adds 50 MB."""

from array import array
from collections.abc import Sequence
from itertools import accumulate

import pyarrow as pa


def number_array(numbers: "array[int]") -> pa.Array:
    return pa.Array.from_buffers(pa.int64(), len(numbers), [None, pa.py_buffer(numbers)])


def _flag_array(flags: bytes | bytearray) -> pa.Array:
    """Return an array that is true wherever a byte is not 0."""
    numbers = pa.Array.from_buffers(pa.uint8(), len(flags), [None, pa.py_buffer(flags)])
    return numbers.cast(pa.bool_())


def string_array(texts: Sequence[str | None]) -> pa.Array:
    is_there = None
    if None in texts:
        is_there = _flag_array(bytes([text is not None for text in texts])).buffers()[1]
    encoded = [text.encode() if text else b"" for text in texts]
    offsets = array("i", accumulate(map(len, encoded), initial=0))
    buffers = [is_there, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)
