"""Fillit: solving time by kind of puzzle, start-up, and whole processes against other solvers."""

import json
import resource
import statistics
import subprocess
import sys
from pathlib import Path

from tests.bench.measure import header, row
from tests.commands import DATA, script
from tests.fillit.puzzles import SHAPES, puzzle, random_shapes, uneven_shapes

PEER_PIECES = (12, 16, 20, 22, 24, 25, 26)
TIME_OUT = 2.0
SLOW_FILES = ("slowest.txt", "slower.txt")
SLOW_TIME_OUT = 300.0
# These generated puzzles are hard to solve with no bound. Letter a is SHAPES[0], and so on.
HARD = """
fiiofossspssiiiisoissifpsf smbsssssdsdpslmbpsbsps nsssggssnnnnssnssssnnsssps
ssbsgpsbmmspggsmsmsssbsmmm eddfndbddddhddddhndeend mnjjaannrjnmnrnnnrrjnnn
dildddfdiflddsdddkdledlldf slabllglmllllaalllglmla nnnnnnnnnnnmmmmmmmmmggghhr
slsklssslsksslfsolslllllkl mbnisrimmhsimmmrrmirsimmrm mqgmgmmmggmmmmmmmmmgmigrrm
"""
TIMER = """
import json, sys, time
from tetrisbatch.fillit import solve
for text in json.load(sys.stdin):
    started = time.process_time()
    square = solve(text)
    print(time.process_time() - started, *str(square).split())
"""


def solve_all(python, texts):
    """Each puzzle's CPU seconds and rows, from the install that this interpreter has."""
    command = [python, "-I", "-c", TIMER]
    output = subprocess.check_output(command, input=json.dumps(texts), text=True)
    lines = [line.split() for line in output.splitlines()]
    return [float(line[0]) for line in lines], [line[1:] for line in lines]


def solving(bench):
    """Puzzles, and the figures to give for them."""
    share = 20 if bench.options.quick else 1
    hard = [puzzle(SHAPES[ord(letter) - ord("a")] for letter in word) for word in HARD.split()]
    uneven = [puzzle(uneven_shapes(seed)) for seed in range(2500 // share)]
    even = [puzzle(random_shapes(n, seed)) for n in range(1, 27) for seed in range(40 // share)]
    total, median, worst = ("total", sum), ("median", statistics.median), ("worst", max)
    if not bench.options.quick:
        yield "`worst.txt`", [(DATA / "fillit" / "worst.txt").read_text()], [total]
        yield f"{len(hard)} hard puzzles", hard, [total]
    yield f"{len(uneven):,} uneven mixes", uneven, [total, median, worst]
    yield f"{len(even):,} even mixes", even, [median, worst]


def report_solving(bench):
    release = bench.options.release
    header("Puzzles", "CPU, ms", *(["Release, ms", "Times as fast"] if release else []))
    for name, texts, figures in solving(bench):
        ours, squares = solve_all(sys.executable, texts)
        if release:
            theirs, expected = solve_all(release, texts)
            if squares != expected:
                sys.exit(f"{name}: the release gives other squares")
        for label, figure in figures:
            cells = [figure(ours) * 1e3]
            if release:
                cells += [figure(theirs) * 1e3, figure(theirs) / figure(ours)]
            row(f"{name}, {label}", *(f"{cell:,.2f}" for cell in cells))


def run(command, time_out=TIME_OUT):
    """A process's CPU seconds and output, or the time-out and None."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    try:
        done = subprocess.run(command, capture_output=True, timeout=time_out, text=True)
    except subprocess.TimeoutExpired:
        return time_out, None
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def report_slow_files(bench):
    """Time whole commands. The release runs only once, as it may take half a minute."""
    release = bench.options.release
    header("Whole command", "CPU, ms", *(["Release, ms", "Times as fast"] if release else []))
    for name in SLOW_FILES:
        file = DATA / "fillit" / name
        runs = [run([script("fillit"), file], SLOW_TIME_OUT) for _ in range(bench.options.runs)]
        outputs = {output for _, output in runs}
        ours = statistics.median(seconds for seconds, _ in runs)
        cells = [ours * 1e3]
        if release:
            theirs, output = run([Path(release).with_name("fillit"), file], SLOW_TIME_OUT)
            outputs.add(output)
            cells += [theirs * 1e3, theirs / ours]
        if outputs != {file.with_suffix(".out").read_text()}:
            sys.exit(f"{name}: a run timed out, or gave another square")
        row(f"`fillit data/fillit/{name}`", *(f"{cell:,.1f}" for cell in cells))


def report_start_up():
    bare, ours = [], []
    for _ in range(21):
        bare.append(run([sys.executable, "-c", "pass"])[0])
        ours.append(run([script("fillit"), DATA / "fillit" / "three.txt"])[0])
    header("Start-up", "Median, ms")
    row("`python -c pass`", f"{statistics.median(bare) * 1e3:.1f}")
    row("`fillit` on three pieces", f"{statistics.median(ours) * 1e3:.1f}")


def report_peers(bench):
    seeds = range(1, 2 if bench.options.quick else 11)
    texts = [puzzle(random_shapes(pieces, seed)) for pieces in PEER_PIECES for seed in seeds]
    files = [bench.write([text.encode()], f"{n}.txt") for n, text in enumerate(texts)]
    header(f"{len(texts)} puzzles", "Total, s", "Time-outs", "Other answers")
    times, squares = solve_all(sys.executable, texts)
    row("`solve`, without start-up", f"{sum(times):.2f}", 0, 0)
    for name, command in [("`fillit`", [script("fillit")]), *bench.options.fillit_peer]:
        times, outputs = zip(*(run([*command, file]) for file in files), strict=True)
        pairs = zip(outputs, squares, strict=True)
        others = sum(got is not None and got.split() != ours for got, ours in pairs)
        row(f"{name}, a process each", f"{sum(times):.2f}", outputs.count(None), others)


def report(bench):
    report_solving(bench)
    print()
    report_slow_files(bench)
    print()
    report_start_up()
    print()
    report_peers(bench)
