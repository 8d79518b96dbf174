"""Adds up the workers' totals, and shows them as JSON or as one screen of text."""

import heapq
import json
import math
import re
import shlex
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from tetrisbatch._errors import printable
from tetrisbatch._input.names import name_text
from tetrisbatch._output.totals import Totals

MOST_BARS = 10
LONGEST_BAR = 50
LONGEST_NAME_SHOWN = 40

Report = dict[str, Any]


class Summary:
    def __init__(self, top: int, has_ids: bool) -> None:
        self._top = top
        self._has_ids = has_ids
        self._moves = self._cleared = self._added = 0
        self._histogram: Counter[int] = Counter()
        self._tallest: list[tuple[int, int, int, str, bytes]] = []  # It is a heap, as in Totals.

    def add(self, file: str, first_line: int, totals: Totals) -> None:
        self._moves += totals.moves
        self._cleared += totals.cleared
        self._histogram.update(totals.histogram)
        self._added += 1
        for height, minus_offset, name in totals.tallest:
            game = height, -self._added, minus_offset - first_line, file, name
            is_full = len(self._tallest) == self._top
            (heapq.heappushpop if is_full else heapq.heappush)(self._tallest, game)

    def report(self, blank_lines: int, bad_lines: int) -> Report:
        histogram = sorted(self._histogram.items())
        games = self._histogram.total()
        height: Report = dict.fromkeys(["min", "max", "mean", "median"])
        if games:
            so_far = list(accumulate(count for _, count in histogram))
            height = {
                "min": histogram[0][0],
                "max": histogram[-1][0],
                "mean": sum(height * count for height, count in histogram) / games,
                "median": histogram[bisect_right(so_far, (games - 1) // 2)][0],
            }
        return {
            "games": games,
            "blank_lines": blank_lines,
            "bad_lines": bad_lines,
            "moves": self._moves,
            "cleared": self._cleared,
            "height": height,
            "histogram": histogram,
            "tallest": [
                {"file": file, "line": -minus_line, "height": height}
                | ({"id": name_text(name)} if self._has_ids else {})
                for height, _, minus_line, file, name in sorted(self._tallest, reverse=True)
            ],
        }


def as_text(report: Report, as_json: bool, encoding: str, rules: list[str] | None) -> bytes:
    """`rules` are the options that `show` needs too. It reads no tables, so they have None."""
    bar = "\u2588" if encoding == "utf-8" else "#"
    text = json.dumps(report) if as_json else "\n".join(_screen_lines(report, bar, rules))
    return f"{text}\n".encode(encoding, "backslashreplace")


def _screen_lines(report: Report, bar: str, rules: list[str] | None) -> Iterator[str]:
    counts = {key: f"{report[key]:,}" for key in report if isinstance(report[key], int)}
    yield "games {games}, blank lines {blank_lines}, bad lines {bad_lines}".format_map(counts)
    yield "moves {moves}, rows cleared {cleared}".format_map(counts)
    if report["games"]:
        heights = "height: min {min:,}, median {median:,}, mean {mean:,.2f}, max {max:,}"
        yield heights.format_map(report["height"])
        yield ""
        yield from _bars(report["histogram"], bar)
    if tallest := report["tallest"]:
        rows = [
            (
                f"{game['height']:,}",
                printable(game.get("id", ""), LONGEST_NAME_SHOWN),
                _place(game, rules),
            )
            for game in tallest
        ]
        titles = "tallest", "id" if "id" in tallest[0] else "", "place" if rules is None else "show"
        yield ""
        yield from _aligned([titles, *rows], "><")


def _bars(histogram: list[tuple[int, int]], bar: str) -> Iterator[str]:
    low, high = histogram[0][0], histogram[-1][0]
    round_numbers = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    step = next(step for step in round_numbers if high // step - low // step < MOST_BARS)
    counts = dict.fromkeys(range(low // step * step, high + 1, step), 0)
    for height, count in histogram:
        counts[height // step * step] += count
    rows = [
        (
            f"{start:,}-{start + step - 1:,}" if step > 1 else f"{start:,}",
            f"{count:,}",
            bar
            * math.ceil(LONGEST_BAR * count / max(counts.values())),  # A rare height still shows.
        )
        for start, count in counts.items()
    ]
    return _aligned([("height", "games", ""), *rows], ">>")


def _place(game: Report, rules: list[str] | None) -> str:
    """Return the arguments that make `show` draw the game, or else its file and line."""
    if rules is None:
        return printable(f"{game['file']}:{game['line']}")
    file = "-" if game["file"] == "<stdin>" else re.sub("^-", "./-", game["file"])
    words = [file, "--line", str(game["line"])]
    if "id" in game:
        words.append("--id")
    return printable(shlex.join([*words, *rules]))


def _aligned(rows: list[tuple[str, str, str]], sides: str) -> Iterator[str]:
    """Pad the first two columns. One that is empty takes no room."""
    widths = [max(len(row[n]) for row in rows) for n in range(2)]
    for *cells, last in rows:
        padded = [f"{c:{s}{w}}" for c, s, w in zip(cells, sides, widths, strict=True) if w]
        yield "  ".join([*padded, last]).rstrip()
