"""The Tetris tables. Sizes are shares of --size; a MB is a million bytes of input."""

import random
import sysconfig
from pathlib import Path

from isal import igzip

from tests.bench.measure import header, row
from tests.bench.plain_install import plain_install
from tests.commands import DATA, script
from tetrisbatch import Rules
from tetrisbatch._engine import engine_name
from tetrisbatch._rules.moves import spell
from tetrisbatch._rules.rules import legal_moves
from tetrisbatch._tools.generate import generate

KINDS = ("random", "short", "played")
NARROW = "sse4" if "avx" in engine_name() else engine_name()  # a back end of 16 bytes


def run(path, workers, *options, engine=None):
    prefix = ["env", f"TETRISBATCH_ENGINE={engine}"] if engine else []
    return [*prefix, script("tetrisbatch"), "run", path, "--workers", workers, *options]


def with_release(bench, name, command):
    """The command by its name, and with --release that install's as well."""
    if not bench.options.release:
        return {name: command}
    ours, theirs = script("tetrisbatch"), Path(bench.options.release).with_name("tetrisbatch")
    return {
        name: command,
        f"{name}, release": [theirs if word == ours else word for word in command],
    }


def piped(source, path):
    return ["sh", "-c", f'{source} "$0" | "$1" run --workers 2', path, script("tetrisbatch")]


def rate(path, figures):
    return path.stat().st_size / 1e6 / figures.seconds


def against_release(found, name):
    release = found.get(f"{name}, release")
    return f"{release.seconds / found[name].seconds:.2f}" if release else ""


