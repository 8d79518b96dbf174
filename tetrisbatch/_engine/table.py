"""Works out every legal move once, from the drawings in the rules."""

import cython
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memset
from cython.cimports.tetrisbatch._engine.table import (
    LAST,
    LINE_END,
    SEPARATOR,
    SIDE,
    Chars,
    Index,
    Lexicon,
    Move,
    MovePointer,
    home_of,
    key_of,
    slot_of,
    zeros,
)

from tetrisbatch._rules.moves import SEPARATORS, spellings
from tetrisbatch._rules.rules import Rules, legal_moves
from tetrisbatch._rules.shape import Shape

FAR = 1 << 61  # It is more than any height.
GOLDEN = 0x9E3779B97F4A7C15  # This is 2**64 over the golden ratio, a good multiplier for hashing.
SMALL_LETTER_BIT = 0x20


class MoveTable:
    """Holds each legal move's cells, number and spellings, as table.pxd lays them out.

    `moves` are in the order of `legal_moves`.
    """

    def __init__(self, rules: Rules) -> None:
        shapes = dict(legal_moves(rules))
        spelt = dict(spellings(rules))
        pieces = list(rules.pieces)
        self.width = rules.width
        self.full_row = (1 << rules.width) - 1
        self.widest_piece = max([shape.width for shape in shapes.values()])
        self.tallest_piece = max([shape.height for shape in shapes.values()])
        self.has_small_pieces = self.widest_piece <= 4 and self.tallest_piece <= 3
        self.has_pairs = len(shapes) < LAST and max(map(len, spelt)) == 2
        self.is_like_standard = (
            self.has_pairs
            and self.has_small_pieces
            and rules.width == 10
            and len(pieces) <= 7
            and max(map(_overhang, set(shapes.values()))) <= 1
        )
        if self.is_like_standard:
            numbers = [16 * (pieces.index(piece) + 1) + column for piece, column, _ in shapes]
        else:
            numbers = [_serial_number(index) for index in range(len(shapes))]
        self.count = len(shapes)
        self.numbers = (max(numbers) // LAST + 1) * LAST  # Every code below LAST has an entry.
        self.moves = cython.cast(MovePointer, zeros(self.count * cython.sizeof(Move)))
        self.by_number = cython.cast(
            cython.pointer[MovePointer], zeros(self.numbers * cython.sizeof(MovePointer))
        )
        self.by_pair = cython.cast(cython.p_uchar, zeros(1 << 16))
        index: Index
        for index, (name, shape) in enumerate(shapes.items()):
            _describe(self.moves + index, shape, name[1])
            self.by_number[numbers[index]] = self.moves + index
        by_name = dict(zip(shapes, numbers, strict=True))
        self.by_word = {spelling.encode(): by_name[name] for spelling, name in spelt.items()}
        _list_words(cython.address(self.lexicon), self.by_word)
        if self.has_pairs:
            for word, number in self.by_word.items():
                pair = int.from_bytes(word, "little")
                self.by_pair[pair] = self.by_pair[pair ^ SMALL_LETTER_BIT] = number
        self.kinds[ord("\n")] = LINE_END
        for separator in SEPARATORS:
            encoded = separator.encode("utf-8", "surrogateescape")
            if len(encoded) == 1:
                self.kinds[encoded[0]] = SEPARATOR
        for byte in range(128):
            if self.kinds[byte]:  # No two of them have the same low four bits.
                self.delimiters[byte % 16] = byte

    def __dealloc__(self) -> None:
        free(self.moves)
        free(self.by_number)
        free(self.by_pair)
        free(self.lexicon.slots)
        free(self.lexicon.keys)
        free(self.lexicon.numbers)


def _overhang(shape: Shape) -> int:
    """Return how far above the piece's lowest row any of its columns starts."""
    bottoms: dict[int, int] = {}
    for x, y in shape.cells:
        bottoms[x] = min(y, bottoms.get(x, y))
    return max(bottoms.values())


def _serial_number(index: int) -> int:
    """Number the moves in order: 1 to 127, 257 to 383 and so on, as a code's low byte needs."""
    high_byte, place = divmod(index, LAST - 1)
    return 256 * high_byte + place + 1


@cython.cfunc
def _describe(move: MovePointer, shape: Shape, column: int) -> None:
    move.column, move.width, move.height = column, shape.width, shape.height
    for x in range(SIDE):
        move.bottoms[x], move.tops[x] = FAR, -FAR
    for x, y in shape.cells:
        move.bottoms[x] = min(move.bottoms[x], y)
        move.tops[x] = max(move.tops[x], y + 1)
        move.rows[y] |= 1 << (column + x)


@cython.cfunc
def _list_words(lexicon: cython.pointer[Lexicon], words: dict[bytes, int]) -> None:
    """Fill the hash table with the words and their moves' numbers."""
    count: Index = len(words)
    bits: cython.int = len(words).bit_length() + 3
    size: Index = (1 << bits) + count  # A search may run on past the last home.
    lexicon.hash_shift = 64 - bits
    entries: Index = count + 1  # Entry 0 stays empty.
    lexicon.slots = cython.cast(cython.p_ushort, zeros(size * cython.sizeof(cython.ushort)))
    lexicon.keys = cython.cast(cython.pointer[Chars], zeros(entries * cython.sizeof(Chars)))
    lexicon.numbers = cython.cast(cython.p_ushort, zeros(entries * cython.sizeof(cython.ushort)))
    index: Index
    for index, word in enumerate(words, 1):
        padded: bytes = word.ljust(cython.sizeof(Chars))
        lexicon.keys[index], lexicon.numbers[index] = key_of(padded, len(word)), words[word]
    # Multipliers are tried until collisions are rare, as each costs a mispredicted branch.
    # Each try allows a few more of them.
    lexicon.multiplier = 1
    allowed: Index
    for allowed in range(count + 1):
        lexicon.multiplier *= cython.cast(Chars, GOLDEN)
        memset(lexicon.slots, 0, size * cython.sizeof(cython.ushort))
        collisions: Index = 0
        for index in range(1, entries):
            slot: cython.p_ushort = slot_of(lexicon, lexicon.keys[index])
            if slot != lexicon.slots + home_of(lexicon, lexicon.keys[index]):
                collisions += 1
            slot[0] = index
        if 4 * collisions <= allowed:
            break
