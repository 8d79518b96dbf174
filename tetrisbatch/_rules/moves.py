"""How moves are spelt: the plain parser that the engine is tested against.

    line    words, with SEPARATORS around them
    word    letter column [r turns] suffix...
    suffix  letter number

It also words every complaint about a move, so the engine only has to say where one is.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tetrisbatch._errors import InputError, Mistake, printable
from tetrisbatch._rules.movement import Suffix
from tetrisbatch._rules.rules import (
    NO_ROTATION,
    STANDARD_PIECES,
    Move,
    Rules,
    legal_moves,
    shape_of,
)
from tetrisbatch._rules.shape import Shape

BYTE_ORDER_MARK = "\ufeff"  # It is invisible, so it counts for nothing in a column number.
_NO_BREAK_SPACES = "\u00a0\u202f\udca0"  # The last is Windows-1252's, kept by "surrogateescape".
SEPARATORS = ",; \t\"'" + _NO_BREAK_SPACES + BYTE_ORDER_MARK
QUOTED_LENGTH = 12  # Only so many characters of a bad word are looked at, and shown.
LONGEST_WORD = 1000
# These patterns are not compiled until they are needed. A suffix has any letter but r.
_WORD = f"[^{SEPARATORS}]+"
_MOVE = r"(?ai)[a-z](0|-?[1-9]\d*)(?:r(0|[1-9]\d*))?"  # It matches Q0, or T3r1 with groups 3 and 1.
_MOVE_BEFORE_SUFFIX = r"(?ai)[a-z]\d+(?:r\d+)?(?=[a-qs-z])"  # It finds T3r1 in T3r1s2.
_SUFFIX = r"(?ais)(.)(\d*)"  # It cuts s2t10 into s2 and t10. It takes wrong ones too, such as ?.
# It matches Q6s2, but not Q6S2, which more likely lacks a comma if the rules have no movements.
_SURELY_SUFFIXED = r"[A-Z][0-9]+(r[0-3])?([a-qs-z][0-9]+)+"


class Word(NamedTuple):
    """A move, and the suffixes that follow it."""

    move: Move
    suffixes: tuple[Suffix, ...] = ()

    def __str__(self) -> str:
        return spell(self.move) + "".join(map(str, self.suffixes))


def words(line: str) -> Iterator[tuple[int, str]]:
    """Yield where each word starts, in characters from 1 as errors count, and the word."""
    position = 1
    for visible in line.split(BYTE_ORDER_MARK):
        for word in re.finditer(_WORD, visible):
            yield position + word.start(), word[0]
        position += len(visible)


def one_line(moves: str) -> str:
    """Return a game that a program gives, without its line end or a final Ctrl-Z."""
    if not isinstance(moves, str):
        raise TypeError(f"moves must be a str, not {type(moves).__name__}")
    line = moves.removesuffix("\x1a").removesuffix("\n").removesuffix("\r")
    if "\n" in line or "\r" in line:
        raise InputError("this is several lines, and a game is one", mistake=Mistake.NOT_A_LINE)
    return line


@lru_cache(maxsize=4096)
def parse_word(word: str, rules: Rules) -> Word:
    """Read a move with any suffixes, such as `T3r1s2`. Raises InputError with the cause."""
    head = re.match(_MOVE_BEFORE_SUFFIX, word[:QUOTED_LENGTH])
    if not (head and rules.movements):
        return Word(parse_move(word, rules))
    move = parse_move(head[0], rules)
    suffixes = []
    for letter, number in re.findall(_SUFFIX, word[head.end() : LONGEST_WORD + 1]):
        # The letter is checked before the length, as a long word is often a game without commas.
        if not (letter.isascii() and letter.lower() in rules.movements):
            raise _not_a_move(word, _no_such_movement(letter, rules))
        if len(word) > LONGEST_WORD:
            raise _not_a_move(word, f"the limit is {LONGEST_WORD:,} characters")
        if not _is_number(number):
            raise _not_a_move(word, f"write a whole number straight after {letter}, as {letter}2")
        suffixes.append(Suffix(letter.lower(), int(number)))
    return Word(move, tuple(suffixes))


def parse_move(word: str, rules: Rules) -> Move:
    """Read a word without suffixes, such as `Q0` or `T3r1`. Raises InputError with the cause."""
    found = re.fullmatch(_MOVE, word[:QUOTED_LENGTH])
    if not found:
        raise _misspelt(word, rules)
    column_digits, turn_digits = found.groups()
    letter, column, turns = word[0].upper(), int(column_digits), int(turn_digits or 0)
    is_piece = letter in rules.pieces
    # Most other games call the square O.
    if letter == "O" and not is_piece and rules.pieces.get("Q") == STANDARD_PIECES["Q"]:
        reason = f"the square is spelt Q here, so write Q{found[0][1:]}"
        raise _not_a_move(word, reason, Mistake.OTHER_SPELLING)
    has_turn = turn_digits is not None  # Even r0 is foreign to rules without rotation.
    if is_piece and has_turn and not rules.rotation:
        raise _not_a_move(word, NO_ROTATION, Mistake.NEEDS_ROTATION)
    try:
        shape_of(rules, letter, turns)
    except InputError as error:  # There is no such piece, or no such turn.
        raise _not_a_move(word, error.cause) from None
    move = letter, column, turns
    check_inside(move, rules, shown=printable(word, QUOTED_LENGTH))
    return move


@lru_cache(maxsize=1024)  # A file with many bad lines repeats itself.
def explain(excerpt: bytes, rules: Rules) -> InputError:
    """Say what is wrong with the word at which an engine stopped."""
    _, word = next(words(excerpt.decode("utf-8", "surrogateescape")))
    try:
        parse_word(word, rules)
    except InputError as error:
        return error.at()  # This copy has no traceback, whose frames the cache would keep.
    raise AssertionError(f"the engine refused a good move: {excerpt!r}")


def has_movement(excerpt: bytes, rules: Rules) -> bool:
    """Say whether an engine stopped at this word because a movement's letter follows the move."""
    word = excerpt[:QUOTED_LENGTH].decode("latin-1")
    head = re.match(_MOVE_BEFORE_SUFFIX, word)
    return head is not None and word[head.end()].lower() in rules.movements


