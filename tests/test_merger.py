"""Results come in order, and few calls are pending at once."""

import pytest

from tetrisbatch._merger import merge
from tetrisbatch._workers.runners.runner import InProcess


class FourAtOnce(InProcess):
    def max_pending(self):
        return 4


@pytest.mark.parametrize(("most_pending", "pending"), [(None, 4), (2, 2), (9, 4)])
def test_only_a_few_calls_are_drawn_ahead(most_pending, pending):
    drawn = []

    def calls():
        for number in range(100):
            drawn.append(number)
            yield lambda number=number: iter([number])

    seen = [(number, len(drawn)) for number in merge(FourAtOnce(), calls(), most_pending)]
    assert seen == [(number, min(number + pending, 100)) for number in range(100)]


def test_what_came_before_a_failure_is_answered():
    def calls():
        yield lambda: iter("ab")
        yield lambda: iter("c")
        raise OSError

    found = []
    with pytest.raises(OSError):
        found.extend(merge(FourAtOnce(), calls()))
    assert found == ["a", "b", "c"]
