"""Examines a program that reads games, and gives their heights."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, product

from tetrisbatch import height
from tetrisbatch._errors import printable
from tetrisbatch._rules.rules import Rules
from tetrisbatch._tools.check import tetris_cases
from tetrisbatch._tools.check.failure import Failure, Verdict, bad_ending
from tetrisbatch._tools.check.program import INPUT, OUTPUT, Program, Run
from tetrisbatch._tools.check.shrink import MOST_PAIRED, Items, Shrinker, with_fewer
from tetrisbatch._tools.show.picture import Picture, count, picture_of

BATCH_MOVES = 2000  # A *batch* is games of about so many moves in all, which share one run.
SHORT_GAME = 12  # A game of so few moves is easy enough to follow.
MOST_STEPS_DRAWN = 24


class TetrisExaminer:
    sizes: Sequence[int] = (10**4, 10**5, 10**6, 10**7)
    unit = "bytes"
    simplest: Sequence[str] = ("Q0\n", "Q0")  # Some take a final newline for one more game.

    def __init__(self, program: Program, max_height: int | None = None) -> None:
        self.program = program
        self.workloads: Sequence[str] = tetris_cases.workloads(max_height)
        self._max_height = max_height

    def kinds(self, seed: int) -> dict[str, list[str]]:
        return tetris_cases.kinds(seed, self._max_height)

    def workload(self, name: str, size: int, seed: int) -> str:
        return tetris_cases.workload(name, size, seed, self._max_height)

    def attempt(self, case: str) -> tuple[Run, Failure | None]:
        expected = "".join(f"{height(game)}\n" for game in case.split())
        run = self.program.run(case, len(expected))
        problem = bad_ending(run, expected) or _bad_output(run.output, expected)
        if not problem:
            return run, None
        verdict, detail = problem
        return run, Failure(verdict, detail, case, expected, run)

    def is_answer(self, output: str) -> bool:
        """Accept any one whole number, such as 2 or -1."""
        return re.fullmatch(r"-?[0-9]+", output.strip()) is not None

    def hint(self) -> str:
        source = "in {input}" if self.program.mentions(INPUT) else "on standard input"
        target = "to {output}" if self.program.mentions(OUTPUT) else "to standard output"
        return (
            "hint: it cannot answer Q0, so nothing else was tried. Check how it is called.\n"
            f"It gets games {source}, and must write only their heights {target}.\n"
            "No shell reads its command, where {input} and {output} stand for files."
        )

    def shrink(self, failure: Failure) -> Failure:
        """Shrink first to the fewest lines, and then each line to its fewest moves."""
        assert failure.input
        ending = "\n" if failure.input.endswith("\n") else ""  # The bug may lie in its absence.
        shrinker = Shrinker(failure, self._judge)
        games = list(_fewest_games(shrinker, failure.input.split(), ending))

        def case_with(index: int, moves: Items) -> str:
            return _case([*games[:index], ",".join(moves), *games[index + 1 :]], ending)

        # One run can try many games, unless the bug lies in the lines or in the time they take.
        can_batch = len(games) == 1 and ending == "\n" and failure.verdict != Verdict.TIME_OUT
        candidates = partial(self._shorter_suspects, shrinker) if can_batch else with_fewer
        for index, game in enumerate(games):
            moves = shrinker.reduce(game.split(","), partial(case_with, index), candidates)
            games[index] = ",".join(moves)
        return shrinker.result()

    def picture(self, failure: Failure) -> Picture | None:
        """Draw our play of the first game that was answered wrongly, or else of the last."""
        assert failure.input
        games = failure.input.split()
        wrong_lines = _wrong_lines(failure)
        game = games[wrong_lines[0]] if wrong_lines else games[-1]
        moves = game.count(",") + 1
        return picture_of([game.encode()], Rules(), steps=moves <= MOST_STEPS_DRAWN)

    def _judge(self, case: str) -> Failure | None:
        """Try a case, unless a game is now too tall, as fewer moves may clear fewer rows."""
        return self.attempt(case)[1] if all(map(self._is_allowed, case.split())) else None

    def _is_allowed(self, game: str) -> bool:
        return tetris_cases.stays_within(game, self._max_height)

    def _shorter_suspects(self, shrinker: Shrinker, moves: Items) -> Iterator[Items]:
        """Try shorter forms of a game in batches, and yield only those that seem to fail."""
        for batch in _batches(chain(with_fewer(moves), _with_two_as_one(moves))):
            allowed = [fewer for fewer in batch if self._is_allowed(",".join(fewer))]
            if allowed:
                yield from self._suspects(allowed, shrinker)

    def _suspects(self, games: list[Items], shrinker: Shrinker) -> Iterator[Items]:
        """Try the games in one run, and yield those that deserve a run of their own."""
        if len(games) == 1:
            yield games[0]
            return
        if not shrinker.has_time:
            return
        _, failure = self.attempt(_case([",".join(moves) for moves in games], ending="\n"))
        if failure and failure.verdict == Verdict.WRONG:
            yield from (games[index] for index in _wrong_lines(failure))
        elif failure:  # A crash, for instance, does not tell which game caused it.
            yield from self._suspects(games[: len(games) // 2], shrinker)
            yield from self._suspects(games[len(games) // 2 :], shrinker)


def _case(games: Sequence[str], ending: str) -> str:
    return "\n".join(games) + ending


def _fewest_games(shrinker: Shrinker, games: list[str], ending: str) -> Items:
    """Return the fewest games that still fail. Most often, one that was answered wrongly does."""
    answered_wrongly = [games[index] for index in _wrong_lines(shrinker.failure)]
    if answered_wrongly:
        shortest = min(answered_wrongly, key=len)
        fails_alone = shrinker.try_case(shortest + ending)
        if fails_alone:
            games = [shortest]
    return shrinker.reduce(games, partial(_case, ending=ending), with_fewer)


def _with_two_as_one(moves: Items) -> Iterator[Items]:
    """Replace two moves by one. This is a last resort, as new moves may meet another bug."""
    if SHORT_GAME < len(moves) <= MOST_PAIRED:
        for index, move in product(range(len(moves) - 1), tetris_cases.MOVES):
            yield (*moves[:index], move, *moves[index + 2 :])


def _batches(games: Iterator[Items]) -> Iterator[list[Items]]:
    """Yield the games in batches, each with its shortest first, as those gain the most."""
    batch: list[Items] = []
    for moves in games:
        batch.append(moves)
        if sum(map(len, batch)) >= BATCH_MOVES:
            yield sorted(batch, key=len)
            batch = []
    if batch:
        yield sorted(batch, key=len)


def _lines(output: str) -> list[str]:
    """Return the lines, forgiving space around a height, CRLF and a missing final newline."""
    return [line.strip() for line in output.removesuffix("\n").split("\n")] if output else []


def _bad_output(output: str, expected: str) -> tuple[Verdict, str] | None:
    theirs, ours = _lines(output), _lines(expected)
    if len(theirs) != len(ours):
        verdict = Verdict.MISSING if len(theirs) < len(ours) else Verdict.EXTRA
        return verdict, f"it printed {count(len(theirs), 'line')} for {count(len(ours), 'game')}"
    for number, (their, our) in enumerate(zip(theirs, ours, strict=True), 1):
        if their != our:
            place = f" on line {number:,}" if len(ours) > 1 else ""
            return Verdict.WRONG, f"it printed '{printable(their, 24)}' for height {our}{place}"
    return None


def _wrong_lines(failure: Failure) -> list[int]:
    """Return the indexes of the games that got a wrong height, if that is the verdict."""
    if failure.verdict != Verdict.WRONG:
        return []
    pairs = zip(_lines(failure.run.output), _lines(failure.expected), strict=True)
    return [index for index, (their, our) in enumerate(pairs) if their != our]
