"""One run: every input through the splitter, a runner and the merger."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from tetrisbatch._errors import InputError
from tetrisbatch._input.parts import LongLine, NamedFile, Reach
from tetrisbatch._input.sizing import Sizing
from tetrisbatch._input.sources import Source
from tetrisbatch._input.splitter import Splitter
from tetrisbatch._replay.job import Job, play
from tetrisbatch._replay.numbering import numbered
from tetrisbatch._replay.tally import FAULTS_KEPT, BadLine, Result
from tetrisbatch._rules.moves import looks_like_move
from tetrisbatch._run.merger import in_order
from tetrisbatch._run.runner import CALLS_PER_CORE, MOST_SENT, Call, Runner, Serial

STREAM_WINDOW = 12  # each task holds its text, and one stream cannot feed more workers than this
TITLE_LINES = 5  # how far down an input a bad line may be a title
ID_HINT = " (if each line starts with a name and then a tab, comma or semicolon, use --id)"


def may_be_id(column: int | None, cause: str) -> bool:
    """Is a bad word its line's first, perhaps in quotes, and no move in any well?"""
    return column in (1, 2) and ("is not a move" in cause or "has no column" in cause)


class Answer(NamedTuple):
    file: str
    first_line: int
    output: Any  # the sink's; it is good until the next answer is drawn


class Batch:
    """`run` yields the answers in order, and keeps the other attributes up to date.

    A bad line raises InputError after the answers before it, unless the job keeps going: then it
    is counted in `bad_lines`, and the first few are in `errors`.
    """

    def __init__(
        self,
        inputs: Sequence[str | Source],
        job: Job,
        *,
        workers: int = 1,
        chunk_size: int | None = None,
        skip_lines: int = 0,
        cluster: Runner | None = None,
        suggests_ids: bool = False,
    ) -> None:
        self.inputs = inputs
        self.job = job
        self._workers = workers
        self._cluster = cluster
        self._suggests_ids = suggests_ids
        self._pool: Runner | None = None
        self._large_parts = 0  # of streams
        self._belongings = ExitStack()
        far = cluster is not None
        density = 0 if job.folder else job.sink.density
        self._sizing = Sizing(chunk_size, self._cores, far, MOST_SENT // 2, density)
        self._splitter = Splitter(inputs, skip_lines, self._sizing, far)
        self._input, self._line, self._position = -1, 0, 0  # where the answers have come to
        self.bytes_done = self.blank_lines = self.bad_lines = 0
        self.errors: list[InputError] = []

    @property
    def total_bytes(self) -> int | None:
        return self._splitter.total_bytes

    def run(self) -> Generator[Answer, None, None]:
        with self._belongings as belongings:
            belongings.callback(self._splitter.close)
            if self._cluster:
                belongings.callback(self._cluster.close)
            for result in in_order(self._promises(), self._window):
                yield self._place(result)
                if self.errors and not self.job.keep_going:
                    raise self.errors[0]

    def _promises(self) -> Iterator[Call[Result] | None]:
        tasks = self._splitter.tasks()
        is_serial = self._workers == 1 and not self._cluster
        if self.job.sink.needs_lines and not is_serial:
            tasks = numbered(tasks, self._runner, self._window)
        numbers = count()
        for task in tasks:
            if not task:
                yield None
                continue
            part = task[0]
            if is_serial and part.input.number == self._input:
                part.first_line = self._line
            for_stretches: Runner = Serial()
            if isinstance(part, LongLine):
                is_named = isinstance(part.file, NamedFile)
                for_stretches = self._runner(Reach.CLUSTER if is_named else Reach.MACHINE)
            call = partial(play, self.job, task, next(numbers), for_stretches)
            yield self._runner(part.reach).submit(call)

    def _runner(self, reach: Reach) -> Runner:
        if self._cluster and reach is Reach.CLUSTER:
            return self._cluster
        if reach is Reach.PROCESS:
            return Serial()
        self._large_parts += self._splitter.is_streaming
        size = self._sizing.total + self._large_parts * self._sizing.stream_chunk
        if not self._pool and self._workers > 1 and size > 2 * self._sizing.least:
            from tetrisbatch._run.workers import Pool  # a third of a small run's time

            self._pool = Pool(self._workers)
            self._belongings.callback(self._pool.close)
        return self._pool or Serial()

    def _window(self) -> int:
        window = max(runner.window() if runner else 1 for runner in (self._pool, self._cluster))
        return min(window, STREAM_WINDOW) if self._splitter.is_streaming else window

    def _cores(self) -> int:
        return self._cluster.window() // CALLS_PER_CORE if self._cluster else self._workers

    def _place(self, result: Result) -> Answer:
        if result.input.number != self._input:
            self._input, self._position = result.input.number, 0
            self._line = result.input.skipped_lines + 1
            self._splitter.release(self._input)
        for bad_line in result.first_bad_lines[: FAULTS_KEPT - len(self.errors)]:
            self.errors.append(self._error(result, bad_line))
        answer = Answer(result.input.name, self._line, result.output)
        read = max(0, result.position - self._position)  # a long game may be played twice
        self._sizing.observe(read, result.size)
        self.bytes_done += read
        self._position += read
        self._line += result.lines
        self.blank_lines += result.blank_lines
        self.bad_lines += result.bad_lines
        return answer

    def _error(self, result: Result, bad: BadLine) -> InputError:
        line, hints = self._line + bad.offset, []
        is_word = "not text" not in bad.cause and bool(bad.excerpt)
        is_near_top = line <= result.input.skipped_lines + TITLE_LINES
        if is_word and is_near_top and not looks_like_move(bad.excerpt.decode("latin-1")):
            hints.append(f" (if this line is a title or header, use --skip-lines {line})")
        if self._suggests_ids and may_be_id(bad.column, bad.cause):
            hints.append(ID_HINT)
        return InputError("".join([bad.cause, *hints]), result.input.name, line, bad.column)
