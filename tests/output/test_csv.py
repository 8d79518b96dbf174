"""`run --columns` and `--id`."""

import pytest

from tests.commands import tetrisbatch
from tests.output.checks import COLUMNS, ROUTES, assert_table, rows_of
from tests.plain import plain_peak


@pytest.mark.parametrize("route", ROUTES)
def test_every_column_on_every_route(logs, route):
    assert_table(logs, *route)


@pytest.mark.parametrize("workers", ["-w1", "-w2"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_numbers_from_a_pipe(workers, line_end):
    long_line = "I0,I4,Q8,I0,I4," * 200_000
    text = line_end.join(["Q0", ""] * 3000 + [long_line] + ["I0"] * 3000)
    options = ("--columns=line,moves", "--skip-blank", "--chunk-size=4K", workers)
    expected = [f"{n},1" for n in range(1, 6000, 2)] + ["6001,1000000"]
    expected += [f"{n},1" for n in range(6002, 9002)]
    assert tetrisbatch("run", *options, stdin=text).stdout.split() == ["line,moves", *expected]


@pytest.mark.parametrize("columns", ["", "height,", "tall", "line,line", "id"])
def test_wrong_columns(columns):
    done = tetrisbatch("run", "--columns", columns)
    assert (done.returncode, done.stdout) == (2, "") and "--columns" in done.stderr


def test_the_peak_is_the_height_before_rows_clear():
    done = tetrisbatch("run", "--columns=height,peak", "--on-error=mark", stdin="I0,I4,Q8\n\nQ9")
    assert done.stdout.split() == ["height,peak", "1,2", "0,0", ","]


@pytest.mark.parametrize("route", ROUTES)
def test_peaks_on_every_route(games, route):
    done = tetrisbatch("run", games.path, "--columns=peak", *route)
    peaks = map(plain_peak, games.text.decode().splitlines())
    assert done.stdout.split() == ["peak", *map(str, peaks)]


def test_a_lone_empty_cell_is_still_a_row():
    done = tetrisbatch("run", "--columns=height", "--on-error=mark", stdin="Q0\nQ9\nI0")
    assert rows_of(done.stdout) == [["height"], ["2"], [""], ["1"]]


def test_pandas_and_duckdb_need_no_options(tmp_path):
    import duckdb
    import pandas

    text = "g,Q0\n" * 30_000 + '"a, ""b""",X0\n'  # the first comma and cause come late
    options = ("--id", "--on-error=mark", "--columns", COLUMNS, "-o", path := tmp_path / "out.csv")
    tetrisbatch("run", *options, stdin=text)
    table = duckdb.read_csv(str(path))
    assert " ".join(map(str, table.types)) == "VARCHAR BIGINT VARCHAR BIGINT BIGINT BIGINT VARCHAR"
    first, *_, last = table.fetchall()
    assert first == ("<stdin>", 1, "g", 2, 0, 1, None)
    assert last[1:4] == (30_001, 'a, "b"', None) and last[6].endswith("Q, Z, S, T, I, L, J")
    frame = pandas.read_csv(path)
    assert (frame.height.sum(), frame.error.count(), frame.line.dtype) == (60_000, 1, "int64")


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ('"@SUM(1,2)"', '"\'@SUM(1,2)"'),
        (" -1+1", "' -1+1"),
        ('"x;=1+1;"', "x;'=1+1;"),
        ('"x\t @a"', "x\t' @a"),
        ("-17", "-17"),
        ("+4915", "+4915"),
        ("-1.5", "-1.5"),
        ("\x1b[2J\x9b", "\\x1b[2J\\x9b"),
    ],
)
def test_a_name_stays_text(name, cell):
    assert tetrisbatch("run", "--id", stdin=f"{name},Q0").stdout == f"id,height\n{cell},2\n"


@pytest.mark.parametrize("name", [b"\x97\\\x91I", b"Zo\xeb", b"=\xeb"])
def test_a_name_that_is_not_utf8_keeps_its_bytes(tmp_path, name):
    tetrisbatch("run", "--id", "-o", path := tmp_path / "out", stdin=name + b",Q0")
    assert path.read_bytes().replace(b"'", b"") == b"id,height\n" + name + b",2\n"


def test_late_names_are_read_back_right(tmp_path):
    import duckdb
    import pandas

    names = ["a;b", "a\tb", '5" well', "-17"]
    text = "g,Q0\n" * 30_000 + "".join('"{}",Q0\n'.format(n.replace('"', '""')) for n in names)
    tetrisbatch("run", "--id", "-o", path := tmp_path / "out.csv", stdin=text)
    assert [name for name, _ in duckdb.read_csv(str(path)).fetchall()[-4:]] == names
    assert list(pandas.read_csv(path).id[-4:]) == names


def test_the_longest_cells_fit():
    names = ["\x01" * 4000, "=;" * 2000, '"",' * 1300]
    text = "".join(f'"{name}",X\n' for name in names * 40)
    done = tetrisbatch("run", "--id", "--on-error=mark", "--columns=id,error", stdin=text)
    lengths = [len(name) for name, _ in rows_of(done.stdout)[1:]]
    assert lengths == [16_000, 6000, 2600] * 40
