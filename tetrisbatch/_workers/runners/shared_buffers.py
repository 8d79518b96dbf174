"""Buffers that forked workers can see, so that a stream's text reaches them without a copy.

The parent reads into a buffer, and a call carries only the text's place in it. A buffer is lent
again only when every view of it is gone, so no text changes while anything refers to it.
"""

import mmap
from typing import Any

import cython
from cython.cimports.cpython.buffer import (
    PyBUF_SIMPLE,
    PyBuffer_FillInfo,
    PyBuffer_Release,
    PyObject_GetBuffer,
)


class SharedBuffers:
    """`count` buffers of `size` bytes. A worker shares them if it is forked after they are made."""

    def __init__(self, count: int, size: int) -> None:
        self._memory = memoryview(mmap.mmap(-1, count * size))  # Only pages in use take memory.
        self._size = size
        self._free = [self._memory[n * size : (n + 1) * size] for n in range(count)]

    def lend(self) -> memoryview:
        """Return a buffer to fill. If all are in use, it is one that workers cannot see."""
        if not self._free:
            return memoryview(bytearray(self._size))
        loan: Any = _Loan(self._free.pop(), self._free)
        return memoryview(loan)

    def place_of(self, view: memoryview) -> slice | None:
        """Return where a view's bytes are, or None if they are in none of these buffers."""
        start = _address_of(view) - _address_of(self._memory)
        return slice(start, start + len(view)) if 0 <= start < len(self._memory) else None

    def at(self, place: slice) -> memoryview:
        return self._memory[place]


@cython.no_gc  # So its fields are still there when it dies.
@cython.cclass
class _Loan:
    """Every view of a lent buffer keeps this alive. When it dies, the buffer is free again."""

    buffer: Any
    free: list[Any]

    def __init__(self, buffer: Any, free: list[Any]) -> None:
        self.buffer = buffer
        self.free = free

    def __getbuffer__(self, view: cython.pointer[cython.Py_buffer], flags: cython.int) -> None:
        start = cython.cast(cython.p_void, _address_of(self.buffer))
        PyBuffer_FillInfo(view, self, start, len(self.buffer), False, flags)

    def __dealloc__(self) -> None:
        self.free.append(self.buffer)


@cython.cfunc
def _address_of(buffer: object) -> cython.Py_ssize_t:
    view = cython.declare(cython.Py_buffer)
    PyObject_GetBuffer(buffer, cython.address(view), PyBUF_SIMPLE)
    address = cython.cast(cython.Py_ssize_t, view.buf)
    PyBuffer_Release(cython.address(view))
    return address
