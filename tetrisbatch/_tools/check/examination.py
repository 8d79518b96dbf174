"""Leads a program through every kind of case, and through workloads of growing size."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from tetrisbatch._tools.check.failure import Failure, Verdict
from tetrisbatch._tools.check.memory import Growth, memory_growth
from tetrisbatch._tools.check.program import Program, Run
from tetrisbatch._tools.check.tetris_cases import MANY_LINES
from tetrisbatch._tools.show.picture import Picture

# A program that is too slow for this many bytes of games may not warm its heap up in time.
WARM_UP_BYTES = 10**6


class Examiner(Protocol):
    """What a game must provide. Its cases are its own affair."""

    program: Program
    workloads: Sequence[str]
    sizes: Sequence[int]
    unit: str
    simplest: Sequence[str]  # These are spellings of the simplest case.

    def kinds(self, seed: int) -> Mapping[str, Sequence[Any]]: ...

    def workload(self, name: str, size: int, seed: int) -> str: ...

    def attempt(self, case: Any) -> tuple[Run, Failure | None]: ...

    def is_answer(self, output: str) -> bool:
        """Say whether this looks like an answer to one case, be it right or wrong."""

    def hint(self) -> str:
        """Return what to tell the user of a program that does not answer the simplest case."""

    def shrink(self, failure: Failure) -> Failure: ...

    def picture(self, failure: Failure) -> Picture | None: ...


@dataclass(frozen=True)
class Finding:
    kind: str
    failure: Failure | None = None
    picture: Picture | None = None
    seconds: float = 0  # This is the time of its cases, without the shrinking.


@dataclass(frozen=True)
class Measurement:
    workload: str
    size: int
    unit: str
    seconds: float | None
    peak_bytes: int | None
    verdict: Verdict | None

    @property
    def failed(self) -> bool:
        """Say whether it went wrong. A time-out does not count, as sizes grow to find one."""
        return self.verdict not in (None, Verdict.TIME_OUT)


def failure_to_answer(examiner: Examiner) -> Failure | None:
    """Return how the simplest case fails, if it gets no answer at all, as after a wrong call."""
    failures = []
    for case in examiner.simplest:
        run, failure = examiner.attempt(case)
        if not failure or examiner.is_answer(run.output):
            return None
        failures.append(failure)
        if failure.verdict == Verdict.TIME_OUT:
            break
    return replace(failures[0], minimal=True)


def examine(examiner: Examiner, seed: int) -> Iterator[Finding]:
    """Yield a finding for each kind, with its first failing case, shrunk, if it has one."""
    has_timed_out = False  # Each try at shrinking a time-out may take the whole time limit.
    for kind, cases in examiner.kinds(seed).items():
        seconds = 0.0
        for case in cases:
            run, failure = examiner.attempt(case)
            seconds += run.seconds
            if failure:
                timed_out = failure.verdict == Verdict.TIME_OUT
                if not (timed_out and has_timed_out):
                    failure = examiner.shrink(failure)
                has_timed_out = has_timed_out or timed_out
                yield Finding(kind, failure, examiner.picture(failure), seconds)
                break
        else:
            yield Finding(kind, seconds=seconds)


def measure(examiner: Examiner, seed: int) -> Iterator[Measurement]:
    """Measure each workload at the two largest sizes that are worth trying on this program."""
    for name in examiner.workloads:
        tried: list[Measurement] = []
        for size in examiner.sizes:
            run, failure = examiner.attempt(examiner.workload(name, size, seed))
            verdict = failure.verdict if failure else None
            seconds = None if run.peak_bytes is None else run.seconds
            tried.append(Measurement(name, size, examiner.unit, seconds, run.peak_bytes, verdict))
            next_is_hopeless = 10 * run.seconds > examiner.program.timeout
            if failure or (next_is_hopeless and len(tried) > 1):
                break
        yield from tried[-2:]


def examine_memory(program: Program, scale: Sequence[Measurement]) -> Growth | None:
    """Return how a Tetris program's memory grows with the number of lines, if it does."""
    finished = [row for row in scale if row.workload in MANY_LINES and row.peak_bytes]
    if not finished:
        return None
    usual_bytes = max(row.peak_bytes or 0 for row in finished)
    can_warm_up = any(row.size >= WARM_UP_BYTES for row in finished)
    return memory_growth(program, usual_bytes, can_warm_up)


@dataclass
class Result:
    """All that is known of one program."""

    findings: list[Finding]
    scale: list[Measurement]
    hint: str | None = None  # With a hint, no kind was tried, and each has the same failure.
    growth: Growth | None = None

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.failure]

    @property
    def passed(self) -> bool:
        return not (self.failures or self.growth or any(row.failed for row in self.scale))
