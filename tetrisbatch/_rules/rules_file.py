"""Rules files: TOML, format version 1."""

import os
import re
import tomllib
from collections.abc import Callable
from itertools import product
from typing import Any, TypeVar

from tetrisbatch._errors import InputError, SettingError, printable
from tetrisbatch._input.reading import join_up_to, read_text

FORMAT_VERSION = 1
LARGEST_FILE = 64 * 1024
LONGEST_LINE = 4096  # tomllib cannot read a number that is much longer.
MOST_DOTS = 16  # tomllib's time and memory grow with the square of the dots in a key.
TABLES = ("pieces", "movements")
KEYS = ("width", "rotation", "standard", *TABLES, "version")
# These are TOML's four kinds of string. One need not be closed, so that no text is searched twice.
_STRINGS = (
    r'"{3}(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)',  # It has three double quotes at each end, and escapes.
    r"'{3}.*?(?:'{3,5}|\Z)",  # '''It may have several lines, and has no escapes.'''
    r'"(?:\\.|[^"\\\n])*"?',  # "It has one line, and \"escapes\"."
    r"'[^'\n]*'?",  # 'It has one line, and no escapes.'
)
_STRING_OR_COMMENT = re.compile(rf"(?P<string>{'|'.join(_STRINGS)})|#[^\n]*", re.DOTALL)
Built = TypeVar("Built")  # It is `Rules`, whose module imports this one.


def load(
    path: str | os.PathLike[str],
    movements: str | os.PathLike[str] | None,
    build: Callable[..., Built],
) -> Built:
    """Return `build(**settings)`, where `build` is `Rules`.

    A wrong setting raises an InputError that names the line on which the file sets it.
    """
    name = os.fsdecode(path)
    text = join_up_to(read_text(name, is_path=True), LARGEST_FILE)
    if len(text) > LARGEST_FILE:
        raise InputError(
            f"too large for a rules file: the limit is {LARGEST_FILE} characters", name
        )
    _check_lines(text, name)
    try:
        settings = _settings(text)
        if movements is not None:
            _look_up_movements(settings.get("movements"), movements)
        return build(**settings)
    except SettingError as error:
        raise InputError(error.cause, name, *_place_of(error.keys, text)) from None
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(error, text, name) from None
    except RecursionError:
        raise InputError("not a rules file: a value is nested too deeply", name) from None


def _check_lines(text: str, name: str) -> None:
    """Refuse a line that tomllib would fail on, or spend too long on."""
    # The dots of drawings and comments cost nothing, so they are blanked out.
    blanked = _STRING_OR_COMMENT.sub(lambda found: found[0].replace(".", " "), text)
    for number, line in enumerate(blanked.split("\n"), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"a line may have at most {LONGEST_LINE} characters", name, number)
        if line.count(".") > MOST_DOTS:
            cause = f"a line may have at most {MOST_DOTS} dots outside quotes"
            raise InputError(cause, name, number)


def _not_toml(error: tomllib.TOMLDecodeError, text: str, name: str) -> InputError:
    """Reword an error that ends in "(at line 3, column 10)" or in "(at end of document)"."""
    message, _, ending = str(error).partition(" (at ")
    cause = f"not valid TOML: {printable(message, 80)}"
    place = re.match(r"line (\d+), column (\d+)", ending)
    if not place:
        return InputError(cause, name, len(text.splitlines()))
    return InputError(cause, name, int(place[1]), int(place[2]))


def _settings(text: str) -> dict[str, Any]:
    """Return the keyword arguments of `Rules` that the text sets."""
    settings = tomllib.loads(text)
    version = settings.pop("version", FORMAT_VERSION)
    if type(version) is not int or version != FORMAT_VERSION:
        cause = f"version must be the number {FORMAT_VERSION}, the only one that this release reads"
        raise SettingError.of("version", cause)
    for key in settings:
        if key not in KEYS:
            cause = f"unknown key '{printable(key, 24)}': the keys are {', '.join(KEYS)}"
            raise SettingError.of(key, cause)
    for table, key in product(TABLES, KEYS):
        if isinstance(settings.get(table), dict) and key in settings[table]:
            raise SettingError.of(key, f"{key} belongs above [{table}]", table=table)
    return settings


def _look_up_movements(table: object, path: str | os.PathLike[str]) -> None:
    """Replace the names in a [movements] table by the functions of a .py file, where it has them.

    What is not a table or not a name is left for `Rules` to refuse.
    """
    from tetrisbatch._rules.movements_file import MovementsFile  # Its imports are slow.

    file = MovementsFile.load(path)
    if not isinstance(table, dict):
        return
    for letter, name in table.items():
        if isinstance(name, str):
            try:
                table[letter] = file.movement(name)
            except InputError as error:
                cause = f"movement {printable(letter, 12)}: {error.cause}"
                raise SettingError.of(letter, cause, table="movements") from None


def _place_of(keys: tuple[str, ...], text: str) -> tuple[int, ...]:
    """Return the line where a key is set, and for a movement the column too.

    tomllib keeps no positions, so look for each key after the one before: for ("pieces", "U"),
    first for `[pieces]` and then for `U =`. Return () if one is not found.
    """
    text = _STRING_OR_COMMENT.sub(r"\g<string>", text)  # This removes the comments.
    at = 0
    for key in keys:
        before = r"(?<![^\s\[{,.])"  # A key starts the text, or follows a space or one of [ { , .
        maybe_quoted = f"""["']?{re.escape(key)}["']?"""
        after = r"[ \t]*[=\].]"  # It ends as in `key =`, `[key]` or `key.inner`.
        found = re.compile(before + maybe_quoted + after).search(text, at)
        if not found:
            return ()
        at = found.start()
    line = text.count("\n", 0, at) + 1
    column = at - text.rfind("\n", 0, at)
    return (line, column) if keys[0] == "movements" else (line,)
