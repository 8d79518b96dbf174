"""Chooses the format of `run`, from its options and the name of its output."""

from collections.abc import Sequence

from tetrisbatch._errors import printable
from tetrisbatch._output.columns import chosen_headings, listed_names
from tetrisbatch._output.files import HEIGHTS, refuse_misnaming, suffix_of
from tetrisbatch._output.format import Format
from tetrisbatch._output.heights import heights_format
from tetrisbatch._output.tables import TABLE_FORMATS

_HINT_AT_FORMAT = f"give --format {'|'.join(TABLE_FORMATS)} and that format's suffix"


class WrongOptionError(ValueError):
    """An option has a wrong value. It stands for typer's own error, which is slow to import."""

    def __init__(self, option: str, cause: str) -> None:
        super().__init__(option, cause)
        self.option = option
        self.cause = cause


def chosen_format(
    name: str | None, columns: str | None, keep: Sequence[str], has_names: bool, output: str
) -> Format:
    """Return the format. Raise WrongOptionError, or InputError if `output` names another one."""
    if name is None:
        name = _implied_by(output)
    if name is None and columns is None and not keep and not has_names:
        refuse_misnaming(output, HEIGHTS, _HINT_AT_FORMAT)
        return heights_format()

    table = TABLE_FORMATS.get("csv" if name is None else name.lower())
    if table is None:
        cause = f"'{printable(str(name), 24)}' is none of {', '.join(TABLE_FORMATS)}"
        raise WrongOptionError("--format", cause)
    try:
        names = None if columns is None else listed_names(columns)
        chosen = chosen_headings(names, keep, has_names)
    except ValueError as error:
        raise WrongOptionError("--columns", str(error)) from None
    refuse_misnaming(output, table.content, _HINT_AT_FORMAT)
    return table.format(chosen)


def _implied_by(output: str) -> str | None:
    """Return the table that the name asks for. A name that suits plain heights asks for none."""
    suffix = suffix_of(output)
    if suffix in HEIGHTS.suffixes:
        return None
    names = (name for name, table in TABLE_FORMATS.items() if suffix in table.content.suffixes)
    return next(names, None)
