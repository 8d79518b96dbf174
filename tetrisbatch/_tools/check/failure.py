"""The ways in which a run can fail."""

import signal
from dataclasses import dataclass
from enum import StrEnum

from tetrisbatch._tools.check.program import Run


class Verdict(StrEnum):
    WRONG = "wrong answer"
    CRASH = "crash"
    TIME_OUT = "time-out"
    MISSING = "missing output"
    EXTRA = "extra output"
    ENDLESS = "endless output"


@dataclass(frozen=True)
class Failure:
    """A case that went wrong, with all that a report shows of it."""

    verdict: Verdict
    detail: str  # This says more than the verdict, such as "it exited with status 3".
    input: str | None  # It is None for an unreadable file, or if the program cannot start.
    expected: str
    run: Run
    minimal: bool = False  # If so, no one move, line or piece can be taken away.


def bad_ending(run: Run, expected: str) -> tuple[Verdict, str] | None:
    """Return the verdict and detail of a run that did not end well, whatever its answers were."""
    was_stopped = run.status is None
    is_past_the_answer = len(run.output) > len(expected)
    if run.flooded or (was_stopped and run.still_printing and is_past_the_answer):
        return Verdict.ENDLESS, "it was still printing, beyond the answer, when it was stopped"
    if run.status is None:
        return Verdict.TIME_OUT, "it was still running when it was stopped"
    if run.status < 0:
        return Verdict.CRASH, f"it died of signal {-run.status} ({signal.strsignal(-run.status)})"
    if run.status:
        return Verdict.CRASH, f"it exited with status {run.status}"
    return None
