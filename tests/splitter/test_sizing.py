"""A chunk's output fits what can be sent, or the parent would play it while the workers wait."""

from tests.commands import tetrisbatch
from tetrisbatch._merger import Tally
from tetrisbatch._output.heights import heights_format
from tetrisbatch._splitter.chunks import Input
from tetrisbatch._splitter.sizing import MOST, Sizing
from tetrisbatch._tools.generate import generate
from tetrisbatch._workers.results import Result
from tetrisbatch._workers.runners.packets import MOST_SENT


def test_a_chunk_of_short_games_can_send_its_heights():
    text = b"".join(generate("short", 100_000, 1))
    ratio = len(tetrisbatch("run", stdin=text).stdout) / len(text)
    tally = Tally(heights_format().output_ratio)
    sizing = Sizing(None, 2, None, tally.output_ratio)
    assert 1 << 24 < sizing.file_chunk(1 << 40, 1 << 40) < MOST

    tally.add(Result(Input(0, "long games", 1), position=1 << 30))
    assert sizing.file_chunk(1 << 40, 1 << 40) == MOST < MOST_SENT / ratio

    tally.add(Result(Input(1, "blank lines", 1), position=1 << 30, output_size=1 << 31))
    assert 2 * sizing.file_chunk(1 << 40, 1 << 40) < MOST_SENT
