"""Makes tasks of chunks."""

from collections.abc import Callable, Iterator

from tetrisbatch._splitter.chunks import Chunk, Locality, Task, WholeFile

MOST_FILES_IN_A_TASK = 256

Assigned = tuple[Chunk, Locality]  # This is a chunk, and where it is to be played.


def tasks_of(chunks: Iterator[Assigned], chunk_size: Callable[[], int]) -> Iterator[Task]:
    """Yield a task for each chunk, but let small files share one, up to a chunk's size."""
    for number, (locality, bundle) in enumerate(_bundles(chunks, chunk_size)):
        yield Task(number, locality, tuple(bundle))


def _bundles(
    chunks: Iterator[Assigned], chunk_size: Callable[[], int]
) -> Iterator[tuple[Locality, list[Chunk]]]:
    files: list[Chunk] = []  # These small files wait for others to join them.
    files_size, files_locality = 0, Locality.PARENT
    try:
        for chunk, locality in chunks:
            if files:
                is_full = len(files) == MOST_FILES_IN_A_TASK or files_size >= chunk_size()
                if is_full or not isinstance(chunk, WholeFile) or locality is not files_locality:
                    yield files_locality, files
                    files, files_size = [], 0
            if isinstance(chunk, WholeFile):
                files.append(chunk)
                files_size, files_locality = files_size + chunk.end, locality
            else:
                yield locality, [chunk]
    except Exception:
        if files:  # They come before the input that failed, so they are still played.
            yield files_locality, files
        raise
    if files:
        yield files_locality, files
