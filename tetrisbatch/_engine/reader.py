# cython: boundscheck=False, wraparound=False, cdivision=True
"""Reads and plays any input, by any rules, in one pass over the bytes.

Input may break off at any byte. A word is read only once a delimiter after it, or LOOKAHEAD bytes,
are in sight, so nothing that reads one checks for the end of the text; the rest waits in `unread`.
"""

import cython
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy, memmove, memset
from cython.cimports.tetrisbatch._engine.flat import FlatWell
from cython.cimports.tetrisbatch._engine.reader import LOOKAHEAD
from cython.cimports.tetrisbatch._engine.records import Records
from cython.cimports.tetrisbatch._engine.table import (
    LINE_END,
    PLANE,
    SEPARATOR,
    Chars,
    Index,
    MoveTable,
    Text,
    is_ascii_delimiter,
    lowest_bit_index,
    spelt,
    write_code,
    zeros,
)
from cython.cimports.tetrisbatch._engine.tall import TallWell

from tetrisbatch._engine.records import BadMove
from tetrisbatch._rules.moves import BYTE_ORDER_MARK, SEPARATORS

LONGEST_RUN = cython.declare(Index, 1 << 14)  # At most so many bytes are coded before playing.
# No other separator starts with this byte. The mark is invisible, so it counts as no character.
_BYTE_ORDER_MARK_START = cython.declare(cython.uchar, BYTE_ORDER_MARK.encode()[0])


class Reader:
    """Plays text on a well, and adds a record to `records` at each line end.

    A game starts in the flat well, and moves to a tall one if it outgrows that. The tall well keeps
    `resident_pages` pages of 2 ** `page_bits` rows in memory. Only tests change these limits.
    """

    def __init__(self, flat: FlatWell, page_bits: int = 12, resident_pages: int = 512) -> None:
        self.table = flat.table
        self.flat = flat
        self.codes = cython.cast(cython.p_uchar, zeros(2 * PLANE))
        self.records = Records()
        self.paging = (page_bits, resident_pages)
        for separator in SEPARATORS:
            spelling = separator.encode("utf-8", "surrogateescape")
            if len(spelling) > 1:
                for index, byte in enumerate(spelling):
                    self.wide_separators[spelling[0]][index] = byte

    def __dealloc__(self) -> None:
        free(self.codes)

    def play(self, text: Text, size: Index) -> cython.int:
        """Play the next bytes of the input, and keep back a last word that may go on."""
        at: Index = 0
        waiting: Index = self.unread_size
        if waiting:  # The word that waits is completed from the new text, and read first.
            joined: Index = waiting + min(size, LOOKAHEAD)
            memcpy(self.unread + waiting, text, joined - waiting)
            at = _read(self, self.unread, joined)
            if at < waiting:  # The new text was too short to end it, so that waits too.
                self.unread_size = joined - at
                memmove(self.unread, self.unread + at, self.unread_size)
                return 0
            at -= waiting
        at += _read(self, text + at, size - at)
        self.unread_size = size - at
        memcpy(self.unread, text + at, self.unread_size)
        return 0

    def play_codes(self, codes: Text, count: Index) -> cython.int:
        """Play moves of the current game."""
        self.moves += count
        at: Index = 0
        if count and self.tall is None:
            at = self.flat.play_codes(codes, count)
            _outgrow(self)
        if at < count:
            self.tall.play_codes(codes + at, count - at)
        return 0

    def end_game(self) -> cython.int:
        """Record the current game, and start the next."""
        records: Records = self.records
        if records.count == records.room:
            records.reserve(1)
        row: Index = records.count
        records.count += 1
        records.moves[row] = self.moves
        if self.is_bad:
            records.mark_bad(row)
        elif self.tall is None:
            records.height[row], records.cleared[row] = self.flat.height, self.flat.cleared
            records.peak[row] = self.flat.peak()
        else:
            records.height[row], records.cleared[row] = self.tall.height, self.tall.cleared
            records.peak[row] = self.tall.peak()
        return _new_game(self)

    def clear_records(self, bad_moves_kept: Index) -> cython.int:
        """Start the records of a new block, which will list at most so many bad moves."""
        self.records.count = 0
        self.records.bad_moves = []
        self.bad_moves_kept = bad_moves_kept
        return 0

    def reset(self) -> cython.int:
        """Forget the unfinished line."""
        self.unread_size = self.characters = 0
        return _new_game(self)

    def snapshot(self, count: int) -> tuple[int, int, list[int]]:
        if self.tall is not None:
            return self.tall.height, self.tall.cleared, self.tall.top_rows(count)
        height: Index = self.flat.height
        rows = [self.flat.row(y) for y in range(height, max(0, height - count), -1)]
        return height, self.flat.cleared, rows


