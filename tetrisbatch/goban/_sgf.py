# mypy: disable-error-code="import-untyped, untyped-decorator, no-any-return"
"""The grammar of SGF: a file's games, each cut down to what its main line does to the board.

    (;SZ[9]AB[aa][bb] ;W[cc]C[a comment] (;B[dd]) (;B[ee]))

That is one *game*. Each ; starts a *node*, which holds *properties*: a name such as AB, and one or
more *values* in square brackets. Each inner ( starts a *variation*. The *main line* takes the first
variation at every branch, so here it ends with B[dd].

No tree is built, so neither variations nor comments cost memory. Each node keeps its *place*, which
is its line and column, for the sake of errors.

The grammar is `_read_tree`, `_read_property` and `_pass_value`. Most of the rest, and nearly all of
the regular expressions, deal with three kinds of damage that real files have:

- Prose surrounds the games. `read_games` skips it, unless it looks like a lost part of a game.
- A ] in a text is not escaped, as in PB[Ann [3d]]. `_pass_rest_of_text` forgives that, unless a
  stone is *in doubt*: a move or a set-up stone might then be read as text, or text as one.
- A game is cut short, and the next one follows. `_is_swallowed_game` and `_is_game_in_value` find
  that next game, so that only the first is lost.
"""

import re
from collections.abc import Iterator

import cython

from tetrisbatch._errors import InputError, printable
from tetrisbatch.goban._charsets import (
    DOUBTFUL_ESCAPE,
    NAME_THE_CHARSET,
    in_own_charset,
    is_undecoded,
)

MAX_CHARACTERS = 10_000_000
MAX_GAMES = 100_000
MAX_DEPTH = 100_000  # Some programs open a variation at every move.
MAX_VALUES = 100_000  # This limit holds for each main line.

# These properties bear on the board. B and W are moves. AB, AW and AE set up black, white and empty
# points. PL is the player to move, HA the handicap, SZ the size, and GM the kind of game.
# The empty name is what is left of one with no capital letter, and is kept so as to be refused.
_KEPT = frozenset(["B", "W", "AB", "AW", "AE", "PL", "HA", "SZ", "GM", ""])

# A game starts with "(;" or, as some publishers leave out the ";", with the likes of "(GM[".
# To tell the latter from prose such as "won by (B[lack])", its ( must follow no word. The two
# look-behinds refuse "by(" and "by (".
GAME_START = re.compile(r"\((?:\s*;|(?<![^\s)]\()(?<![^\s)] \()\s*[A-Z][A-Za-z]*+\s*\[)")
# A game differs from a variation by a property that only a first node has, as in "(;C[x]SZ[".
_SURE_GAME_START = re.compile(
    r"\(\s*+;?\s*+(?:[A-Za-z]{1,20}+\s*+(?:\[[^\[\]]*+\]\s*+)++){0,20}?"
    r"(?:GM|FF|SZ|CA|AP|PB|PW|GaMe|SiZe)\s*+\["
)
# Prose before the first game must hold no move, such as ";B[".
_SGF_BEFORE = re.compile(r";\s*[BW]\[")
# Prose after a game must not start with ";", "(" or ")", nor hold a stone, such as "B[" or "AW[".
_SGF_AFTER = re.compile(r"\A[;()]|\b(?:A?[BW]|AE)\[")
# What is taken for text must hold nothing like "(;", ";C[", "W[" or "AddBlack[".
_SGF_IN_TEXT = re.compile(
    r"\(\s*+;|[;(]\s*+[A-Za-z]++\[|(?:Black|White|Empty|SiZe)\["
    r"|(?<![A-Za-z])(?i:A?[BW]|AE|SZ|PL|HA|GM)\s*+\["
)
# After a ] that pairs with no [, text must not look like a damaged move: ";Bdd", "AWdd" or "7[dd".
_DAMAGED_SGF = re.compile(r"\s*+(?:[;(]|[A-Z](?![a-z]{3}))|.*\[[A-Za-z]{0,2}$", re.DOTALL)


@cython.final
@cython.cclass
class Node:
    """A node's place, and its values by property, less the blanks that wrapped lines leave."""

    line = cython.declare(cython.Py_ssize_t, visibility="readonly")
    column = cython.declare(cython.Py_ssize_t, visibility="readonly")
    values = cython.declare(dict, visibility="readonly")

    def __init__(self, line: int, column: int) -> None:
        self.line, self.column, self.values = line, column, {}


