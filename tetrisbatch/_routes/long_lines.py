"""Shares each long line among the workers, and joins the segments that they have played.

`_workers/long_line.py` plays one segment. `_engine/segment.py` says why a join is exact, and when
it fails.
"""

from collections.abc import Iterator
from functools import partial
from itertools import chain, tee
from typing import cast

from tetrisbatch._engine.segment import NO_MOVES, PlayedSegment
from tetrisbatch._merger import Tally, merge
from tetrisbatch._splitter.chunks import Segment, Task
from tetrisbatch._workers import long_line
from tetrisbatch._workers.job import Job
from tetrisbatch._workers.results import Result
from tetrisbatch._workers.runners.runner import Call, Runner
from tetrisbatch._workers.task import play


def play_lines(job: Job, tally: Tally, tasks: Iterator[Task], runner: Runner) -> Iterator[Result]:
    """Play one or more long lines, of which each task has one segment.

    `tally` knows each line's place, as the caller adds each result to it before it asks for more.
    """
    for first in tasks:  # Each pass takes all the segments of one line from `tasks`.
        line = _up_to_last_segment(chain([first], tasks))
        yield from _play_line(job, tally, line, runner)


def _up_to_last_segment(tasks: Iterator[Task]) -> Iterator[Task]:
    for task in tasks:
        yield task
        if _segment(task).is_last:
            return


def _play_line(job: Job, tally: Tally, line: Iterator[Task], runner: Runner) -> Iterator[Result]:
    """Join the line's segments as the workers play them. If a join fails, play it in order."""
    # `from_start` yields all the line's tasks again, also those that are not yet cut.
    for_workers, from_start = tee(line)
    game: PlayedSegment | None = NO_MOVES  # This is the join so far, or None once one has failed.

    def calls_until_a_join_fails() -> Iterator[Call[tuple[PlayedSegment | None, Result]]]:
        for task in for_workers:
            if game is None:
                return
            yield partial(long_line.play_alone, job, _segment(task))

    # After a failure, this loop still waits for the segments that workers have been given.
    for played, progress in merge(runner, calls_until_a_join_fails()):
        game = None if game is None or played is None else game.join(played)
        yield progress

    if game is None:
        yield from play(job, tally.place, from_start)
    else:
        yield from long_line.report(job, tally.place, list(from_start), game.record)


def _segment(task: Task) -> Segment:
    return cast(Segment, task.chunks[0])
