"""`--moves` from each kind of table, beside DuckDB merely summing the lengths of that column."""

import sys

import duckdb

from tests.bench.measure import header, row
from tests.bench.tetris import run

WORKERS = 2
KINDS = {"CSV": "csv", "JSON lines": "jsonl", "Parquet": "parquet"}
SUM_OF_LENGTHS = f"""
import sys, duckdb
database = duckdb.connect(config={{"threads": {WORKERS}}})
print(database.execute(f"select sum(length(moves)) from '{{sys.argv[1]}}'").fetchall())
"""


def write_table(games, path):
    """Save the games between two more columns, in the kind that the suffix names."""
    lines = f"read_csv('{games}', header=false, delim='|', columns={{'moves': 'text'}})"
    number = "row_number() over ()"
    rows = f"select 'g' || {number} as id, moves, {number} % 1000 as score from {lines}"
    duckdb.connect().execute(f"set enable_progress_bar = false; copy ({rows}) to '{path}'")


def report(bench):
    games = bench.workload("random", bench.options.size // 2)
    title = f"{games.stat().st_size / 1e6:,.0f} MB of `random`, {WORKERS} workers"
    header(title, "`--moves`, s", "DuckDB, s", "÷ DuckDB", "÷ its CPU time", "MB", "DuckDB's MB")
    for kind, suffix in KINDS.items():
        path = bench.folder / f"table.{suffix}"
        write_table(games, path)
        commands = {
            "plain": run(games, WORKERS),  # Its heights check those of the table.
            "table": run(path, WORKERS, "--moves", "moves"),
            "DuckDB": [sys.executable, "-c", SUM_OF_LENGTHS, path],
        }
        found = bench.race(commands, unchecked=["DuckDB"])
        ours, theirs = found["table"], found["DuckDB"]
        ratios = ours.seconds / theirs.seconds, ours.cpu_seconds / theirs.cpu_seconds
        figures = (f"{figure:.2f}" for figure in (ours.seconds, theirs.seconds, *ratios))
        row(kind, *figures, f"{ours.megabytes:.0f}", f"{theirs.megabytes:.0f}")
        path.unlink()
