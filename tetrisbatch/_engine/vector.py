# cython: boundscheck=False, wraparound=False, cdivision=True
"""The AVX2 engine, for the standard rules: scan a block's lines into codes, and play them in lanes.

Each block goes to the fastest lane player that has not lately been losing too many games. The
scalar engine, which this one extends, gets the rest: the broken lines at the block's two ends, a
block with a bad move or a rare spelling, and the games that a lane lost.
"""

import cython
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy
from cython.cimports.tetrisbatch._engine.avx2 import load, lowest_bit_index, top_bits
from cython.cimports.tetrisbatch._engine.lanes import VECTOR, LanePlayer
from cython.cimports.tetrisbatch._engine.scalar import BLOCK, LINE_END, ScalarEngine
from cython.cimports.tetrisbatch._engine.scanner import LAST, OVERREAD, Scanner
from cython.cimports.tetrisbatch._engine.table import Index, Text
from cython.cimports.tetrisbatch._engine.vector import PRINTED

from tetrisbatch._engine.skyline import SkylinePlayer
from tetrisbatch._engine.window import WindowPlayer
from tetrisbatch._rules.rules import Rules, legal_moves


class VectorEngine(ScalarEngine):
    def __init__(self, keep_going: bool = False, skip_blank: bool = False) -> None:
        rules = Rules()
        super().__init__(rules, keep_going, skip_blank)
        self.players = [SkylinePlayer(), WindowPlayer()]
        columns: dict[str, int] = {}
        player: LanePlayer
        for index, ((letter, column, _), _) in enumerate(legal_moves(rules), 1):
            columns[letter] = column + 1
            for player in self.players:
                player.learn(len(columns), self.table.moves + cython.cast(cython.int, index))
            code = 16 * len(columns) + column
            _copy(self.spellings[code], f"{letter}{column},".encode())
            _copy(self.spellings[code + LAST], f"{letter}{column}\n".encode())
        _copy(self.spellings[LAST], b"  \n")
        self.scanner = Scanner(columns)
        for height in range(PRINTED):
            digits = b"%d\n" % height
            _copy(self.printed[height], digits)
            self.printed[height][7] = len(digits)
        # A block has at most BLOCK codes, and lanes play at most twice as many as it has.
        self.codes = cython.cast(cython.p_uchar, malloc(2 * BLOCK))
        self.heights = cython.cast(cython.p_uchar, malloc(2 * BLOCK * 4 + VECTOR))
        self.respelt = cython.cast(cython.p_uchar, malloc(3 * BLOCK + 1))
        if not (self.codes and self.heights and self.respelt):
            raise MemoryError

    def __dealloc__(self) -> None:
        free(self.codes)
        free(self.heights)
        free(self.respelt)

    def play_block(self, text: Text, size: Index) -> cython.int:
        player: LanePlayer = _next_player(self)
        if player is None:
            return self.play_bytes(text, size)
        start: Index = 2
        stop: Index = size - OVERREAD
        while start < stop and not _starts_line(self, text, start):
            start += 1
        while start < stop and not _starts_line(self, text, stop):
            stop -= 1
        if start >= stop:  # no whole line
            if size == BLOCK:  # a mere scrap of input says little about what is to come
                player.judge(size, size)
            return self.play_bytes(text, size)
        self.play_bytes(text, start)
        if self.stopped():
            return 0
        self.after_return = False
        lost: Index = _play_in_lanes(self, player, text + start, stop - start)
        if lost >= 0:
            player.judge(3 * lost, size)
            start = stop
        elif size == BLOCK:
            player.judge(size, size)
        return self.play_bytes(text + start, size - start)


@cython.cfunc
def _copy(to: cython.p_uchar, text: bytes) -> None:
    memcpy(to, cython.cast(cython.p_char, text), len(text))


@cython.cfunc
def _next_player(engine: VectorEngine) -> LanePlayer:
    player: LanePlayer
    for player in engine.players:
        if not player.rest_left:
            return player
        player.rest_left -= 1
    return None


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _starts_line(engine: VectorEngine, text: Text, at: Index) -> cython.bint:
    splits_crlf: cython.bint = text[at - 1] == ord("\r") and text[at] == ord("\n")
    return engine.kinds[text[at - 1]] == LINE_END and not splits_crlf


@cython.cfunc
@cython.exceptval(-2)
def _play_in_lanes(engine: VectorEngine, player: LanePlayer, text: Text, size: Index) -> Index:
    """Answer these whole lines and return the number of moves lost; or decline, with -1."""
    with cython.nogil:
        count: Index = engine.scanner.scan(text, size, engine.codes)
    if count < 0 or not player.deal(engine.codes, count):
        return -1
    with cython.nogil:
        player.play(engine.heights)
    lost: Index = 0
    lane: cython.int
    for lane in range(player.lanes):
        lost += _answer_run(engine, player, lane)
    return lost


@cython.cfunc
@cython.exceptval(-1)
def _answer_run(engine: VectorEngine, player: LanePlayer, lane: cython.int) -> Index:
    """Write the height of each of one lane's lines, and return the number of moves lost."""
    run: Text = player.runs[lane]
    count: Index = player.runs[lane + 1] - run
    heights: Text = engine.heights + lane * VECTOR // player.lanes
    height_mask: cython.uint = player.height_mask
    printable: cython.uint = min(player.lost_from, cython.cast(cython.uint, PRINTED))
    skip_blank: cython.bint = engine.skip_blank
    cursor: cython.p_char = engine.cursor
    lines: Index = 0
    lost: Index = 0
    line_start: Index = 0
    at: Index = 0
    while at < count:
        ends: cython.ulonglong = top_bits(load(run + at + 32))
        ends = ends << 32 | top_bits(load(run + at))
        if count - at < 64:
            ends &= ~(~cython.cast(cython.ulonglong, 0) << (count - at))
        while ends:
            last: Index = at + lowest_bit_index(ends)
            ends &= ends - 1
            height: cython.uint = _word(heights + last * VECTOR) & height_mask
            if height >= printable:
                engine.cursor = cursor
                lost += _replay(engine, run + line_start, last + 1 - line_start)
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
    return lost


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _word(unaligned: Text) -> cython.uint:
    word: cython.uint = 0
    memcpy(cython.address(word), unaligned, 4)
    return word


@cython.cfunc
@cython.exceptval(-1)
def _replay(engine: VectorEngine, line: Text, count: Index) -> Index:
    respelt: cython.p_uchar = engine.respelt
    index: Index
    for index in range(count):
        memcpy(respelt + 3 * index, engine.spellings[line[index]], 4)
    engine.play_bytes(respelt, 3 * count)
    return count
