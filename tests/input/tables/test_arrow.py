import polars as pl
import pyarrow as pa
import pytest

from tetrisbatch import InputError, heights, replay
from tetrisbatch._input.tables import arrow

GAMES = ["Q0,Q0", None, "", "I0,I4,Q8", "X0"] * 40
LISTS = [game and game.split(",") if game != "" else [] for game in GAMES]
COLUMNS = {
    "array": pa.array(GAMES),
    "slice": pa.array(["I0", *GAMES])[1:],
    "chunked": pa.chunked_array([GAMES[:7], [], GAMES[7:]], pa.large_string()),
    "dictionary": pa.array(GAMES).dictionary_encode(),
    "lists": pa.array([["I0"], *LISTS])[1:],
    "series": pl.Series(GAMES),
    "categories": pl.Series(GAMES, dtype=pl.Categorical),
    "series of lists": pl.Series(LISTS),
    "series of lists of categories": pl.Series(LISTS, dtype=pl.List(pl.Categorical)),
}


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
@pytest.mark.parametrize("options", [{}, {"skip_lines": 3}, {"workers": 2, "chunk_size": 64}])
def test_a_column_is_read_as_its_list_is_but_at_once(column, options, monkeypatch):
    monkeypatch.delattr(arrow, "lines_of_cells")
    monkeypatch.delattr("tetrisbatch._api.Items")
    found = replay(column, on_error="mark", **options)
    monkeypatch.undo()
    assert found == replay(GAMES, on_error="mark", **options)


def test_a_null_is_a_bad_game():
    with pytest.raises(InputError, match=r"<games>:2: a game is .* not null"):
        replay(pa.array(["Q0", None]))
    assert list(heights(pa.array([["Q0", None], ["Q0"]]), on_error="mark")) == [None, 2]


def test_a_game_is_one_line_as_in_a_list():
    games = ["Q0\n", "Q0\nQ0", None, "I0\r\n"]
    assert list(heights(pa.array(games), on_error="mark")) == [2, None, None, 1]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pa.array([], pa.string()), []),
        (pa.nulls(2), [None, None]),
        (pl.Series([None, None]), [None, None]),
        (pa.array([[], []]), [0, 0]),
        (pa.array([1]), [None]),
        (pl.Series(["Q0"], dtype=pl.Object), [2]),
        (pl.Series([["Q0", "Q0"]], dtype=pl.Array(pl.String, 2)), [4]),
    ],
    ids=range(7),
)
def test_other_types(column, expected):
    assert list(heights(column, on_error="mark")) == expected
