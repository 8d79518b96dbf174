import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.input.tables.reading import read
from tetrisbatch import InputError, height
from tetrisbatch._input.tables.columns import Columns
from tetrisbatch._input.tables.csv_rows import CsvReader

UNCLOSED = "a quote is not closed"


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_as_spreadsheets_save_it(tmp_path, delimiter, line_end, encoding):
    rows = [
        ["Games of March, 2025", "", ""],
        ["", "", ""],
        ["Zoë's\nnote", "moves", "id"],
        ['two\n\n"lines"', "Q0,Q0", "007"],
        [],
        ["", "", ""],
        ["café €", "I0;I4;Q8", "NA"],
    ]
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(rows)
    content = text.getvalue().replace("\n", line_end).encode(encoding)
    found = read(tmp_path, content, keep=["id", "Zoë's\nnote"])
    assert found.rows == [(5, 4, "007", 'two\n\n"lines"'), (10, 1, "NA", "café €")]
    assert found.tally.blank_lines == 0


@pytest.mark.parametrize(
    "cell", ["\"['Q0', 'Q0']\"", '"[Q0, Q0]"', "\"['Q0'\n 'Q0']\"", '"[""Q0"",""Q0""]"', "Q0 Q0"]
)
def test_lists_in_a_cell(tmp_path, cell):
    assert read(tmp_path, f"id,moves\na,{cell}\n").rows == [(2, 4)]


def test_a_row_with_no_moves_is_a_blank_game(tmp_path):
    found = read(tmp_path, "id,moves\na,\n,\nb,[]\n")
    assert (found.rows, found.tally.blank_lines) == ([(2, 0), (4, 0)], 2)


def test_a_stray_quote_in_a_title(tmp_path):
    assert read(tmp_path, '"March\nid,moves\na,Q0\n').rows == [(3, 2)]


def test_one_column_needs_no_quotes(tmp_path):
    assert read(tmp_path, 'moves\nQ0,Q0\n"Q0,Q0"\nQ0;Q0').rows == [(2, 4), (3, 4), (4, 4)]


def test_a_bad_row_hides_no_other(tmp_path):
    text = 'id,moves\na,"Q0,Q0\nb,Q0\nc,"Q0,Q0"\nd,I0,I4\ne\n5" disk,Q0\nf,Q0,\n5" g,"Q0\nh,"Q0'
    assert read(tmp_path, text, keep=["id"]).rows == [
        (2, UNCLOSED, None),
        (3, 2, "b"),
        (4, 4, "c"),
        (5, "this row has 3 cells, and the header has 2", None),
        (6, "this row has 1 cell, and the header has 2", None),
        (7, 2, '5" disk'),
        (8, 2, "f"),
        (9, UNCLOSED, None),
        (10, UNCLOSED, None),
    ]


def test_a_bad_move_is_placed_at_its_line(tmp_path):
    with pytest.raises(InputError, match=r"table:4: X0 is not a move") as raised:
        read(tmp_path, 'id,moves\n"a\nb",Q0\nc,X0\n\nd,Q0\n', keep_going=False, keep=["id"])
    assert not raised.value.may_be_title


def test_a_long_cell_after_skipped_lines(tmp_path):
    text = "moves\nid,moves\na," + "Q0 " * 1_600_000 + '\n"b\n",Q0\n'
    assert read(tmp_path, text, sizes=[1 << 20], skip_lines=1).rows == [(3, 3_200_000), (4, 2)]


@pytest.mark.parametrize("text", ["", "\n\n", "\ufeff", "id,moves", "id,moves\n"])
def test_no_rows(tmp_path, text):
    assert read(tmp_path, text).rows == []
    assert read(tmp_path, gzip.compress(text.encode())).rows == []


@pytest.mark.parametrize(
    ("text", "keep", "message"),
    [
        ("A, B;;\n;;\nid;game;n\ng1;Q0,Q1,Q2,Q3;1\n", [], "'moves': .* are 'id', 'game', 'n'$"),
        ("id,Moves\n", [], "'moves': the columns are 'id', 'Moves'$"),
        ("id,moves\n", ["who"], ":1: there is no column 'who': the columns are 'id', 'moves'$"),
        ("ELF\0\0\1", [], "neither text nor Parquet"),
        ("moves,moves\nQ0,Q0\n", [], "several columns are named 'moves'"),
    ],
)
def test_wrong_columns(tmp_path, text, keep, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, keep=keep, keep_going=False)


NOTES = st.text('a,"\n é', max_size=6)


@settings(max_examples=60)
@given(st.lists(st.tuples(NOTES, st.sampled_from(["Q0", "Q0,Q0", "I0,I4,Q8"]), NOTES), max_size=8))
def test_any_sound_table_is_read_as_written(tmp_path_factory, rows):
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(["a", "moves", "b"])
    expected = []
    for a, game, b in rows:
        expected.append((text.getvalue().count("\n") + 1, height(game), a, b))
        writer.writerow([a, game, b])
    assert read(tmp_path_factory.getbasetemp(), text.getvalue(), keep=["a", "b"]).rows == expected


@settings(max_examples=100)
@given(st.lists(st.sampled_from(['"', '"', ",", "\n", "\n", "Q0", "a,Q0\n", '"a",', " ", "\0"])))
def test_where_a_table_is_cut_changes_nothing(tmp_path_factory, pieces):
    read(tmp_path_factory.getbasetemp(), "id,moves\n" + "".join(pieces), keep=["id", "moves"])


def test_pyarrow_reads_plain_rows():
    reader = CsvReader(Columns("moves"), ("id", "moves"), ",")
    assert reader._read_at_once(b'a,"Q0,Q1"\nb,Q2\n').moves == b"Q0,Q1\nQ2\n"
