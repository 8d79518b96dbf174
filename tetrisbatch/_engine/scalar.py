# cython: boundscheck=False, wraparound=False, cdivision=True
"""The engine for any input and any rules: it parses and plays in one pass over the bytes.

Input may break off at any byte. A word is read only once its line end, or LOOKAHEAD bytes, are in
sight, so nothing that reads one checks for the end of the text; the rest waits in `unread`.
"""

import cython
from cython.cimports.libc.string import memcpy, memmove
from cython.cimports.tetrisbatch._engine.flat import FlatWell
from cython.cimports.tetrisbatch._engine.scalar import BLOCK, LINE_END, LOOKAHEAD, SEPARATOR
from cython.cimports.tetrisbatch._engine.table import COLUMNS, Index, MovePointer, MoveTable, Text
from cython.cimports.tetrisbatch._engine.tall import TallWell

from tetrisbatch._rules.moves import BYTE_ORDER_MARK, SEPARATORS
from tetrisbatch._rules.rules import Rules

FAULTS_KEPT = 5
_MARK = BYTE_ORDER_MARK.encode()


class ScalarEngine:
    """Call `feed` with each piece of input, `finish` at its end, and `take` at any time.

    At a bad move the engine stops, or with `keep_going` answers `error` for that line. The
    last three arguments set how soon rows spill; tests make them tiny.
    """

    def __init__(
        self,
        rules: Rules,
        keep_going: bool = False,
        skip_blank: bool = False,
        flat_rows: int = 1 << 18,
        page_bits: int = 12,
        resident_pages: int = 512,
    ) -> None:
        self.table = MoveTable(rules)
        self.flat = FlatWell(self.table, flat_rows)
        self.paging = (page_bits, resident_pages)
        self.keep_going = keep_going
        self.skip_blank = skip_blank
        self.kinds[ord("\n")] = self.kinds[ord("\r")] = LINE_END
        for separator in SEPARATORS:
            spelling = separator.encode("utf-8", "surrogateescape")
            if len(spelling) == 1:
                self.kinds[spelling[0]] = SEPARATOR
            else:
                for index, byte in enumerate(spelling):
                    self.wide_separators[spelling[0]][index] = byte
        self.output = bytearray()
        self.reset()

    def feed(self, piece: bytes) -> None:
        text: Text = piece
        left: Index = len(piece)
        while left and not self.stopped():
            size: Index = min(BLOCK, left)
            _make_room(self, size)
            self.play_block(text, size)
            text += size
            left -= size

    def finish(self) -> None:
        """End the input. Its last line needs no line end."""
        if self.characters or self.unread[: self.unread_size] not in (b"", _MARK):
            self.feed(b"\n")
        self.unread_size = 0
        self.after_return = False

    def take(self) -> tuple[bytes, int, int, list[tuple[int, int, bytes]]]:
        """Hand over the heights as text, the counts of lines and of bad lines, and a few faults.

        A fault is the number of lines before it, its column, and the bytes that start there.
        """
        start: cython.p_char = self.output
        taken = start[: self.cursor - start], self.lines, self.bad_lines, self.faults
        self.cursor = start
        self.lines = self.bad_lines = 0
        self.faults = []
        return taken

    def reset(self) -> None:
        """Forget everything, to begin another input."""
        _new_game(self)
        self.unread_size = self.characters = 0
        self.after_return = False
        self.cursor = self.output
        self.take()

    def snapshot(self, count: int) -> tuple[int, int, list[int]]:
        """The unfinished game's height, its rows cleared, and its top rows, highest first.

        This ends the last word fed, so call it between moves.
        """
        self.feed(b" " * LOOKAHEAD)
        if self.tall is not None:
            return self.tall.height, self.tall.cleared, self.tall.top_rows(count)
        height: Index = self.flat.height
        rows = [self.flat.rows[y] for y in range(height, max(0, height - count), -1)]
        return height, self.flat.cleared, rows

    def play_block(self, text: Text, size: Index) -> cython.int:
        """Play at most BLOCK bytes. The vector engine overrides this."""
        return self.play_bytes(text, size)

    def play_bytes(self, text: Text, size: Index) -> cython.int:
        at: Index = 0
        waiting: Index = self.unread_size
        if waiting:  # top up what waits, until it can all be read
            joined: Index = waiting + min(size, LOOKAHEAD)
            memcpy(self.unread + waiting, text, joined - waiting)
            at = _read(self, self.unread, joined)
            if at < waiting:
                self.unread_size = joined - at
                memmove(self.unread, self.unread + at, self.unread_size)
                return 0
            at -= waiting
        at += _read(self, text + at, size - at)
        self.unread_size = size - at
        memcpy(self.unread, text + at, self.unread_size)
        return 0

    def stopped(self) -> cython.bint:
        return self.is_bad and not self.keep_going


@cython.cfunc
def _make_room(engine: ScalarEngine, size: Index) -> None:
    """No line answers with more than three bytes for each of its own: `X\\n` gives `error\\n`."""
    used: Index = engine.cursor - cython.cast(cython.p_char, engine.output)
    needed: Index = used + 3 * (size + 2 * LOOKAHEAD)
    if len(engine.output) < needed:
        engine.output += bytes(needed - len(engine.output))
        engine.cursor = cython.cast(cython.p_char, engine.output) + used


