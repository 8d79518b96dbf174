"""`tetrisbatch show`."""

import os
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from tetrisbatch._cli.options import HasIds, RulesFile
from tetrisbatch._errors import InputError, without_secrets
from tetrisbatch._input.names import without_name
from tetrisbatch._replay.batch import ID_HINT, may_be_id
from tetrisbatch._rules.rules import Rules

if TYPE_CHECKING:
    from tetrisbatch._tools.show.picture import Picture


def command(
    game: Annotated[
        str,
        typer.Argument(
            metavar="MOVES",
            help="A game, such as I0,I4,Q8. With --line, a path, a URL, or - for standard input.",
        ),
    ],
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
    has_id: HasIds = False,
) -> None:
    """Draw the well after a game, with its height and the rows cleared."""
    from tetrisbatch._output.files import Output, refuse_overwriting
    from tetrisbatch._tools.show.svg import svg_lines
    from tetrisbatch._tools.show.text import Screen, text_lines

    if svg is not None:
        refuse_overwriting(svg, ([game] if line else []) + ([rules] if rules else []))
    game_rules = Rules() if rules is None else Rules.load(rules)
    with Output("-" if svg is None else svg) as output:
        if line:
            picture = _draw_line(game, line, game_rules, steps, has_id)
        else:
            picture = _draw_moves(game, game_rules, steps, has_id)
        screen = Screen.of_standard_output()
        lines = text_lines(picture, screen) if svg is None else svg_lines(picture)
        while some := list(islice(lines, 1000)):
            output.write("\n".join([*some, ""]).encode())


def _draw_moves(moves: str, rules: Rules, steps: bool, has_id: bool) -> "Picture":
    from tetrisbatch._tools.show.picture import picture_of

    lines = os.fsencode(moves).splitlines()
    if len(lines) > 1:
        raise InputError("this is several lines, and a game is one", "<moves>")
    try:
        return picture_of(without_name(lines) if has_id else lines, rules, steps)
    except InputError as error:
        if moves == "-" or "://" in moves or os.path.exists(moves):
            cause = "to draw a game from a file, add --line N"
            raise InputError(cause, without_secrets(moves)) from None
        raise InputError(error.cause, "<moves>", 1, error.column) from None


def _draw_line(location: str, number: int, rules: Rules, steps: bool, has_id: bool) -> "Picture":
    from tetrisbatch._input.reading import read_line
    from tetrisbatch._input.sources import input_name
    from tetrisbatch._tools.show.picture import picture_of

    with closing(read_line(location, number)) as line:
        try:
            return picture_of(without_name(line) if has_id else line, rules, steps)
        except InputError as error:
            if error.source:  # the file is at fault, not the game
                raise
            may_be_name = not has_id and may_be_id(error.column, error.cause)
            raise InputError(
                error.cause + ID_HINT * may_be_name, input_name(location), number, error.column
            ) from None
