"""What columns, names and totals cost beside a plain run, and `replay` beside `height`."""

import timeit
from itertools import cycle

from tests.bench.measure import header, row
from tests.bench.tetris import against_release, rate, with_release
from tests.commands import script
from tetrisbatch import Rules, height, replay
from tetrisbatch._tools.generate import generate


def named_lines(size):
    number = 0
    for text in generate("random", size, 1):
        lines = list(enumerate(text.splitlines(keepends=True), number))
        number += len(lines)
        yield b"".join(b"g%d\t%b" % line for line in lines)


def report(bench):
    path = bench.workload("random", bench.options.size)
    named = bench.write(named_lines(bench.options.size), "named")
    columns = "line,height,cleared,moves"
    cases = {
        "`run`": (path, ["run"]),
        f"`run --columns {columns}`": (path, ["run", "--columns", columns]),
        "`run --id`": (named, ["run", "--id"]),
        "`stats`": (path, ["stats"]),
    }
    titles = "MB/s, 1 worker", "÷ plain", "÷ release", "MB/s, 2 workers", "÷ plain", "÷ release"
    header("`random`", *titles)
    plain = {}
    for name, (source, arguments) in cases.items():
        commands = {}
        for workers in "1", "2":
            command = [script("tetrisbatch"), *arguments, source, "-w", workers]
            # The report of `stats` may be worded anew, so the release's is not compared.
            commands |= (
                with_release(bench, workers, command) if "run" in arguments else {workers: command}
            )
        found, cells = bench.race(commands), []
        for workers in "1", "2":
            mb = rate(source, found[workers])
            ratio = mb / plain.setdefault(workers, mb)
            cells += f"{mb:,.0f}", f"{ratio:.2f}", against_release(found, workers)
        row(name, *cells)

    count = bench.options.size // 2000
    games = b"".join(generate("short", 18 * count, 1)).decode().split()[:count]
    assert list(replay(games[:1000])["height"]) == list(map(height, games[:1000]))
    both = Rules(), Rules(width=12)
    calls = {
        "`replay(games)`": lambda: replay(games),
        "`map(height, games)`": lambda: list(map(height, games)),
        "`height`, two rule sets in turn": lambda: [
            height(game, rules=rules) for game, rules in zip(games, cycle(both))
        ],
    }
    print()
    header(f"{len(games):,} short games in a list", "ms, best of 3")
    for name, call in calls.items():
        row(name, f"{min(timeit.repeat(call, number=1, repeat=3)) * 1e3:,.0f}")
