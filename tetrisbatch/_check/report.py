"""Findings and measurements, as text for a person or as JSON for a script."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from tetrisbatch._check.examination import Finding, Measurement
from tetrisbatch._check.failure import Failure
from tetrisbatch._errors import printable
from tetrisbatch._show.text import Screen, text_lines

INPUT_LINES_QUOTED = 34  # seven Fillit pieces
ANSWER_LINES_QUOTED = 14  # the largest square, and a little more
STDERR_LINES_QUOTED = 4
CHARACTERS_QUOTED = 200
OUTPUT_IN_JSON = 10_000  # characters
SCALE_HEADING = f"\n{'workload':<10}{'size':>18}{'seconds':>10}{'peak MB':>10}"


def kind_line(finding: Finding) -> str:
    if finding.failure:
        return f"FAIL  {finding.kind}: {finding.failure.verdict}"
    return f"ok    {finding.kind}"


def example_lines(findings: list[Finding], screen: Screen) -> Iterator[str]:
    """Each failing case once, under the names of the kinds that shrank to it."""
    alike: dict[object, list[Finding]] = {}
    for finding in findings:
        if finding.failure:
            alike.setdefault((finding.failure.input, finding.failure.verdict), []).append(finding)
    for group in alike.values():
        failure, picture = group[0].failure, group[0].picture
        assert failure
        yield ""
        yield f"== {', '.join(finding.kind for finding in group)}"
        yield from _failure_lines(failure)
        if picture:
            yield ""
            yield from text_lines(picture, screen)


def scale_line(row: Measurement) -> str:
    seconds = "-" if row.seconds is None else f"{row.seconds:.3f}"
    peak = "-" if row.peak_bytes is None else f"{row.peak_bytes / 1e6:.1f}"
    size = f"{row.size:,} {row.unit}"
    return f"{row.workload:<10}{size:>18}{seconds:>10}{peak:>10}  {row.verdict or ''}".rstrip()


def has_passed(findings: list[Finding], scale: list[Measurement]) -> bool:
    return not any(finding.failure for finding in findings) and not any(row.failed for row in scale)


def summary_line(findings: list[Finding], scale: list[Measurement], seed: int) -> str:
    failed = sum(finding.failure is not None for finding in findings)
    kinds = f"{failed} of {len(findings)} kinds failed" if failed else "every kind passed"
    at_scale = ", and a workload failed" if any(row.failed for row in scale) else ""
    return f"\n{kinds}{at_scale} (seed {seed})"


def as_json(game: str, seed: int, findings: list[Finding], scale: list[Measurement]) -> str:
    report = {
        "game": game,
        "seed": seed,
        "passed": has_passed(findings, scale),
        "kinds": [{"name": each.kind, "failure": _failure_object(each)} for each in findings],
        "scale": [asdict(row) for row in scale],
    }
    return json.dumps(report, indent=2)


def _failure_object(finding: Finding) -> dict[str, object] | None:
    failure, picture = finding.failure, finding.picture
    if not failure:
        return None
    return {
        "verdict": failure.verdict,
        "detail": failure.detail,
        "input": failure.input,
        "minimal": failure.minimal,
        "expected": failure.expected,
        "output": failure.run.output[:OUTPUT_IN_JSON],
        "stderr": failure.run.stderr,
        "picture": "\n".join(text_lines(picture, Screen())) if picture else None,
    }


def _failure_lines(failure: Failure) -> Iterator[str]:
    yield f"{failure.verdict}: {failure.detail}"
    if failure.input is not None:
        yield from _quoted("input", failure.input, INPUT_LINES_QUOTED)
    if not failure.minimal:
        yield f"{'':<10}(a smaller input may fail too)"
    yield from _quoted("expected", failure.expected)
    yield from _quoted("output", failure.run.output)
    if stderr := failure.run.stderr.strip():
        yield from _quoted("stderr", "\n".join(stderr.split("\n")[-STDERR_LINES_QUOTED:]) + "\n")


def _quoted(label: str, text: str, most: int = ANSWER_LINES_QUOTED) -> Iterator[str]:
    lines = text.removesuffix("\n").split("\n") if text else ["(nothing)"]
    shown = [printable(line, CHARACTERS_QUOTED) or "(empty line)" for line in lines[:most]]
    if len(lines) > most or any(len(line) > CHARACTERS_QUOTED for line in lines):
        shown.append(f"({len(text):,} characters in all)")
    elif text and not text.endswith("\n"):
        shown.append("(no final newline)")
    for line in shown:
        yield f"{label:<10}{line}"
        label = ""
