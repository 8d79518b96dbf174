"""`run --format`, the names that imply it, and `tetrisbatch.table`."""

import gzip
import json
import os
import pty
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.commands import DATA, execute, script, tetrisbatch
from tests.output.checks import COLUMNS, ROUTES, read_back
from tetrisbatch import InputError, table

TYPED = ["jsonl", "parquet"]


def expected_rows(logs):
    values = ([None if cell == "" else cell for cell in row] for row in logs.rows)
    return [dict(zip(COLUMNS.split(","), row, strict=True)) for row in values]


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("format", TYPED)
def test_every_column_on_every_route(logs, tmp_path, format, route):
    path = tmp_path / f"out.{format}"
    tetrisbatch("run", *logs.options, "--columns", COLUMNS, "-o", path, *route, cwd=logs.folder)
    assert read_back(path) == expected_rows(logs)


@pytest.mark.parametrize("format", TYPED)
def test_each_part_is_a_whole_file(logs, tmp_path, format):
    options = ("--columns", COLUMNS, "--format", format, "--output-dir", tmp_path, *ROUTES[2])
    tetrisbatch("run", *logs.options, *options, cwd=logs.folder)
    parts = sorted(tmp_path.glob("part-*"))
    assert len(parts) > 1 and {part.suffix for part in parts} == {f".{format}"}
    assert [row for part in parts for row in read_back(part)] == expected_rows(logs)


def test_parquet_without_rows_has_its_columns(tmp_path):
    tetrisbatch("run", "--id", "-o", tmp_path / "a.parquet")
    tetrisbatch("run", "--id", "--output-dir", tmp_path / "b.parquet")
    for path in tmp_path / "a.parquet", tmp_path / "b.parquet" / "part-00000000.parquet":
        assert pq.read_schema(path) == pa.schema({"id": pa.string(), "height": pa.int64()})


@pytest.mark.parametrize(
    ("options", "output"),
    [
        (["--format=csv"], "height\n2\n"),
        (["--format=jsonl"], '{"height":2}\n'),
        (["--format=jsonl", "--skip-lines=0"], '{"height":2}\n'),  # This one is read by typer.
    ],
)
def test_height_is_the_default_column(options, output):
    assert tetrisbatch("run", *options, stdin="Q0").stdout == output


@pytest.mark.parametrize("through_typer", [[], ["--skip-lines=0"]])
def test_the_name_implies_the_format(tmp_path, through_typer):
    for name in "a.csv", "a.JSONL.gz":
        tetrisbatch("run", "-o", tmp_path / name, *through_typer, stdin="Q0")
    assert (tmp_path / "a.csv").read_text() == "2\n"
    assert gzip.decompress((tmp_path / "a.JSONL.gz").read_bytes()) == b'{"height":2}\n'


def test_an_unknown_format_lists_those_there_are():
    done = tetrisbatch("run", "--format=xlsx")
    assert done.returncode == 2 and "--format" in done.stderr and "parquet" in done.stderr


@pytest.mark.parametrize("format", TYPED)
def test_names_stay_as_they_are(tmp_path, format):
    names = ["=1+1", "007", "%s", "a\\b", "\x1b[2J\x9b\u2028", "Zoë", ""]
    text = "".join(f"{name},Q0\n" for name in names).encode() + b"Zo\xeb,Q0\n"
    tetrisbatch("run", "--id", "-o", path := tmp_path / f"out.{format}", stdin=text)
    assert [row["id"] for row in read_back(path)] == [*names, "Zo\\xeb"]


def test_json_has_no_raw_control_character():
    done = tetrisbatch("run", "--id", "--format=jsonl", stdin="\x1b\x9b\u2028,Q0")
    assert done.stdout == '{"id":"\\u001b\\u009b\\u2028","height":2}\n'


def test_the_rows_before_a_bad_line_are_written():
    done = tetrisbatch("run", "--format=jsonl", "--columns=height,error", stdin="Q0\nQ9\nI0")
    assert (done.returncode, json.loads(done.stdout)) == (1, {"height": 2, "error": None})


def test_a_failed_run_leaves_no_parquet(tmp_path):
    done = tetrisbatch("run", "-o", tmp_path / "a.parquet", stdin="Q0\nQ9")
    assert (done.returncode, done.stderr.count("\n"), os.listdir(tmp_path)) == (1, 1, [])