def is_move(word: str, rules: Rules) -> bool:
    try:
        parse_word(word, rules)
    except InputError:
        return False
    return True


def check_inside(move: Move, rules: Rules, shown: str | None = None) -> Shape:
    """Return the piece's shape. Raises InputError if it would stick out of the well."""
    letter, column, turns = move
    shape = shape_of(rules, letter, turns)
    last = rules.width - shape.width
    if not 0 <= column <= last:
        piece = f"{letter}, so turned," if turns else letter
        room = f"fits columns 0 to {last}" if last >= 0 else "fits no column"
        cause = f"{shown or spell(move)} sticks out of the well: {piece} {room}"
        raise InputError(cause, mistake=Mistake.OUTSIDE_THE_WELL)
    return shape


def spell(move: Move) -> str:
    letter, column, turns = move
    return f"{letter}{column}r{turns}" if turns else f"{letter}{column}"


def spellings(rules: Rules) -> Iterator[tuple[str, Move]]:
    """Yield every word, in small letters, that has no suffix. The engine reads by these alone."""
    for move, _ in legal_moves(rules):
        yield spell(move).lower(), move
        _, _, turns = move
        if rules.rotation and turns == 0:
            yield f"{spell(move).lower()}r0", move


def _misspelt(word: str, rules: Rules) -> InputError:
    """Return the error for a word that is not even a letter and a column."""
    shown = printable(word, QUOTED_LENGTH)
    start = word[:QUOTED_LENGTH]
    if start.startswith("\0"):
        cause = f"{shown} is not text, but NUL bytes, as in a binary file or a rotated log"
        return InputError(f"{cause} (`tr -d '\\0'` removes them)", mistake=Mistake.NOT_TEXT)
    if any(character < " " for character in start):
        return InputError(f"{shown} is not text: is this a binary file?", mistake=Mistake.NOT_TEXT)
    if start.isascii() and start.upper() in rules.pieces:
        cause = f"{shown} has no column: write it straight after the letter, as {start.upper()}0"
        return InputError(cause, mistake=Mistake.NOT_A_MOVE)
    advice = "write a letter and a column, then a comma"
    if re.fullmatch(_SURELY_SUFFIXED, start):
        advice += " (a suffix needs rules with [movements])"
    return _not_a_move(word, advice)


def _not_a_move(word: str, reason: str, mistake: Mistake = Mistake.NOT_A_MOVE) -> InputError:
    cause = f"{printable(word, QUOTED_LENGTH)} is not a move: {reason}"
    return InputError(cause, mistake=mistake)


def _no_such_movement(letter: str, rules: Rules) -> str:
    if letter in "rR":
        return "the turn comes straight after the column"
    cause = f"there is no movement {printable(letter)}: the rules have {', '.join(rules.movements)}"
    if letter.upper() in rules.pieces:
        return f"{cause} (is a comma missing?)"
    return cause


def _is_number(text: str) -> bool:
    """Say whether the text is a whole number with no sign and no leading zero."""
    return text.isascii() and text.isdigit() and text == str(int(text))
