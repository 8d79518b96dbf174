"""Plays a line with movements, from blocks that may break off at any byte."""

from typing import Any

import cython
from cython.cimports.cpython.tuple import PyTuple_GetItem
from cython.cimports.cpython.unicode import PyUnicode_DecodeUTF8Stateful
from cython.cimports.libc.string import memchr
from cython.cimports.tetrisbatch._engine.movements.vocabulary import KnownWord, Vocabulary
from cython.cimports.tetrisbatch._engine.movements.well import LetterWell, Piece
from cython.cimports.tetrisbatch._engine.records import BAD, Records
from cython.cimports.tetrisbatch._engine.table import Index

from tetrisbatch._engine.movements.view import WellView
from tetrisbatch._engine.movements.vocabulary import vocabulary_of
from tetrisbatch._engine.records import BadMove
from tetrisbatch._rules.movement import Placement, checked, failure
from tetrisbatch._rules.moves import (
    BYTE_ORDER_MARK,
    LONGEST_WORD,
    QUOTED_LENGTH,
    SEPARATORS,
)
from tetrisbatch._rules.rows import EMPTY
from tetrisbatch._rules.rules import Rules

_DELIMITERS = cython.declare(str, SEPARATORS + "\n")
_IS_DELIMITER = cython.declare(cython.bint[128], [chr(code) in _DELIMITERS for code in range(128)])
_BYTE_ORDER_MARK = cython.declare(cython.Py_UCS4, BYTE_ORDER_MARK)
_new_tuple = cython.declare(object, tuple.__new__)  # It spares a named tuple's Python constructor.


@cython.final
@cython.cclass
class Game:
    """Plays one line after another. Making a well for each would take longer than a short line."""

    vocabulary: Vocabulary
    well: LetterWell
    view: Any
    view_attributes: dict[str, object]
    lines_started = cython.declare(Index, visibility="readonly")
    moves: Index
    # The line has had so many `characters`, then the `open_word`, and then the `open_character`.
    characters: Index
    open_word: str
    open_character: bytes

    def __init__(self, rules: Rules) -> None:
        self.vocabulary = vocabulary_of(rules)
        self.well = LetterWell(rules.width)
        self.view = WellView(self.well, self.vocabulary)
        self.view_attributes = vars(self.view)

    @cython.ccall
    def start(self) -> None:
        self.well.empty()
        if self.view_attributes:  # What a movement has noted there ends with its line.
            self.view_attributes.clear()
        self.lines_started += 1
        self.moves = self.characters = 0
        self.open_word, self.open_character = "", b""

    @cython.ccall
    def play(self, block: bytes, row: Index) -> object:
        """Play more of the line in this row. Stop at a bad move and return it, or return None."""
        text: str = self.open_word + self._decode(block)
        start: Index = 0
        stop: Index
        for stop in range(len(text)):
            character: cython.Py_UCS4 = text[stop]
            if _is_delimiter(character):
                if start < stop:
                    error = self._play_word(self.vocabulary.read(text, start, stop))
                    if error is not None:
                        return self._bad_move(text[start:stop], start, row, error)
                if character == _BYTE_ORDER_MARK:
                    self.characters -= 1
                start = stop + 1
        if len(text) - start > LONGEST_WORD:  # It is a bad move, however it ends.
            error = self.vocabulary.read(text, start, len(text)).error
            return self._bad_move(text[start:], start, row, error)
        self.characters += start
        self.open_word = text[start:]
        return None

    @cython.ccall
    def write_record(self, records: Records, row: Index) -> None:
        records.height[row], records.cleared[row] = self.well.height, self.well.cleared
        records.moves[row], records.peak[row] = self.moves, self.well.peak

    def replay_whole_lines(self, block: bytes, records: Records, kept: Index) -> list[BadMove]:
        """Replay the lines after a block's first that its records call bad, and put those right.

        Returns the bad moves of the first `kept` lines that really are bad.
        """
        bad_moves = []
        start: cython.p_char = block
        end: cython.p_char = start + len(block)
        row_at_start: Index = 0
        row: Index
        for row in range(1, records.count):
            if records.height[row] == BAD:
                while row_at_start < row:
                    start = _next_line(start, end)
                    row_at_start += 1
                self.start()
                bad_move = self.play(start[: _next_line(start, end) - start], row)
                if bad_move is None:
                    self.write_record(records, row)
                elif len(bad_moves) < kept:
                    bad_moves.append(bad_move)
        return bad_moves

    def snapshot(self, count: int) -> tuple[int, int, list[int]]:
        top_rows = self.well.rows()[::-1][:count]
        masks = [sum([1 << x for x, cell in enumerate(row) if cell != EMPTY]) for row in top_rows]
        return self.well.height, self.well.cleared, masks

    @cython.cfunc
    def _decode(self, block: bytes) -> str:
        """Return the next text, and keep back the bytes of a last character that may go on."""
        block = self.open_character + block
        used: cython.Py_ssize_t = 0
        errors: cython.p_char = b"surrogateescape"
        text = PyUnicode_DecodeUTF8Stateful(block, len(block), errors, cython.address(used))
        self.open_character = cython.cast(cython.p_char, block)[used : len(block)]
        return text

    @cython.cfunc
    def _bad_move(self, word: str, start: Index, row: Index, error: Any) -> Any:
        excerpt = word[:QUOTED_LENGTH].encode("utf-8", "surrogateescape")
        return BadMove(row, self.characters + start + 1, excerpt, error)

    @cython.cfunc
    def _play_word(self, word: KnownWord) -> Any:
        """Play a move and return None, or else return the InputError that says why it is bad."""
        if word.error is not None:
            return word.error
        piece: Piece = word.piece
        column: Index = word.column
        row: Index = self.well.landing(piece, column, self.well.height)
        if word.calls:
            placement = _new_tuple(Placement, (word.letter, column, row, word.turns))
            for movement, number, suffix in word.calls:
                try:
                    placement = movement(self.view, placement, number)
                    if not self._is_plainly_good(placement):
                        placement = checked(placement, self.view)
                except (Exception, SystemExit) as error:
                    return failure(suffix, error)
            letter, turns = _field(placement, 0), _field(placement, 3)
            piece = self.vocabulary.pieces[letter][turns]
            column, row = _field(placement, 1), _field(placement, 2)
        self.well.lay(piece, column, row)
        self.moves += 1
        return None

    @cython.cfunc
    def _is_plainly_good(self, result: Any) -> cython.bint:
        """Say quickly whether `checked` would return a movement's result as it is."""
        if type(result) is not Placement:
            return False
        letter, turns = _field(result, 0), _field(result, 3)
        column, row = _field(result, 1), _field(result, 2)
        piece: Piece = self.vocabulary.piece_at(letter, column, row, turns)
        return piece is not None and self.well.fits(piece, column, row) and row <= self.well.height


@cython.cfunc
@cython.inline
def _field(named_tuple: Any, index: Index) -> Any:
    """Return `named_tuple[index]`, which Cython would fetch by a slow call of `__getitem__`."""
    return cython.cast(object, PyTuple_GetItem(named_tuple, index))


@cython.cfunc
@cython.inline
def _is_delimiter(character: cython.Py_UCS4) -> cython.bint:
    code: cython.uint = ord(character)
    return _IS_DELIMITER[code] if code < 128 else character in _DELIMITERS


@cython.cfunc
@cython.exceptval(check=False)
def _next_line(start: cython.p_char, end: cython.p_char) -> cython.p_char:
    """Return the start of the next line. A line end must come before `end`."""
    return cython.cast(cython.p_char, memchr(start, ord("\n"), end - start)) + 1
