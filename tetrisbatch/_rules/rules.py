"""The width of the well, the pieces, whether they may turn, and how else they may move."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from tetrisbatch._errors import InputError, SettingError, printable
from tetrisbatch._rules import plugins
from tetrisbatch._rules.shape import Shape

if TYPE_CHECKING:
    from tetrisbatch._rules.board import Movement

Move = tuple[str, int, int]  # letter, column, clockwise quarter turns

WIDEST_WELL = 64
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
        movements: "Mapping[str, str | Movement] | None" = None,
    ) -> None:
        if type(width) is not int or not 1 <= width <= WIDEST_WELL:
            raise SettingError.of("width", f"width must be a whole number from 1 to {WIDEST_WELL}")
        for key, switch in (("rotation", rotation), ("standard", standard)):
            if type(switch) is not bool:
                raise SettingError.of(key, f"{key} must be true or false")
        self._width = width
        self._rotation = rotation
        self._pieces: dict[str, tuple[str, ...]] = {}
        self._shapes: dict[str, list[Shape]] = {}
        drawings = {} if pieces is None else pieces
        _check_letters(drawings, "piece", "drawings")
        redrawn = {letter.upper() for letter in drawings}
        for letter, drawing in STANDARD_PIECES.items():
            if standard and letter not in redrawn:
                self._add(letter, drawing, key=None)
        for letter, rows in drawings.items():
            self._add(letter.upper(), rows, key=letter)
        if not self._pieces:
            raise SettingError.of(
                "standard", "there are no pieces: draw some, or keep the standard"
            )
        self._movements = _checked_movements({} if movements is None else movements)
        tables = frozenset([*self._pieces.items(), *self._movements.items()])  # it keeps its hash
        self._settings = width, rotation, tables

    @staticmethod
    def load(path: str | PathLike[str]) -> "Rules":
        """Read a rules file. Raises InputError if it is wrong, OSError if it is unreadable."""
        from tetrisbatch._rules.rules_file import load  # tomllib is slow to import

        return load(path, Rules)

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
    def movements(self) -> "dict[str, str | Movement]":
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
        """Every task carries its rules, so the drawings go alone, and a worker reads them once."""
        packed = {letter: plugins.pack(letter, how) for letter, how in self._movements.items()}
        return _unpickled, (self._width, self._rotation, self._pieces, packed)

    def __setstate__(self, old: dict[str, Any]) -> None:
        """Version 1.0 pickled the attributes."""
        rules = _unpickled(old["_width"], old["_rotation"], old["_pieces"], {})
        vars(self).update(vars(rules))

    def __deepcopy__(self, _: object = None) -> Self:
        return self

    __copy__ = __deepcopy__

    def _add(self, letter: str, drawing: Sequence[str], key: str | None) -> None:
        """`key` is the letter as the user wrote it, or None for a standard piece."""
        try:
            shapes = [Shape.drawn(drawing)]
        except InputError as error:
            raise SettingError.of(
                key or letter, f"piece {letter} {error.cause}", "pieces"
            ) from None
        while self._rotation and len(shapes) < 4:
            shapes.append(shapes[-1].turned())
        if all(shape.width > self._width for shape in shapes):
            cause = f"piece {letter} is {shapes[0].width} wide, and the well only {self._width}"
            if key:
                raise SettingError.of(key, cause, "pieces")
            raise SettingError.of("width", f"{cause}: redraw it, or set standard to false")
        self._pieces[letter] = tuple(drawing)
        self._shapes[letter] = shapes


def _unpickled(width: int, rotation: bool, pieces: Any, packed: dict[str, bytes]) -> Rules:
    movements = tuple((letter, plugins.unpack(how)) for letter, how in packed.items())
    return _built_once(width, rotation, tuple(pieces.items()), movements)


@lru_cache
def _built_once(width: int, rotation: bool, pieces: Any, movements: Any) -> Rules:
    tables = {"pieces": dict(pieces), "movements": dict(movements)}
    return Rules(width=width, rotation=rotation, standard=False, **tables)


def _checked_movements(movements: "Mapping[str, str | Movement]") -> "dict[str, str | Movement]":
    _check_letters(movements, "movement", "names")
    for letter, how in movements.items():
        try:
            if letter.lower() == "r":
                raise InputError("r is the turn, so choose another letter")
            if isinstance(how, str):
                plugins.find(how)
            elif not (callable(how) and isinstance(how, Hashable)):
                raise InputError('give a name, such as "slide", or in Python a function')
        except InputError as error:
            cause = f"movement {letter}: {error.cause}"
            raise SettingError.of(letter, cause, "movements") from error.__cause__
    return {letter.lower(): how for letter, how in movements.items()}


def _check_letters(table: Mapping[str, object], thing: str, values: str) -> None:
    things = f"{thing}s"
    if not hasattr(table, "items"):
        raise SettingError.of(things, f"{things} must be a table of letters and {values}")
    for letter in table:
        if not (isinstance(letter, str) and len(letter) == 1 and _is_letter(letter)):
            shown = printable(str(letter), 12)
            cause = f"a {thing} is named by one letter from A to Z, not '{shown}'"
            raise SettingError.of(letter, cause, things)
        if letter.islower() and letter.upper() in table:
            cause = (
                f"{things} {letter.upper()} and {letter} differ only in case, which moves ignore"
            )
            raise SettingError.of(letter, cause, things)


def _is_letter(text: str) -> bool:
    return text.isascii() and text.isalpha()


STANDARD_RULES = Rules()


def rules_or_standard(rules: Rules | None) -> Rules:
    if not isinstance(rules, Rules | None):
        kind = type(rules).__name__
        raise TypeError(f"rules must be a Rules, such as Rules.load(path), or None, not {kind}")
    return rules or STANDARD_RULES


def shape_of(rules: Rules, piece: str, turns: int) -> Shape:
    """Raises InputError if the rules have no such piece, or no such turn."""
    shapes = rules._shapes.get(piece.upper()) if piece.isascii() else None
    if shapes is None:
        letters = ", ".join(rules._shapes)
        raise InputError(f"there is no piece {printable(piece, 12)}: the pieces are {letters}")
    if not 0 <= turns < len(shapes):
        raise InputError(
            "a piece turns 0 to 3 times" if rules._rotation else "these rules have no rotation"
        )
    return shapes[turns]


def movement_of(rules: Rules, letter: str) -> "Movement":
    how = rules._movements[letter]
    return plugins.find(how) if isinstance(how, str) else how


def legal_moves(rules: Rules) -> Iterator[tuple[Move, Shape]]:
    """Every move that fits in the well. The engine's tables are all derived from these."""
    for letter, shapes in rules._shapes.items():
        for turns, shape in enumerate(shapes):
            for column in range(rules.width - shape.width + 1):
                yield (letter, column, turns), shape
