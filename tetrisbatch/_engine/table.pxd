from libc.stdint cimport int64_t, uint16_t, uint64_t
from libc.stdlib cimport calloc
from libc.string cimport memcpy

ctypedef const unsigned char* Text
ctypedef uint64_t Row  # Bit x is the cell in column x.
ctypedef Row* RowPointer
ctypedef uint64_t Chars  # It holds up to 8 bytes of text, with the first in its lowest bits.
ctypedef int64_t Index  # It counts rows, bytes or moves.

cdef enum:
    SIDE = 8  # No piece is wider or taller.
    COLUMNS = 64  # No well is wider.
    SHORTEST_MOVE = 3  # A move takes at least this many bytes, with the delimiter after it.
    NO_ROW = -1  # It lies below the floor, which is row 0.

# Every legal move has a *number*, and a *code* stores that number in two bytes. The first is the
# number's low byte, from 1 to 127, plus LAST if the move ends its line. LAST alone ends a line too.
# The second is the number's high byte. It lies PLANE bytes further on, so that the first bytes of
# many codes stand together: under most rules the high byte is 0, and vectors need not read it.
# Under the standard rules, `Q3` has the number 0x13. At the end of a line, its first byte is 0x93.
cdef enum:
    LAST = 0x80
    # The largest block has up to 2**18 codes. Its last lane reads on for as many as the longest
    # lane has, which may be twice its share, and so half of them where there are only four lanes.
    PLANE = (1 << 18) + (1 << 17) + 2048

cdef enum:  # These are the kinds of byte. A separator or a line end is a *delimiter*.
    OTHER, SEPARATOR, LINE_END

cdef extern from *:
    size_t lowest_bit_index "(size_t)__builtin_ctzll"(Chars n) nogil

cdef struct Move:
    # In its column x, the piece reaches from row bottoms[x] to just below row tops[x]. Beyond its
    # width they are FAR and -FAR, from table.py, so a loop over too many columns changes nothing.
    Index bottoms[SIDE]
    Index tops[SIDE]
    Row rows[SIDE]  # They go from the bottom up, and are already shifted to the move's column.
    Index column, width, height

ctypedef Move* MovePointer

cdef struct Lexicon:  # This hash table of the moves' spellings is small enough for the L1 cache.
    uint16_t* slots  # Each is an index into `keys` and `numbers`, whose entry 0 is empty.
    Chars* keys
    uint16_t* numbers
    Chars multiplier
    int hash_shift


cdef class MoveTable:
    cdef Move* moves
    cdef readonly dict by_word  # It lists the moves' numbers by their spellings,
    cdef Lexicon lexicon  # and this is the same for C.
    cdef Index count  # This is the length of `moves`.
    cdef MovePointer* by_number
    cdef readonly Index numbers  # This is the length of `by_number`.
    # If every move is a *pair* of a letter and a digit, and its number fits one code, `by_pair`
    # gives that number by those two bytes.
    cdef readonly bint has_pairs
    cdef unsigned char* by_pair
    cdef readonly bint has_small_pieces  # No piece is over 4 wide or 3 tall.
    # Rules are *like the standard ones* if they have a well of 10 and up to seven small pieces,
    # which do not turn. No column of a piece may *overhang*, or start above its lowest row, by
    # more than one row. A move's number is then 16 times its piece, from 1, plus its column.
    cdef readonly bint is_like_standard
    cdef unsigned char kinds[256]  # Each byte is OTHER, which is 0, or a delimiter.
    cdef unsigned char delimiters[16]  # Each ASCII delimiter is listed by its low four bits.
    cdef int width, widest_piece, tallest_piece
    cdef Row full_row


# These functions are here so that other modules inline them.

cdef inline void* zeros(Index size) except NULL:
    """Allocate so many bytes. The system supplies each page only when it is first used."""
    cdef void* memory = calloc(size, 1)
    if not memory:
        raise MemoryError
    return memory


cdef inline bint is_ascii_delimiter(MoveTable table, unsigned char byte) noexcept:
    """Say whether a byte surely ends a word. A byte above 127 may be inside a character."""
    return byte < 128 and table.kinds[byte]


cdef inline Chars key_of(Text text, Index length) noexcept nogil:
    """Return one integer for a word of up to 7 bytes, whatever its case. It loads 8 bytes."""
    cdef Chars word
    memcpy(&word, text, sizeof(Chars))
    # In ASCII a letter has bit 6 and a digit has not. Setting bit 5 makes a letter small.
    cdef Chars letter_bits = word & 0x4040404040404040ULL
    cdef Chars in_small_letters = word | (letter_bits >> 1)
    # The shift drops the bytes after the word, and frees the lowest byte for the length.
    # The mask is for an empty word, as C does not define a shift by 64.
    cdef Index bits_after_word = (64 - 8 * length) & 63
    return (in_small_letters << bits_after_word) | length


cdef inline size_t home_of(Lexicon* lexicon, Chars key) noexcept nogil:
    """Return the index of the slot at which the search for a key starts."""
    return (key * lexicon.multiplier) >> lexicon.hash_shift


cdef inline uint16_t* slot_of(Lexicon* lexicon, Chars key) noexcept nogil:
    """Return the slot that has the key, or the empty one in which it would go."""
    cdef uint16_t* slot = lexicon.slots + home_of(lexicon, key)
    while lexicon.keys[slot[0]] != key and slot[0]:
        slot += 1
    return slot


cdef inline int spelt(Lexicon* lexicon, Text text, Index length) noexcept nogil:
    """Return the number of the move that a word spells. No move has the number 0."""
    return lexicon.numbers[slot_of(lexicon, key_of(text, length))[0]]


cdef inline void write_code(unsigned char* code, int number) noexcept nogil:
    code[0], code[PLANE] = number, number >> 8


cdef inline size_t number_of(Text code) noexcept nogil:
    return (code[0] & (LAST - 1)) | (code[PLANE] << 8)