@cython.cfunc
@cython.exceptval(-1)
def _read(engine: ScalarEngine, text: Text, size: Index) -> Index:
    """Play all that can be read safely, and return how many bytes that was."""
    stop: Index = size
    while stop > max(0, size - LOOKAHEAD) and engine.kinds[text[stop - 1]] != LINE_END:
        stop -= 1
    at: Index = 0
    length: Index
    line_start: Index = -engine.characters  # as if each character so far had been one byte
    if stop and engine.after_return:
        engine.after_return = False
        at = line_start = text[0] == ord("\n")
    while at < stop:
        if engine.is_bad:
            if not engine.keep_going:
                return size
            while at < stop and engine.kinds[text[at]] != LINE_END:
                at += 1
        elif engine.tall is None:
            run_end: Index = engine.flat.play_run(text, at, stop)
            engine.has_moves |= run_end > at
            at = run_end
            _outgrow(engine)
        else:
            at = engine.tall.play_run(text, at, stop)
        if at == stop:
            break
        if engine.kinds[text[at]] == SEPARATOR:
            while at < stop and engine.kinds[text[at]] == SEPARATOR:
                at += 1
        elif engine.kinds[text[at]] == LINE_END:
            _answer(engine)
            at += 1
            if text[at - 1] == ord("\r"):
                engine.after_return = at == size
                at += at < size and text[at] == ord("\n")
            line_start = at
        elif length := _play_word(engine, text + at):
            at += length
        elif length := _wide_separator(engine, text + at):
            line_start += length - (text[at] != 0xEF)  # a byte-order mark is no character at all
            at += length
        else:
            _refuse(engine, text + at, at - line_start + 1)
            at += 1
    engine.characters = at - line_start
    return size if engine.stopped() else at


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _play_word(engine: ScalarEngine, word: Text) -> Index:
    """Play the move, such as `T3` or `t12r1`, and return its length; 0 if it is no move."""
    letter: cython.uint = (word[0] | 32) - ord("a")
    if letter >= 26 or _digit(word[1]) > 9:
        return 0
    column: cython.uint = _digit(word[1])
    turns: cython.uint = 0
    length: Index = 2
    if _digit(word[2]) <= 9 and column:
        column = 10 * column + _digit(word[2])
        length = 3
    if word[length] | 32 == ord("r") and engine.table.rotation:
        turns = _digit(word[length + 1])
        length += 2
    if turns > 3 or column >= COLUMNS:
        return 0
    index: cython.size_t = engine.table.by_name[letter][turns][column]
    if not index or not (engine.kinds[word[length]] or _wide_separator(engine, word + length)):
        return 0
    move: MovePointer = engine.table.moves + index
    engine.has_moves = True
    if engine.tall is None:
        engine.flat.drop(move)
        _outgrow(engine)
    else:
        engine.tall.drop(move)
    return length


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _digit(byte: cython.uchar) -> cython.uint:
    """Above 9 for any other byte."""
    return byte ^ ord("0")


@cython.cfunc
@cython.exceptval(check=False)
def _wide_separator(engine: ScalarEngine, text: Text) -> Index:
    """The length of the separator of several bytes that starts here, or 0."""
    spelling: Text = engine.wide_separators[text[0]]
    length: Index = 0
    while spelling[length] and text[length] == spelling[length]:
        length += 1
    return 0 if spelling[length] else length


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _outgrow(engine: ScalarEngine) -> cython.int:
    if engine.flat.outgrown():
        engine.tall = TallWell(engine.flat, *engine.paging)
    return 0


@cython.cfunc
def _refuse(engine: ScalarEngine, word: Text, column: Index) -> None:
    if engine.bad_lines < FAULTS_KEPT:
        size: Index = 0
        while size < LOOKAHEAD and engine.kinds[word[size]] != LINE_END:
            size += 1
        engine.faults.append((engine.lines, column, word[:size]))
    engine.is_bad = True
    engine.bad_lines += 1


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _answer(engine: ScalarEngine) -> cython.int:
    if engine.is_bad:
        memcpy(engine.cursor, b"error\n", 6)
        engine.cursor += 6
    elif engine.has_moves or not engine.skip_blank:
        height: Index = engine.flat.height if engine.tall is None else engine.tall.height
        engine.cursor = _write_height(engine.cursor, height)
    engine.lines += 1
    return _new_game(engine)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _write_height(cursor: cython.p_char, height: cython.ulonglong) -> cython.p_char:
    if height < 100:  # without a branch on the number of digits, which would often be mispredicted
        cursor[0] = ord("0") + height // 10
        cursor += height >= 10
    else:
        cursor = _write_height(cursor, height // 10) - 1
    cursor[0] = ord("0") + height % 10
    cursor[1] = ord("\n")
    return cursor + 2


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _new_game(engine: ScalarEngine) -> cython.int:
    engine.flat.empty()
    engine.has_moves = engine.is_bad = False
    if engine.tall is not None:
        engine.tall.close()
        engine.tall = None
    return 0
