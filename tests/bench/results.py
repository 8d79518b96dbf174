"""What columns, names and totals cost beside a plain run, and `replay` beside `height`."""

import timeit
from itertools import cycle

from tests.bench.measure import header, row
from tests.bench.tetris import rate, run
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
    header("`random`", "MB/s, 1 worker", "÷ plain", "MB/s, 2 workers", "÷ plain")
    commands = {}
    for workers in 1, 2:
        columns = "line,height,cleared,moves"
        commands["`run`", workers] = run(path, workers)
        commands[f"`run --columns {columns}`", workers] = run(path, workers, "--columns", columns)
        commands["`run --id`", workers] = run(named, workers, "--id")
        commands["`stats`", workers] = [script("tetrisbatch"), "stats", path, "-w", workers]
    found = bench.race(commands, unchecked=commands)
    rates = {key: rate(commands[key][2], figures) for key, figures in found.items()}
    for name in dict.fromkeys(name for name, _ in commands):
        pairs = [(rates[name, n], rates[name, n] / rates["`run`", n]) for n in (1, 2)]
        row(name, *(cell for mb, ratio in pairs for cell in (f"{mb:,.0f}", f"{ratio:.2f}")))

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
