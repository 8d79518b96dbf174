"""The width of the well, the pieces, whether they may turn, and how else they may move."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from os import PathLike
from typing import Any, Self

from tetrisbatch._errors import InputError, SettingError, printable
from tetrisbatch._rules import plugins
from tetrisbatch._rules.movement import Function
from tetrisbatch._rules.shape import Shape

Move = tuple[str, int, int]  # A move is a letter, a column, and quarter turns clockwise.

WIDEST_WELL = 64
NO_ROTATION = "these rules have no rotation"
STANDARD_PIECES = {
    "Q": ("##", "##"),
    "Z": ("##.", ".##"),
    "S": (".##", "##."),
    "T": ("###", ".#."),
    "I": ("####",),
    "L": ("#.", "#.", "##"),
    "J": (".#", ".#", "##"),
}


class Rules:
    """An unchangeable set of rules; `Rules()` is the standard game.

    `pieces` maps letters to drawings, top row first. They add to the standard seven or redraw
    them, unless `standard` is false. `movements` maps the letters of suffixes to functions, or to
    the names under which packages offer them. Raises InputError for a wrong setting.
    """

    def __init__(
        self,
        *,
        width: int = 10,
        pieces: Mapping[str, Sequence[str]] | None = None,
        rotation: bool = False,
        standard: bool = True,
        movements: Mapping[str, str | Function] | None = None,
    ) -> None:
        if type(width) is not int or not 1 <= width <= WIDEST_WELL:
            raise SettingError.of("width", f"width must be a whole number from 1 to {WIDEST_WELL}")
        for key, switch in (("rotation", rotation), ("standard", standard)):
            if type(switch) is not bool:
                raise SettingError.of(key, f"{key} must be true or false")
        self._width = width
        self._rotation = rotation
        self._pieces: dict[str, tuple[str, ...]] = {}
        self._shapes: dict[str, list[Shape]] = {}  # A piece has one shape for each turn.
        self._add_pieces({} if pieces is None else pieces, standard)
        self._movements = _checked_movements({} if movements is None else movements)
        # Rules are compared and hashed by `_settings` alone. They are hashed for every move that
        # is parsed, so the pieces and movements go into a frozenset, which remembers its hash.
        tables = frozenset([*self._pieces.items(), *self._movements.items()])
        self._settings = width, rotation, tables

    @staticmethod
    def load(path: str | PathLike[str], movements: str | PathLike[str] | None = None) -> "Rules":
        """Read a rules file, which may name the functions of the .py file `movements`.

        Raises InputError if either file is wrong, and OSError if it is unreadable.
        """
        from tetrisbatch._rules.rules_file import load  # tomllib is slow to import.

        return load(path, movements, Rules)

    @property
    def width(self) -> int:
        return self._width

    @property
    def rotation(self) -> bool:
        return self._rotation

    @property
    def pieces(self) -> dict[str, tuple[str, ...]]:
        """Each piece's drawing, by its capital letter."""
        return dict(self._pieces)

    @property
    def movements(self) -> dict[str, str | Function]:
        """Each movement's name or function, by its small letter."""
        return dict(self._movements)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._settings == other._settings

    def __hash__(self) -> int:
        return hash(self._settings)

    def __repr__(self) -> str:
        movements = f", movements={self._movements}" if self._movements else ""
        return (
            f"Rules(width={self.width}, pieces={self.pieces}, rotation={self.rotation}, "
            f"standard=False{movements})"
        )

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle only the settings, as every task carries its rules."""
        return _unpickled, (self._width, self._rotation, self._pieces, _packed_movements(self))

    def __setstate__(self, old: dict[str, Any]) -> None:
        """Load a pickle of version 1.0, which holds the attributes."""
        rules = _unpickled(old["_width"], old["_rotation"], old["_pieces"], {})
        vars(self).update(vars(rules))

    def __copy__(self) -> Self:
        """Rules never change, so they serve as their own copy."""
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _add_pieces(self, drawings: Mapping[str, Sequence[str]], standard: bool) -> None:
        """Add the standard pieces if they are wanted, and then the user's."""
        _check_letters(drawings, noun="piece", contents="drawings")
        redrawn = {letter.upper() for letter in drawings}
        for letter, drawing in STANDARD_PIECES.items():
            if standard and letter not in redrawn:
                try:
                    self._add_piece(letter, drawing)
                except InputError as error:  # The drawing is ours, so the well is too narrow.
                    cause = f"{error.cause}: redraw it, or set standard to false"
                    raise SettingError.of("width", cause) from None
        for letter, rows in drawings.items():
            try:
                self._add_piece(letter.upper(), rows)
            except InputError as error:
                raise SettingError.of(letter, error.cause, table="pieces") from None
        if not self._pieces:
            cause = "there are no pieces: draw some, or keep the standard"
            raise SettingError.of("standard", cause)

    def _add_piece(self, letter: str, drawing: Sequence[str]) -> None:
        """Raises InputError if the drawing is wrong, or if none of its turns fits the well."""
        try:
            shapes = [Shape.drawn(drawing)]
        except InputError as error:
            raise InputError(f"piece {letter} {error.cause}") from None
        if self._rotation:
            for _ in range(3):
                shapes.append(shapes[-1].turned())
        if all(shape.width > self._width for shape in shapes):
            cause = f"piece {letter} is {shapes[0].width} wide, and the well only {self._width}"
            raise InputError(cause)
        self._pieces[letter] = tuple(drawing)
        self._shapes[letter] = shapes


