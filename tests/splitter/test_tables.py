"""Tables give the answers of the plain file, by every route."""

import csv
import gzip
import io
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.commands import execute, script, tetrisbatch
from tests.input.tables.reading import parquet, play
from tests.servers import dask_cluster, http_site

MOVES = "--moves=moves"
CUT = "--workers=2", "--chunk-size=2K"


@pytest.fixture(scope="module", params=["csv", "json", "parquet"])
def table(request, games, tmp_path_factory):
    moves = games.text.decode().splitlines()
    if request.param == "csv":
        writer = csv.writer(text := io.StringIO())
        writer.writerows([["Title", ""], ["note", "moves"], *(["a\nb", game] for game in moves)])
        content, lines = text.getvalue().encode(), range(3, 2 * len(moves) + 3, 2)
    elif request.param == "json":
        content = "".join(f"\n{json.dumps({'moves': game})}\n" for game in moves).encode()
        lines = range(2, 2 * len(moves) + 2, 2)
    else:
        content, lines = parquet({"moves": moves}, row_group_size=50), range(1, len(moves) + 1)
    (path := tmp_path_factory.mktemp("tables") / "table").write_bytes(content)
    (archive := path.with_name("archive")).write_bytes(gzip.compress(content))
    rows = list(zip(lines, map(int, games.output.split()), strict=True))
    return SimpleNamespace(path=path, archive=archive, content=content, rows=rows)


@pytest.fixture(scope="module")
def cluster():
    with dask_cluster() as cluster:
        yield cluster


def assert_every_source_is_read(table, *options):
    with http_site(table.content) as site, http_site(table.content, ranges=False) as stream:
        sources = table.path, table.archive, site.url, stream.url, "-"
        done = tetrisbatch(
            "run", *sources, MOVES, "--columns=line,height", *options, stdin=table.content
        )
    rows = "".join(f"{line},{height}\n" for line, height in table.rows)
    assert (done.returncode, done.stderr, done.stdout) == (0, "", "line,height\n" + rows * 5)


@pytest.mark.parametrize("options", [["--workers=1"], CUT])
def test_every_source(table, options):
    assert_every_source_is_read(table, *options)


def test_on_a_cluster(table, cluster):
    def tasks_done():
        return sum(
            cluster.client.run(lambda dask_worker: dask_worker.state.executed_count).values()
        )

    before = tasks_done()
    assert_every_source_is_read(table, "--scheduler", cluster.address, "--chunk-size=4K")
    assert tasks_done() > before + 4


def test_the_workers_parse(table, replies):
    assert play(str(table.path), workers=2, chunk_size=2000).rows == table.rows
    assert len(replies) > 4


def test_parts(table, games, tmp_path):
    assert tetrisbatch("run", table.path, MOVES, *CUT, "--output-dir", tmp_path).returncode == 0
    assert "".join(part.read_text() for part in sorted(tmp_path.glob("part*"))) == games.output


def test_stats_has_true_lines(table):
    report = json.loads(tetrisbatch("stats", table.path, MOVES, *CUT, "--json").stdout)
    tallest = sorted(table.rows, key=lambda row: -row[1])[:10]
    assert [(game["line"], game["height"]) for game in report["tallest"]] == tallest
    assert (report["games"], report["blank_lines"]) == (len(table.rows), 0)


@pytest.mark.parametrize(
    ("header", "row"), [("id,moves\n", '"a\nb",Q0\n'), ("", '{"moves": "Q0"}\n')]
)
def test_a_pipe_is_answered_row_by_row(header, row):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([script("tetris"), MOVES], text=True, bufsize=1, **pipes) as process:
        process.stdin.write(header)
        for _ in range(2):
            process.stdin.write(row)
            assert process.stdout.readline() == "2\n"


@pytest.mark.parametrize("command", ["run", "stats"])
def test_the_note_on_records_without_the_key(command):
    done = tetrisbatch(command, MOVES, stdin='{"a": 1}\n{"moves": "Q0"}\n{}\n')
    assert (done.returncode, done.stderr) == (
        0,
        "2 records have no key 'moves', and were left out\n",
    )


@pytest.mark.parametrize("command", ["run", "stats"])
def test_moves_with_id_is_wrong_usage(command):
    assert tetrisbatch(command, MOVES, "--id").returncode == 2


def test_without_the_extra():
    program = (
        "import sys; sys.modules['pyarrow'] = None; import tetrisbatch._cli.main as m; m.tetris()"
    )
    done = execute(sys.executable, "-c", program, MOVES)
    message = 'tables need the "tables" extra (pip install ".[tables]" in the checkout)\n'
    assert (done.returncode, done.stderr) == (1, message)


def test_a_plain_run_imports_nothing_for_tables():
    done = execute(sys.executable, "-X", "importtime", script("tetris"), stdin="Q0\n")
    assert done.stdout == "2\n" and "tetrisbatch._pipeline" in done.stderr
    assert not any(name in done.stderr for name in (".tables", "pyarrow", "msgspec"))
