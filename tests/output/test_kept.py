"""What each format makes of the columns that `--keep` copies."""

import csv
import datetime
import json
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.commands import tetrisbatch
from tests.output.checks import ROUTES, read_back
from tetrisbatch import InputError, table
from tetrisbatch._engine import Record, Records
from tetrisbatch._output.arrow import arrow_format, table_of
from tetrisbatch._output.columns import chosen_headings
from tetrisbatch._output.format import PlayedLines
from tetrisbatch._output.tables import TABLE_FORMATS


def played(kept, left_out=()):
    records = Records()
    for _ in range(len(kept)):
        records.append(Record._make([2] * len(Record._fields)))
    is_left_out = bytearray(row in left_out for row in range(len(kept)))
    return PlayedLines(records, "log", 1, b"", {}, is_left_out, kept)


def typed(values, type=None):
    return played(pa.record_batch({"a": pa.array(values, type)}))


def json_texts(*texts):
    schema = pa.schema([pa.field("a", pa.string(), metadata={b"json": b"1"})])
    return played(pa.record_batch([pa.array(texts, pa.string())], schema=schema))


@pytest.fixture
def written(tmp_path):
    """Sends each block of lines through a format's two halves, and returns the file."""

    def write_file(name, *blocks, columns=("height",)):
        format = TABLE_FORMATS[name].format(chosen_headings(columns, ["a"], has_names=False))
        path, sink = tmp_path / f"out{format.suffix}", format.new_sink()
        with path.open("wb") as file, format.writer(file.write) as write:
            for lines in blocks:
                sink.add(lines)
                write(sink.take())
        return path

    return write_file


def kept_in(path):
    return [row["a"] for row in read_back(path)]


@pytest.mark.parametrize("format", TABLE_FORMATS)
def test_text_stays_beside_its_game(written, format):
    texts = ["007", "left out", "a, b", "two\nlines", '"Zoë"', "-1.5e3", "%s", ""]
    lines = played(pa.record_batch({"a": texts}), left_out=[1])
    rows = read_back(written(format, lines, columns=["line"]))
    assert [row["a"] for row in rows] == texts[:1] + texts[2:]
    assert [int(row["line"]) for row in rows] == [1, 3, 4, 5, 6, 7, 8]


def test_rows_of_any_type_can_be_left_out():
    kept = pa.record_batch({"a": pa.array(["x", "y", "z"], pa.string_view())})
    format = arrow_format(headings := chosen_headings(None, ["a"], has_names=False))
    sink = format.new_sink()
    sink.add(played(kept, left_out=[1]))
    assert table_of(headings, [sink.take()])["a"].to_pylist() == ["x", "z"]


def test_the_formula_guard_is_for_csv_alone(written):
    texts = ["=1+1", "a\n@b", "\x1b[2J"]
    assert kept_in(written("csv", typed(texts))) == ["'=1+1", "a\n'@b", "\\x1b[2J"]
    assert kept_in(written("jsonl", typed(texts))) == texts
    assert kept_in(written("parquet", typed(texts))) == texts


def test_json_values_in_text(written):
    lines = json_texts("1.50", '"a\\"b"', '{"b": [1]}', "null", None, '"\\ud800"')
    assert kept_in(written("csv", lines)) == ["1.50", 'a"b', '{"b": [1]}', "", "", "\\ud800"]
    assert written("jsonl", lines).read_text().startswith('{"a":1.50,"height":2}\n')
    assert kept_in(written("jsonl", lines)) == [1.5, 'a"b', {"b": [1]}, None, None, "\ud800"]


@pytest.mark.parametrize(
    ("early", "late", "type", "values"),
    [
        ("1", "null", "int64", [1, None]),
        (None, "true", "bool", [None, True]),
        ("1", "2.5", "double", [1, 2.5]),
        ("1.50", '"x"', "string", ["1.50", "x"]),
        ("1", "true", "string", ["1", "true"]),
        ("1", "9" * 20, "string", ["1", "9" * 20]),
        ("0.5", "9007199254740993", "string", ["0.5", "9007199254740993"]),
        ("1", "1e999", "string", ["1", "1e999"]),
        ('"007"', "[1]", "string", ["007", "[1]"]),
        (None, "null", "string", [None, None]),
    ],
)
def test_json_values_in_parquet_however_they_are_cut(written, early, late, type, values):
    for blocks in [json_texts(early, late)], [json_texts(early), json_texts(late)]:
        column = pq.read_table(written("parquet", *blocks))["a"]
        assert (str(column.type), column.to_pylist()) == (type, values)


@pytest.mark.parametrize(
    ("value", "type", "as_json", "as_csv"),
    [
        (-7, pa.int8(), -7, "-7"),
        (0.1, pa.float32(), 0.1, "0.1"),
        (float("inf"), pa.float64(), None, "inf"),
        (Decimal("-1.50"), pa.decimal128(5, 2), -1.5, "-1.50"),
        (True, pa.bool_(), True, "true"),
        (datetime.date(2024, 3, 1), pa.date32(), "2024-03-01", "2024-03-01"),
        (1, pa.timestamp("ns"), *["1970-01-01 00:00:00.000000001"] * 2),
        (b"\xff", pa.binary(), "/w==", "/w=="),
        ("=x", pa.dictionary(pa.int32(), pa.string()), "=x", "'=x"),
        (["Q0", "I0"], pa.list_(pa.string()), ["Q0", "I0"], '["Q0","I0"]'),
        ({"b": 1}, pa.struct({"b": pa.int64()}), {"b": 1}, '{"b":1}'),
    ],
)
def test_the_types_of_parquet(written, value, type, as_json, as_csv):
    lines = typed([value, None], type)
    assert kept_in(written("jsonl", lines)) == [as_json, None]
    assert kept_in(written("csv", lines)) == [as_csv, ""]
    assert pq.read_table(written("parquet", lines))["a"].chunk(0).equals(lines.kept["a"])


