"""Takes items out of a failing case for as long as it still fails in the same way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from tetrisbatch._tools.check.failure import Failure
from tetrisbatch._tools.check.suspension import waking_time

SECONDS_A_KIND = 20
MOST_SEARCHED = 300  # A case of more items is only trimmed, as there are too many ways to cut it.
MOST_PAIRED = 30  # Among so few items, there is time to try every pair.

Items = tuple[str, ...]  # These are the lines of a file, the moves of a game or Fillit pieces.


class Shrinker:
    """A search in which `failure` is the smallest so far. `judge` runs the program on a case."""

    def __init__(self, failure: Failure, judge: Callable[[str], Failure | None]) -> None:
        self.failure = failure
        self._judge = judge
        self._deadline = waking_time() + SECONDS_A_KIND
        self._ruled_out: set[int] = set()  # Only hashes are kept, as the cases may be long.
        self._thorough = True

    @property
    def has_time(self) -> bool:
        return waking_time() < self._deadline

    def result(self) -> Failure:
        """Return the smallest failure. It is minimal unless the search had to leave cases out."""
        return replace(self.failure, minimal=self._thorough and self.has_time)

    def try_case(self, case: str) -> bool:
        """Keep a smaller case if it fails in the same way, and say whether it does."""
        if hash(case) in self._ruled_out or not self.has_time:
            return False
        failure = self._judge(case)
        if failure and failure.verdict == self.failure.verdict:
            self.failure = failure
            return True
        self._ruled_out.add(hash(case))
        return False

    def reduce(
        self,
        items: Sequence[str],
        join: Callable[[Items], str],
        candidates: Callable[[Items], Iterator[Items]],
    ) -> Items:
        """Return the fewest items that still fail.

        `join` makes a case of some items, and `candidates` proposes shorter ones.
        """
        rest = tuple(items)
        while self.has_time:
            fewer = self._first_that_fails(candidates(rest), join)
            if fewer is None:
                break
            rest = fewer
        if len(rest) > MOST_SEARCHED:
            self._thorough = False
        return rest

    def _first_that_fails(
        self, candidates: Iterator[Items], join: Callable[[Items], str]
    ) -> Items | None:
        for items in candidates:
            still_fails = self.try_case(join(items))
            if still_fails:
                return items
        return None


def with_fewer(items: Items) -> Iterator[Items]:
    """Yield the ways to take some items out but not all, each way once, and the boldest first."""
    seen = set()  # Only hashes are kept, as there may be many items.
    for fewer in _removals(items):
        if fewer and hash(fewer) not in seen:
            seen.add(hash(fewer))
            yield fewer


def _removals(items: Items) -> Iterator[Items]:
    count = len(items)
    sizes = [count >> halvings for halvings in range(1, count.bit_length())]  # 12 gives 6, 3, 1.
    # Trim either end.
    for size in sizes:
        yield items[:-size]
        yield items[size:]
    # Take out every copy of one item.
    if len(set(items)) <= MOST_PAIRED:
        for unwanted in dict.fromkeys(items):
            yield tuple(item for item in items if item != unwanted)
    # Cut a stretch out of the middle, or stop early.
    if count <= MOST_SEARCHED:
        for size in sizes:
            for start in range(0, count, size):
                yield items[:start] + items[start + size :]
        for end in range(count):
            yield items[:end]
    # Take out any two, as two moves often matter only together.
    if count <= MOST_PAIRED:
        for first, second in combinations(range(count), 2):
            yield items[:first] + items[first + 1 : second] + items[second + 1 :]
