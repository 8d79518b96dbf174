"""Turns lines of text into one byte a move, 32 bytes at a time.

A code is LAST (if the line ends here) + 16 * the piece's number (1 to 7) + the column. LAST alone
ends a line that is blank, or has a separator after its last move.
"""

import cython
from cython.cimports.tetrisbatch._engine.avx2 import (
    Bytes,
    add_saturating,
    count_bits,
    equal_bytes,
    load_bytes,
    look_up,
    store_picked,
    subtract_saturating,
    top_bits,
)
from cython.cimports.tetrisbatch._engine.scanner import Codes
from cython.cimports.tetrisbatch._engine.table import Index, Text

from tetrisbatch._rules.moves import SEPARATORS


class Scanner:
    def __init__(self, columns: dict[str, int]) -> None:
        """`columns` gives each piece's letter, in order, and the number of columns that it fits."""
        for half in (0, 16):
            for number, (letter, count) in enumerate(columns.items(), 1):
                if letter < "P":
                    self.early_letters[half + ord(letter) % 16] = 16 * number + count
                else:
                    self.late_letters[half + ord(letter) % 16] = 16 * number + count
            # These differ in their low four bits, so one lookup tests for them all.
            for delimiter in filter(str.isascii, SEPARATORS + "\r\n"):
                self.delimiters[half + ord(delimiter) % 16] = ord(delimiter)
        mask: cython.int
        place: cython.int
        for mask in range(256):
            for place in range(8):
                if mask >> place & 1:
                    rank: cython.int = count_bits(mask & ((1 << place) - 1))
                    self.picks[0][mask][rank] = place
                    self.picks[1][mask][rank] = place + 8

    def scan(self, text: Text, size: Index, codes: Codes) -> Index:
        """Code whole lines and return the count, or -1 if they hold anything but short moves.

        Two bytes before the text and OVERREAD after it must be readable.
        """
        early_letters: Bytes = load_bytes(self.early_letters)
        late_letters: Bytes = load_bytes(self.late_letters)
        delimiters: Bytes = load_bytes(self.delimiters)
        count: Index = 0
        explained: Index = 0  # bytes that are a delimiter or part of a move: all, if all is well
        at: Index = 0
        quarter: cython.int
        while at < size:
            # A move is recognised at the delimiter that follows it.
            here: Bytes = load_bytes(text + at)
            before: Bytes = load_bytes(text + at - 1)
            letter: Bytes = (load_bytes(text + at - 2) | 0x20) ^ 0x60  # a is 1, z is 26
            # Adding 0x70 takes anything above 15 past 127, where a lookup gives 0.
            piece: Bytes = look_up(early_letters, add_saturating(letter, 0x70))
            piece |= look_up(late_letters, add_saturating(letter ^ 16, 0x70))
            column: Bytes = before ^ 0x30
            delimits: Bytes = equal_bytes(look_up(delimiters, here), here)
            is_move: Bytes = delimits & ~equal_bytes(subtract_saturating(piece & 15, column), 0)
            ends_line: Bytes = equal_bytes(here, 13) | equal_bytes(here, 10) & ~equal_bytes(
                before, 13
            )
            code: Bytes = (piece & 0x70 | column) & is_move | ends_line & 0x80

            inside: cython.uint = 0xFFFFFFFF
            if size - at < 32:
                inside >>= 32 - (size - at)
            moves: cython.uint = top_bits(is_move) & inside
            explained += count_bits(top_bits(delimits) & inside) + 2 * count_bits(moves)
            wanted: cython.uint = moves | top_bits(code) & inside
            for quarter in range(4):
                mask: cython.size_t = wanted >> 8 * quarter & 255
                store_picked(codes + count, code, quarter, self.picks[quarter & 1][mask])
                count += count_bits(mask)
            at += 32
        return count if explained == size else -1