# What the package alone asks of `Rules` is in functions, as every method would be public.


def needs_main_module(rules: Rules) -> bool:
    """Say whether a worker must import the caller's main module to unpickle these rules.

    Raises TypeError, as pickling them would, if a movement cannot be pickled.
    """
    return any(map(plugins.refers_to_main, _packed_movements(rules).values()))


def _packed_movements(rules: Rules) -> dict[str, bytes]:
    return {letter: plugins.pack(letter, movement) for letter, movement in rules._movements.items()}


def _unpickled(
    width: int, rotation: bool, pieces: dict[str, tuple[str, ...]], packed: dict[str, bytes]
) -> Rules:
    """Rebuild pickled rules. Stored pickles name this function, so it must stay as it is."""
    movements = tuple((letter, plugins.unpack(movement)) for letter, movement in packed.items())
    return _built_once(width, rotation, tuple(pieces.items()), movements)


@lru_cache
def _built_once(
    width: int,
    rotation: bool,
    pieces: tuple[tuple[str, tuple[str, ...]], ...],
    movements: tuple[tuple[str, str | Function], ...],
) -> Rules:
    """Build rules, and keep them, so that a worker does not read the drawings for every task."""
    return Rules(
        width=width,
        rotation=rotation,
        standard=False,
        pieces=dict(pieces),
        movements=dict(movements),
    )


def _checked_movements(movements: Mapping[str, str | Function]) -> dict[str, str | Function]:
    """Return the movements by their small letters. Raises SettingError for a wrong one."""
    _check_letters(movements, noun="movement", contents="names")
    for letter, movement in movements.items():
        try:
            if letter.lower() == "r":
                raise InputError("r is the turn, so choose another letter")
            if isinstance(movement, str):
                plugins.find(movement)
            elif not (callable(movement) and isinstance(movement, Hashable)):
                raise InputError('give a name, such as "slide", or in Python a function')
        except InputError as error:
            cause = f"movement {letter}: {error.cause}"
            raise SettingError.of(letter, cause, table="movements") from error.__cause__
    return {letter.lower(): movement for letter, movement in movements.items()}


def _check_letters(table: Mapping[str, object], noun: str, contents: str) -> None:
    """Check that a table's keys are distinct letters. `noun` and `contents` word the errors."""
    plural = f"{noun}s"  # This is the table's own key too.
    if not hasattr(table, "items"):
        raise SettingError.of(plural, f"{plural} must be a table of letters and {contents}")
    for letter in table:
        if not _is_letter(letter):
            shown = printable(str(letter), 12)
            cause = f"a {noun} is named by one letter from A to Z, not '{shown}'"
            raise SettingError.of(letter, cause, table=plural)
        capital = letter.upper()
        if letter != capital and capital in table:
            cause = f"{plural} {capital} and {letter} differ only in case, which moves ignore"
            raise SettingError.of(letter, cause, table=plural)


def _is_letter(key: object) -> bool:
    return isinstance(key, str) and len(key) == 1 and key.isascii() and key.isalpha()


STANDARD_RULES = Rules()


def rules_or_standard(rules: Rules | None) -> Rules:
    if not isinstance(rules, Rules | None):
        kind = type(rules).__name__
        raise TypeError(f"rules must be a Rules, such as Rules.load(path), or None, not {kind}")
    return rules or STANDARD_RULES


def shape_of(rules: Rules, piece: str, turns: int) -> Shape:
    """Return a piece's shape. Raises InputError if the rules have no such piece or turn."""
    shapes = rules._shapes.get(piece)
    if shapes is None and piece.isascii():  # A dotless i would have I as its capital.
        shapes = rules._shapes.get(piece.upper())
    if shapes is None:
        letters = ", ".join(rules._shapes)
        raise InputError(f"there is no piece {printable(piece, 12)}: the pieces are {letters}")
    if not 0 <= turns < len(shapes):
        raise InputError("a piece turns 0 to 3 times" if rules._rotation else NO_ROTATION)
    return shapes[turns]


def movement_of(rules: Rules, letter: str) -> Function:
    """Return the function that a suffix's letter stands for."""
    movement = rules._movements[letter]
    return plugins.find(movement) if isinstance(movement, str) else movement


def legal_moves(rules: Rules) -> Iterator[tuple[Move, Shape]]:
    """Yield every move that fits in the well. The engine's tables are all derived from these."""
    for letter, shapes in rules._shapes.items():
        for turns, shape in enumerate(shapes):
            for column in range(rules.width - shape.width + 1):
                yield (letter, column, turns), shape
