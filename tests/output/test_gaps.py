"""Line numbers that the parent puts in are those that the sink would have written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tetrisbatch._cli import games as commands
from tetrisbatch._engine import borrowed
from tetrisbatch._output.columns import Headings
from tetrisbatch._output.csv import csv_format
from tetrisbatch._output.format import PlayedLines
from tetrisbatch._pipeline import Pipeline
from tetrisbatch._routes.line_numbers import MOST_WORKERS_NUMBERED_LATE
from tetrisbatch._rules.rules import Rules

rows = st.tuples(st.sampled_from([b"\n", b"Q0\n", b"X\n", b"Q0," * 600 + b"\n"]), st.booleans())
columns = st.permutations(["line", "file", "height", "moves"]).map(
    lambda names: tuple(names[: names.index("line") + 1 + len(names[0]) % 2])
)


@given(st.lists(st.lists(rows), max_size=3), columns, st.sampled_from([1, 998, 999_999, 2**40]))
def test_filled_gaps_give_the_same_text(blocks, names, first_line):
    format = csv_format(Headings((), names))
    told, untold = format.new_sink(), format.late_numbers.new_sink()
    filler = format.late_numbers.new_filler()
    with borrowed(Rules()) as engine:
        for _ in range(2):
            line = first_line
            for block in blocks:
                records = engine.play(b"".join(text for text, _ in block))
                is_left_out = bytearray(flag for _, flag in block)
                told.add(PlayedLines(records, "in", line, b"", {}, is_left_out))
                untold.add(PlayedLines(records, "in", 0, b"", {}, is_left_out))
                line += len(block)
            assert filler.filled(untold.take(), first_line) == told.take()


@pytest.mark.parametrize("workers", [2, MOST_WORKERS_NUMBERED_LATE + 1])
def test_a_few_workers_read_a_file_only_once(games, replies, workers):
    options = commands.RunOptions()
    job = options.job(commands.format_for(options, None, "height,line", "-"))
    pipeline = Pipeline([str(games.path)] * 2, job, workers=workers, chunk_size=512)
    pieces = [bytes(output.content) for output in pipeline.run()]
    rows = [f"{height},{line}" for line, height in enumerate(games.output.split(), 1)]
    assert b"".join(pieces).decode().split() == rows * 2
    assert len(replies) == len(pieces) * (1 if workers == 2 else 2)
