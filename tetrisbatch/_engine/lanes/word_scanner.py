# cython: cdivision=True
"""Scans the moves of any rules: vectors find the delimiters, and each word is looked up by itself.

Read twins/scanner.py first.
"""

import cython
from cython.cimports.tetrisbatch._engine.lanes import vectors as v
from cython.cimports.tetrisbatch._engine.lanes.batch import Batch
from cython.cimports.tetrisbatch._engine.lanes.kernel import Scanner
from cython.cimports.tetrisbatch._engine.lanes.scanning import is_delimiter, list_line_ends
from cython.cimports.tetrisbatch._engine.lanes.vectors import Bits
from cython.cimports.tetrisbatch._engine.table import (
    LAST,
    Index,
    Lexicon,
    MoveTable,
    Text,
    lowest_bit_index,
    spelt,
    write_code,
)


@cython.final
@cython.cclass
class WordScanner(Scanner):
    table: MoveTable

    def __init__(self, table: MoveTable) -> None:
        self.table = table

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scan(self, text: Text, size: Index, batch: Batch) -> cython.bint:
        code: cython.p_uchar = batch.codes
        lexicon: Lexicon = self.table.lexicon  # This copy stays in registers.
        word: Text = text
        at: Index
        for at in range(0, size, 64):
            delimiters: Bits = self._find_delimiters(text + at, size - at)
            while delimiters:
                end: Text = text + at + lowest_bit_index(delimiters)
                delimiters &= delimiters - 1
                length: Index = end - word
                if 0 < length <= 7:
                    number: cython.int = spelt(cython.address(lexicon), word, length)
                    if not number:
                        return False
                    write_code(code, number)
                    code += 1
                elif length > 0:
                    return False
                if end[0] == ord("\n"):
                    if length == 0:
                        write_code(code, 0)
                        code += 1
                    (code - 1)[0] |= LAST
                word = end + 1
        list_line_ends(batch, code - batch.codes)
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _find_delimiters(self, text: Text, size: Index) -> Bits:
        """Return a bit for each delimiter among the next 64 bytes, or the next `size` if fewer."""
        found: Bits = 0
        n: cython.int
        for n in range(64 // v.SIZE):
            at: cython.int = n * v.SIZE
            found |= v.movemask(is_delimiter(self.table.delimiters, v.load(text + at))) << at
        if size < 64:
            found &= (cython.cast(Bits, 1) << size) - 1
        return found
