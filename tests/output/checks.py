"""What every route must give for the `logs` fixture."""

import csv
import json
import statistics
from collections import Counter

from tests.commands import tetrisbatch

COLUMNS = "file,line,id,height,cleared,moves,error"


def rows_of(text):
    return list(csv.reader(text.splitlines()))


def read_back(path):
    """Return the rows of a table as dicts, read by the library that the file's suffix calls for."""
    if path.suffix == ".parquet":
        import pyarrow.parquet

        return pyarrow.parquet.read_table(path).to_pylist()
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


def assert_table(logs, *route):
    done = tetrisbatch("run", *logs.options, "--columns", COLUMNS, *route, cwd=logs.folder)
    assert rows_of(done.stdout) == [COLUMNS.split(","), *(list(map(str, r)) for r in logs.rows)]
    assert done.returncode == 1 and done.stderr.endswith("24 bad lines marked as error\n")


def assert_parts(logs, folder, *route):
    options = ("run", *logs.options, "--columns", COLUMNS)
    tetrisbatch(*options, "--output-dir", folder, *route, cwd=logs.folder)
    success, *parts = sorted(folder.iterdir())
    headers, bodies = zip(*(part.read_text().split("\n", 1) for part in parts), strict=True)
    assert success.name == "_SUCCESS" and set(headers) == {COLUMNS}
    assert f"{COLUMNS}\n{''.join(bodies)}" == tetrisbatch(*options, cwd=logs.folder).stdout
    return parts


def assert_stats(logs, *route):
    done = tetrisbatch("stats", *logs.options, "--json", "--top=300", *route, cwd=logs.folder)
    games = [row for row in logs.rows if row[5]]
    heights = [game[3] for game in games]
    assert json.loads(done.stdout) == {
        "games": len(games),
        "blank_lines": 12,
        "bad_lines": 24,
        "moves": sum(game[5] for game in games),
        "cleared": sum(game[4] for game in games),
        "height": {
            "min": min(heights),
            "max": max(heights),
            "mean": statistics.mean(heights),
            "median": statistics.median_low(heights),
        },
        "histogram": sorted(map(list, Counter(heights).items())),
        "tallest": [
            dict(zip(["file", "line", "id", "height"], game, strict=False))
            for game in sorted(games, key=lambda game: -game[3])[:300]
        ],
    }


# The logs are small, so only a small chunk size starts workers: on ranges, or on whole files.
ROUTES = [
    ("-w1",),
    ("-w1", "--chunk-size=100"),
    ("-w3", "--chunk-size=700"),
    ("-w2", "--chunk-size=9K"),
]