def speed(bench):
    rates, scaling = {}, {}
    header("Input", "Command", "MB/s", "Peak MB", "÷ baseline.c", "÷ release")

    def report(title, path, found, names, baseline):
        for name in names:
            mb = rates.setdefault(title, {})[name] = rate(path, found[name])
            figures = f"{mb:,.0f}", round(found[name].megabytes), f"{mb / baseline:.2f}"
            row(title, name, *figures, against_release(found, name))

    for kind in KINDS:
        path = bench.workload(kind, bench.options.size)
        shown = {
            "baseline.c": [bench.baseline(), path],
            "portable": run(path, 1, engine="portable"),
            "16-byte lanes": run(path, 1, engine=NARROW),
            **with_release(bench, "1 worker", run(path, 1)),
            **with_release(bench, "2 workers", run(path, 2)),
            **with_release(bench, "from `cat`, 2 workers", piped("cat", path)),
        }
        others = {
            "start-up": run("/dev/null", 1),
            "alone": run(path, 1, "-o", "/dev/null"),
            "parent": run(path, 8, "-o", "/dev/null"),
            "twice": ["sh", "-c", '"$@" > /dev/null & "$@" && wait $!', "sh", *run(path, 1)],
        }
        found = bench.race(shown | others, unchecked=others)
        names = [name for name in shown if "release" not in name]
        report(kind, path, found, names, rate(path, found["baseline.c"]))
        one, two, start = (found[name] for name in ("1 worker", "2 workers", "start-up"))
        alone, parent = found["alone"].cpu_seconds, found["parent"].own_cpu_seconds
        longer = {name: [*others[name], *[path] * 7] for name in ("alone", "parent")}
        long_alone, long_parent = bench.race(longer, runs=1).values()
        scaling[kind] = (
            f"{(one.seconds - start.seconds) / (two.seconds - start.seconds):.2f}",
            f"{2 * one.seconds / found['twice'].seconds:.2f}",
            f"{alone / parent:.0f}",
            f"{(alone - start.cpu_seconds) / (parent - start.cpu_seconds):.0f}",
            f"{long_alone.cpu_seconds / long_parent.own_cpu_seconds:.0f}",
        )

    yardstick = bench.write(generate("random", bench.options.size // 4, 1), "yardstick")
    for title, lines, workers, options in other_inputs(bench):
        path, name = bench.write(lines), f"{workers} worker{'s' * (workers > 1)}"
        is_like_c = not options and workers == 1  # otherwise C plays `random` beside it
        commands = with_release(bench, name, run(path, workers, *options))
        c_path = path if is_like_c else yardstick
        commands["C"] = [bench.baseline(), c_path]
        found = bench.race(commands, unchecked=[] if is_like_c else ["C"])
        report(title, path, found, [name], rate(c_path, found["C"]))

    print()
    fed = "One worker ÷ parent", "Less start-up", "With the file 8 times"
    header("Input", "2 workers ÷ 1", "Two separate runs", *fed)
    for kind, values in scaling.items():
        row(kind, *values)
    if bench.options.chart:
        from tests.bench.chart import draw

        charted = ["baseline.c", "16-byte lanes", "1 worker", "2 workers"]
        draw({kind: rates[kind] for kind in KINDS}, charted, bench.options.chart)


def other_inputs(bench):
    size = bench.options.size
    yield "lines of 1,000 moves", long_lines(1000, size // 2), 1, ()
    yield "lines of 100,000 moves", long_lines(100_000, size // 2), 1, ()
    yield "`tower`, one line", generate("tower", size * 3 // 10, 1), 2, ()
    cup = bench.write([b'[pieces]\nU = ["#.#", "###"]'], "cup.toml")
    yield "`random`, with a piece added", generate("random", size // 2, 1), 1, ("--rules", cup)
    rotation = bench.write([b"rotation = true"], "rotation.toml")
    rng = random.Random(1)
    for rules in rotation, *sorted((DATA / "rules").glob("*.toml")):
        moves = [spell(move) for move, _ in legal_moves(Rules.load(rules))]
        lines = (",".join(rng.choices(moves, k=rng.randint(1, 100))) + "\n" for _ in range(50_000))
        text = "".join(lines).encode()
        yield f"`{rules.name}`", [text] * max(1, size // 2 // len(text)), 1, ("--rules", rules)


def peers(bench):
    """Each peer's command gets the file as its last argument."""
    if not bench.options.peer:
        return print("No --peer was given.")
    header("Workload", "Peer", "MB/s", "Peak MB", "Our MB/s, 1 worker", "Ratio")
    for kind in KINDS:
        path = bench.workload(kind, bench.options.size // 4)
        others = {name: [*command, path] for name, command in bench.options.peer}
        found = bench.race({"ours": run(path, 1), **others})
        ours = rate(path, found.pop("ours"))
        for name, figures in found.items():
            theirs = rate(path, figures)
            memory = round(figures.megabytes)
            row(kind, name, f"{theirs:.0f}", memory, f"{ours:.0f}", f"{ours / theirs:.1f}")


def long_lines(moves, size):
    return (b"".join(generate("tower", 3 * moves - 3, seed)) for seed in range(size // (3 * moves)))


def forms(bench):
    header("MB/s, 1 worker", "Clean", "CRLF", "Comma and space")
    for kind in KINDS:
        texts = list(generate(kind, bench.options.size // 4, 1))
        paths = [
            bench.write((text.replace(*change) for text in texts), f"form{n}")
            for n, change in enumerate([(b",", b","), (b"\n", b"\r\n"), (b",", b", ")])
        ]
        found = bench.race({path: run(path, 1) for path in paths})
        row(kind, *(f"{rate(path, figures):,.0f}" for path, figures in found.items()))


def tall(bench):
    header("One line, 1 worker", "MB/s", "Peak MB", "Ten times the bytes", "÷ release")
    for kind in "tower", "steady", "floor", "lid", "seesaw":
        small = bench.write(generate(kind, bench.options.size // 100, 1), "small")
        path = bench.workload(kind, bench.options.size // 10)
        commands = with_release(bench, "large", run(path, 1)) | {"small": run(small, 1)}
        large = (found := bench.race(commands, unchecked=["small"]))["large"]
        growth = f"{large.seconds / found['small'].seconds:.1f}"
        figures = f"{rate(path, large):,.0f}", round(large.megabytes), growth
        row(kind, *figures, against_release(found, "large"))


def archives(bench):
    size = bench.options.size // 100
    packed = [igzip.compress(b"".join(generate("random", size, seed))) for seed in range(40)]
    paths = [bench.write([member], f"{number}.gz") for number, member in enumerate(packed)]
    header("gzip, MB/s of text", "1 worker", "2 workers", "Ratio", "÷ release")
    for title, files in ("40 files", paths), ("one file", [bench.write(packed)]):
        commands = {1: [*run(files[0], 1), *files[1:]]}
        found = bench.race(commands | with_release(bench, 2, [*run(files[0], 2), *files[1:]]))
        one, two = (40 * size / 1e6 / found[workers].seconds for workers in (1, 2))
        row(title, f"{one:.0f}", f"{two:.0f}", f"{two / one:.2f}", against_release(found, 2))


def start_up(bench):
    path, plain = bench.write([b"Q0\n"]), plain_install(bench.folder)
    rules = bench.write([b'[pieces]\nU = ["#.#", "###"]\n'], "rules.toml")
    play = [plain / "tetrisbatch", "run", path]
    with_libraries = ["env", f"PYTHONPATH={sysconfig.get_path('purelib')}"]
    commands = {
        "`python -c pass`": [plain / "python", "-c", "pass"],
        "`python -c 'import re, typing'`": [plain / "python", "-c", "import re, typing"],
        "`tetris`": [plain / "tetris"],
        "`tetrisbatch run -w2`": [*play, "-w2"],
        "`tetrisbatch run --workers=8`": [*play, "--workers=8"],
        "`tetrisbatch run --rules FILE`": [*play, "--rules", rules],
        "`tetrisbatch run --skip-blank`, through typer": [*with_libraries, *play, "--skip-blank"],
    }
    unchecked = [name for name in commands if "python" in name]
    found = bench.race(commands, unchecked, runs=21, piped_in="Q0\n")
    header("Given `Q0`, after a plain install", "ms", "Ratio")
    for name, figures in found.items():
        bare = found["`python -c pass`"].seconds
        row(name, f"{figures.seconds * 1e3:.0f}", f"{figures.seconds / bare:.1f}")
