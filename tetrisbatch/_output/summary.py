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
from typing import Any, NamedTuple

from tetrisbatch._errors import printable
from tetrisbatch._input.names import name_text
from tetrisbatch._output.totals import Totals

MOST_BARS = 10
LONGEST_BAR = 50
LONGEST_NAME_SHOWN = 40

Report = dict[str, Any]


class _TallGame(NamedTuple):
    """These sort by height. Of two that are as tall, the earlier wins, hence the minus signs."""

    height: int
    minus_piece: int  # The totals are numbered as they come, which is in the inputs' order.
    minus_line: int
    file: str
    raw_name: bytes


class Summary:
    """Call `add` with each worker's totals, in order. It keeps the `top` tallest games."""

    def __init__(self, top: int, has_ids: bool) -> None:
        self._top = top
        self._has_ids = has_ids
        self._moves = self._cleared = self._pieces = 0
        self._histogram: Counter[int] = Counter()
        self._tallest: list[_TallGame] = []  # It is a heap, with the lowest first.

    def add(self, file: str, first_line: int, totals: Totals) -> None:
        self._moves += totals.moves
        self._cleared += totals.cleared
        self._histogram.update(totals.histogram)
        self._pieces += 1
        for height, minus_row, raw_name in totals.tallest:
            game = _TallGame(height, -self._pieces, minus_row - first_line, file, raw_name)
            if len(self._tallest) < self._top:
                heapq.heappush(self._tallest, game)
            else:
                heapq.heappushpop(self._tallest, game)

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
            "tallest": [self._entry(game) for game in sorted(self._tallest, reverse=True)],
        }

    def _entry(self, game: _TallGame) -> Report:
        entry = {"file": game.file, "line": -game.minus_line, "height": game.height}
        if self._has_ids:
            entry["id"] = name_text(game.raw_name)
        return entry


def as_text(report: Report, as_json: bool, encoding: str, show_options: list[str] | None) -> bytes:
    """Return the report as it is printed.

    The screen says how to `show` each tall game, with these `show_options`. They are None if the
    input is a table, which `show` cannot read.
    """
    bar = "\u2588" if encoding == "utf-8" else "#"
    text = json.dumps(report) if as_json else "\n".join(_screen_lines(report, bar, show_options))
    return f"{text}\n".encode(encoding, "backslashreplace")


def _screen_lines(report: Report, bar: str, show_options: list[str] | None) -> Iterator[str]:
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
                _place(game, show_options),
            )
            for game in tallest
        ]
        id_title = "id" if "id" in tallest[0] else ""
        place_title = "place" if show_options is None else "show"
        titles = "tallest", id_title, place_title
        yield ""
        yield from _aligned([titles, *rows], "><")


def _bars(histogram: list[tuple[int, int]], bar: str) -> Iterator[str]:
    """Draw the histogram. Each bar covers 1, 2, 5, 10, 20 or more heights: the fewest that fit."""
    low, high = histogram[0][0], histogram[-1][0]
    round_numbers = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    step = next(step for step in round_numbers if high // step - low // step < MOST_BARS)
    counts = dict.fromkeys(range(low // step * step, high + 1, step), 0)
    for height, count in histogram:
        counts[height // step * step] += count
    rows = [("height", "games", "")]
    for start, count in counts.items():
        heights = f"{start:,}-{start + step - 1:,}" if step > 1 else f"{start:,}"
        length = math.ceil(LONGEST_BAR * count / max(counts.values()))  # A rare height still shows.
        rows.append((heights, f"{count:,}", bar * length))
    return _aligned(rows, ">>")


def _place(game: Report, show_options: list[str] | None) -> str:
    """Return the arguments that make `show` draw the game, or else its file and line."""
    if show_options is None:
        return printable(f"{game['file']}:{game['line']}")
    # A file whose name starts with a dash would be taken for an option.
    file = "-" if game["file"] == "<stdin>" else re.sub("^-", "./-", game["file"])
    words = [file, "--line", str(game["line"])]
    if "id" in game:
        words.append("--id")
    return printable(shlex.join([*words, *show_options]))


def _aligned(rows: list[tuple[str, str, str]], sides: str) -> Iterator[str]:
    """Pad the first two columns, each to the side that "<" or ">" says. Drop one that is empty."""
    widths = [max(len(row[n]) for row in rows) for n in range(2)]
    for *cells, last in rows:
        columns = zip(cells, sides, widths, strict=True)
        padded = [f"{cell:{side}{width}}" for cell, side, width in columns if width]
        yield "  ".join([*padded, last]).rstrip()