@cython.cfunc
@cython.exceptval(-1)
def _read(reader: Reader, text: Text, size: Index) -> Index:
    """Play all that can be read safely, and return how many bytes that was."""
    stop: Index = size
    while stop > max(0, size - LOOKAHEAD) and not is_ascii_delimiter(reader.table, text[stop - 1]):
        stop -= 1
    at: Index = 0
    line_start: Index = -reader.characters  # It is as if each character had been one byte.
    while at < stop:
        if reader.is_bad:
            while at < stop and reader.table.kinds[text[at]] != LINE_END:
                at += 1
        else:
            at = _play_run(reader, text, at, stop)
        if at == stop:
            break
        if reader.table.kinds[text[at]] == SEPARATOR:
            while at < stop and reader.table.kinds[text[at]] == SEPARATOR:
                at += 1
        elif reader.table.kinds[text[at]] == LINE_END:
            reader.end_game()
            at += 1
            line_start = at
        elif _wide_separator(reader, text + at):
            length: Index = _wide_separator(reader, text + at)
            characters: Index = 0 if text[at] == _BYTE_ORDER_MARK_START else 1
            line_start += length - characters
            at += length
        else:
            at += _play_word(reader, text + at, at - line_start + 1)
    reader.characters = at - line_start
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _play_run(reader: Reader, text: Text, at: Index, stop: Index) -> Index:
    """Play the moves from `at` on that end in a comma, or end the line; return where they stop."""
    table: MoveTable = reader.table
    codes: cython.p_uchar = reader.codes
    count: Index = 0
    stop = min(stop - 8, at + LONGEST_RUN)  # A word is loaded as 8 bytes.
    if reader.tall is None and table.has_pairs and table.has_small_pieces:
        at = reader.flat.play_pairs(text, at, stop, cython.address(reader.moves))
        _outgrow(reader)
        return at
    while at < stop:
        length: Index = _word_length(text + at)
        number: cython.int = spelt(cython.address(table.lexicon), text + at, length)
        if not number or not table.kinds[text[at + length]]:
            break
        write_code(codes + count, number)
        count += 1
        at += length
        if text[at] != ord(","):
            break
        at += 1
        if text[at] == ord(" "):
            at += 1
    reader.play_codes(codes, count)
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _word_length(text: Text) -> Index:
    """Guess a word's length, up to 7, without a branch. The caller checks that a delimiter follows.

    Letters and digits have bit 4 or bit 6, and most delimiters have neither.
    """
    word: Chars = 0
    memcpy(cython.address(word), text, 8)
    has_neither: Chars = ~(word | word >> 2) & cython.cast(Chars, 0x1010101010101010)
    eighth_byte: Chars = cython.cast(Chars, 0x10) << 56
    return lowest_bit_index(has_neither | eighth_byte) // 8


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _play_word(reader: Reader, text: Text, column: Index) -> Index:
    """Play or refuse the word that starts here, and return how many bytes to go on by.

    No move is spelt with as many as 7 bytes, so a word that is cut off there is refused. A refusal
    goes on by one byte, as `_read` then skips the rest of the line.
    """
    word = cython.declare(cython.uchar[8])
    memset(word, 0, 8)
    length: Index = 0
    while length < 7 and not _delimits(reader, text + length):
        word[length] = text[length]
        length += 1
    number: cython.int = spelt(cython.address(reader.table.lexicon), word, length)
    if number:
        write_code(reader.codes, number)
        reader.play_codes(reader.codes, 1)
        return length
    reader.is_bad = True
    if len(reader.records.bad_moves) < reader.bad_moves_kept:
        while length < LOOKAHEAD and not is_ascii_delimiter(reader.table, text[length]):
            length += 1
        reader.records.bad_moves.append(BadMove(reader.records.count, column, text[:length]))
    return 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _delimits(reader: Reader, text: Text) -> cython.bint:
    return reader.table.kinds[text[0]] or (text[0] > 127 and _wide_separator(reader, text))


@cython.cfunc
@cython.exceptval(check=False)
def _wide_separator(reader: Reader, text: Text) -> Index:
    """Return how many bytes from here on are one separator of several bytes, which may be none."""
    spelling: Text = reader.wide_separators[text[0]]
    length: Index = 0
    while spelling[length] and text[length] == spelling[length]:
        length += 1
    return 0 if spelling[length] else length


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _outgrow(reader: Reader) -> cython.int:
    """Move the game to a tall well, if it has outgrown the flat one."""
    if reader.flat.outgrown():
        reader.tall = TallWell(reader.flat, *reader.paging)
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _new_game(reader: Reader) -> cython.int:
    reader.flat.empty()
    reader.moves = 0
    reader.is_bad = False
    if reader.tall is not None:
        reader.tall.close()
        reader.tall = None
    return 0
