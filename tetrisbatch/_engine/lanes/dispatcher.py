# cython: boundscheck=False, wraparound=False, cdivision=True
"""Takes a block through the lanes: it is scanned, cut into slices, played, and recorded.

A game that a lane gave up on, or had only a part of, *falls back* to the retries, the guide or the
reader. The reader also gets the broken words at the block's two ends, and any block that has a bad
move or a rare spelling.
"""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import cython
from cython.cimports.tetrisbatch._engine.lanes.batch import LARGEST_BLOCK, Batch
from cython.cimports.tetrisbatch._engine.lanes.guide import play_guided
from cython.cimports.tetrisbatch._engine.lanes.kernel import Kernel
from cython.cimports.tetrisbatch._engine.lanes.retries import Retries
from cython.cimports.tetrisbatch._engine.reader import Reader
from cython.cimports.tetrisbatch._engine.records import Records
from cython.cimports.tetrisbatch._engine.table import (
    LINE_END,
    SHORTEST_MOVE,
    Index,
    MoveTable,
    Text,
    is_ascii_delimiter,
)

# These are the kernels' modules, and their classes. `deep_window` is window.py with longer words.
KERNELS = {"skyline": "Skyline", "window": "Window", "deep_window": "Window", "broad": "Broad"}
LONGEST_RETRY = cython.declare(Index, 200)  # A game of more moves seldom stays in the deep window.
WORTH_GUIDING = cython.declare(Index, 100)  # The guide saves no time on fewer moves than these.
MARGIN_BEFORE = cython.declare(Index, 2)  # A scanner reads so many bytes before its text,
MARGIN_AFTER = cython.declare(Index, 64)  # and so many after it.
# A kernel that was not the cheapest waits for so many blocks, before it gets another trial.
SHORTEST_PAUSE = cython.declare(Index, 8)
LONGEST_PAUSE = cython.declare(Index, 512)


class Dispatcher:
    def __init__(self, reader: Reader, back_end: str) -> None:
        self.reader = reader
        self.back_end = back_end
        self.needs_peak = True

    def load(self, names: Sequence[str] | None = None) -> None:
        """Load the kernels that suit the rules, or these. Small inputs never pay for this."""
        table: MoveTable = self.reader.table
        if self.back_end == "portable":
            self.kernels = []
            return
        if names is None:
            names = ["skyline", "window"] if table.is_like_standard else ["broad"]
        loaded = [_load_kernel(self.back_end, name, table) for name in names]
        deep_window = _load_kernel(self.back_end, "deep_window", table)
        if deep_window is not None:
            self.retries = Retries(table, deep_window)
        if table.has_pairs:
            self.scanner = _vector_class(self.back_end, "pair_scanner", "PairScanner")(table)
        else:
            self.scanner = _vector_class(self.back_end, "word_scanner", "WordScanner")(table)
        self.batch = Batch()
        self.kernels = [kernel for kernel in loaded if kernel is not None]

    def play(self, text: Text, size: Index) -> cython.int:
        """Play a block of at most LARGEST_BLOCK bytes, and add to the reader's records."""
        reader: Reader = self.reader
        if self.kernels is None:
            self.load()
        if not self.kernels:
            return reader.play(text, size)

        # The lanes get the whole words from `start` to `stop`, and the reader gets both ends.
        start: Index = MARGIN_BEFORE
        stop: Index = size - MARGIN_AFTER
        while start < stop and not _starts_a_word(reader.table, text + start):
            start += 1
        while start < stop and not _starts_a_word(reader.table, text + stop):
            stop -= 1
        reader.play(text, start)
        with cython.nogil:
            is_all_moves: cython.bint = self.scanner.scan(text + start, stop - start, self.batch)
        if reader.is_bad or not is_all_moves or self.batch.count == 0:
            return reader.play(text + start, size - start)

        _play_batch(self, weight=cython.cast(cython.double, size) / LARGEST_BLOCK)
        _count_characters(reader, text + start, stop - start)
        return reader.play(text + stop, size - stop)


def _vector_class(back_end: str, module: str, name: str) -> Any:
    return getattr(import_module(f"tetrisbatch._engine.lanes.{back_end}.{module}"), name)


def _load_kernel(back_end: str, name: str, table: MoveTable) -> Kernel | None:
    """Return a kernel that has learnt the table's moves, or None if it cannot play them."""
    kernel_class = _vector_class(back_end, name, KERNELS[name])
    if not kernel_class.accepts(table):
        return None
    kernel: Kernel = kernel_class(table)
    number: cython.int
    for number in range(table.numbers):
        if table.by_number[number]:
            kernel.learn(number, table.by_number[number])
    kernel.recent_cost = kernel.least_cost
    return kernel


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _starts_a_word(table: MoveTable, text: Text) -> cython.bint:
    return is_ascii_delimiter(table, (text - 1)[0]) and not is_ascii_delimiter(table, text[0])


