"""Turns lines of text into one byte a move, a vector at a time.

A code is LAST (if the line ends here) + 16 * the piece's number (1 to 7) + the column. LAST alone
ends a line that is blank, or has a separator after its last move.
"""

import cython
from cython.cimports.tetrisbatch._engine.avx2 import (
    Bytes,
    count_bits,
    equal_bytes,
    every_byte,
    load,
    load_halves,
    look_up,
    minus,
    plus,
    store,
    store_picked,
    top_bits,
)
from cython.cimports.tetrisbatch._engine.table import Index, Text

from tetrisbatch._rules.moves import SEPARATORS


class Scanner:
    def __init__(self, columns: dict[str, int]) -> None:
        """`columns` gives each piece's letter, in order, and the number of columns that it fits."""
        for half in (0, 16):
            for number, (letter, count) in enumerate(columns.items(), 1):
                self.letters[ord(letter) // 16 % 2][half + ord(letter) % 16] = 16 * number + count
            # These differ in their low four bits, so one lookup tests for them all.
            for delimiter in filter(str.isascii, SEPARATORS + "\r\n"):
                self.delimiters[half + ord(delimiter) % 16] = ord(delimiter)
        field: cython.int
        part: cython.int
        place: cython.int
        mask: cython.int
        # thirds[field][part] takes every third byte, from `field` on, out of one part of 48 bytes.
        for field in range(3):
            for part in range(3):
                for place in range(32):
                    source: cython.int = 3 * (place & 15) + field - 16 * part
                    self.thirds[field][part][place] = source if 0 <= source < 16 else 255
        # picks[0 or 1][mask] packs together the chosen bytes of the first or the second eight.
        for mask in range(256):
            for place in range(8):
                rank: cython.int = count_bits(mask & ((1 << place) - 1))
                self.picks[0][mask][rank] = place
                self.picks[1][mask][rank] = place + 8

    def scan(self, text: Text, size: Index, codes: cython.p_uchar) -> Index:
        """Code whole lines and return the count, or -1 if they hold anything but short moves.

        Two bytes before the text and OVERREAD after it must be readable.
        """
        clean: Index = _scan_clean(self, text, size, codes)
        rest: Index = _scan_loose(self, text + 3 * clean, size - 3 * clean, codes + clean)
        return clean + rest if rest >= 0 else -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _scan_clean(scanner: Scanner, text: Text, size: Index, codes: cython.p_uchar) -> Index:
    """Code 32 moves at a time, for as long as each is a letter, a digit, and a comma or LF."""
    fields = cython.declare(Bytes[3])
    field: cython.int
    part: cython.int
    count: Index = 0
    while 3 * (count + 32) <= size:
        for field in range(3):
            fields[field] = every_byte(0)
            for part in range(3):
                start: Text = text + 3 * count + 16 * part
                picks: Bytes = load(scanner.thirds[field][part])
                fields[field] |= look_up(load_halves(start, start + 48), picks)
        code: Bytes = _code(scanner, fields[0], fields[1])
        ends_line: Bytes = _is(fields[2], ord("\n"))
        if ~top_bits((ends_line | _is(fields[2], ord(","))) & ~_is(code, 0)):
            break
        store(codes + count, code | ends_line & 0x80)
        count += 32
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _scan_loose(scanner: Scanner, text: Text, size: Index, codes: cython.p_uchar) -> Index:
    """Take any separators and line ends. A move is recognised at the delimiter that follows it."""
    count: Index = 0
    explained: Index = 0  # bytes that are a delimiter or part of a move: all, if all is well
    at: Index = 0
    quarter: cython.int
    while at < size:
        here: Bytes = load(text + at)
        before: Bytes = load(text + at - 1)
        delimits: Bytes = equal_bytes(look_up(load(scanner.delimiters), here), here)
        code: Bytes = _code(scanner, load(text + at - 2), before) & delimits
        ends_line: Bytes = _is(here, ord("\r")) | _is(here, ord("\n")) & ~_is(before, ord("\r"))

        inside: cython.uint = 0xFFFFFFFF
        if size - at < 32:
            inside >>= 32 - (size - at)
        moves: cython.uint = ~top_bits(_is(code, 0)) & inside
        explained += count_bits(top_bits(delimits) & inside) + 2 * count_bits(moves)
        wanted: cython.uint = moves | top_bits(ends_line) & inside
        code |= ends_line & 0x80
        for quarter in range(4):
            mask: cython.size_t = wanted >> 8 * quarter & 255
            store_picked(codes + count, code, quarter, scanner.picks[quarter & 1][mask])
            count += count_bits(mask)
        at += 32
    return count if explained == size else -1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _code(scanner: Scanner, letter: Bytes, digit: Bytes) -> Bytes:
    """The code where the two bytes spell a legal move, and 0 elsewhere."""
    number: Bytes = (letter | 0x20) ^ 0x60  # a is 1, z is 26
    # Adding 0x70 takes anything above 15 past 127, where a lookup gives 0.
    piece: Bytes = look_up(load(scanner.letters[0]), plus(number, every_byte(0x70)))
    piece |= look_up(load(scanner.letters[1]), plus(number ^ 16, every_byte(0x70)))
    column: Bytes = digit ^ 0x30
    return (piece & 0x70 | column) & ~_is(minus(piece & 15, column), 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is(vector: Bytes, byte: cython.int) -> Bytes:
    return equal_bytes(vector, every_byte(byte))
