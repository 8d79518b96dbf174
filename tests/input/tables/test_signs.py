import pytest

from tests.input.tables.reading import parquet
from tetrisbatch import InputError, replay
from tetrisbatch._errors import Mistake


def mistake_in(folder, content):
    (folder / "input").write_bytes(content)
    with pytest.raises(InputError) as raised:
        replay(folder / "input")
    return raised.value.mistake


@pytest.mark.parametrize(
    "content",
    [
        b'moves,id\n"Q0,Q1",g1\n',
        b'id,moves,n\ng1,"Q0,Q1",7\n',
        b"March;;\n;;\nn;moves;id\n1;Q0,Q1;a\n",
        b"id,moves\ng1,\"['Q0', 'Q1']\"\n",
        b'id,moves,note\ng1,"Q0,Q1","two\nlines"\n',
        b'\xef\xbb\xbf{"moves": "Q0"}\n',
        parquet({"moves": ["Q0"]}),
    ],
    ids=range(7),
)
def test_a_table_is_refused_as_one(tmp_path, content):
    assert mistake_in(tmp_path, content) is Mistake.TABLE_ROW


@pytest.mark.parametrize(
    "content",
    [b"moves\nQ0,Q1\n", b"id,moves\ng1,I0,I4,Q8\n", b"March, 2025\nQ0,Q1\n", b"X0,Q1\nQ0,Q1\n"],
)
def test_other_bad_lines_are_no_tables(tmp_path, content):
    assert mistake_in(tmp_path, content) is Mistake.NOT_A_MOVE
