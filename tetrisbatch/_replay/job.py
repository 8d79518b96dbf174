"""What is done with a task, wherever it runs: blocks ─► engine ─► records ─► sink ─► results."""

import sys
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, NamedTuple

from tetrisbatch._engine import BLOCK, Record, Records, borrowed
from tetrisbatch._input.names import NameSplitter
from tetrisbatch._input.parts import Block, Part, Range, Reach, Task
from tetrisbatch._output.sink import Sink
from tetrisbatch._replay.long_game import LongGame
from tetrisbatch._replay.tally import Result, Tally
from tetrisbatch._rules.rules import Rules
from tetrisbatch._run.runner import Runner

if TYPE_CHECKING:
    from tetrisbatch._engine import Engine
    from tetrisbatch._engine.movements import MovingEngine
    from tetrisbatch._output.folder import Folder

# A result is handed on when it has so much output, or stands for so much input.
MOST_OUTPUT, MOST_INPUT = 1 << 20, 1 << 25
LONG_GAME = 1 << 21  # bytes, after which a line of a file is worth trying in stretches


class Job(NamedTuple):
    rules: Rules
    sink: Sink
    keep_going: bool = False  # after a bad line
    has_ids: bool = False
    folder: "Folder | None" = None  # which takes the output, in place of the parent


def play(job: Job, task: Task, number: int, runner: Runner) -> Iterator[Result]:
    """`number` counts the run's tasks, and `runner` takes the stretches of a long game."""
    if job.folder:
        with job.folder.sink_into_part(number, job.sink) as sink:
            yield from play(job._replace(sink=sink, folder=None), task, number, runner)
        return
    for part in task:
        tally = Tally(part, job.sink, job.rules, job.keep_going)
        try:
            with borrowed(job.rules) as engine:
                yield from _Player(job, engine, tally).play(part, runner)
        except Exception:
            yield tally.take()  # the lines before a damaged place are still answered
            raise
        yield tally.take()
        if tally.must_stop:
            return


class _Player:
    def __init__(self, job: Job, engine: "Engine | MovingEngine", tally: Tally) -> None:
        self._job = job
        self._engine = engine
        self._tally = tally
        self._names = NameSplitter() if job.has_ids else None
        self._known: tuple[int, int, int] | None = None  # the unfinished line's record
        if job.sink.needs_causes:
            engine.bad_moves_kept = sys.maxsize

    def play(self, part: Part, runner: Runner) -> Iterator[Result]:
        blocks = part.blocks(BLOCK)
        most_input = sys.maxsize if part.reach is Reach.CLUSTER else MOST_INPUT
        unreported = 0
        unended: float = 0  # bytes of the unfinished line; -inf if it is not to be tried
        while (block := next(blocks, None)) is not None:
            records = self._feed(block)
            if self._tally.must_stop:
                return
            unended = 0 if records else unended + len(block)
            if records.bad_moves and records.bad_moves[-1].row == len(records):
                unended = float("-inf")
            if unended > LONG_GAME and isinstance(part, Range) and not self._job.rules.movements:
                blocks = (yield from self._skip_long_game(part, runner)) or blocks
                unended = float("-inf")
            unreported += len(block)
            if unreported >= most_input or self._tally.size >= MOST_OUTPUT:
                yield self._tally.take()
                unreported = 0
        if self._names:
            self._feed(b"\n" * self._names.is_in_line())
        self._add(self._engine.finish())

    def _feed(self, block: Block) -> Records:
        if not self._names:
            return self._add(self._engine.play(block))
        moves, names = self._names.split(bytes(block))
        return self._add(self._engine.play(moves), names, self._names.name)

    def _add(self, records: Records, names: bytes = b"", open_name: bytes | None = None) -> Records:
        if self._known and records:
            records[0], self._known = Record(*self._known), None
        self._tally.add(records, names, open_name)
        return records

    def _skip_long_game(
        self, part: Range, runner: Runner
    ) -> Generator[Result, None, Iterator[Block] | None]:
        """Find the unfinished line's record by stretches, and return the blocks from its end.

        If that fails nothing has changed, and the line goes on being played in order.
        """
        reached = part.position
        game = LongGame(part, self._job.rules, self._job.has_ids, runner)
        for part.position in game.play():
            if part.reach is Reach.PROCESS:
                yield self._tally.take()  # for the progress bar
        if not game.record:
            part.position = reached
            return None
        self._engine.reset()
        self._engine.play(b" ")  # a blank line stands in for it
        self._known = game.record
        return part.blocks_from(part.position, BLOCK)
