"""Checks one program, or several, and prints what is found as soon as it is known."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tetrisbatch._errors import printable
from tetrisbatch._tools.check import report
from tetrisbatch._tools.check.examination import (
    Examiner,
    Finding,
    Result,
    examine,
    examine_memory,
    failure_to_answer,
    measure,
)
from tetrisbatch._tools.check.failure import Failure, Verdict
from tetrisbatch._tools.check.fillit import FillitExaminer
from tetrisbatch._tools.check.program import CannotStartError, Program, Run
from tetrisbatch._tools.check.tetris import TetrisExaminer


@dataclass(frozen=True)
class Grader:
    """The options of `check`. Its methods return whether every program passed."""

    game: str
    seed: int
    timeout: float
    max_height: int | None
    scale: bool
    as_json: bool

    def check_one(self, words: Sequence[str]) -> bool:
        """Check the program whose command is split into `words`."""
        result = self._result(words, aloud=not self.as_json)
        if self.as_json:
            print(json.dumps(self._as_object(result), indent=2))
        elif result.hint:
            print(f"\n{result.hint}")
        else:
            print(f"\n{report.summary(result)}{self._settings()}")
        return result.passed

    def check_each(self, commands: list[tuple[str, list[str]]]) -> bool:
        """Compare programs, each of whose commands is given as it was typed, and as words."""
        results = []
        for number, (command, words) in enumerate(commands, 1):
            _say([f"{number:>2}  {printable(command)}"], aloud=not self.as_json)
            try:
                results.append(self._result(words, aloud=False))
            except CannotStartError as error:  # This must not cost the others their grades.
                results.append(self._not_started(words, error))
        typed = [command for command, _ in commands]
        if self.as_json:
            pairs = zip(typed, map(self._as_object, results), strict=True)
            print(json.dumps([{"command": name, **rest} for name, rest in pairs], indent=2))
        else:
            print(*report.comparison_lines(typed, results), sep="\n")
            print(f"\n{report.summary_of_all(results)}{self._settings()}")
        return all(result.passed for result in results)

    def _result(self, words: Sequence[str], aloud: bool) -> Result:
        """Examine one program. If `aloud`, print each part of the report once it is known."""
        examiner = self._examiner(words)
        failure = failure_to_answer(examiner)
        if failure:
            _say(report.failure_lines(failure), aloud)
            return self._untried(examiner, failure, examiner.hint())
        result = Result(findings=[], measurements=[])
        for finding in examine(examiner, self.seed):
            result.findings.append(finding)
            _say([report.kind_line(finding)], aloud)
        _say(report.example_lines(result.findings), aloud)
        if self.scale:
            _say(["", report.SCALE_HEADING], aloud)
            for row in measure(self._examiner(words, measured=True), self.seed):
                result.measurements.append(row)
                _say([report.scale_line(row)], aloud)
            if self.game == "tetris":
                result.growth = examine_memory(examiner.program, result.measurements)
                _say(report.growth_lines(result), aloud)
        return result

    def _not_started(self, words: Sequence[str], error: CannotStartError) -> Result:
        cause = printable(f"{error.filename}: {error.strerror}")
        failure = Failure(Verdict.CRASH, cause, input=None, expected="", run=Run(), minimal=True)
        return self._untried(
            self._examiner(words), failure, "hint: it could not be started, so nothing was tried."
        )

    def _untried(self, examiner: Examiner, failure: Failure, hint: str) -> Result:
        """Return a result in which one failure stands for every kind."""
        findings = [Finding(kind, failure) for kind in examiner.kinds(self.seed)]
        return Result(findings, measurements=[], hint=hint)

    def _examiner(self, words: Sequence[str], measured: bool = False) -> Examiner:
        program = Program(words, self.timeout, measured)
        if self.game == "fillit":
            return FillitExaminer(program)
        return TetrisExaminer(program, self.max_height)

    def _settings(self) -> str:
        ceiling = f", stacks of up to {self.max_height:,} rows" if self.max_height else ""
        return f" (seed {self.seed}{ceiling})"

    def _as_object(self, result: Result) -> dict[str, object]:
        ceiling = {"max_height": self.max_height} if self.max_height else {}
        return {"game": self.game, "seed": self.seed, **ceiling, **report.as_object(result)}


def _say(lines: Iterable[str], aloud: bool) -> None:
    if aloud:
        for line in lines:
            print(line, flush=True)
