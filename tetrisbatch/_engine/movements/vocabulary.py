"""Finds the piece that a word or a movement means. Only `parse_word` knows how moves are spelt."""

import sys
from functools import lru_cache
from typing import Any

import cython
from cython.cimports.cpython.long import PyLong_AsLongLongAndOverflow
from cython.cimports.tetrisbatch._engine.movements.well import Piece
from cython.cimports.tetrisbatch._engine.table import Index

from tetrisbatch._errors import InputError
from tetrisbatch._rules.movement import Function, Suffix
from tetrisbatch._rules.moves import parse_word
from tetrisbatch._rules.rules import Rules, movement_of, shape_of

SLOT_BITS = cython.declare(cython.int, 13)
LONGEST_KEPT = cython.declare(Index, 9)  # So many ASCII characters fit in a key.
# This is 2**64 over the golden ratio, a good multiplier for hashing.
GOLDEN = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


class KnownWord:
    """What `parse_word` says of a word, in fields that are quick to read."""

    def __init__(self, text: str, rules: Rules, pieces: dict[str, list[Piece]]) -> None:
        try:
            (letter, self.column, self.turns), suffixes = parse_word(text, rules)
        except InputError as error:
            self.error = error.at()  # It is a copy, as a traceback would keep its frames alive.
        else:
            self.piece = pieces[letter][self.turns]
            # Words share these two with others, so that they stay in the CPU's cache.
            self.letter = sys.intern(letter)
            self.calls = _calls(suffixes, rules)


class Vocabulary:
    """The pieces of some rules, and the words that have been read by them."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        empty_slots: list[KnownWord | None] = [None] * (1 << SLOT_BITS)
        self.slots = empty_slots
        self.pieces = {}
        all_turns = range(4 if rules.rotation else 1)
        for letter in rules.pieces:
            turned = [Piece(letter, shape_of(rules, letter, turns)) for turns in all_turns]
            self.pieces[sys.intern(letter)] = self.pieces[letter.lower()] = turned

    def read(self, text: str, start: Index, stop: Index) -> KnownWord:
        """Return the word in this part of the text.

        A word is kept under its *key*, a number that is far quicker to make than a string.
        """
        key: cython.ulonglong = 1  # Seven bits for each character follow this one.
        at: Index
        for at in range(start, stop):
            code: cython.uint = ord(text[at])
            if code >= 128 or at - start == LONGEST_KEPT:
                return KnownWord(text[start:stop], self.rules, self.pieces)
            key = key << 7 | code
        slot: Index = (key * GOLDEN) >> (64 - SLOT_BITS)
        word: KnownWord | None = self.slots[slot]
        if word is None or word.key != key:
            word = KnownWord(text[start:stop], self.rules, self.pieces)
            word.key = key
            self.slots[slot] = word
        return word

    def piece_at(self, piece: Any, column: Any, row: Any, turns: Any) -> Piece:
        """Return the piece so turned, or None unless a well can take these values as they are."""
        turned: list[Piece] | None = self.pieces.get(piece)
        if turned is None or not (_is_c_int(column) and _is_c_int(row) and _is_c_int(turns)):
            return None
        quarters: Index = turns
        return turned[quarters] if 0 <= quarters < len(turned) else None


@lru_cache(maxsize=8)
def vocabulary_of(rules: Rules) -> Vocabulary:
    return Vocabulary(rules)


@lru_cache(maxsize=256)
def _calls(suffixes: Any, rules: Rules) -> tuple[tuple[Function, int, Suffix], ...]:
    return tuple([(movement_of(rules, each.letter), each.number, each) for each in suffixes])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_c_int(number: object) -> cython.bint:
    """Say whether this is a plain integer that 64 bits can hold."""
    if type(number) is not int:
        return False
    overflows: cython.int = 0
    PyLong_AsLongLongAndOverflow(number, cython.address(overflows))
    return not overflows