def test_types_that_differ_between_inputs(written):
    assert kept_in(written("parquet", typed([1], pa.int8()), typed([2**40]))) == [1, 2**40]
    assert kept_in(written("parquet", typed([1]), typed(["007"]))) == ["1", "007"]
    assert kept_in(written("parquet", typed([None]), json_texts("1"), typed([2]))) == [None, 1, 2]
    assert kept_in(written("parquet", typed([2**53 + 1]), typed([0.5]))) == [str(2**53 + 1), "0.5"]


def test_a_value_that_python_cannot_hold_is_a_clear_error(written):
    with pytest.raises(InputError, match="the kept column 'a' cannot be written as text"):
        written("jsonl", typed([2**30], pa.date32()))


def test_a_name_that_is_among_ours_gets_a_prefix():
    headings = chosen_headings(["height"], ["height", "input_height", "line"], has_names=False)
    assert headings.all == ("input_input_height", "input_height", "line", "height")


ROWS = [
    {"id": f"{n:03}", "height": n, "note": f"a, b\nc{n}", "moves": ["Q0", "I0,I4", "Q9"][n % 3]}
    for n in range(300)
]
HEIGHTS = [2, 1, None] * 100


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """A folder that has ROWS in each kind of table."""
    folder = tmp_path_factory.mktemp("tables")
    with (folder / "log.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ROWS[0])
        writer.writeheader()
        writer.writerows(ROWS)
    lines = ['{"event": "start"}', *map(json.dumps, ROWS)]
    (folder / "log.jsonl").write_text("\n".join(lines))
    pq.write_table(pa.Table.from_pylist(ROWS), folder / "log.parquet", row_group_size=70)
    return folder


@pytest.mark.parametrize("route", [ROUTES[0], ROUTES[2]])
@pytest.mark.parametrize("format", TABLE_FORMATS)
@pytest.mark.parametrize("kind", TABLE_FORMATS)
def test_keep_from_each_kind_of_table_to_each(inputs, tmp_path, kind, format, route):
    options = ("--moves=moves", "--keep=note,id,height", "--on-error=mark", *route)
    path = tmp_path / f"out.{format}"
    done = tetrisbatch("run", inputs / f"log.{kind}", *options, "-o", path)
    assert "100 bad lines" in done.stderr and "Traceback" not in done.stderr
    rows = read_back(path)
    assert list(rows[0]) == ["note", "id", "input_height", "height"]
    number = str if "csv" in (kind, format) else int
    heights = ["2", "1", ""] * 100 if format == "csv" else HEIGHTS
    assert [list(row.values()) for row in rows] == [
        [row["note"], row["id"], number(row["height"]), height]
        for row, height in zip(ROWS, heights, strict=True)
    ]


@pytest.mark.parametrize("kind", TABLE_FORMATS)
def test_table_and_parts_hold_the_same(inputs, tmp_path, kind):
    path = inputs / f"log.{kind}"
    options = ("--moves=moves", "--keep=id,height", "--on-error=mark", "--format=parquet")
    tetrisbatch("run", path, *options, "--output-dir", tmp_path, *ROUTES[2])
    found = table(path, moves="moves", keep=["id", "height"], on_error="mark")
    assert found["height"].to_pylist() == HEIGHTS and found.equals(pq.read_table(tmp_path))
    with path.open("rb") as file:
        assert table(file, moves="moves", keep="id,height", on_error="mark").equals(found)


def test_keep_from_a_pipe_up_to_a_bad_line():
    done = tetrisbatch("run", "--moves=m", "--keep=id", stdin="m,id\nQ0,a\nQ9,b\nQ0,c\n")
    assert (done.returncode, done.stdout) == (1, "id,height\na,2\n")


@pytest.mark.parametrize("options", [["--keep=id"], ["--moves=m", "--keep=id,id"]])
def test_wrong_uses_of_keep(options):
    done = tetrisbatch("run", *options)
    assert (done.returncode, done.stdout) == (2, "") and "--keep" in done.stderr


def test_moves_names_a_column_of_a_file_alone():
    with pytest.raises(TypeError, match="the source is a file"):
        table(pa.Table.from_pylist(ROWS), moves="moves")


@pytest.mark.parametrize("type", [pa.string(), pa.large_string(), pa.binary(), pa.large_binary()])
def test_json_strings_are_decoded_whatever_type_another_input_has(tmp_path, type):
    (tmp_path / "a").write_text(json.dumps({"id": "Zoë", "moves": "Q0"}))
    pq.write_table(pa.table({"id": pa.array(["p"], type), "moves": ["Q0"]}), tmp_path / "b")
    found = table(tmp_path, moves="moves", keep="id")["id"]
    assert found.cast(pa.string()).to_pylist() == ["Zoë", "p"]
