# cython: cdivision=True
"""What the sinks of text share: a growing buffer, and a fast way to write numbers into it.

That way is `put`, which stands in `digits.pxd` with the fields of `TextSink`.
"""

import cython
from cython.cimports.cpython.bytearray import PyByteArray_Resize
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.tetrisbatch._output.digits import TABLED, put

# The table first has eight bytes for each number: its digits, an LF, and last of all their count.
# Then it has four for each: its digits with leading zeros, and an LF.
# So 42 is b"42\n    \3" in the first part, and b"042\n" in the second.
_DIGITS = cython.declare(bytes)
_DIGITS = b"".join([b"%-7b%c" % (b"%d\n" % n, len(str(n)) + 1) for n in range(TABLED)])
_DIGITS += b"".join([b"%03d\n" % n for n in range(TABLED)])


class TextSink:
    def __init__(self) -> None:
        self.text = bytearray()
        self.digits = _DIGITS

    def take(self) -> memoryview:
        """Return the text so far, which is good until the next write: fresh pages cost too much."""
        taken = memoryview(self.text)[: self.size]
        self.size = 0
        return taken

    def room(self, more: cython.Py_ssize_t) -> cython.p_char:
        """Return where so many bytes may be written. Then tell `written` where they end."""
        if len(self.text) <= self.size + more:
            larger = bytearray()  # The old buffer cannot grow while a view of it lives.
            PyByteArray_Resize(larger, 2 * (self.size + more) + 1)
            memcpy(
                cython.cast(cython.p_char, larger), cython.cast(cython.p_char, self.text), self.size
            )
            self.text = larger
        return cython.cast(cython.p_char, self.text) + self.size

    def written(self, cursor: cython.p_char) -> cython.void:
        self.size = cursor - cython.cast(cython.p_char, self.text)

    def long_number(self, cursor: cython.p_char, number: uint64_t) -> cython.p_char:
        """Write the thousands, which are often those of the last number, and then three digits."""
        if number // TABLED != self.thousands:
            self.thousands_length = put(self, self.digits, cursor, number // TABLED) - 1 - cursor
            self.thousands = number // TABLED
            memcpy(self.thousands_text, cursor, 16)
        memcpy(cursor, self.thousands_text, 16)
        memcpy(cursor + self.thousands_length, self.digits + 8 * TABLED + 4 * (number % TABLED), 4)
        return cursor + self.thousands_length + 4
