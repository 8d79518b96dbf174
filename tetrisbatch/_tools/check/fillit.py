"""Examines a program that takes a Fillit file, and prints the square."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from tetrisbatch._errors import InputError
from tetrisbatch._tools.check import fillit_cases
from tetrisbatch._tools.check.failure import Failure, Verdict, bad_ending
from tetrisbatch._tools.check.program import INPUT, Program, Run, Unreadable
from tetrisbatch._tools.check.shrink import Shrinker, with_fewer
from tetrisbatch.fillit._puzzles import puzzle, random_puzzle
from tetrisbatch.fillit._reader import read_strict
from tetrisbatch.fillit._square import smallest_square

ERROR = "error\n"
SIGNAL_STATUSES = range(129, 160)  # A shell script passes on its program's death as these.


class FillitExaminer:
    workloads: Sequence[str] = ("random",)
    sizes: Sequence[int] = (4, 8, 12, 16, 20)
    unit = "pieces"
    simplest: Sequence[str] = (fillit_cases.SQUARE,)

    def __init__(self, program: Program) -> None:
        if not program.mentions(INPUT):  # The file is then its last argument.
            program = replace(program, command=[*program.command, INPUT])
        self.program = program

    def kinds(self, seed: int) -> dict[str, list[str] | list[Unreadable]]:
        return fillit_cases.kinds(seed)

    def workload(self, name: str, size: int, seed: int) -> str:
        return random_puzzle(size, random.Random(seed))

    def attempt(self, case: str | Unreadable) -> tuple[Run, Failure | None]:
        expected, why_invalid = _answer(case)
        run = self.program.run(case, len(expected))
        problem = bad_ending(run, expected)
        if run.output.startswith("error") and _chose_its_status(run):
            problem = None  # The rules do not say what status goes with `error`.
        problem = problem or _bad_output(run.output, expected)
        if not problem:
            return run, None
        verdict, detail = problem
        text = case if isinstance(case, str) else None
        return run, Failure(verdict, detail + why_invalid, text, expected, run)

    def is_answer(self, output: str) -> bool:
        """Accept letters and dots, such as a square or `error`."""
        return re.fullmatch(r"[A-Za-z.\r\n]+", output) is not None

    def hint(self) -> str:
        return (
            "hint: it cannot answer one piece, so nothing else was tried. Check how it is called.\n"
            "It gets a file as its last argument, and must print only the square. In its command,\n"
            "{input} puts that file elsewhere, and {output} stands for a file that it writes."
        )

    def shrink(self, failure: Failure) -> Failure:
        if failure.input is None or failure.expected == ERROR:
            return replace(failure, minimal=True)  # Each invalid file has just one error.
        shrinker = Shrinker(failure, lambda case: self.attempt(case)[1])
        pieces = [piece.removesuffix("\n") + "\n" for piece in failure.input.split("\n\n")]
        shrinker.reduce(pieces, puzzle, with_fewer)
        return shrinker.result()

    def picture(self, failure: Failure) -> None:
        """Draw nothing, as the answers are pictures already."""


def _answer(case: str | Unreadable) -> tuple[str, str]:
    """Return what to print, and if that is `error`, a remark that says why."""
    if isinstance(case, Unreadable):
        return ERROR, f" (given {case.value})"
    try:
        shapes = read_strict(case)
    except InputError as error:
        return ERROR, f" (the file is invalid: {error.cause})"
    return f"{smallest_square(shapes)}\n", ""


def _chose_its_status(run: Run) -> bool:
    """Say whether the program exited by itself, and was neither killed nor stopped by us."""
    exited = run.status is not None and run.status >= 0 and run.status not in SIGNAL_STATUSES
    return exited and not run.flooded


def _bad_output(output: str, expected: str) -> tuple[Verdict, str] | None:
    if output == expected:
        return None
    if output + "\n" == expected:
        return Verdict.MISSING, "its last line has no newline"
    if expected.startswith(output):
        return Verdict.MISSING, "it printed " + ("part of the answer" if output else "nothing")
    if output.startswith(expected) or output.endswith("\n" + expected):
        return Verdict.EXTRA, "it printed more than the answer"
    if expected == ERROR:
        return Verdict.WRONG, "it did not print 'error'"
    if output == ERROR:
        return Verdict.WRONG, "it refused a valid file"
    theirs, ours = output.split("\n")[:-1], expected.split()
    if len(theirs) > len(ours) and all(len(row) == len(theirs) for row in theirs):
        return Verdict.WRONG, "its square is not the smallest"
    is_same_size = [len(row) for row in theirs] == [len(row) for row in ours]
    if is_same_size and _shapes(theirs) == _shapes(ours):
        return Verdict.WRONG, "its square is the smallest, but its packing is not the first"
    return Verdict.WRONG, "it did not print a square that holds these pieces"


def _shapes(rows: list[str]) -> dict[str, list[tuple[int, int]]]:
    """Return each letter's cells, as offsets from its first, so that its place does not matter."""
    first_cells: dict[str, tuple[int, int]] = {}
    shapes: dict[str, list[tuple[int, int]]] = {}
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter != ".":
                first_x, first_y = first_cells.setdefault(letter, (x, y))
                shapes.setdefault(letter, []).append((x - first_x, y - first_y))
    return shapes
