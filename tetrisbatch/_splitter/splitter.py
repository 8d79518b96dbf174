"""Chooses how each input is cut, and where its tasks are played.

docs/architecture.md has the same choices as a table of routes.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from tetrisbatch import _system
from tetrisbatch._errors import InputError
from tetrisbatch._input.decoding import can_be_cut, plain_range, plain_text_of
from tetrisbatch._input.locations import local_path, open_location, stored_size
from tetrisbatch._input.sources import (
    FILE_BLOCK,
    STANDARD_INPUT,
    File,
    Lend,
    Source,
    input_name,
    is_url,
)
from tetrisbatch._input.top import Skipped, Top
from tetrisbatch._splitter.chunks import (
    FileChunk,
    Input,
    ItemChunk,
    Locality,
    NamedFile,
    RowGroups,
    Segment,
    StreamChunk,
    Task,
    UnreadInput,
    WholeFile,
)
from tetrisbatch._splitter.files import range_of_games, split_file
from tetrisbatch._splitter.sizing import Sizing, Volume
from tetrisbatch._splitter.streams import split_stream
from tetrisbatch._splitter.tasks import Assigned, tasks_of

if TYPE_CHECKING:
    from tetrisbatch._input.items import Items
    from tetrisbatch._input.tables.arrow import ArrowColumn
    from tetrisbatch._input.tables.columns import Columns

_TOP_BLOCK = 1 << 13  # Titles are sought in small blocks, to decompress little of an archive.

# An input is a location, an open file, an iterable, or a column of games.
Given: TypeAlias = "str | Source | Items | ArrowColumn"


class Splitter:
    """Iterate over `tasks()`. A missing input raises OSError at once, before any is played."""

    def __init__(
        self,
        inputs: Sequence[Given],
        top: Top,
        sizing: Sizing,
        lend: Lend,  # Streams are read into its buffers.
        keep_going: bool = False,
        columns: "Columns | None" = None,
    ) -> None:
        self._columns = columns  # If they are given, each input is a table.
        self._inputs = inputs
        self.input_count = len(inputs)
        self._top = top
        self._sizing = sizing
        self._lend = lend
        self._keep_going = keep_going  # An input that cannot be read is then one bad line.
        self._sizes = list(map(self._size_of, inputs))
        self._volume = Volume(self._sizes, sizing)
        # Where --skip-lines passes over a game, the input's name and the line go here, to warn of.
        self.skipped_games: list[tuple[str, int]] = []

    @property
    def total_bytes(self) -> int | None:
        """Return the size of all the inputs, once it is known."""
        return self._volume.total

    def tasks(self) -> Iterator[Task]:
        return tasks_of(self._chunks(), self._volume.chunk_size)

    def _chunks(self) -> Iterator[Assigned]:
        first_line = self._top.skip_lines + 1  # --header may skip further lines.
        for number, given in enumerate(self._inputs):
            if isinstance(given, str):
                input = Input(number, input_name(local_path(given) or given), first_line)
                yield from self._up_to_damage(input, self._split_location(input, given))
            elif isinstance(given, Source):
                input = Input(number, given.name, first_line)
                yield from self._up_to_damage(input, self._split_stream(input, given))
            else:
                yield from self._split_items(number, first_line, given)

    def _up_to_damage(self, input: Input, chunks: Iterator[Assigned]) -> Iterator[Assigned]:
        """If the run keeps going, let an input that fails end in one bad line."""
        chunk = None
        try:
            for chunk, locality in chunks:
                yield chunk, locality
        except (InputError, OSError) as error:
            # A plain file fails in mid-run only if it has changed, which spoils its earlier chunks.
            if not self._keep_going or isinstance(chunk, FileChunk | Segment):
                raise
            unread = UnreadInput(chunk.input if chunk else input, 0, error)
            yield unread, Locality.PARENT

    def _split_location(self, input: Input, location: str) -> Iterator[Assigned]:
        """Choose how to cut what a path, a URL or `-` stands for."""
        size = self._sizes[input.number]
        path = local_path(location) or location
        # Another process can open it only if it has a name that means the same there.
        can_reopen = location != STANDARD_INPUT and not _system.is_private_path(path)
        for_cluster = can_reopen and self._sizing.cluster_cores is not None

        # A small local file is left to whoever plays it.
        if can_reopen and not for_cluster and size and size <= self._sizing.least:
            if self._top.skips:  # Only the lines to be skipped are looked at.
                with open_location(location) as source:
                    input = self._past_top(input, source)
            yield self._whole_file(input, NamedFile.on_this_machine(location), size)
            return

        # A pipe may keep us waiting, so any earlier inputs are answered first. An empty chunk for
        # the parent does that, as the parent plays a chunk only when all before it are done.
        if size is None and not is_url(path):
            yield StreamChunk(input, 0, ()), Locality.PARENT

        source = open_location(location)
        self._volume.correct(size, source.size)
        if not isinstance(source, File):  # A regular file is a `File`, even as standard input.
            yield from self._split_stream(input, source)
            return
        cluster_file = NamedFile.on_any_machine(location, source) if for_cluster else None
        is_small_for_cluster = for_cluster and source.size <= self._sizing.least
        if can_be_cut(source) and not is_small_for_cluster:
            yield from self._split_file(input, source, cluster_file)
        # What is left is small, or must be decoded from its start, as an archive must.
        elif cluster_file and self._sizing.can_go_whole(source.size):
            yield self._whole_file(self._past_top(input, source), cluster_file, source.size)
        elif can_reopen and self.input_count > 1 and self._sizing.can_go_whole(source.size):
            file = NamedFile.on_this_machine(location)
            yield self._whole_file(self._past_top(input, source), file, source.size)
        else:  # A lone archive is better decoded here, while all the workers play.
            yield from self._split_stream(input, source)

    def _whole_file(self, input: Input, file: NamedFile, size: int) -> Assigned:
        self._volume.assigned += size
        locality = Locality.CLUSTER if file.is_for_cluster else self._pool_or_parent()
        return WholeFile(input, file, size, self._top, self._columns), locality

    def _split_file(
        self, input: Input, file: File, cluster_file: NamedFile | None
    ) -> Iterator[Assigned]:
        input = self._past_top(input, file)
        chunks: Iterator[FileChunk | Segment | RowGroups]
        if self._columns:
            from tetrisbatch._splitter.tables import split_table_file

            chunks = split_table_file(
                input, file, cluster_file, self._columns, self._volume.chunk_size
            )
        else:
            start, end = range_of_games(file, input.first_line - 1)
            # The range is read lazily: only its top, and without --id none of it.
            self._top.check_names(plain_range(file, start, end, FILE_BLOCK), file, input.first_line)
            chunks = split_file(
                file, FileChunk(input, cluster_file or file, start, end), self._volume.chunk_size
            )
        for chunk in chunks:
            self._volume.assigned += chunk.end - chunk.start
            yield chunk, Locality.CLUSTER if cluster_file else self._pool_or_parent()

    def _split_stream(self, input: Input, source: Source) -> Iterator[Assigned]:
        chunks: Iterator[tuple[StreamChunk | RowGroups, bool]]
        if self._columns:
            from tetrisbatch._splitter.tables import split_table_stream

            chunks = split_table_stream(input, source, self._columns, self._sizing.stream_chunk)
        else:
            input_after = partial(self._after_skipping, input)
            chunks = split_stream(
                source, self._lend, self._top, self._sizing.text_chunk, input_after
            )
        with source:
            for chunk, may_go_to_worker in chunks:
                if isinstance(chunk, RowGroups):
                    self._volume.streamed += chunk.end - chunk.start
                elif may_go_to_worker:
                    self._volume.streamed += sum(map(len, chunk.text))
                yield chunk, self._pool_or_parent() if may_go_to_worker else Locality.PARENT

    def _split_items(
        self, number: int, first_line: int, source: "Items | ArrowColumn"
    ) -> Iterator[Assigned]:
        from tetrisbatch._input import items  # No command needs it.

        input = Input(number, items.NAME, first_line)
        if self._columns:
            raise TypeError("moves names a column of a file: pass a file, or the games alone")
        size, end = self._sizing.stream_chunk, 0
        if isinstance(source, items.Items):
            batches = items.read_items(source, self._top.skip_lines, size)
        else:
            batches = source.batches(self._top.skip_lines, size)
        for lines in batches:
            end += len(lines.moves)
            # A small batch is played as fast as it could be sent.
            is_large = 2 * len(lines.moves) >= size
            if is_large:
                self._volume.streamed += len(lines.moves)
            locality = self._pool_or_parent() if is_large else Locality.PARENT
            yield ItemChunk(input, end, lines), locality

    def _past_top(self, input: Input, file: Source) -> Input:
        """Read the top of a file, if any lines are to be skipped, to see how many they are."""
        if self._columns or not self._top.skips:  # A table's reader finds its own header.
            return input
        stored = (
            file.read(file.start, file.size, _TOP_BLOCK)
            if isinstance(file, File)
            else file.blocks()
        )
        skipped, _ = self._top.skip(plain_text_of(stored, file))
        return self._after_skipping(input, skipped)

    def _after_skipping(self, input: Input, skipped: Skipped) -> Input:
        if skipped.first_game:
            self.skipped_games.append((input.name, skipped.first_game))
        return input._replace(first_line=skipped.lines + 1)

    def _size_of(self, given: Given) -> int | None:
        try:
            return stored_size(given) if isinstance(given, str) else None
        except PermissionError:
            if not self._keep_going:
                raise
            return None

    def _pool_or_parent(self) -> Locality:
        """Choose between the pool and the parent, for a task that either could play."""
        return Locality.POOL if self._volume.repays_the_pool() else Locality.PARENT
