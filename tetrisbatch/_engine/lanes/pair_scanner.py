# cython: cdivision=True
"""Scans moves that are all *pairs* of a letter and a digit, such as `Q0`, a vector at a time.

Read twins/scanner.py first. Text is *clean* while each pair has one comma or LF after it. A move
then starts at every third byte, which is fastest. Whatever follows is scanned as *loose* text.
"""

import cython
from cython.cimports.tetrisbatch._engine.lanes import vectors as v
from cython.cimports.tetrisbatch._engine.lanes.batch import Batch
from cython.cimports.tetrisbatch._engine.lanes.kernel import Scanner
from cython.cimports.tetrisbatch._engine.lanes.scanning import is_delimiter, list_line_ends
from cython.cimports.tetrisbatch._engine.lanes.vectors import Bits, Bytes, Table
from cython.cimports.tetrisbatch._engine.table import LAST, Index, MoveTable, Text


@cython.final
@cython.cclass
class PairScanner(Scanner):
    table: MoveTable
    # These are listed by a letter's place in the alphabet, from 1.
    first_codes: Table  # This is the piece's code in column 0. Those of its other columns follow.
    column_counts: Table  # It may be dropped in so many columns, which is 0 if it is no piece.
    # These two serve `_every_third`, and the last serves `_compress_store`.
    every_third_place: Table[3]  # Table n is a mask of the places n, n + 3, n + 6 …
    third_orders: Table[3]  # Table n lists the places n, n + 3, n + 6 …, modulo 16.
    chosen_places: Table[256]  # Table n lists the places of n's ones, and then the same plus 8.

    def __init__(self, table: MoveTable) -> None:
        self.table = table
        for index, letter in enumerate(range(ord("a"), ord("z") + 1), 1):
            codes = [table.by_pair[letter | digit << 8] for digit in range(ord("0"), ord("9") + 1)]
            self.first_codes[index] = codes[0]
            self.column_counts[index] = len(codes) - codes.count(0)
        n: cython.int
        place: cython.int
        for n in range(3):
            for place in range(16):
                self.every_third_place[n][place] = 255 if place % 3 == n else 0
                self.third_orders[n][place] = (n + 3 * place) % 16
        bits: cython.int
        for bits in range(256):
            for place in range(8):
                if bits >> place & 1:
                    rank: cython.int = v.count_ones(bits % (1 << place))
                    self.chosen_places[bits][rank] = place
                    self.chosen_places[bits][rank + 8] = place + 8

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scan(self, text: Text, size: Index, batch: Batch) -> cython.bint:
        clean: Index = self._scan_clean(text, size, batch.codes)
        loose: Index = self._scan_loose(text + 3 * clean, size - 3 * clean, batch.codes + clean)
        if loose < 0:
            return False
        list_line_ends(batch, clean + loose)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _scan_clean(self, text: Text, size: Index, to: cython.p_uchar) -> Index:
        """Write codes for as long as the text is clean, and return how many."""
        count: Index = 0
        while 3 * (count + v.SIZE) <= size:
            letters: Bytes = self._every_third(text + 3 * count, 0)
            digits: Bytes = self._every_third(text + 3 * count, 1)
            delimiters: Bytes = self._every_third(text + 3 * count, 2)
            codes: Bytes = self._codes(letters, digits)
            ends_line: Bytes = v.is_byte(delimiters, ord("\n"))
            is_delimited: Bytes = ends_line | v.is_byte(delimiters, ord(","))
            if v.movemask(v.is_byte(codes & is_delimited, 0)):
                break
            v.store(to + count, codes | ends_line & v.splat(LAST))
            count += v.SIZE
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _scan_loose(self, text: Text, size: Index, to: cython.p_uchar) -> Index:
        """Write the codes of loose text. Return how many, or -1 if some word is not a move.

        Every byte is tried as the delimiter after a move.
        """
        count: Index = 0
        explained: Index = 0  # So many bytes are a delimiter or part of a move, as all should be.
        at: Index = 0
        while at < size:
            here: Bytes = v.load(text + at)
            delimits: Bytes = is_delimiter(self.table.delimiters, here)
            codes: Bytes = self._codes(v.load(text + at - 2), v.load(text + at - 1)) & delimits
            ends_line: Bytes = v.is_byte(here, ord("\n"))

            in_text: Bits = ~cython.cast(Bits, 0) >> (64 - min(size - at, v.SIZE))
            moves: Bits = ~v.movemask(v.is_byte(codes, 0)) & in_text
            explained += v.count_ones(v.movemask(delimits) & in_text) + 2 * v.count_ones(moves)
            wanted: Bits = moves | v.movemask(ends_line) & in_text
            count += self._compress_store(to + count, codes | ends_line & v.splat(LAST), wanted)
            at += v.SIZE
        return count if explained == size else -1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _codes(self, letters: Bytes, digits: Bytes) -> Bytes:
        """Return the code where the two bytes spell a legal move, and 0 elsewhere."""
        small_letters: Bytes = letters | 0x20
        index: Bytes = v.min(small_letters - (ord("a") - 1), v.splat(31))  # Letters are 1 to 26.
        column: Bytes = digits - ord("0")
        is_illegal: Bytes = v.at_most(v.lookup_32(self.column_counts, index), column)
        return (v.lookup_32(self.first_codes, index) + column) & ~is_illegal

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _every_third(self, text: Text, first: cython.int) -> Bytes:
        """Return text[first::3], for one vector.

        Each 16 of its bytes come from three times 16. As 16 is not a multiple of 3, the wanted
        ones have different places in those three. So they are merged, and then put in order.
        """
        merged: Bytes = v.load_strided(text, 48)
        n: cython.int
        for n in range(1, 3):
            is_wanted: Bytes = v.load_repeated(self.every_third_place[(first + 3 - n) % 3])
            merged = v.select(is_wanted, v.load_strided(text + 16 * n, 48), merged)
        return v.shuffle(merged, v.load_repeated(self.third_orders[first]))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _compress_store(self, to: cython.p_uchar, codes: Bytes, wanted: Bits) -> Index:
        """Store the wanted bytes with no gaps between them, and return how many those are."""
        count: Index = 0
        eight: cython.int
        for eight in range(v.SIZE // 8):
            bits: cython.size_t = wanted >> 8 * eight & 255
            places: Text = self.chosen_places[bits] + 8 * (eight % 2)
            v.store_shuffled(to + count, codes, eight // 2, places)
            count += v.count_ones(bits)
        return count
