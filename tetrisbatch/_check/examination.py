"""Leads a program through every kind of case, and through workloads of growing size."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from tetrisbatch._check.failure import Failure, Verdict
from tetrisbatch._check.program import Run
from tetrisbatch._show.picture import Picture


class Examiner(Protocol):
    """What a game must provide. Its cases are its own affair."""

    @property
    def workloads(self) -> Sequence[str]: ...

    @property
    def sizes(self) -> Sequence[int]: ...

    @property
    def unit(self) -> str: ...

    def kinds(self, seed: int) -> Mapping[str, Sequence[Any]]: ...

    def workload(self, name: str, size: int, seed: int) -> str: ...

    def attempt(self, case: Any) -> tuple[Run, Failure | None]: ...

    def shrink(self, failure: Failure) -> Failure: ...

    def picture(self, failure: Failure) -> Picture | None: ...


@dataclass(frozen=True)
class Finding:
    kind: str
    failure: Failure | None = None
    picture: Picture | None = None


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
        """Sizes grow until the program is slow, so a time-out is a result and not a fault."""
        return self.verdict not in (None, Verdict.TIME_OUT)


def examine(examiner: Examiner, seed: int) -> Iterator[Finding]:
    """One finding for each kind: its first failing case, shrunk, or none."""
    has_timed_out = False  # each try at shrinking a time-out may take the whole time limit
    for kind, cases in examiner.kinds(seed).items():
        for case in cases:
            if failure := examiner.attempt(case)[1]:
                timed_out = failure.verdict == Verdict.TIME_OUT
                if not (timed_out and has_timed_out):
                    failure = examiner.shrink(failure)
                has_timed_out |= timed_out
                yield Finding(kind, failure, examiner.picture(failure))
                break
        else:
            yield Finding(kind)


def measure(examiner: Examiner, seed: int, timeout: float) -> Iterator[Measurement]:
    """Each workload at the two largest sizes that are worth trying on this program."""
    for name in examiner.workloads:
        tried: list[Measurement] = []
        for size in examiner.sizes:
            run, failure = examiner.attempt(examiner.workload(name, size, seed))
            verdict = failure.verdict if failure else None
            tried.append(
                Measurement(name, size, examiner.unit, run.seconds, run.peak_bytes, verdict)
            )
            next_is_hopeless = run.seconds is not None and 10 * run.seconds > timeout
            if failure or (next_is_hopeless and len(tried) > 1):
                break
        yield from tried[-2:]
