"""Puts findings and measurements into text for a person, or into JSON for a script."""

from collections.abc import Iterator
from dataclasses import asdict

from tetrisbatch._errors import printable
from tetrisbatch._tools.check.examination import Finding, Measurement, Result
from tetrisbatch._tools.check.failure import Failure, Verdict
from tetrisbatch._tools.check.shrink import MOST_SEARCHED
from tetrisbatch._tools.show.picture import count
from tetrisbatch._tools.show.text import Screen, text_lines

INPUT_LINES_QUOTED = 34  # These hold seven Fillit pieces.
ANSWER_LINES_QUOTED = 14  # These hold the largest square, and a little more.
STDERR_LINES_QUOTED = 4
CHARACTERS_QUOTED = 200
INPUT_CHARACTERS_QUOTED = len("Q0,") * MOST_SEARCHED  # A minimal game can then be copied whole.
OUTPUT_CHARACTERS_IN_JSON = 10_000
LABEL_WIDTH = 10
INDENT = " " * LABEL_WIDTH
SCALE_HEADING = f"{'workload':<10}{'size':>18}{'seconds':>10}{'peak MB':>10}"


def kind_line(finding: Finding) -> str:
    if finding.failure:
        return f"FAIL  {finding.kind}: {finding.failure.verdict}"
    return f"ok    {finding.kind}"


def example_lines(findings: list[Finding]) -> Iterator[str]:
    """Show each failing case once, under the names of the kinds that shrank to it."""
    alike: dict[object, list[Finding]] = {}
    for finding in findings:
        if finding.failure:
            alike.setdefault((finding.failure.input, finding.failure.verdict), []).append(finding)
    for group in alike.values():
        yield ""
        yield f"== {', '.join(finding.kind for finding in group)}"
        yield from _drawn_failure(group[0])


def _drawn_failure(finding: Finding) -> Iterator[str]:
    assert finding.failure
    yield from failure_lines(finding.failure)
    if finding.picture:
        yield ""
        yield from text_lines(finding.picture, Screen.of_standard_output())


def scale_line(row: Measurement) -> str:
    seconds = "-" if row.seconds is None else f"{row.seconds:.3f}"
    peak = "-" if row.peak_bytes is None else f"{row.peak_bytes / 1e6:.1f}"
    size = f"{row.size:,} {row.unit}"
    return f"{row.workload:<10}{size:>18}{seconds:>10}{peak:>10}  {row.verdict or ''}".rstrip()


def growth_lines(result: Result) -> list[str]:
    return ["", f"FAIL  bounded memory: {result.growth}"] if result.growth else []


def summary(result: Result) -> str:
    failed, kinds = len(result.failures), len(result.findings)
    line = f"{failed} of {kinds} kinds failed" if failed else "every kind passed"
    if result.failed_a_workload:
        line += ", and a workload failed"
    if result.growth:
        line += "; its memory grows with the number of lines"
    slow = _time_outs(result)
    if slow:
        line += f"; it timed out on {slow}"
    return line


def summary_of_all(results: list[Result]) -> str:
    passed = [result for result in results if result.passed]
    line = f"{len(passed)} of {count(len(results), 'program')} passed"
    for number, result in enumerate(results, 1):
        if result.growth:
            line += f"; the memory of program {number} grows with the number of lines"
        slow = _time_outs(result)
        if slow:
            line += f"; program {number} timed out on {slow}"
    return line


def _time_outs(result: Result) -> str:
    slow = [row for row in result.measurements if row.verdict == Verdict.TIME_OUT]
    return ", ".join(f"{row.workload} at {row.size:,} {row.unit}" for row in slow)


def comparison_lines(commands: list[str], results: list[Result]) -> Iterator[str]:
    """Yield a table with a column for each program, and then what more there is to say of each."""
    labels = ["program", *(finding.kind for finding in results[0].findings), "seconds"]
    columns = [[str(number), *_cells(result)] for number, result in enumerate(results, 1)]
    yield ""
    for row in zip(*map(_padded, [labels, *columns]), strict=True):
        yield "  ".join(row).rstrip()
    for number, (command, result) in enumerate(zip(commands, results, strict=True), 1):
        if result.failures or result.measurements:
            yield ""
            yield f"== {number}  {printable(command)}"
            yield from _particulars(result)


def _cells(result: Result) -> list[str]:
    """Return a program's column: a cell for each kind, and then one for the seconds."""
    if result.hint:  # No kind was tried.
        return ["-"] * (len(result.findings) + 1)
    seconds = sum(finding.seconds for finding in result.findings)
    return [*map(_cell, result.findings), f"{seconds:.2f}"]


def _cell(finding: Finding) -> str:
    """Return "ok", or the first word of the verdict, such as "wrong"."""
    return finding.failure.verdict.split()[0] if finding.failure else "ok"


def _padded(cells: list[str]) -> list[str]:
    return [cell.ljust(max(map(len, cells))) for cell in cells]


def _particulars(result: Result) -> Iterator[str]:
    """Yield what a comparison says of one program: its smallest failure, and its measurements."""
    if result.failures:
        smallest = min(result.failures, key=_input_size)
        if not result.hint:
            yield kind_line(smallest)
        yield from _drawn_failure(smallest)
    if result.hint:
        yield from ["", result.hint]
    if result.measurements:
        yield from ["", SCALE_HEADING, *map(scale_line, result.measurements)]
    yield from growth_lines(result)


def _input_size(finding: Finding) -> int:
    assert finding.failure
    return len(finding.failure.input or "")


def as_object(result: Result) -> dict[str, object]:
    """Return a result as plain values, for JSON."""
    return {
        "passed": result.passed,
        **({"hint": result.hint} if result.hint else {}),
        "kinds": [
            {"name": each.kind, "failure": _failure_object(each)} for each in result.findings
        ],
        "scale": [asdict(row) for row in result.measurements],
        **({"memory_growth": result.growth} if result.growth else {}),
    }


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
        "output": failure.run.output[:OUTPUT_CHARACTERS_IN_JSON],
        "stderr": failure.run.stderr,
        "picture": "\n".join(text_lines(picture, Screen())) if picture else None,
    }


def failure_lines(failure: Failure) -> Iterator[str]:
    yield f"{failure.verdict}: {failure.detail}"
    if failure.input is not None:
        yield from _quoted("input", failure.input, INPUT_LINES_QUOTED, INPUT_CHARACTERS_QUOTED)
    if not failure.minimal:
        yield f"{INDENT}(a smaller input may fail too)"
    if failure.expected:  # Without one, the program never started.
        yield from _quoted("expected", failure.expected)
        yield from _quoted("output", failure.run.output)
    stderr = failure.run.stderr.strip()
    if stderr:
        yield from _quoted("stderr", "\n".join(stderr.split("\n")[-STDERR_LINES_QUOTED:]) + "\n")


def _quoted(
    label: str, text: str, most_lines: int = ANSWER_LINES_QUOTED, width: int = CHARACTERS_QUOTED
) -> Iterator[str]:
    """Yield the start of a text, made safe to print, with the label beside its first line."""
    lines = text.removesuffix("\n").split("\n") if text else ["(nothing)"]
    shown = [printable(line, width) or "(empty line)" for line in lines[:most_lines]]
    if len(lines) > most_lines or any(len(line) > width for line in lines):
        shown.append(f"({len(text):,} characters in all)")
    elif text and not text.endswith("\n"):
        shown.append("(no final newline)")
    yield label.ljust(LABEL_WIDTH) + shown[0]
    for line in shown[1:]:
        yield INDENT + line
