# cython: boundscheck=False, wraparound=False, cdivision=True
"""The AVX2 engine: scan a block's whole lines into codes, then play them in eight lanes.

It hands to the scalar engine, which it extends, whatever it cannot take: the broken lines at the
block's two ends, a block with a bad move or a rare spelling, and the games that a lane lost.
"""

import cython
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tetrisbatch._engine.avx2 import load_bytes, lowest_bit_index, top_bits
from cython.cimports.tetrisbatch._engine.lanes import LANES, WIDTH, Heights, LanePlayer
from cython.cimports.tetrisbatch._engine.scalar import BLOCK, LINE_END, ScalarEngine
from cython.cimports.tetrisbatch._engine.scanner import LAST, OVERREAD, Codes, Scanner
from cython.cimports.tetrisbatch._engine.table import Index, Text
from cython.cimports.tetrisbatch._engine.vector import PRINTED, REST_BLOCKS

from tetrisbatch._rules.rules import Rules, legal_moves


def fits_lanes(rules: Rules) -> bool:
    if rules.width != WIDTH or rules.rotation or len(rules.pieces) > 7:
        return False
    return all(shape.height <= 3 for _, shape in legal_moves(rules))


class VectorEngine(ScalarEngine):
    def __init__(self, rules: Rules, *arguments: int, **options: int) -> None:
        super().__init__(rules, *arguments, **options)
        self.player = LanePlayer()
        columns: dict[str, int] = {}
        for index, ((letter, column, _), _) in enumerate(legal_moves(rules), 1):
            columns[letter] = column + 1
            for mark, delimiter in ((0, ","), (LAST, "\n")):
                code = mark + 16 * len(columns) + column
                self.player.learn(code, self.table.moves + cython.cast(cython.int, index))
                _copy(self.spellings[code], f"{letter}{column}{delimiter}".encode())
        _copy(self.spellings[LAST], b"  \n")
        self.scanner = Scanner(columns)
        for height in range(PRINTED):
            digits = b"%d\n" % height
            _copy(self.printed[height], digits)
            self.printed[height][7] = len(digits)
        self.codes = cython.cast(Codes, malloc(2 * BLOCK))
        self.respelt = cython.cast(cython.p_uchar, malloc(4 * BLOCK))
        self.heights = cython.cast(Heights, malloc(2 * BLOCK * cython.sizeof(cython.uint)))
        if not (self.codes and self.respelt and self.heights):
            raise MemoryError

    def __dealloc__(self) -> None:
        free(self.codes)
        free(self.respelt)
        free(self.heights)

    def play_block(self, text: Text, size: Index) -> cython.int:
        if self.resting:
            self.resting -= 1
            return self.play_bytes(text, size)
        start: Index = 2
        stop: Index = size - OVERREAD
        while start < stop and not _starts_line(self, text, start):
            start += 1
        while start < stop and not _starts_line(self, text, stop):
            stop -= 1
        if start >= stop:
            self.resting = REST_BLOCKS if size == BLOCK else 0
            return self.play_bytes(text, size)
        self.play_bytes(text, start)
        self.after_return = False
        if self.stopped() or not _play_in_lanes(self, text + start, stop - start):
            stop = start
        return self.play_bytes(text + stop, size - stop)


@cython.cfunc
def _copy(to: cython.p_uchar, text: bytes) -> None:
    memcpy(to, cython.cast(cython.p_char, text), len(text))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _starts_line(engine: VectorEngine, text: Text, at: Index) -> cython.bint:
    splits_crlf: cython.bint = text[at - 1] == ord("\r") and text[at] == ord("\n")
    return engine.kinds[text[at - 1]] == LINE_END and not splits_crlf


@cython.cfunc
@cython.exceptval(-1)
def _play_in_lanes(engine: VectorEngine, text: Text, size: Index) -> cython.bint:
    """Answer these whole lines, or do nothing and return False."""
    codes: Codes = engine.codes
    with cython.nogil:
        count: Index = engine.scanner.scan(text, size, codes)
    if count < 0:
        return False

    # Each lane gets an eighth, to the next line end. All go on for as long as the longest.
    runs: cython.pointer[Text] = engine.runs
    runs[0] = codes
    steps: Index = 0
    lane: cython.int
    for lane in range(LANES):
        cut: Index = max(1, count * (lane + 1) // LANES)
        while not codes[cut - 1] & LAST:
            cut += 1
        runs[lane + 1] = codes + cut
        steps = max(steps, runs[lane + 1] - runs[lane])
    if steps * LANES > 2 * count:  # a few long lines would leave most lanes idle
        return False
    memset(codes + count, 0, steps)
    with cython.nogil:
        engine.player.play(runs, steps, engine.heights)

    replayed: Index = 0
    for lane in range(LANES):
        replayed += _answer_run(
            engine, runs[lane], runs[lane + 1] - runs[lane], engine.heights + lane
        )
    if replayed * 3 > count * 2:
        engine.resting = REST_BLOCKS
    return True


@cython.cfunc
@cython.exceptval(-1)
def _answer_run(engine: VectorEngine, run: Text, count: Index, heights: Heights) -> Index:
    """Write the height of each line of one lane; return how many moves had to be replayed."""
    cursor: cython.p_char = engine.cursor
    skip_blank: cython.bint = engine.skip_blank
    lines: Index = 0
    replayed: Index = 0
    line_start: Index = 0
    at: Index = 0
    while at < count:
        ends: cython.ulonglong = top_bits(load_bytes(run + at + 32))
        ends = ends << 32 | top_bits(load_bytes(run + at))
        if count - at < 64:
            ends &= ~(~cython.cast(cython.ulonglong, 0) << (count - at))
        while ends:
            last: Index = at + lowest_bit_index(ends)
            ends &= ends - 1
            height: cython.uint = heights[last * LANES]
            if height >= PRINTED:  # as any LOST height is
                engine.cursor = cursor
                replayed += _replay(engine, run + line_start, last + 1 - line_start)
                cursor = engine.cursor
            else:
                lines += 1
                if not (skip_blank and run[line_start] == LAST):
                    memcpy(cursor, engine.printed[height], 4)
                    cursor += engine.printed[height][7]
            line_start = last + 1
        at += 64
    engine.cursor = cursor
    engine.lines += lines
    engine.lines_in_lanes += lines
    return replayed


@cython.cfunc
@cython.exceptval(-1)
def _replay(engine: VectorEngine, line: Text, count: Index) -> Index:
    respelt: cython.p_uchar = engine.respelt
    index: Index
    for index in range(count):
        memcpy(respelt + 3 * index, engine.spellings[line[index]], 4)
    engine.play_bytes(respelt, 3 * count)
    return count
