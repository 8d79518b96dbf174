"""Fillit: solving time by kind of puzzle, start-up, and whole processes against other solvers."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import chain
from pathlib import Path

from tests.commands import DATA, script
from tests.fillit.puzzles import puzzle, random_shapes
from tetrisbatch.fillit import solve

FEW_SHAPES = (1, 2, 3, 5, 8)
PEER_PIECES = (12, 16, 20, 22, 24, 25, 26)
TIME_OUT = 2.0


def solving_seconds(text):
    started = time.process_time()
    solve(text)
    return time.process_time() - started


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def median_and_worst(times):
    return f"{statistics.median(times) * 1e3:.1f} / {max(times) * 1e3:.1f}" if times else ""


def report_solving(quick):
    print_row("Pieces: median / worst ms", "All", "19 shapes", *FEW_SHAPES)
    print_row(*["---:"] * (3 + len(FEW_SHAPES)))
    for pieces in range(1, 27):
        groups = []
        for kinds, seeds in ({19: 100} | dict.fromkeys(FEW_SHAPES, 30 * (pieces >= 20))).items():
            seeds = range(seeds // 10 if quick else seeds)
            groups.append([solving_seconds(puzzle(random_shapes(pieces, s, kinds))) for s in seeds])
        print_row(pieces, *map(median_and_worst, [list(chain(*groups)), *groups]))
    if not quick:
        worst = solving_seconds((DATA / "fillit" / "worst.txt").read_text())
        print(f"\n`data/fillit/worst.txt`: {worst:.1f} s")


def run(command):
    """A process's CPU seconds and output, or the time-out and None."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    try:
        done = subprocess.run(command, capture_output=True, timeout=TIME_OUT, text=True)
    except subprocess.TimeoutExpired:
        return TIME_OUT, None
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def report_start_up():
    bare, ours = [], []
    for _ in range(21):
        bare.append(run([sys.executable, "-c", "pass"])[0])
        ours.append(run([script("fillit"), DATA / "fillit" / "three.txt"])[0])
    print("| Start-up | Median, ms |\n| --- | ---: |")
    print_row("`python -c pass`", f"{statistics.median(bare) * 1e3:.1f}")
    print_row("`fillit` on three pieces", f"{statistics.median(ours) * 1e3:.1f}")


def report_peers(peers, quick):
    seeds = range(1, 2 if quick else 11)
    texts = [puzzle(random_shapes(pieces, seed)) for pieces in PEER_PIECES for seed in seeds]
    print(f"| {len(texts)} puzzles | Total, s | Time-outs | Other answers |")
    print("| --- | ---: | ---: | ---: |")
    print_row("`solve`, without start-up", f"{sum(map(solving_seconds, texts)):.2f}", 0, 0)
    squares = [f"{solve(text)}\n" for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.txt") for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text)
        for name, command in ({"`fillit`": [script("fillit")]} | peers).items():
            times, outputs = zip(*(run([*command, file]) for file in files), strict=True)
            others = sum(
                got not in (None, ours) for got, ours in zip(outputs, squares, strict=True)
            )
            print_row(f"{name}, a process each", f"{sum(times):.2f}", outputs.count(None), others)


def report(peers: dict[str, list[str]], quick: bool) -> None:
    report_solving(quick)
    print()
    report_start_up()
    print()
    report_peers(peers, quick)


if __name__ == "__main__":
    report({}, quick=False)
