"""A tall stack and a long line are kept in the same directory."""

import tempfile
from unittest.mock import patch

import pytest

from tests.engine.driving import spilling
from tetrisbatch import Rules
from tetrisbatch._engine import borrowed
from tetrisbatch._engine.movements.moving_engine import MOST_HELD


def play_a_tall_stack():
    engine = spilling()
    try:
        engine.play(b"Q0," * 100)
    finally:
        engine.reset()


def play_a_long_line():
    with borrowed(Rules(movements={"s": "slide"})) as engine:
        engine.play(b" " * 2 * MOST_HELD)


@pytest.mark.parametrize("play", [play_a_tall_stack, play_a_long_line])
def test_the_directory_is_var_tmp_unless_tmpdir_is_set(play, monkeypatch, tmp_path):
    with patch.object(tempfile, "TemporaryFile", wraps=tempfile.TemporaryFile) as make_file:
        monkeypatch.delenv("TMPDIR", raising=False)
        play()
        assert make_file.call_args.kwargs["dir"] == "/var/tmp"
        monkeypatch.setenv("TMPDIR", str(tmp_path))
        play()
        assert make_file.call_args.kwargs["dir"] == str(tmp_path)


@pytest.mark.parametrize(
    ("play", "what"), [(play_a_tall_stack, "a tall stack"), (play_a_long_line, "a long line")]
)
def test_an_error_names_the_directory(play, what, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    with pytest.raises(OSError, match=rf"cannot keep {what} here.*TMPDIR") as caught:
        play()
    assert caught.value.filename == str(tmp_path / "absent")
