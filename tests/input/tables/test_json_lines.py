import pytest

from tests.input.tables.reading import read
from tetrisbatch import InputError
from tetrisbatch._input.tables.columns import Columns
from tetrisbatch._input.tables.json_lines import JsonReader


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_strings_lists_and_records_that_are_no_games(tmp_path, encoding):
    text = """{"who": "Zoë", "moves": "Q0,Q0"}

{"event": "start"}
{"moves": ["Q0", "Q0"], "who": 12345678901234567890123}
{"moves": "['Q0',\\n'Q0']", "who": {"a": [1.50]}}
{"moves": [], "who": null}
{"moves": "Q0"}"""
    found = read(tmp_path, text.encode(encoding), keep=["who"])
    assert found.rows == [
        (1, 4, '"Zoë"'),
        (4, 4, "12345678901234567890123"),
        (5, 4, '{"a": [1.50]}'),
        (6, 0, "null"),
        (7, 2, None),
    ]
    assert found.schema.field("who").metadata == {b"json": b"1"}
    assert (found.tally.keys.gameless_records, found.tally.blank_lines) == (1, 1)
    assert read(tmp_path, text.encode(encoding)).rows == [row[:2] for row in found.rows]


def test_nested_keys(tmp_path):
    text = '{"a": {"b": "Q0"}}\n{"a.b": "I0"}\n{"a": null}\n{"a": {"c": 1}}\n'
    found = read(tmp_path, text, moves="a.b")
    assert (found.rows, found.tally.keys.gameless_records) == ([(1, 2), (2, 1)], 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"moves": null}', "a game is a string or a list of moves, not null"),
        ('{"moves": 7}', "a game is a string or a list of moves, not 7"),
        ('{"moves": ["Q0", null]}', "a move is a string, not null"),
        ('{"moves": "Q0', "this line is not sound JSON"),
        ('{"moves": "Q0"}{"moves": "Q0"}', "this line is not sound JSON"),
        ('{"moves": ' + "[" * 100_000, "this line is not sound JSON"),
        ('ves": "Q0"}', "this line is not sound JSON"),
        ("7", "this line is not a JSON object"),
    ],
    ids=range(8),
)
def test_a_bad_line_hides_no_other(tmp_path, line, cause):
    rows = read(tmp_path, f'{line}\n{{"moves": "Q0"}}\n' * 2, sizes=[40]).rows
    assert rows[1::2] == [(2, 2), (4, 2)]
    assert [(number, text[: len(cause)]) for number, text in rows[::2]] == [(1, cause), (3, cause)]


@pytest.mark.parametrize("options", [{"moves": "x"}, {"moves": "game.moves", "keep": ["x"]}])
def test_a_key_that_no_record_has(tmp_path, options):
    with pytest.raises(InputError, match=r"no column 'x': the columns are 'id', 'game\.moves'$"):
        read(tmp_path, '{"id": 1}\n{"game": {"moves": "Q0"}}\n', **options, keep_going=False)


@pytest.mark.parametrize("text", ['[{"moves": "Q0"}]', '[\n {\n  "moves": "Q0"\n }\n]'])
def test_a_json_array_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="not one record on each line"):
        read(tmp_path, text, keep_going=False)


def test_plain_records_are_read_at_once():
    reader = JsonReader(Columns("a.b"), "log")
    assert reader._read_at_once([b'{"a": {"b": "Q0"}, "c": 1}']).moves == b"Q0\n"
