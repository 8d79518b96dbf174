# cython: cdivision=True
"""Turns text into the codes of its moves, which table.pxd describes."""

from itertools import product

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tetrisbatch._engine.lanes.player import NO_END, Scanner
from cython.cimports.tetrisbatch._engine.lanes.vectors import (
    VECTOR,
    Bytes,
    Mask,
    Table,
    count_bits,
    equal_bytes,
    every_byte,
    load,
    load_parts,
    load_table,
    look_up,
    look_up_small,
    minus,
    store,
    store_eight_sums,
    store_picked,
    top_bits,
)
from cython.cimports.tetrisbatch._engine.table import (
    LAST,
    LINE_END,
    Index,
    Lexicon,
    MoveTable,
    Text,
    lowest_bit_index,
    spelt,
    write_code,
)

_ONES = cython.declare(cython.int[2048])  # for each byte its 8 bits' places, the ones first
_ONES = [x for byte in range(256) for one in (1, 0) for x in range(8) if byte >> x & 1 == one]


@cython.cclass
class WordScanner(Scanner):
    """For any rules: vectors find the delimiters, and each word is looked up by itself."""

    table: MoveTable
    delimiters: Table

    def __init__(self, table: MoveTable) -> None:
        self.table = table
        byte: cython.int
        for byte in range(128):
            if table.kinds[byte]:  # these differ in their low four bits, so one lookup finds all
                self.delimiters[byte & 15] = byte

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scan(self, text: Text, size: Index, codes: cython.p_uchar, ends: cython.p_int) -> Index:
        code: cython.p_uchar = codes
        lexicon: Lexicon = self.table.lexicon  # a copy, which stays in registers
        kinds: Text = self.table.kinds
        word: Text = text
        at: Index = 0
        while at < size:
            delimiters: Mask = 0
            part: cython.int
            for part in range(64 // VECTOR):
                found: Mask = top_bits(_delimits(self, load(text + at + part * VECTOR)))
                delimiters |= found << part * VECTOR
            if size - at < 64:
                delimiters &= (cython.cast(Mask, 1) << size - at) - 1
            while delimiters:
                end: Text = text + at + lowest_bit_index(delimiters)
                delimiters &= delimiters - 1
                if cython.cast(cython.size_t, end - word - 1) < 7:
                    number: cython.int = spelt(cython.address(lexicon), word, end - word)
                    if not number:
                        return -1
                    write_code(code, number)
                    code += 1
                elif end != word:
                    return -1
                if kinds[end[0]] == LINE_END:
                    if end == word:
                        write_code(code, 0)
                        code += 1
                    (code - 1)[0] |= LAST
                word = end + 1
            at += 64
        return _list_ends(codes, code - codes, ends)


@cython.final
@cython.cclass
class ShortScanner(WordScanner):
    """For a table of `short_words`, a letter and a digit: vectors do it all."""

    letters: Table[2]  # A to O, and P to Z: the number of the first column too far right
    thirds: Table[9]
    picks: cython.uchar[4096]

    def __init__(self, table: MoveTable) -> None:
        super().__init__(table)
        for letter, digit in product(range(ord("a"), ord("z") + 1), b"0123456789"):
            if number := table.by_pair[letter | digit << 8]:
                self.letters[letter >> 4 & 1][letter & 15] = number + 1
        field: cython.int
        part: cython.int
        place: cython.int
        mask: cython.int
        # Each of `thirds` takes every third byte, from `field` on, out of one part of 48 bytes.
        for field in range(3):
            for part in range(3):
                for place in range(16):
                    source: cython.int = 3 * place + field - 16 * part
                    self.thirds[3 * field + part][place] = source if 0 <= source < 16 else 255
        # Each 8 `picks` pack the bytes that a mask chooses from the first or the second eight.
        for mask in range(256):
            for place in range(8):
                rank: cython.int = count_bits(mask & ((1 << place) - 1))
                self.picks[8 * mask + rank] = place
                self.picks[2048 + 8 * mask + rank] = place + 8

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scan(self, text: Text, size: Index, codes: cython.p_uchar, ends: cython.p_int) -> Index:
        clean: Index = _scan_clean(self, text, size, codes)
        rest: Index = _scan_loose(self, text + 3 * clean, size - 3 * clean, codes + clean)
        return _list_ends(codes, clean + rest, ends) if rest >= 0 else -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _list_ends(codes: cython.p_uchar, count: Index, ends: cython.p_int) -> Index:
    memset(codes + count, 0, 64)
    at: cython.int = 0
    part: cython.int
    while at < count:
        bits: Mask = 0
        for part in range(64 // VECTOR):
            bits |= top_bits(load(codes + at + part * VECTOR)) << part * VECTOR
        # Spare places are written, wanted or not, so that the branch is seldom mispredicted.
        end: cython.p_int = ends
        ends += count_bits(bits)
        if ends - end <= 4:
            for part in range(4):
                end[part] = at + 1 + lowest_bit_index(bits | cython.cast(Mask, 1) << 63)
                bits &= bits - 1
        else:
            for part in range(8):
                eight: Mask = bits >> 8 * part & 255
                store_eight_sums(end, _ONES + 8 * eight, at + 1 + 8 * part)
                end += count_bits(eight)
        at += 64
    ends[0] = NO_END
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _delimits(scanner: WordScanner, text: Bytes) -> Bytes:
    return equal_bytes(look_up(load_table(scanner.delimiters), text), text)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _scan_clean(scanner: ShortScanner, text: Text, size: Index, codes: cython.p_uchar) -> Index:
    """Code a vector of moves at a time, while each is a letter, a digit, and a comma or LF."""
    fields = cython.declare(Bytes[3])
    field: cython.int
    part: cython.int
    count: Index = 0
    while 3 * (count + VECTOR) <= size:
        for field in range(3):
            fields[field] = every_byte(0)
            for part in range(3):
                start: Text = text + 3 * count + 16 * part
                picks: Bytes = load_table(scanner.thirds[3 * field + part])
                fields[field] |= look_up(load_parts(start, 48), picks)
        code: Bytes = _code(scanner, fields[0], fields[1])
        ends_line: Bytes = _is(fields[2], ord("\n"))
        if top_bits(~(ends_line | _is(fields[2], ord(","))) | _is(code, 0)):
            break
        store(codes + count, code | ends_line & every_byte(LAST))
        count += VECTOR
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _scan_loose(scanner: ShortScanner, text: Text, size: Index, codes: cython.p_uchar) -> Index:
    """Take any separators. A move is recognised at the delimiter that follows it."""
    count: Index = 0
    explained: Index = 0  # bytes that are a delimiter or part of a move: all, if all is well
    at: Index = 0
    eight: cython.int
    while at < size:
        here: Bytes = load(text + at)
        before: Bytes = load(text + at - 1)
        delimits: Bytes = _delimits(scanner, here)
        code: Bytes = _code(scanner, load(text + at - 2), before) & delimits
        ends_line: Bytes = _is(here, ord("\n"))

        inside: Mask = top_bits(every_byte(255))
        if size - at < VECTOR:
            inside >>= VECTOR - (size - at)
        moves: Mask = ~top_bits(_is(code, 0)) & inside
        explained += count_bits(top_bits(delimits) & inside) + 2 * count_bits(moves)
        wanted: Mask = moves | top_bits(ends_line) & inside
        code |= ends_line & every_byte(LAST)
        for eight in range(VECTOR >> 3):
            mask: cython.size_t = wanted >> 8 * eight & 255
            store_picked(codes + count, code, eight, scanner.picks + 2048 * (eight & 1) + 8 * mask)
            count += count_bits(mask)
        at += VECTOR
    return count if explained == size else -1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _code(scanner: ShortScanner, letter: Bytes, digit: Bytes) -> Bytes:
    """The code where the two bytes spell a legal move, and 0 elsewhere."""
    number: Bytes = (letter | 0x20) ^ 0x60  # a is 1, z is 26
    piece: Bytes = look_up_small(scanner.letters[0], number)
    piece |= look_up_small(scanner.letters[1], number ^ 16)
    column: Bytes = digit ^ 0x30
    return (piece & 0x70 | column) & ~_is(minus(piece & 15, column), 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is(vector: Bytes, byte: cython.int) -> Bytes:
    return equal_bytes(vector, every_byte(byte))
