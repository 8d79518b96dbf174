"""Plays one long line of a file as stretches, each by itself, and joins them.

`_engine/stretch.py` says why that is exact. No buried row is kept, so no temporary file is needed.
"""

import re
from collections.abc import Iterator
from functools import partial

from tetrisbatch._engine import BLOCK
from tetrisbatch._engine.segment import WARM_UP, PlayedSegment, play_segment
from tetrisbatch._input.names import LONGEST_NAME, NameSplitter
from tetrisbatch._input.parts import LongLine, Range
from tetrisbatch._rules.moves import SEPARATORS
from tetrisbatch._rules.rules import Rules
from tetrisbatch._run.merger import in_order
from tetrisbatch._run.runner import Call, Runner

SHORTEST, LONGEST = 1 << 17, 1 << 28  # bytes of a stretch
_WORD_END = f"[{''.join(filter(str.isascii, SEPARATORS))}\r\n]".encode()
_SEARCHED = 1024  # bytes, for the end of a word

Played = tuple[
    PlayedSegment | None, int, bool
]  # with where it stopped, and whether the line ends there


class LongGame:
    """The line in which `part` has been read up to now."""

    def __init__(self, part: Range, rules: Rules, has_id: bool, runner: Runner) -> None:
        self._part = part
        self._rules = rules
        self._runner = runner
        self._start = part.line_start(part.position)
        if has_id:
            head = part.bytes_at(self._start, LONGEST_NAME + _SEARCHED)
            self._start += len(head) - len(NameSplitter().split(head)[0])
        self._is_over = False
        self.record: tuple[int, int, int] | None = None  # stays None unless every seam is proved

    def play(self) -> Iterator[int]:
        """Yield how far it has come, and last where the line ends."""
        total = None
        for stretch, position, is_last in in_order(self._promises(), self._runner.window):
            if self._is_over:  # those that were under way
                continue
            total = stretch and (total.then(stretch) if total else stretch)
            self._is_over = is_last or not total
            if total:
                self.record = (total.height, total.cleared, total.moves) if is_last else None
                yield position

    def _promises(self) -> Iterator[Call[Played]]:
        part, start = self._part, self._start
        while not self._is_over and start < part.end:
            # A share of what is done, as those under way are wasted if the line ends or a seam
            # fails; and of what is left, so that the workers finish together.
            share = min(start - self._start, 2 * (part.end - start)) // (2 * self._runner.window())
            stop = start + min(max(share, SHORTEST), LONGEST)
            found = re.search(_WORD_END, part.bytes_at(stop, _SEARCHED))
            if not found and stop + _SEARCHED < part.end:
                return
            stop = stop + found.start() if found else part.end
            lead = max(self._start, start - WARM_UP)
            text = LongLine(part.input, part.file, start, stop)
            yield self._runner.submit(
                partial(_play, self._rules, text, lead, lead == self._start, stop == part.end)
            )
            start = stop


def _play(
    rules: Rules, text: LongLine, lead_start: int, is_near_start: bool, is_last: bool
) -> Iterator[Played]:
    lead = text.bytes_at(lead_start, text.start - lead_start)
    if not is_near_start:
        lead = re.split(_WORD_END, lead, maxsplit=1)[-1]
    stretch = play_segment(rules, lead, text.words_from(text.start, BLOCK))
    yield stretch, text.position, is_last or text.position < text.end
