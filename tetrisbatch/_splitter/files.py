"""Cuts a plain file into chunks. Of most chunks, only the last page is looked at."""

from collections.abc import Callable, Generator, Iterator

from tetrisbatch._input.decoding import CTRL_Z
from tetrisbatch._input.line_ends import (
    LONGEST_LINE_END,
    count_lines,
    end_of_nth_line,
    find_line_end,
    with_line_feeds,
)
from tetrisbatch._input.sources import FILE_BLOCK, File
from tetrisbatch._splitter.chunks import FileChunk, Segment

LONG_LINE = 1 << 21  # A line is long if it has more bytes than this, and than a chunk.
# The shortest must hold a game's name, and then the moves that the next segment's worker replays
# to guess the top of the stack: see `WARM_UP` in `_engine/segment.py`.
SHORTEST_SEGMENT, LONGEST_SEGMENT = 1 << 18, 1 << 23
_NARROWEST_WINDOW, _WIDEST_WINDOW = 1 << 12, 1 << 22  # So much is mapped to seek a line end.


def range_of_games(file: File, skip_lines: int) -> tuple[int, int]:
    """Return where the games start and end: after the skipped lines, and before a final Ctrl-Z."""
    start, end = file.start, file.size
    if start < end and file.bytes_at(end - 1, end) == CTRL_Z:
        end -= 1
    while skip_lines and start < end:
        goal = min(start + FILE_BLOCK, end)
        line_end = _last_line_end(file, start, goal)
        if line_end is None:
            start = goal
            continue
        text = file.bytes_at(start, line_end.stop)
        lines = count_lines(with_line_feeds([text]))
        if lines >= skip_lines:
            return start + end_of_nth_line(text, skip_lines), end
        skip_lines -= lines
        start = line_end.stop
    return start, end


def split_file(
    file: File, games: FileChunk, chunk_size: Callable[[], int]
) -> Iterator[FileChunk | Segment]:
    """Cut `games`, which is one chunk of all the file's games, into smaller ones.

    Each cut is at the last line end that keeps the chunk within its size. So if there is none,
    we stand at the start of one line that is longer than a chunk, or that runs to the end.
    That line becomes a chunk of its own, or segments if it is also longer than `LONG_LINE`.
    """
    start, end = games.start, games.end
    while start < end:
        size = chunk_size()
        goal = min(start + size, end)
        horizon = min(start + max(size, LONG_LINE), end)  # A line that passes this is long.
        line_end = _last_line_end(file, start, goal) or _first_line_end(file, goal, horizon)
        if line_end or end - start <= LONG_LINE:
            cut = line_end.stop if line_end else end  # The last line may have no line end.
            yield games._replace(start=start, end=cut)
            start = cut
        else:
            start = yield from _split_long_line(file, games._replace(start=start), horizon)


def _split_long_line(file: File, rest: FileChunk, searched: int) -> Generator[Segment, None, int]:
    """Cut the first line of `rest`, which has no end before `searched`. Return the next's start.

    Segments grow as the line goes on, so that little is wasted if the first cannot be joined.
    """
    start = rest.start
    while True:
        size = min(max((start - rest.start) // 2, SHORTEST_SEGMENT), LONGEST_SEGMENT)
        goal = min(start + size, rest.end)
        line_end = _first_line_end(file, max(start, searched), goal)
        if line_end or goal == rest.end:
            end = line_end.start if line_end else goal
            yield Segment(rest.input, rest.file, start, end, rest.start, is_last=True)
            return line_end.stop if line_end else goal
        yield Segment(rest.input, rest.file, start, goal, rest.start, is_last=False)
        start = goal


def _last_line_end(file: File, start: int, end: int) -> range | None:
    """Search backwards, through ever wider windows, as a line end is nearly always close."""
    width = _NARROWEST_WINDOW
    while start < end:
        window_start = max(start, end - width)
        line_end = _search_window(file, window_start, end, last=True)
        if line_end:
            return line_end
        end, width = window_start, min(16 * width, _WIDEST_WINDOW)
    return None


def _first_line_end(file: File, start: int, end: int) -> range | None:
    width = _NARROWEST_WINDOW
    while start < end:
        window_end = min(start + width, end)
        line_end = _search_window(file, start, window_end, last=False)
        if line_end:
            return line_end
        start, width = window_end, min(16 * width, _WIDEST_WINDOW)
    return None


def _search_window(file: File, start: int, end: int, last: bool) -> range | None:
    with file.window(start, min(end + LONGEST_LINE_END, file.size)) as window:
        found = find_line_end(window, end - start, last)
    return range(start + found.start, start + found.stop) if found else None
