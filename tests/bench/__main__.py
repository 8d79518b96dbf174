"""`make bench ARGS="…"`: prints Markdown tables. Run it while nothing else is running."""

import argparse
import shlex
import tempfile
from pathlib import Path

from tests.bench import board, cluster, fillit, goban, movements, results, tables, tetris
from tests.bench.measure import Bench
from tetrisbatch._cli.options import parse_size

TABLES = {
    "speed": tetris.speed,
    "forms": tetris.forms,
    "tall": tetris.tall,
    "archives": tetris.archives,
    "results": results.report,
    "tables": tables.report,
    "peers": tetris.peers,
    "cluster": cluster.report,
    "start": tetris.start_up,
    "board": board.report,
    "movements": movements.report,
    "fillit": fillit.report,
    "goban": goban.report,
}


def peer(text):
    name, _, command = text.partition("=")
    if not command:
        raise argparse.ArgumentTypeError("write NAME=COMMAND")
    return name, shlex.split(command)


def main():
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    add = parser.add_argument
    add("tables", nargs="*", metavar="TABLE", help=f"{', '.join(TABLES)}; all by default")
    add("--size", type=parse_size, default=2 * 10**9, help="of the main files (2 GB)")
    add("--runs", type=int, default=5, help="of each command; the median counts")
    add("--quick", action="store_true", help="small inputs and one run, to try it out")
    for option in "--peer", "--fillit-peer":
        add(option, type=peer, action="append", default=[], metavar="NAME=COMMAND")
    add("--release", metavar="PYTHON", help="the interpreter of another install, to compare with")
    add("--chart", type=Path, metavar="FILE", help="draw the speed table as SVG")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(unknown)}")
    if options.quick:
        options.size, options.runs = 10**8, 1
    for name in options.tables or TABLES:
        print(f"\n## {name}\n", flush=True)
        with tempfile.TemporaryDirectory(prefix="tetrisbatch-bench-") as folder:
            TABLES[name](Bench(options, Path(folder)))


if __name__ == "__main__":
    main()
