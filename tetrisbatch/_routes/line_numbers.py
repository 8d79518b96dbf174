"""Two ways to get line numbers into the output.

A worker cannot know how many lines come before its chunk. So either it leaves a gap for each
number, which the parent fills, or the lines of each task are counted before the next is played.
Gaps give the parent work for every line, and counting reads a file twice.
"""

from collections import deque
from collections.abc import Iterator
from functools import partial

from tetrisbatch._merger import Tally, merge
from tetrisbatch._splitter.chunks import Task
from tetrisbatch._workers.job import Job
from tetrisbatch._workers.results import Place, Result
from tetrisbatch._workers.runners.runner import Call, Runner
from tetrisbatch._workers.task import count_lines_of, play

MOST_WORKERS_NUMBERED_LATE = 4  # More would wait for the parent to fill their gaps.


def can_leave_gaps(job: Job, workers: int) -> bool:
    """Say whether the format can leave them, and the parent can fill them in time."""
    parent_sees_output = not job.parts
    has_few_workers = workers <= MOST_WORKERS_NUMBERED_LATE
    return job.format.late_numbers is not None and parent_sees_output and has_few_workers


def play_and_fill_gaps(
    job: Job, tally: Tally, tasks: Iterator[Task], runner: Runner
) -> Iterator[Result]:
    """Yield numbered results. The caller adds each to `tally` before it asks for the next."""
    late = job.format.late_numbers
    assert late is not None
    job_with_gaps = job._replace(format=job.format._replace(new_sink=late.new_sink))
    filler = late.new_filler()
    calls = (partial(play, job_with_gaps, Place(), [task]) for task in tasks)
    for result in merge(runner, calls):
        first_line = tally.place.line_in(result.input)
        yield result._replace(output=filler.filled(result.output, first_line))


def count_ahead(
    tasks: Iterator[Task], place: Place, counter: Runner
) -> Iterator[tuple[Place, Task]]:
    """Yield each task with the place where it starts. The first starts at `place`."""
    being_counted: deque[Task] = deque()

    def counting_calls() -> Iterator[Call[int]]:
        for task in tasks:
            being_counted.append(task)
            yield partial(count_lines_of, task)

    for lines in merge(counter, counting_calls()):
        task = being_counted.popleft()
        yield place, task
        place = place.after(task.chunks[-1].input, lines)
