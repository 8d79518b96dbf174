# cython: boundscheck=False, wraparound=False
"""Finds the lines that have an odd number of quotes.

In CSV, a row with line breaks in its cells starts on such a line and ends on the next such line.
"""

from typing import NamedTuple

import cython
from cython.cimports.libc.string import memchr


class OddLine(NamedTuple):
    """Where a line with an odd number of quotes stands in a text."""

    number: int  # So many lines come before it.
    start: int
    end: int  # This is just after its LF.


def odd_lines(text: bytes) -> list[OddLine]:
    first: cython.p_const_uchar = text
    size: cython.Py_ssize_t = len(text)
    number: cython.Py_ssize_t = 0
    start: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    found = []
    while start < size:
        line_feed = cython.cast(
            cython.p_const_uchar, memchr(first + start, ord("\n"), size - start)
        )
        end: cython.Py_ssize_t = line_feed + 1 - first if line_feed else size
        quotes: cython.uchar = 0  # It may overflow, which keeps it odd or even.
        for at in range(start, end):
            quotes += first[at] == ord('"')
        if quotes & 1:
            found.append(OddLine(number, start, end))
        number += 1
        start = end
    return found
