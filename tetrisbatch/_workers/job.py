"""The settings that every task of a run shares."""

from typing import TYPE_CHECKING, NamedTuple

from tetrisbatch._output.format import Format
from tetrisbatch._rules.rules import Rules

if TYPE_CHECKING:
    from tetrisbatch._output.parts import PartWriter


class Job(NamedTuple):
    rules: Rules
    format: Format
    keep_going: bool = False  # A bad line is marked, and does not end the run.
    has_names: bool = False
    skip_blank: bool = False
    parts: "PartWriter | None" = None  # With --output-dir, it takes the output of each task.
