"""The columns that a run wants of each table, and the errors for those that are not there."""

from collections.abc import Collection, Sequence
from importlib.util import find_spec
from typing import NamedTuple

from tetrisbatch._errors import InputError, printable

MOST_LISTED = 50  # An error lists so many columns. One more is enough to show that there are more.
_LONGEST_NAME_SHOWN = 40


class Columns(NamedTuple):
    """The names that were given to `--moves` and `--keep`."""

    moves: str
    keep: tuple[str, ...] = ()

    @staticmethod
    def wanted(moves: str, keep: Sequence[str]) -> "Columns":
        """Return the columns of a run, having checked that the libraries for tables are there."""
        require_libraries()
        return Columns(moves, tuple(keep))

    @property
    def names(self) -> list[str]:
        """Return each wanted name once."""
        return list(dict.fromkeys([self.moves, *self.keep]))

    def check(self, present: Sequence[str], source: str, line: int | None = None) -> None:
        """Raise InputError unless each wanted name is present exactly once."""
        for name in self.names:
            if name not in present:
                raise missing_column(name, present, source, line)
            if present.count(name) > 1:
                raise InputError(f"several columns are named {_quoted(name)}", source, line)


class Keys(NamedTuple):
    """A tally of the keys that some JSON records have and lack.

    JSON lines have no header, so a column is missing only if no record of the whole run has it.
    Each block of records gets a tally, `after` adds them up, and `check` judges the sum.
    """

    source: str  # This is the first input that had such records.
    missing: tuple[str, ...]  # These are wanted, and no record has them.
    present: tuple[str, ...]  # These are some that records do have, for the error to list.
    gameless_records: int  # So many lack the key of the moves.

    def after(self, earlier: "Keys | None") -> "Keys":
        """Return the sum of these and the earlier records."""
        if earlier is None:
            return self
        return Keys(
            earlier.source,
            tuple(name for name in earlier.missing if name in self.missing),
            tuple(dict.fromkeys(earlier.present + self.present))[: MOST_LISTED + 1],
            earlier.gameless_records + self.gameless_records,
        )

    def check(self) -> None:
        """Raise InputError if no record has had one of the wanted keys."""
        if self.missing:
            raise missing_column(self.missing[0], self.present, self.source)


def missing_column(
    name: str, present: Collection[str], source: str, line: int | None = None
) -> InputError:
    listed = [_quoted(each) for each in present if each]
    if len(listed) > MOST_LISTED:
        listed[MOST_LISTED:] = ["and more"]
    others = f"the columns are {', '.join(listed)}" if listed else "there are no columns"
    return InputError(f"there is no column {_quoted(name)}: {others}", source, line)


def require_libraries() -> None:
    """Raise OSError, with the command that installs them, if the libraries are not there."""
    if not (find_spec("pyarrow") and find_spec("msgspec")):
        raise OSError('tables need the "tables" extra (pip install ".[tables]" in the checkout)')


def _quoted(name: str) -> str:
    return f"'{printable(name, _LONGEST_NAME_SHOWN)}'"
