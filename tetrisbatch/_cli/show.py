"""`tetrisbatch show`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from tetrisbatch._cli.games import RulesOptions
from tetrisbatch._cli.hints import with_hint
from tetrisbatch._cli.options import HasNames, MovementsFile, RulesFile
from tetrisbatch._errors import InputError
from tetrisbatch._input.names import without_name
from tetrisbatch._input.reading import read_line
from tetrisbatch._input.sources import STANDARD_INPUT, input_name, is_url
from tetrisbatch._input.top import Top
from tetrisbatch._output.files import (
    STANDARD_OUTPUT,
    SVG,
    OutputFile,
    refuse_misnaming,
    refuse_overwriting,
)
from tetrisbatch._rules.moves import is_move, one_line, words
from tetrisbatch._rules.rules import Rules

if TYPE_CHECKING:
    from tetrisbatch._tools.show.picture import Picture

LINES_A_WRITE = 1000


def command(
    game: Annotated[
        str,
        typer.Argument(
            metavar="MOVES",
            show_default=False,
            help="A game, such as I0,I4,Q8, or a path or URL. None, or -, is standard input.",
        ),
    ] = STANDARD_INPUT,
    line: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Draw the game on line N of a file of any size."),
    ] = None,
    steps: Annotated[
        bool, typer.Option("--steps", help="Draw every move, with full rows marked.")
    ] = False,
    svg: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write the picture to FILE, as SVG.")
    ] = None,
    rules: RulesFile = None,
    movements: MovementsFile = None,
    has_names: HasNames = False,
) -> None:
    """Draw the well after a game, with its height and the rows cleared."""
    # The other commands need not wait for these imports.
    from tetrisbatch._tools.show.svg import svg_lines
    from tetrisbatch._tools.show.text import Screen, text_lines

    rules_options = RulesOptions(rules, movements)
    game_rules = rules_options.load()
    is_location = line is not None or _is_location(game, game_rules)
    path = STANDARD_OUTPUT if svg is None else svg
    refuse_misnaming(path, SVG)
    inputs = [game] if is_location else []
    refuse_overwriting(path, [*inputs, *rules_options.files()])
    with OutputFile(path) as file:
        if is_location:
            picture = _draw_line(game, line, game_rules, steps, has_names)
        else:
            picture = _draw_moves(game, game_rules, steps, has_names)
        screen = Screen.of_standard_output()
        lines = text_lines(picture, screen) if svg is None else svg_lines(picture)
        _write_lines(file, lines)


def _write_lines(file: OutputFile, lines: Iterator[str]) -> None:
    """Write many lines at a time, but not all, as the steps of a long game fill megabytes."""
    while True:
        batch = list(islice(lines, LINES_A_WRITE))
        if not batch:
            return
        file.write(("\n".join(batch) + "\n").encode())


def _is_location(argument: str, rules: Rules) -> bool:
    """Say whether the argument names an input. Good moves stay moves, whatever files there are."""
    if argument == STANDARD_INPUT or is_url(argument):
        return True
    return os.path.exists(argument) and not all(is_move(word, rules) for _, word in words(argument))


def _draw_moves(moves: str, rules: Rules, steps: bool, has_names: bool) -> "Picture":
    """Draw a game that was typed as the argument."""
    try:
        line = os.fsencode(one_line(moves))
    except InputError as error:  # There are several lines, so no one of them is at fault.
        raise error.at("<moves>") from None
    try:
        return _picture([line], rules, steps, has_names)
    except InputError as error:
        raise error.at("<moves>", line=1) from None


def _draw_line(
    location: str, number: int | None, rules: Rules, steps: bool, has_names: bool
) -> "Picture":
    """Draw the game on one line of an input, or without a `number`, its only game."""
    top = Top(is_move=partial(is_move, rules=rules) if has_names else None)
    with closing(read_line(location, number, top)) as line:
        try:
            return _picture(line, rules, steps, has_names)
        except InputError as error:
            if error.source:  # The file is at fault, and not the game.
                raise
            raise with_hint(error.at(input_name(location), number or 1), has_names) from None


def _picture(line: Iterable[bytes], rules: Rules, steps: bool, has_names: bool) -> "Picture":
    from tetrisbatch._tools.show.picture import picture_of

    return picture_of(without_name(line) if has_names else line, rules, steps)
