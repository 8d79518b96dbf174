"""All the taken stones of large boards, against `scipy.ndimage.label`."""

import itertools
import time
import timeit
import tracemalloc
from collections import deque

import numpy as np

from tests.goban.references import as_array, as_rows, scipy_taken, spiral
from tetrisbatch.goban import Goban

SEED = 1


def random_board(side):
    return np.random.default_rng(SEED).choice(np.frombuffer(b"#o.", np.uint8), (side, side))


def spiral_with_a_freedom(side):
    """Life has to travel the whole length of both shapes from the outer end."""
    board = spiral(side)
    board[1, 0] = ord(".")
    return board


BOARDS = {"random": random_board, "spiral, taken": spiral, "spiral, free": spiral_with_a_freedom}


def find(rows):
    """`taken` has marked every taken stone by the time that it returns."""
    return Goban(rows).taken()


def scipy_find(rows):
    return scipy_taken(as_array(rows))


def find_and_iterate(rows):
    deque(find(rows), maxlen=0)


def scipy_find_and_iterate(rows):
    for y, row in enumerate(scipy_find(rows)):
        deque(zip(np.flatnonzero(row).tolist(), itertools.repeat(y)), maxlen=0)


def milliseconds(function, rows, runs):
    times = timeit.repeat(lambda: function(rows), timer=time.process_time, number=1, repeat=runs)
    return f"{min(times) * 1e3:.0f}"


def bytes_a_point(function, rows):
    tracemalloc.start()
    function(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / len(rows) / len(rows[0]):.1f}"


def count_if_both_agree(rows):
    ys, xs = np.nonzero(scipy_find(rows))
    found = np.fromiter(itertools.chain.from_iterable(find(rows)), np.int32)
    assert np.array_equal(found[0::2], xs) and np.array_equal(found[1::2], ys)
    return len(xs)


def report_all_taken(sides, runs):
    print("| Board | Side | Taken | Find, ms | scipy | Iterate, ms | scipy | B a point | scipy |")
    print("| ---" + " | ---:" * 8 + " |")
    timed = (find, scipy_find, find_and_iterate, scipy_find_and_iterate)
    for name, make in BOARDS.items():
        for side in sides:
            rows = as_rows(make(side))
            figures = [name, f"{side:,}", f"{count_if_both_agree(rows):,}"]
            figures += [milliseconds(function, rows, runs) for function in timed]
            figures += [bytes_a_point(function, rows) for function in (find, scipy_find)]
            print("|", " | ".join(figures), "|", flush=True)


def report_one_question(sides):
    print("| Side | `is_taken` beside a freedom, ns |")
    print("| ---: | ---: |")
    for side in sides:
        goban = Goban(["." + "#" * (side - 1)] + ["#" * side] * (side - 1))
        calls = 20_000
        seconds = min(timeit.repeat("ask(1, 0)", globals={"ask": goban.is_taken}, number=calls))
        print(f"| {side:,} | {seconds * 1e9 / calls:.0f} |")


def report(quick: bool) -> None:
    sides = [500, 1000] if quick else [1000, 2000, 4000]
    report_all_taken(sides, runs=2 if quick else 3)
    print()
    report_one_question([19, *sides])


if __name__ == "__main__":
    report(quick=False)
