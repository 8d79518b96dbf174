import datetime
import gzip

import pyarrow as pa
import pytest

from tests.input.tables.reading import parquet, play, read
from tetrisbatch import InputError

NULL = "a game is a string or a list of moves, not null"


@pytest.mark.parametrize(
    "column",
    [
        pa.array(["Q0,Q0", None, "['I0']", "Q0\nQ0"]),
        pa.array([b"Q0,Q0", None, b"I0", b"Q0,Q0"], pa.large_binary()),
        pa.array(["Q0,Q0", None, "I0", "Q0,Q0"]).dictionary_encode(),
        pa.array([["Q0", "Q0"], None, ["I0"], ["Q0", "Q0"]]),
    ],
    ids=lambda column: str(column.type),
)
@pytest.mark.parametrize("saved", [bytes, gzip.compress])
def test_rows_are_numbered_and_keep_their_types(tmp_path, column, saved):
    days = [datetime.date(2025, 3, day) for day in (1, 2, 3, 4)]
    content = saved(parquet({"day": days, "moves": column}, row_group_size=3))
    rows = read(tmp_path, content, keep=["day"]).rows
    assert rows == list(zip([1, 2, 3, 4], [4, NULL, 1, 4], days, strict=True))
    for skip in 1, 3, 9:
        assert read(tmp_path, content, keep=["day"], skip_lines=skip).rows == rows[skip:]


def test_nested_columns(tmp_path):
    content = parquet({"game": [{"id": 1, "moves": "Q0"}, None]})
    assert read(tmp_path, content, moves="game.moves", keep=["game.id"]).rows == [
        (1, 2, 1),
        (2, NULL, None),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (parquet({"id": [1], "game": ["Q0"]}), "no column 'moves': the columns are 'id', 'game'$"),
        (parquet({"moves": [1]}), "holds int64, and not strings or lists of moves"),
        (parquet({"moves": ["Q0"]})[:-9], "table: the Parquet data is truncated or corrupt"),
        (b"PAR1" + b"\xff" * 20 + parquet({"moves": ["Q0"]})[24:], "truncated or corrupt"),
    ],
    ids=["missing", "numbers", "truncated", "corrupt"],
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, keep_going=False)


def test_a_damaged_index_loses_no_row_in_silence(tmp_path):
    content = parquet({"id": [1, 2, 3], "moves": ["Q0"] * 3}, row_group_size=2, store_schema=False)
    index_start = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
    refused = 0
    for at in range(index_start, len(content)):
        (tmp_path / "table").write_bytes(content[:at] + b"\2" + content[at + 1 :])
        try:
            assert len(play(str(tmp_path / "table"), chunk_size=1, keep_going=False).rows) == 3
        except InputError:
            refused += 1
    assert refused


def test_a_stream_is_copied_to_the_folder_for_large_files(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "missing"))
    with pytest.raises(OSError, match="missing"):
        read(tmp_path, gzip.compress(parquet({"moves": ["Q0"]})), keep_going=False)
