"""A result, which is what the merger gets, and the recorder that makes it from records."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tetrisbatch._engine import Records
from tetrisbatch._errors import InputError, Mistake
from tetrisbatch._input.lines import Lines, TableRows
from tetrisbatch._output.format import PlayedLines
from tetrisbatch._rules.headings import is_heading
from tetrisbatch._splitter.chunks import Input
from tetrisbatch._workers.job import Job

if TYPE_CHECKING:
    from tetrisbatch._input.tables.columns import Keys as Keys  # The merger adds them up.

ERRORS_KEPT = 5  # Further bad lines are only counted.
_TITLE_LENGTH = 4096  # So many bytes of a bad line are looked at, to see if it may be a title.
_TOP_LENGTH = 1 << 16  # So many bytes from an input's first bad line on may show it to be a table.


class Place(NamedTuple):
    """The next line of a run. The default stands before all inputs."""

    input: Input | None = None
    line: int = 0

    def line_in(self, input: Input) -> int:
        """Return the number of the next line, given that it is this input's."""
        return self.line if input == self.input else input.first_line

    def after(self, input: Input, lines: int) -> "Place":
        return Place(input, self.line_in(input) + lines)


class Result(NamedTuple):
    """The output and the counts of some consecutive lines of one input, perhaps of none."""

    input: Input
    position: int = 0  # At least so many bytes of the stored input are done.
    output: Any = None  # The sink made it. It is good only until the next result is drawn.
    output_size: int = 0
    lines: int = 0
    blank_lines: int = 0
    bad_lines: int = 0
    errors: Sequence[InputError] = ()  # Their lines count from 1 within this result.
    keys: "Keys | None" = None  # With JSON lines, these are the keys seen and missed.


