"""Puts results back in the order of the input, and adds them up."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from tetrisbatch._errors import InputError
from tetrisbatch._workers.results import ERRORS_KEPT, Place, Result
from tetrisbatch._workers.runners.runner import Call, Runner, T

if TYPE_CHECKING:
    from tetrisbatch._workers.results import Keys

_FIRST_GUESS_WEIGHT = 4 << 20  # A format's own guess counts as much as so many bytes of input.
_HALF_LIFE = 1 << 26  # After so many more bytes of input, a result counts half as much.


def merge(runner: Runner, calls: Iterable[Call[T]], most_pending: int | None = None) -> Iterator[T]:
    """Run the calls, and yield their results in the order of the calls.

    A call is drawn only when few are pending. So a slow worker, or a slow reader of the output,
    holds the splitter back, and memory does not grow.
    """
    pending: deque[Iterator[T]] = deque()
    futures = (runner.submit(call) for call in calls)
    while True:
        try:
            pending.append(next(futures))
        except StopIteration:
            break
        except Exception:  # An input has failed, but what came before it is still answered.
            yield from _drain(pending, leave=0)
            raise
        limit = runner.max_pending()  # It may change, as a cluster grows.
        if most_pending:
            limit = min(limit, most_pending)
        yield from _drain(pending, leave=limit - 1)  # That makes room for the next call.
    yield from _drain(pending, leave=0)


def _drain(pending: deque[Iterator[T]], leave: int) -> Iterator[T]:
    """Wait for the oldest futures, and yield their results, until only `leave` are pending."""
    while len(pending) > leave:
        yield from pending.popleft()


class Tally:
    """The sum of a run's results so far. Give each to `add`, in order."""

    def __init__(self, output_ratio: float) -> None:
        self.place = Place()  # The next result starts here.
        self.bytes_done = self.blank_lines = self.bad_lines = 0
        self.errors: list[InputError] = []  # These are the first few, with their files and lines.
        self.keys: Keys | None = None  # With JSON lines, these are the keys seen and missed.
        self._position = 0  # So many bytes of the current input are done.
        self._is_at_top = True  # The current input has had only blank lines and titles so far.
        self._recent_input = float(_FIRST_GUESS_WEIGHT)
        self._recent_output = output_ratio * _FIRST_GUESS_WEIGHT

    def add(self, result: Result) -> None:
        if result.input != self.place.input:
            self._position, self._is_at_top = 0, True
        self._add_errors(result)
        self.place = self.place.after(result.input, result.lines)
        self.blank_lines += result.blank_lines
        self.bad_lines += result.bad_lines
        if result.keys:
            self.keys = result.keys.after(self.keys)

        # A long line whose join fails is played again, so a position may lie behind us.
        advance = max(0, result.position - self._position)
        self._position += advance
        self.bytes_done += advance
        self._update_output_ratio(advance, result.output_size)

    def output_ratio(self) -> float:
        """Return how many bytes of output each byte of input has lately made."""
        return self._recent_output / self._recent_input

    def _update_output_ratio(self, input_size: int, output_size: int) -> None:
        fading = 0.5 ** (input_size / _HALF_LIFE)
        self._recent_input = self._recent_input * fading + input_size
        self._recent_output = self._recent_output * fading + output_size

    def _add_errors(self, result: Result) -> None:
        """Give the errors their true line numbers, which a worker could not know.

        A bad line that looks like a title earns a hint to skip it, but only if no game and no
        other kind of bad line comes before it in its input.
        """
        lines_before = self.place.line_in(result.input) - 1
        for error in result.errors[: ERRORS_KEPT - len(self.errors)]:
            self._is_at_top = self._is_at_top and error.may_be_title
            placed = error.at(result.input.name, lines_before + (error.line or 0))
            placed.may_be_title = self._is_at_top
            self.errors.append(placed)
        has_games = result.lines > result.blank_lines + result.bad_lines
        if has_games:
            self._is_at_top = False
