"""Leads a program through every kind of case, and through workloads of growing size."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from tetrisbatch._tools.check.failure import Failure, Verdict
from tetrisbatch._tools.check.memory import Growth, memory_growth
from tetrisbatch._tools.check.program import Program, Run
from tetrisbatch._tools.check.tetris_cases import MANY_LINES
from tetrisbatch._tools.show.picture import Picture

# A heap such as Java's grows for a while before it levels off, which is to *warm up*. A program
# that is too slow for this many bytes of games may not get so far within the time limit.
WARM_UP_BYTES = 10**6
SLOWDOWN_A_SIZE = 10  # Each size of a workload may take so many times as long as the last.


class Examiner(Protocol):
    """What a game must provide. A case may be of any type, as only its examiner looks inside."""

    program: Program
    workloads: Sequence[str]  # These are the names that `workload` takes.
    sizes: Sequence[int]  # Each workload is tried at these sizes, which rise.
    unit: str  # The sizes count these, such as "bytes".
    simplest: Sequence[str]  # These are spellings of the simplest case.

    def kinds(self, seed: int) -> Mapping[str, Sequence[Any]]:
        """Return the cases of each kind, by the kind's name."""

    def workload(self, name: str, size: int, seed: int) -> str:
        """Return the case that is this workload at this size."""

    def attempt(self, case: Any) -> tuple[Run, Failure | None]:
        """Run the program on a case, and return the run and what was wrong with it, if anything."""

    def is_answer(self, output: str) -> bool:
        """Say whether this looks like an answer to one case, be it right or wrong."""

    def hint(self) -> str:
        """Return what to tell the user of a program that does not answer the simplest case."""

    def shrink(self, failure: Failure) -> Failure:
        """Return the failure of the smallest case that is found to fail in the same way."""

    def picture(self, failure: Failure) -> Picture | None:
        """Return a drawing of the right answer, if one would help."""


@dataclass(frozen=True)
class Finding:
    """How a program did on one kind. It passed if there is no failure."""

    kind: str
    failure: Failure | None = None
    picture: Picture | None = None
    seconds: float = 0  # This is the time of its cases, without the shrinking.


@dataclass(frozen=True)
class Measurement:
    """One row of the --scale table. Its figures are None if we had to stop the program."""

    workload: str
    size: int
    unit: str
    seconds: float | None
    peak_bytes: int | None
    verdict: Verdict | None  # It is None if the answer was right.

    @property
    def failed(self) -> bool:
        """Say whether it went wrong. A time-out does not count, as sizes grow to find one."""
        return self.verdict not in (None, Verdict.TIME_OUT)

    @property
    def finished(self) -> bool:
        return bool(self.peak_bytes)


@dataclass
class Result:
    """All that is known of one program."""

    findings: list[Finding]
    measurements: list[Measurement]  # There are none without --scale.
    # A program that cannot answer the simplest case gets a hint on how it is called. No kind is
    # then tried, and every finding holds the failure of that one case.
    hint: str | None = None
    growth: Growth | None = None

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.failure]

    @property
    def failed_a_workload(self) -> bool:
        return any(row.failed for row in self.measurements)

    @property
    def passed(self) -> bool:
        return not (self.failures or self.failed_a_workload or self.growth)


def failure_to_answer(examiner: Examiner) -> Failure | None:
    """Return how the simplest case fails, if it gets no answer at all, as after a wrong call."""
    failures = []
    for case in examiner.simplest:
        run, failure = examiner.attempt(case)
        if not failure or examiner.is_answer(run.output):
            return None
        failures.append(failure)
        if failure.verdict == Verdict.TIME_OUT:  # A program that hangs is waited for only once.
            break
    return replace(failures[0], minimal=True)


def examine(examiner: Examiner, seed: int) -> Iterator[Finding]:
    """Yield a finding for each kind, with its first failing case, shrunk, if it has one."""
    has_shrunk_a_time_out = False
    for kind, cases in examiner.kinds(seed).items():
        failure, seconds = _first_failure(examiner, cases)
        if not failure:
            yield Finding(kind, seconds=seconds)
            continue
        if failure.verdict != Verdict.TIME_OUT:
            failure = examiner.shrink(failure)
        elif not has_shrunk_a_time_out:  # One is enough, as each try may take the whole time limit.
            failure = examiner.shrink(failure)
            has_shrunk_a_time_out = True
        yield Finding(kind, failure, examiner.picture(failure), seconds)


def _first_failure(examiner: Examiner, cases: Sequence[Any]) -> tuple[Failure | None, float]:
    """Try the cases until one fails. Return its failure, and the seconds that all the runs took."""
    seconds = 0.0
    for case in cases:
        run, failure = examiner.attempt(case)
        seconds += run.seconds
        if failure:
            return failure, seconds
    return None, seconds


def measure(examiner: Examiner, seed: int) -> Iterator[Measurement]:
    """Measure each workload at the two largest sizes that are worth trying on this program."""
    for name in examiner.workloads:
        tried: list[Measurement] = []
        for size in examiner.sizes:
            run, failure = examiner.attempt(examiner.workload(name, size, seed))
            verdict = failure.verdict if failure else None
            was_stopped = run.peak_bytes is None  # The stopwatch was killed before it could write.
            seconds = None if was_stopped else run.seconds
            tried.append(Measurement(name, size, examiner.unit, seconds, run.peak_bytes, verdict))
            next_is_hopeless = SLOWDOWN_A_SIZE * run.seconds > examiner.program.timeout
            if failure or (next_is_hopeless and len(tried) > 1):
                break
        yield from tried[-2:]


def examine_memory(program: Program, measurements: Sequence[Measurement]) -> Growth | None:
    """Return how a Tetris program's memory grows with the number of lines, if it does."""
    finished = [row for row in measurements if row.workload in MANY_LINES and row.finished]
    if not finished:
        return None
    usual_bytes = max(row.peak_bytes or 0 for row in finished)
    can_warm_up = any(row.size >= WARM_UP_BYTES for row in finished)
    return memory_growth(program, usual_bytes, can_warm_up)
