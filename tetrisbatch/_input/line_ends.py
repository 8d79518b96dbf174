# cython: boundscheck=False, wraparound=False
"""Finds line ends, and turns them all into LF. No later stage knows a carriage return.

A line ends in LF, in CR, or in CRLF. A file that was converted to CRLF more than once has several
CRs before each LF, and they too are one line end.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import cython
from cython.cimports.cpython.buffer import PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cython.cimports.cpython.bytearray import PyByteArray_FromStringAndSize, PyByteArray_Resize
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memchr, memcpy
from cython.cimports.tetrisbatch._input.line_ends import (
    CR,
    LF,
    MOST_RETURNS,
    STRIDE,
    end_guard,
    lowest_bit,
    matches_in_stride,
    page_was_lost,
    start_guard,
)

from tetrisbatch._input.sources import AnyBlock

LONGEST_LINE_END = MOST_RETURNS + 1
# The *guard* catches SIGBUS: see `_system.h`. Without a GIL, threads lock this to take turns at it.
_GUARD = object()


def with_line_feeds(
    blocks: Iterable[AnyBlock], is_live: bool = False
) -> Iterator[AnyBlock | bytes]:
    """Yield each block with LF for every line end, as soon as that end begins.

    CRs at the end of a block may be one line end or several, so all but the first must wait for
    the next block. They do not, if a live input is seen to end its lines in a bare CR: its writer
    may be waiting for the answer to a blank line.
    """
    returns = b""  # These ended the last block, and one LF has been given for them.
    uses_bare_returns = False
    for block in blocks:
        if not returns and not _has_return(block):
            yield block
            continue
        text = returns + block
        body = text.rstrip(b"\r")
        if is_live and body:
            uses_bare_returns = b"\r" in body and b"\n" not in body
        kept = min(len(text) - len(body), 1 if uses_bare_returns else MOST_RETURNS)
        converted: Any = _converted(text[: len(text) - kept])
        if kept:
            converted += b"\n"
        yield converted[1:] if returns else converted  # Their first LF was given last time.
        returns = text[len(text) - kept :]
    if len(returns) > 1:
        yield b"\n" * (len(returns) - 1)


def count_lines(blocks: Iterable[object]) -> int:
    """Count the LFs, several times as fast as `bytes.count` does."""
    count: cython.Py_ssize_t = 0
    start: cython.Py_ssize_t
    at: cython.Py_ssize_t
    view = cython.declare(cython.Py_buffer)
    for block in blocks:
        PyObject_GetBuffer(block, cython.address(view), PyBUF_SIMPLE)
        text = cython.cast(cython.p_const_uchar, view.buf)
        for start in range(0, view.len, 128):
            some: cython.uchar = 0  # A sum that fits in a byte is added up in vectors.
            for at in range(start, min(start + 128, view.len)):
                some += text[at] == LF
            count += some
        PyBuffer_Release(cython.address(view))
    return count


def end_of_nth_line(text: bytes, number: int) -> int:
    """Return the offset after a line end, counted from 1. The text must have so many."""
    line_ends = re.finditer(rb"\r{0,%d}\n|\r" % MOST_RETURNS, text)
    return next(found.end() for count, found in enumerate(line_ends, 1) if count == number)


def find_line_end(text: object, limit: cython.Py_ssize_t, last: bool = False) -> range | None:
    """Return the place of the first line end that starts before `limit`, or of the last.

    The text should go on for LONGEST_LINE_END bytes after `limit`, so that all of the line end
    is seen. It may be a mapped file. Touching such pages after the file was truncated raises
    SIGBUS, so this is the only code that does, and it turns the signal into an EOFError.
    """
    view = cython.declare(cython.Py_buffer)
    PyObject_GetBuffer(text, cython.address(view), PyBUF_SIMPLE)
    start = cython.cast(cython.p_const_uchar, view.buf)
    at: cython.Py_ssize_t
    with cython.critical_section(_GUARD):
        start_guard()
        try:
            if page_was_lost():  # It is false at first. A SIGBUS below jumps back to here.
                raise EOFError
            at = _find_last(start, limit) if last else _find_first(start, limit)
            if at < 0:
                return None
            return range(at, at + _line_end_length(start + at, view.len - at))
        finally:
            end_guard()
            PyBuffer_Release(cython.address(view))


@cython.cfunc
def _has_return(block: object) -> cython.bint:
    view = cython.declare(cython.Py_buffer)
    PyObject_GetBuffer(block, cython.address(view), PyBUF_SIMPLE)
    found: cython.bint = memchr(view.buf, CR, view.len) != cython.NULL
    PyBuffer_Release(cython.address(view))
    return found


@cython.cfunc
def _converted(block: bytes) -> object:
    """Drop each CR that is part of a longer line end, and turn the others into LF."""
    text: cython.p_const_uchar = block
    size: cython.Py_ssize_t = len(block)
    made = PyByteArray_FromStringAndSize(cython.NULL, size)
    first: cython.p_char = made
    copy: cython.p_char = first  # `text[at]` goes to `copy[at]`, so this moves back for each drop.
    start: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    # For speed, whole strides are copied, and the copy is closed up over each dropped CR.
    while start + 2 * STRIDE <= size:
        memcpy(copy + start, text + start, STRIDE)
        returns: uint64_t = matches_in_stride(text + start, CR)
        while returns:
            at = start + lowest_bit(returns)
            returns &= returns - 1
            if text[at + 1] == LF or _line_end_length(text + at, STRIDE) > 1:
                memcpy(copy + at, text + at + 1, STRIDE)
                copy -= 1
            else:
                copy[at] = LF
        start += STRIDE
    # The rest gets the same treatment, a byte at a time.
    for at in range(start, size):
        if text[at] != CR:
            copy[at] = text[at]
        elif _line_end_length(text + at, size - at) > 1:
            copy -= 1
        else:
            copy[at] = LF
    PyByteArray_Resize(made, copy + size - first)
    return made


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _line_end_length(text: cython.p_const_uchar, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Measure the line end that starts here."""
    returns: cython.Py_ssize_t = 0
    while returns < min(size, MOST_RETURNS) and text[returns] == CR:
        returns += 1
    return returns + 1 if returns < size and text[returns] == LF else 1


@cython.cfunc
@cython.exceptval(check=False)
def _find_first(text: cython.p_const_uchar, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
    start: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for start in range(0, size, 4096):
        if _has_line_end(text + start, min(4096, size - start)):
            for at in range(start, size):
                if text[at] == LF or text[at] == CR:
                    return at
    return -1


@cython.cfunc
@cython.exceptval(check=False)
def _find_last(text: cython.p_const_uchar, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
    end: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for end in range(size, 0, -4096):
        if _has_line_end(text + max(0, end - 4096), min(4096, end)):
            for at in range(end - 1, -1, -1):
                if text[at] == LF or text[at] == CR:
                    return at
    return -1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _has_line_end(text: cython.p_const_uchar, size: cython.Py_ssize_t) -> cython.bint:
    return memchr(text, LF, size) != cython.NULL or memchr(text, CR, size) != cython.NULL
