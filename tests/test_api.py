"""`heights` and `replay` on lists, open files and paths."""

import gzip
import io
import itertools

import numpy
import pandas
import pytest

from tests.plain import plain_record
from tetrisbatch import InputError, Rules, height, heights, replay

GAMES = ["I0,I4,Q8", "", "T1,Z3,I4\r\n"]


@pytest.mark.parametrize(
    "make",
    [
        list,
        iter,
        pandas.Series,
        numpy.array,
        lambda games: [game.encode() for game in games],
        lambda games: io.StringIO("\n".join(games)),
        lambda games: io.BytesIO(gzip.compress("\n".join(games).encode())),
    ],
)
def test_sources(make):
    assert list(heights(make(GAMES))) == [1, 0, 4]
    columns = {name: list(column) for name, column in replay(make(GAMES), skip_blank=True).items()}
    assert columns == {"height": [1, 4], "cleared": [1, 0], "moves": [3, 3]}


@pytest.mark.parametrize("workers", [1, 2])
def test_many_games(games, workers):
    lines = games.text.decode().split()
    for source, times in (games.path, 1), (lines * 20, 20):
        found = replay(source, workers=workers, chunk_size=4096)
        assert list(zip(*found.values(), strict=True)) == list(map(plain_record, lines)) * times


def test_an_endless_iterable_is_played_lazily():
    assert list(itertools.islice(heights(itertools.repeat("Q0")), 3)) == [2, 2, 2]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("Q9", "1: Q9 sticks out"),
        ("BZh91AY&SY", "1: BZh91AY&SY is not a move"),
        ("Q0\nQ0", " this is several lines"),
        (float("nan"), " a game is a str, not nan"),
    ],
)
@pytest.mark.parametrize("before", [0, 4])
def test_a_bad_game(bad, cause, before):
    games, found = ["Q0"] * before + [bad, "I0"], []
    assert list(heights(games, on_error="mark")) == [2] * before + [None, 1]
    assert [column[before] for column in replay(games, on_error="mark").values()] == [-1] * 3
    with pytest.raises(InputError, match=f"^<games>:{before + 1}:{cause}"):
        found.extend(heights(games))
    assert found == [2] * before


@pytest.mark.parametrize("games", [GAMES, []])
def test_numpy_and_pandas_read_the_arrays(games):
    columns = replay(games)
    assert list(pandas.DataFrame(columns).dtypes) == ["int64"] * 3
    numpy.asarray(columns["moves"])[:] = 7
    assert list(columns["moves"]) == [7] * len(games)


def test_arguments_are_checked_at_the_call():
    assert list(heights(["Q0"], workers=numpy.int64(2), rules=Rules(width=4))) == [2]
    for call in height, heights, replay:
        with pytest.raises(TypeError, match="Rules"):
            call("Q0", rules="x.toml")
    with pytest.raises(TypeError):
        heights(7)
    with pytest.raises(ValueError, match="on_error"):
        heights([], on_error="skip")
    with pytest.raises(TypeError, match="executor"):
        heights([], executor="tcp://host:8786")


def test_a_missing_file_is_met_at_the_first_height():
    found = heights("missing")
    with pytest.raises(FileNotFoundError):
        next(found)


def test_the_games_before_an_iterable_fails_are_answered():
    def games():
        yield from ["Q0"] * 6
        raise RuntimeError

    found = []
    with pytest.raises(RuntimeError):
        found.extend(heights(games()))
    assert found == [2] * 6


def test_a_lone_surrogate_in_a_text_file_is_a_bad_game():
    assert list(heights(io.StringIO("Q0\n\ud800\nI0"), on_error="mark")) == [2, None, 1]


def test_skipped_items_may_be_anything():
    assert list(heights([None, "a\nb", "Q0"], skip_lines=2)) == [2]