class Recorder:
    """It gives each block's records to the sink, and keeps the counts for the next `Result`."""

    def __init__(self, job: Job, place: Place) -> None:
        self._job = job
        self._sink = job.format.new_sink()
        self._place = place  # The current result starts here.
        self._unfinished_error: InputError | None = None  # It waits for its line to end.
        self.has_failed = False  # A bad line has ended the run.
        self._start_result()

    @property
    def output_size(self) -> int:
        return self._sink.size

    def add(self, input: Input, lines: Lines, records: Records) -> None:
        """Take a block, and the record of each line that ended in it. A *row* indexes those."""
        has_errors = records.bad_moves or lines.errors or self._unfinished_error
        errors = self._settle_errors(lines, records) if has_errors else {}

        is_left_out = bytearray(len(records))
        gameless = records.count_gameless()  # These lines are bad, or have no moves.
        if gameless:
            has_no_moves = records.rows_without_moves()
            is_blank = _nameless(has_no_moves, lines.names) if self._job.has_names else has_no_moves
            self._blank_lines += is_blank.count(1)
            self._bad_lines += gameless - has_no_moves.count(1)
            if self._job.skip_blank:
                is_left_out = is_blank

        kept = self._add_table(lines.table, is_left_out) if lines.table else None
        first_line = self._place.line_in(input) + self._lines
        self._sink.add(
            PlayedLines(records, input.name, first_line, lines.names, errors, is_left_out, kept)
        )
        self._lines += len(records)

    def take(self, input: Input, position: int = 0) -> Result:
        """Return what the lines since the last result have made."""
        output_size = self._sink.size
        result = Result(
            input,
            position,
            output=self._sink.take(),
            output_size=output_size,
            lines=self._lines,
            blank_lines=self._blank_lines,
            bad_lines=self._bad_lines,
            errors=self._errors,
            keys=self._keys,
        )
        self._place = self._place.after(input, self._lines)
        self._start_result()
        return result

    def _start_result(self) -> None:
        self._lines = self._blank_lines = self._bad_lines = 0
        self._errors: list[InputError] = []
        self._keys: Keys | None = None

    def _add_table(self, table: TableRows, is_left_out: bytearray) -> Any:
        """Leave out the rows that start no game, and return the kept columns.

        A bad line that ends the run has cut the records short, so these are cut too.
        """
        count = len(is_left_out)
        for row in table.left_out:
            if row < count:
                is_left_out[row] = 1
                self._blank_lines -= 1  # Having no moves, it has just been counted as blank.
        if table.keys:
            self._keys = table.keys.after(self._keys)
        return None if table.kept is None else table.kept[:count]

    def _settle_errors(self, lines: Lines, records: Records) -> dict[int, InputError]:
        """Return the errors to report now, by row. The first ends a job that does not go on."""
        errors = self._errors_by_row(lines, records)
        if self._job.keep_going:
            # The row after the last record is a line that goes on in the next block.
            self._unfinished_error = errors.pop(len(records), None)
        else:
            first = min(errors)
            errors = {first: errors[first]}
            records.truncate(first)
            self.has_failed = True
        self._note_errors(errors, lines, records)
        return errors

    def _errors_by_row(self, lines: Lines, records: Records) -> dict[int, InputError]:
        """Gather each bad line's first error. The engine knows only those of bad moves."""
        errors = dict(lines.errors)
        # A block with many bad moves repeats itself, and is explained much faster for knowing it.
        explained: dict[tuple[int, bytes], InputError] = {}
        for bad_move in records.bad_moves:
            row, column, excerpt, own_error = bad_move
            error = explained.get((column, excerpt))
            if error is None or own_error:
                error = explained[column, excerpt] = bad_move.explained(self._job.rules)
            errors[row] = error
        if self._unfinished_error:
            errors[0] = self._unfinished_error
        for row, error in lines.errors.items():
            if error.mistake is Mistake.BAD_FILE:  # The damage may be why a move seems bad.
                errors[row] = error
        # The engine has marked its own bad lines, but not the reader's, nor one whose error has
        # waited since an earlier block, which is row 0.
        for row in {0, *lines.errors}:
            if row in errors and row < len(records):
                records.mark_bad(row)
        return errors

    def _note_errors(self, errors: dict[int, InputError], lines: Lines, records: Records) -> None:
        """Keep the first few errors, with their places, for the user to see."""
        if not errors or len(self._errors) == ERRORS_KEPT:
            return
        from tetrisbatch._input.names import name_width

        rows = sorted(errors)[: ERRORS_KEPT - len(self._errors)]
        if lines.table:  # The engine's column is a place in the game, and not in the line.
            for row in rows:
                placed = errors[row].at(line=self._lines + row + 1)
                placed.column = None
                self._errors.append(placed)
            return
        moves = bytes(lines.moves).split(b"\n", rows[-1] + 1)
        names = lines.names.split(b"\n", rows[-1] + 1) if self._job.has_names else None
        for row in rows:
            error, text = errors[row], moves[row][:_TITLE_LENGTH]
            column = error.column
            if names:
                text = names[row] + b"," + text
                if column and error.mistake not in (Mistake.BAD_NAME, Mistake.TABLE_ROW):
                    column += name_width(names[row])  # The engine has not seen the name.
            placed = error.at(line=self._lines + row + 1, column=column)
            if not self._has_game_before(row, records):  # It may be a title, or a table's header.
                if not self._errors:  # An input's first bad line may show that it is a table.
                    from tetrisbatch._input.tables.signs import as_table_error

                    top = text if names else b"\n".join(moves[row:])[:_TOP_LENGTH]
                    placed = as_table_error(placed, top)
                may_be_words = error.mistake in (Mistake.NOT_A_MOVE, Mistake.BAD_NAME)
                line = text.decode("utf-8", "surrogateescape")
                placed.may_be_title = may_be_words and is_heading(line, self._job.rules)
            self._errors.append(placed)

    def _has_game_before(self, row: int, records: Records) -> bool:
        earlier_games = self._lines - self._blank_lines - self._bad_lines
        return earlier_games > 0 or any(records[each].moves > 0 for each in range(row))


def _nameless(is_candidate: bytearray, names: bytes) -> bytearray:
    """Of the rows whose byte is 1, keep those that have no name."""
    from tetrisbatch._input.names import is_nameless

    rows = zip(is_candidate, names.split(b"\n"), strict=False)
    return bytearray([candidate and is_nameless(name) for candidate, name in rows])
