"""`tetrisbatch goban`."""

import re
import sys
from typing import Annotated

import typer

from tetrisbatch._errors import printable
from tetrisbatch._output.files import STANDARD_OUTPUT, refuse_overwriting

# A coordinate looks like "3" or "-1". Its length is bounded, as `int` refuses very long numbers.
_INTEGER = re.compile(r"[-+]?[0-9]{1,1000}")
# An option looks like "-x" or "--colour", and not like "-1" or "-".
_OPTION = re.compile(r"-[^0-9]")


def command(
    context: typer.Context,
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A drawing or an SGF record; - is standard input."),
    ],
    point: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="X Y",
            help="The column and row, from 0 0 at the top left, or a name such as D4.",
        ),
    ] = None,
    draw: Annotated[
        bool, typer.Option("--draw", help="Show the board, with the taken stones in brackets.")
    ] = False,
    move: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Stop an SGF record after N moves.")
    ] = None,
    game: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Pick game N, from 1, of an SGF file.")
    ] = None,
) -> None:
    """Say whether a Go stone is taken, or list all that are.

    With a point, print true or false. Without one, print "x y" for each taken stone.
    """
    from tetrisbatch.goban import _files, _points, _report

    words = point or []
    for word in (file, *words):
        if _OPTION.match(word):  # Unknown options arrive here, so that -1 can be a coordinate.
            context.fail(f"No such option: {printable(word, 40)}")
    is_name = len(words) == 1 and _points.is_point_name(words[0])
    is_pair = len(words) == 2 and all(map(_INTEGER.fullmatch, words))
    if words and not (is_name or is_pair):
        context.fail(
            f"'{printable(' '.join(words), 40)}' is not a point: give two whole numbers X Y, "
            "or a name such as D4 (there is no column I)."
        )

    refuse_overwriting(STANDARD_OUTPUT, [file])
    goban = _files.read_location(file, move, game)
    asked_point = _report.named_point(goban, words[0]) if is_name else tuple(map(int, words))
    output = sys.stdout.buffer
    if draw:
        output.writelines(_report.picture_lines(goban))
    if asked_point:
        output.write(b"true\n" if goban.is_taken(*asked_point) else b"false\n")
    elif not draw:
        output.writelines(_report.taken_lines(goban))
