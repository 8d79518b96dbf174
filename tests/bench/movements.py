"""Lines with movements, on one worker. Sizes are shares of --size."""

import random

from tests.bench.measure import header, row
from tests.bench.tetris import against_release, run, with_release
from tests.commands import DATA
from tetrisbatch._tools.generate import generate

RULES = {
    "slide": b'[movements]\ns = "slide"\n',
    "spin": b'rotation = true\n[movements]\ns = "spin"\n',
}
SPIN = DATA.parent / "tests/rules/tetris-spin/spin.py"  # This is the manual's own movement.


def one_move(moves, rng):
    return [rng.randrange(len(moves))]


def every_move(moves, rng):
    return range(len(moves))


# At the usual --size, release 1.1.0 takes about 15 seconds over each input with slides.
INPUTS = {
    "`short`, one `slide` a line": ("short", 1 / 500, one_move, "slide"),
    "`short`, a `slide` in every move": ("short", 1 / 1000, every_move, "slide"),
    "`random`, one `slide` a line": ("random", 1 / 400, one_move, "slide"),
    "`short`, one `spin` a line, from a file": ("short", 1 / 500, one_move, "spin"),
}


def with_suffixes(kind, size, chosen):
    """Yield a workload's lines, with a suffix from `s0` to `s9` on the chosen moves of each."""
    rng = random.Random(1)
    for line in b"".join(generate(kind, size, 1)).splitlines():
        moves = line.split(b",")
        for index in chosen(moves, rng):
            moves[index] += b"s%d" % rng.randrange(10)
        yield b",".join(moves) + b"\n"


def report(bench):
    header("Input", "Lines", "Seconds", "µs a line", "÷ release")
    for title, (kind, share, chosen, movement) in INPUTS.items():
        lines = list(with_suffixes(kind, int(bench.options.size * share), chosen))
        rules = bench.write([RULES[movement]], "rules.toml")
        command = run(bench.write(lines), 1, "--rules", rules)
        if movement == "spin":  # Release 1.1.0 has no --movements.
            found = bench.race({title: [*command, "--movements", SPIN]})
        else:
            found = bench.race(with_release(bench, title, command))
        seconds = found[title].seconds
        figures = f"{len(lines):,}", f"{seconds:.2f}", f"{seconds / len(lines) * 1e6:.1f}"
        row(title, *figures, against_release(found, title))