def test_parquet_goes_to_a_pipe_but_not_to_a_terminal():
    command = [script("tetrisbatch"), "run", "--format=parquet"]
    piped = subprocess.run(command, input=b"Q0", capture_output=True).stdout
    assert pq.read_table(pa.BufferReader(piped)).to_pydict() == {"height": [2]}
    ours, theirs = pty.openpty()
    with open(ours), open(theirs, "w") as terminal:
        done = subprocess.run(command, input=b"Q0", stdout=terminal, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"add -o FILE.parquet" in done.stderr


def test_parquet_is_written_in_row_groups(big, tmp_path):
    tetrisbatch("run", big, "-w2", "--columns=line,height", "-o", path := tmp_path / "a.parquet")
    file = pq.ParquetFile(path)
    assert file.num_row_groups > 1
    assert file.read()["line"].to_pylist() == list(range(1, big.read_bytes().count(b"\n") + 1))


def without_the_extra(*arguments):
    hide = "import sys; sys.modules['pyarrow'] = sys.modules['msgspec'] = None"
    program = f"{hide}; from tetrisbatch._cli import main; main.tetrisbatch()"
    return execute(sys.executable, "-c", program, "run", *arguments, stdin="g,Q0")


def test_only_parquet_needs_the_extra():
    assert without_the_extra("--id", "--format=csv").stdout == "id,height\ng,2\n"
    assert without_the_extra("--id", "--format=jsonl").stdout == '{"id":"g","height":2}\n'
    done = without_the_extra("--id", "--format=parquet")
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and 'pip install ".[tables]"' in line


@pytest.mark.parametrize(
    ("command", "offer"),
    [
        ("run -o a.xlsx", ".txt"),
        ("run -o a.json", "jsonl"),
        ("run --columns line -o a.xlsx", ".csv"),
        ("run --id -o a.tsv", ".csv"),
        ("run --format csv -o a.parquet", ".csv"),
        ("run --format jsonl -o a.CSV.gz", ".jsonl"),
        ("run --format parquet -o a.txt", ".parquet"),
        ("run --format csv --output-dir a.parquet/", ".csv"),
        ("stats -o a.xlsx", ".txt"),
        ("stats -o a.json", "--json"),
        ("stats --json -o a.csv", ".json"),
        ("show Q0 --svg a.png", ".svg"),
        ("captures -o a.parquet", ".csv"),
        ("generate --size 1K -o a.zip", ".txt"),
        ("generate --kind fillit --pieces 2 -o a.tar.gz", ".txt"),
    ],
)
def test_no_format_goes_under_the_name_of_another(tmp_path, command, offer):
    done = tetrisbatch(*command.split(), cwd=tmp_path)
    [line] = done.stderr.splitlines()
    assert (done.returncode, os.listdir(tmp_path)) == (1, [])
    assert offer in line.partition("end the name in")[2]


@pytest.mark.parametrize("name", ["out", "a.out", "a.2024-03-01", "a.log.gz", "b.xlsx/out"])
def test_a_name_that_promises_nothing_is_allowed(tmp_path, name):
    (tmp_path / "b.xlsx").mkdir()
    assert tetrisbatch("run", "--format=jsonl", "-o", name, cwd=tmp_path).returncode == 0
    assert (tmp_path / name).exists()


@pytest.mark.parametrize("workers", [1, 2])
def test_python_gets_what_parquet_holds(games, tmp_path, workers):
    columns = "file,line,height,cleared,moves,error"
    tetrisbatch("run", games.path, "--columns", columns, "-o", path := tmp_path / "a.parquet")
    found = table(games.path, columns=columns.split(","), workers=workers, chunk_size=2000)
    assert found.equals(pq.read_table(path))
    assert found["height"].to_pylist() == list(map(int, games.output.split()))


def test_the_options_of_table():
    found = table(["Q0", "", "Q9"], columns="line, height", skip_blank=True, on_error="mark")
    assert found.to_pydict() == {"line": [1, 3], "height": [2, None]}
    assert table([]).schema == pa.schema({"height": pa.int64()})
    with pytest.raises(InputError, match="sticks out"):
        table(["Q9"])


@pytest.mark.parametrize(
    "options", [{"columns": []}, {"columns": "tall"}, {"columns": "line,Line"}, {"keep": "id"}]
)
def test_wrong_columns_for_table(options):
    with pytest.raises(ValueError, match=r"none of|at least one|twice|needs moves"):
        table(DATA / "input.txt", **options)


def test_parts_of_parquet_in_a_store(games, bucket):
    options = ("-w2", "--chunk-size=8K", "--format=parquet", "--output-dir", "s3://bucket/out")
    assert tetrisbatch("run", games.path, *options, env=bucket.env).stderr == ""
    _, *keys = [each["Key"] for each in bucket.s3.list_objects(Bucket="bucket")["Contents"]]
    parts = [bucket.s3.get_object(Bucket="bucket", Key=key)["Body"].read() for key in keys]
    found = pa.concat_tables(pq.read_table(pa.BufferReader(part)) for part in parts)
    assert found["height"].to_pylist() == list(map(int, games.output.split()))
