"""Cuts a stream into chunks as it arrives."""

from collections.abc import Callable, Iterator

from tetrisbatch._input.decoding import plain_text_of
from tetrisbatch._input.line_ends import find_line_end
from tetrisbatch._input.sources import Block, CountedBlocks, Lend, Source
from tetrisbatch._input.top import Skipped, Top
from tetrisbatch._splitter.chunks import Input, StreamChunk

LONGEST_HELD = 1 << 21  # So many bytes of an unfinished line may wait for its end.


def split_stream(
    source: Source,
    lend: Lend,
    top: Top,
    size: Callable[[], int],
    input_after: Callable[[Skipped], Input],
) -> Iterator[tuple[StreamChunk, bool]]:
    """Yield each chunk, and whether a worker may play it.

    The chunks' text lies in buffers from `lend`. If it is plain already, it is read straight there.
    `input_after` is told what was skipped at the top, and returns the chunks' `Input`.

    The parent must play two kinds itself:

    - The fragments of a line that is too long to hold, as one engine must see them all.
    - The last block before a read that may wait, even if it is empty. The parent plays a chunk
      only after all earlier ones are answered, so no answer is held back while we wait.
    """
    stored = CountedBlocks(source.blocks_into(lend))
    skipped, games = top.skip(plain_text_of(stored, source))
    input = input_after(skipped)
    unfinished = b""  # This is the start of a line, which waits for its end.
    is_after_fragment = False
    for text in top.checked(games, source, input.first_line):
        block = text if isinstance(text, memoryview) else _moved(text, lend())
        # No step of decoding reads twice without yielding, so we get here before every read.
        may_wait = not source.has_data_waiting()
        start = 0
        for cut in _cuts(block, size()):
            chunk = StreamChunk(input, stored.position, (unfinished, memoryview(block)[start:cut]))
            may_go_to_worker = not (may_wait or is_after_fragment)
            yield chunk, may_go_to_worker
            start, unfinished, is_after_fragment = cut, b"", False
        unfinished += block[start:]
        if len(unfinished) > LONGEST_HELD or (unfinished and is_after_fragment):
            yield StreamChunk(input, stored.position, (unfinished,)), False
            unfinished, is_after_fragment = b"", True
        elif may_wait and start == 0:  # No chunk was cut, so an empty one must serve.
            yield StreamChunk(input, stored.position, ()), False


def _moved(text: Block, buffer: memoryview) -> Block:
    """Put decoded text into a buffer too, if it fits. So pending chunks take no other memory."""
    if len(text) > len(buffer):
        return text
    buffer[: len(text)] = text
    return buffer[: len(text)]


def _cuts(block: Block, size: int) -> Iterator[int]:
    """Yield offsets just after line ends, about `size` apart, up to the block's last.

    That is just one offset, unless `--chunk-size` or a dense output calls for less than a block.
    """
    cut = 0
    while True:
        rest = memoryview(block)[cut:]
        line_end = find_line_end(rest, min(size, len(rest)), last=True)
        line_end = line_end or find_line_end(rest, len(rest))
        if line_end is None:
            return
        cut += line_end.stop
        yield cut