@cython.final
@cython.no_gc  # A long game has so many that the garbage collector would take most of the time.
@cython.cclass
class _Value:
    """One value of a property, with the place of its node."""

    name: str
    text: str
    line: cython.Py_ssize_t
    column: cython.Py_ssize_t

    def __init__(self, name: str, text: str, line: int, column: int) -> None:
        self.name, self.text, self.line, self.column = name, text, line, column


class MainLine:
    """The first variation at every branch. `line` and `column` are those of its first node."""

    def __init__(self, line: int, column: int) -> None:
        self.line, self.column = line, column
        self.values: list[_Value] = []

    def nodes(self) -> Iterator[Node]:
        """Yield the first node, and each later one that has a value."""
        node: Node = Node(self.line, self.column)
        value: _Value
        for value in self.values:
            if value.line != node.line or value.column != node.column:
                yield node
                node = Node(value.line, value.column)
            node.values.setdefault(value.name, []).append(value.text)
        yield node


Game = MainLine | InputError  # A broken game is known by its first error.


def read_games(text: str) -> Iterator[Game]:
    """Yield the games, which prose may surround.

    Raises InputError for a file with no game, or past a limit.
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the record is too long: the limit is {MAX_CHARACTERS:,} characters")
    text = in_own_charset(text)
    scanner = _Scanner(text)
    start = GAME_START.search(text)
    if not start:
        if not text.lstrip().startswith("("):
            raise InputError("there is no SGF record here: one starts with (;")
        raise scanner.error("broken SGF record: it must start with (;", text.index("("))
    stray = _SGF_BEFORE.search(text, 0, start.start())
    if stray:
        raise scanner.error("this move stands before the ( that starts the game", stray.start())
    for _ in range(MAX_GAMES):
        game, end = scanner.read_game(start.start())
        # GAME_START refuses a ( just after a word, which is where a game that was cut short ends.
        start = _SURE_GAME_START.match(text, end) or GAME_START.search(text, end)
        stop = start.start() if start else len(text)
        prose = text[end:stop].lstrip()
        stray = _SGF_AFTER.search(prose)
        if stray and not isinstance(game, InputError):
            cause = "the game has ended, but more SGF follows: check its ( and )"
            game = scanner.error(cause, stop - len(prose) + stray.start())
        yield game
        if not start:
            return
    cause = f"too many games: the limit is {MAX_GAMES:,} in a file"
    raise scanner.error(cause, start.start())


@cython.final
@cython.cclass
class _Scanner:
    """A reader of games that goes on after an error, to find where the next game starts."""

    text: str
    is_undecoded: cython.bint
    at: cython.Py_ssize_t  # This is the offset of the next character to read.
    broken_until: cython.Py_ssize_t  # A broken game was read up to here, perhaps over others.
    counted: cython.Py_ssize_t  # `line` and `column` are those of this offset.
    line: cython.Py_ssize_t
    column: cython.Py_ssize_t

    # The rest describe the game that is being read.
    end: cython.Py_ssize_t  # It cannot reach past this offset.
    main_line: MainLine
    node_at: cython.Py_ssize_t  # The current node starts here.
    open_brackets: cython.Py_ssize_t  # So many [ inside values have had no ] of their own.
    is_stone_in_doubt: cython.bint  # A value was kept while such a [ was open: it may be text.
    first_error: InputError | None

    def __init__(self, text: str) -> None:
        self.text = text
        self.is_undecoded = is_undecoded(text)
        self.line = self.column = 1

    def error(self, cause: str, at: cython.Py_ssize_t) -> InputError:
        self._count_to(at)
        return InputError(cause, None, self.line, self.column)

    def read_game(self, start: cython.Py_ssize_t) -> tuple[Game, int]:
        """Return the game whose ( is at `start`, and the offset at which it ends.

        A broken game is read twice. If it lacks a ), the first reading takes later games for its
        variations. The second, with `broken_until` set, stops at the first of those games.
        """
        place = self.counted, self.line, self.column
        self._read_tree(start)
        if self.first_error and self.at > self.broken_until:
            self.broken_until = self.at
            self.counted, self.line, self.column = place
            self._read_tree(start)
        return self.first_error or self.main_line, self.at

    @cython.cfunc
    def _read_tree(self, game_start: cython.Py_ssize_t) -> cython.void:
        """Read a game to its closing ), and leave the outcome in `main_line` or `first_error`."""
        self._start_game(game_start)
        depth: cython.Py_ssize_t = 1
        on_main_line: cython.bint = True  # First variations come first, so the first ) ends it.
        after_variation: cython.bint = False
        while depth:
            last_read: cython.Py_ssize_t = self.at
            symbol: cython.Py_UCS4 = self._skip_blanks()
            start: cython.Py_ssize_t = self.at
            if start == self.end or (symbol == "(" and self._is_swallowed_game(start)):
                self._note_broken("it ends before its closing )", last_read)
                break
            if after_variation and symbol not in "()":
                self._note_broken("only ( or ) may follow a variation", start)
            after_variation = symbol == ")"
            if _is_letter(symbol):
                self._read_property(on_main_line)
                continue
            self.at += 1
            if symbol == ";":
                self.node_at = start
            elif symbol == ")":
                depth -= 1
                on_main_line = False
            elif symbol == "(":
                depth += 1
                self._start_variation(start, depth)
            elif symbol == "[":
                self._note_broken("this value has no property", start)
                self._pass_value(start)
            elif self.first_error is None:
                hint = ": inside a value, write \\]" if symbol == "]" else ""
                self._note_broken(f"unexpected '{printable(symbol)}'{hint}", start)

    @cython.cfunc
    def _start_game(self, start: cython.Py_ssize_t) -> cython.void:
        self.end = len(self.text)
        self.first_error = None
        self.open_brackets, self.is_stone_in_doubt = 0, False
        self.at = start + 1
        symbol: cython.Py_UCS4 = self._skip_blanks()
        if symbol == ";":
            self.at += 1
        self.node_at = self.at - 1
        self._count_to(self.node_at)
        self.main_line = MainLine(self.line, self.column)

    @cython.cfunc
    def _start_variation(self, start: cython.Py_ssize_t, depth: cython.Py_ssize_t) -> cython.void:
        if depth > MAX_DEPTH:
            raise self.error(f"the variations nest too deep: the limit is {MAX_DEPTH:,}", start)
        self.node_at = start  # Some programs leave out the ; of its first node.
        symbol: cython.Py_UCS4 = self._skip_blanks()
        if symbol != ";" and not _is_letter(symbol):
            self._note_broken("a variation must start with (;", start)

    @cython.cfunc
    def _is_swallowed_game(self, start: cython.Py_ssize_t) -> cython.bint:
        """Say whether a ( starts a new game, which a first reading took for a variation."""
        return start < self.broken_until and _SURE_GAME_START.match(self.text, start) is not None

    @cython.cfunc
    def _read_property(self, on_main_line: cython.bint) -> cython.void:
        start: cython.Py_ssize_t = self.at
        name = ""
        while self.at < self.end and _is_letter(self.text[self.at]):
            # Only capitals count, as old records spell AB as AddBlack. No kept name has three.
            if on_main_line and _is_capital(self.text[self.at]) and len(name) < 3:
                name += self.text[self.at]
            self.at += 1
        is_kept: cython.bint = on_main_line and name in _KEPT
        symbol: cython.Py_UCS4 = self._skip_blanks()
        if symbol != "[":
            self._note_broken("this property has no value", start)
        while symbol == "[":
            start = self.at
            self._pass_value(start)
            if is_kept:
                self._keep(name, start)
            else:
                self._pass_rest_of_text()
            symbol = self._skip_blanks()

    @cython.cfunc
    def _pass_value(self, start: cython.Py_ssize_t) -> cython.void:
        """Go past the first ] after `start` that is not escaped.

        If that ] belongs to the next game, as in "B[a(;SZ[9]", this game ends at the "(" instead.
        """
        self.at = start + 1
        has_parenthesis: cython.bint = False
        parenthesis: cython.Py_ssize_t = 0  # This is the last ( that no escaped ] follows.
        while self.at < self.end:
            symbol: cython.Py_UCS4 = self.text[self.at]
            self.at += 1
            if symbol == "]":
                if not (has_parenthesis and self._is_game_in_value(parenthesis)):
                    return
                self.at = self.end = parenthesis
                break
            if symbol == "(":
                has_parenthesis = True
                parenthesis = self.at - 1
            elif symbol == "[":
                self.open_brackets += 1
            elif symbol == "\\" and self.at < self.end:
                if self.text[self.at] == "]":
                    has_parenthesis = False
                    self._close_bracket()
                self._pass_escaped_symbol()
        self._note_broken("this [ is never closed", start)

    @cython.cfunc
    def _is_game_in_value(self, start: cython.Py_ssize_t) -> cython.bint:
        """Say whether a file was cut inside a value, and the ( at `start` opens the next game."""
        if self.text[start + 1] != ";":
            return False
        return _SURE_GAME_START.match(self.text, start) is not None

    @cython.cfunc
    def _pass_escaped_symbol(self) -> cython.void:
        if self.is_undecoded and DOUBTFUL_ESCAPE.match(self.text, self.at - 1):
            cause = f"this \\ could be an escape or half a character: {NAME_THE_CHARSET}"
            self._note_error(cause, self.at - 1)
        self.at += 1

    @cython.cfunc
    def _pass_rest_of_text(self) -> cython.void:
        """Go on to the true end of a value whose ] are not escaped, such as PB[Ann [3d]]."""
        while self._was_bracket_text():
            self._close_bracket()
            self._pass_value(self.at - 1)

    @cython.cfunc
    def _was_bracket_text(self) -> cython.bint:
        """Say whether the ] just read is text: no SGF follows it, and no stone is in doubt."""
        if self._does_sgf_follow() or self.is_stone_in_doubt:
            return False
        if self.is_undecoded and self.text[self.at - 2] > "\x7f":  # It may be half a character.
            return False
        close: cython.Py_ssize_t = self.text.find("]", self.at, self.end)
        if close < 0 or _SGF_IN_TEXT.search(self.text, self.at, close):
            return False
        return self.open_brackets > 0 or not _DAMAGED_SGF.match(self.text, self.at, close)

    @cython.cfunc
    def _does_sgf_follow(self) -> cython.bint:
        """Say whether a value, a property or a ) comes next, after any ; and (."""
        at: cython.Py_ssize_t = self.at
        while at < self.end and self.text[at] in " \t\n\r\f\v;()":
            if self.text[at] == ")" and not self.open_brackets:  # Prose may follow a game's end.
                return True
            at += 1
        name_at: cython.Py_ssize_t = at
        has_capital: cython.bint = False
        while at < self.end and _is_letter(self.text[at]):
            has_capital |= _is_capital(self.text[at])
            at += 1
        if at > name_at and not has_capital:
            return False
        while at < self.end and self.text[at] in " \t\n\r\f\v":
            at += 1
        return at == self.end or self.text[at] == "["

    @cython.cfunc
    def _close_bracket(self) -> cython.void:
        self.open_brackets = max(self.open_brackets - 1, 0)

    @cython.cfunc
    def _keep(self, name: str, start: cython.Py_ssize_t) -> cython.void:
        if self.first_error is not None:
            return
        values: list[_Value] = self.main_line.values
        if len(values) == MAX_VALUES:
            cause = f"too many moves and set-up stones: the limit is {MAX_VALUES:,}"
            self._note_error(cause, start)
            return
        if self.open_brackets:  # Were a later ] taken for text, this value might be text too.
            self.is_stone_in_doubt = True
        self._count_to(self.node_at)
        text = "".join(self.text[start + 1 : self.at - 1].split())
        values.append(_Value(name, text, self.line, self.column))

    @cython.cfunc
    def _skip_blanks(self) -> cython.Py_UCS4:
        """Pass over blanks, and return the symbol after them, or a blank if there is none."""
        while self.at < self.end:
            symbol: cython.Py_UCS4 = self.text[self.at]
            if symbol not in " \t\n\r\f\v":
                return symbol
            self.at += 1
        return " "

    @cython.cfunc
    def _note_broken(self, cause: str, at: cython.Py_ssize_t) -> cython.void:
        """Note a fault of grammar, which a wrong character set may have caused."""
        if self.first_error is None:
            hint = f" (the file is not UTF-8: {NAME_THE_CHARSET})" if self.is_undecoded else ""
            self._note_error(f"broken SGF record: {cause}{hint}", at)

    @cython.cfunc
    def _note_error(self, cause: str, at: cython.Py_ssize_t) -> cython.void:
        """Keep a game's first error. Nothing is raised, as the game's end must still be found."""
        if self.first_error is None:
            self.first_error = self.error(cause, at)

    @cython.cfunc
    def _count_to(self, at: cython.Py_ssize_t) -> cython.void:
        """Move `line` and `column` on to an offset. They never move back."""
        while self.counted < at:
            if self.text[self.counted] == "\n":
                self.line += 1
                self.column = 0
            self.column += 1
            self.counted += 1


@cython.cfunc
def _is_capital(symbol: cython.Py_UCS4) -> cython.bint:
    return "A" <= symbol <= "Z"


@cython.cfunc
def _is_letter(symbol: cython.Py_UCS4) -> cython.bint:
    return "A" <= symbol <= "Z" or "a" <= symbol <= "z"