@cython.cfunc
@cython.exceptval(check=False)
def _count_characters(reader: Reader, text: Text, size: Index) -> cython.void:
    """Tell the reader how far into its line the text ends, in case a bad move follows."""
    # The line's moves take at least so many bytes, so the search for its start can skip those.
    line_start: Index = max(0, size - SHORTEST_MOVE * reader.moves)
    while line_start > 0 and reader.table.kinds[text[line_start - 1]] != LINE_END:
        line_start -= 1
    if line_start > 0:
        reader.characters = size - line_start
    else:
        reader.characters += size


@cython.cfunc
@cython.exceptval(-1)
def _play_batch(dispatcher: Dispatcher, weight: cython.double) -> cython.int:
    """Play the scanned codes. A small block has a small `weight`, as it says little of a kernel."""
    batch: Batch = dispatcher.batch
    kernel: Kernel | None = _choose(dispatcher)
    if kernel is None:  # The reader plays the codes, line by line.
        batch.next_line_end = batch.line_ends
        start: Index = 0
        while start < batch.count:
            stop: Index = min(batch.next_line_end[0], batch.count)
            dispatcher.reader.play_codes(batch.codes + start, batch.count_moves(start, stop))
            _end_line_at(dispatcher, stop)
            start = stop
        return 0

    if dispatcher.retries is not None:  # An error or Ctrl-C may have left the last block's games.
        dispatcher.retries.batch.empty()
    batch.cut(kernel.layout)
    with cython.nogil:
        kernel.play(batch)
    records: Records = dispatcher.reader.records
    records.reserve(batch.lines)
    replayed_before: Index = dispatcher.moves_replayed
    lane: Index
    for lane in range(kernel.layout.lanes):
        _record_lane(dispatcher, kernel, lane)
    fallback_cost: cython.double = dispatcher.moves_replayed - replayed_before
    if dispatcher.retries is not None:
        fallback_cost += dispatcher.retries.play(records, dispatcher.needs_peak)

    cost: cython.double = kernel.least_cost + fallback_cost / batch.count
    kernel.recent_cost += weight * (cost - kernel.recent_cost)
    return 0


@cython.cfunc
def _choose(dispatcher: Dispatcher) -> Kernel | None:
    """Return the kernel that was cheapest, or None if the reader was.

    The games may change, so another kernel gets a trial now and then. Its pause doubles each time.
    """
    if dispatcher.reader.tall is not None:
        return None
    best: Kernel | None = None
    best_cost: cython.double = 1  # This is the reader's cost, by which the others are measured.
    kernel: Kernel
    for kernel in dispatcher.kernels:
        if kernel.recent_cost < best_cost:
            best, best_cost = kernel, kernel.recent_cost
    for kernel in dispatcher.kernels:
        if kernel.recent_cost == best_cost:
            kernel.pause = kernel.pause_left = SHORTEST_PAUSE
        elif kernel.pause_left > 0:
            kernel.pause_left -= 1
        elif kernel.least_cost < best_cost:
            kernel.pause = kernel.pause_left = min(2 * kernel.pause + 1, LONGEST_PAUSE)
            return kernel
    return best


@cython.cfunc
@cython.exceptval(-1)
def _record_lane(dispatcher: Dispatcher, kernel: Kernel, lane: Index) -> cython.int:
    """Record the games that a lane has finished, and let those between them fall back."""
    reader: Reader = dispatcher.reader
    batch: Batch = dispatcher.batch
    start: Index = batch.slices[lane] - batch.codes
    slice_end: Index = batch.slices[lane + 1] - batch.codes
    while start < slice_end:
        if reader.moves == 0:  # Otherwise the lane has missed the start of this game.
            start = batch.record_games(lane, start, reader.records, dispatcher.needs_peak)
        if start < slice_end:
            stop: Index = min(batch.next_line_end[0], slice_end)
            _fall_back(dispatcher, kernel, lane, start, stop)
            start = stop
    return 0


@cython.cfunc
@cython.exceptval(-1)
def _fall_back(
    dispatcher: Dispatcher, kernel: Kernel, lane: Index, start: Index, stop: Index
) -> cython.int:
    """Play these codes of a lane, which are all of one line, in the fastest way that is left."""
    reader: Reader = dispatcher.reader
    batch: Batch = dispatcher.batch
    moves: Index = batch.count_moves(start, stop)
    is_whole_game: cython.bint = reader.moves == 0 and stop == batch.next_line_end[0]
    if is_whole_game and moves <= LONGEST_RETRY and dispatcher.retries is not None:
        dispatcher.retries.add(batch.codes + start, stop - start, reader.records)
        batch.next_line_end += 1
        return 0

    skipped: Index = 0
    if kernel.writes_checkpoints and moves > WORTH_GUIDING:
        skipped = play_guided(reader, batch, lane, start, moves)
    else:
        reader.play_codes(batch.codes + start, moves)
    dispatcher.moves_skipped += skipped
    dispatcher.moves_replayed += moves - skipped
    return _end_line_at(dispatcher, stop)


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _end_line_at(dispatcher: Dispatcher, place: Index) -> cython.int:
    """End the reader's game, if its line ends here."""
    if place == dispatcher.batch.next_line_end[0]:
        dispatcher.batch.next_line_end += 1
        dispatcher.reader.end_game()
    return 0
