# cython: boundscheck=False, wraparound=False, cdivision=True
"""Deals a block's moves to the lanes of a player, and records the lines.

The reader gets the rest: the broken words at the block's two ends, a block with a bad move or a
rare spelling, and the codes of a game that was lost, or did not lie within one lane's run.
"""

from collections.abc import Sequence
from importlib import import_module

import cython
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memchr, memcpy, memset
from cython.cimports.tetrisbatch._engine.lanes.dealer import LARGEST_DEAL
from cython.cimports.tetrisbatch._engine.lanes.guide import Trail, play_guided
from cython.cimports.tetrisbatch._engine.lanes.player import FIELD, LARGEST_VECTOR, WIDTH, Player
from cython.cimports.tetrisbatch._engine.reader import Reader
from cython.cimports.tetrisbatch._engine.records import Records
from cython.cimports.tetrisbatch._engine.table import (
    LAST,
    LINE_END,
    SHORTEST_MOVE,
    Index,
    MoveTable,
    Text,
    is_ascii_delimiter,
)

PLAYERS = ("skyline", "window", "broad")
SHORTEST_REST = cython.declare(Index, 8)  # blocks
LONGEST_REST = cython.declare(Index, 512)
WORTH_GUIDING = cython.declare(Index, 100)  # moves
LOOK_BEHIND = cython.declare(Index, 2)  # A scanner reads so many bytes before its text.

# The sizes of a block's tables, in bytes, follow from these facts.
MOST_CODES = cython.declare(Index, LARGEST_DEAL)  # Each byte may be a blank line.
MOST_LANE_STEPS = cython.declare(Index, 2 * MOST_CODES)  # `_deal` may double a run's length.
WIDEST_LANE = cython.declare(Index, 2)  # A lane writes at most so many bytes of a table in a step.
SPARE = cython.declare(Index, LARGEST_DEAL)  # Vector code writes whole strides, beyond the end.
ENDS_SIZE = cython.declare(Index, MOST_CODES * cython.sizeof(cython.int) + SPARE)
RESULTS_SIZE = cython.declare(Index, MOST_LANE_STEPS * WIDEST_LANE + SPARE)
MARKS_SIZE = cython.declare(Index, (WIDTH + 1) * FIELD)


class Dealer:
    def __init__(self, reader: Reader, back_end: str) -> None:
        self.reader = reader
        self.codes = reader.codes
        self.back_end = back_end
        self.needs_peak = True

    def __dealloc__(self) -> None:
        free(self.ends)

    def seat(self, names: Sequence[str] = PLAYERS) -> None:
        """Load those of the players that accept the rules. Small inputs never pay for this."""
        self.players = []
        if self.back_end == "portable":
            return
        table: MoveTable = self.reader.table
        folder = f"tetrisbatch._engine.lanes.{self.back_end}"
        players: list[Player] = []
        number: cython.int
        for name in names:
            if name == "broad" and players:
                continue  # it is never the best
            player: Player = import_module(f"{folder}.{name}").LanePlayer(table)
            if player.accepts(table):
                players.append(player)
                player.cost = player.least_cost
                for number in range(table.numbers):
                    if table.by_number[number]:
                        player.learn(number, table.by_number[number])
        scanners = import_module(f"{folder}.scanner")
        self.scanner = (scanners.ShortScanner if table.short_words else scanners.WordScanner)(table)
        # One allocation holds the ends, the heights, and a third table. A player writes either
        # the rows cleared or its marks, so those two share the third.
        size: Index = ENDS_SIZE + RESULTS_SIZE + max(RESULTS_SIZE, MARKS_SIZE)
        self.ends = cython.cast(cython.p_int, malloc(size))
        if not self.ends:
            raise MemoryError
        self.deal.heights = cython.cast(cython.p_uchar, self.ends) + ENDS_SIZE
        self.deal.cleared = self.deal.marks = self.deal.heights + RESULTS_SIZE
        self.players = players

    def play(self, text: Text, size: Index) -> cython.int:
        reader: Reader = self.reader
        if self.players is None:
            self.seat()
        if not self.players:
            return reader.play(text, size)
        start: Index = LOOK_BEHIND
        stop: Index = size - LARGEST_VECTOR
        while start < stop and not _may_cut(reader.table, text + start):
            start += 1
        while start < stop and not _may_cut(reader.table, text + stop):
            stop -= 1
        reader.play(text, start)
        with cython.nogil:
            count: Index = self.scanner.scan(text + start, stop - start, self.codes, self.ends)
        if count > 0 and not reader.is_bad:
            _play_codes(self, count)
            _count_characters(self, text + start, stop - start)
            start = stop
        return reader.play(text + start, size - start)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _may_cut(table: MoveTable, text: Text) -> cython.bint:
    return is_ascii_delimiter(table, (text - 1)[0]) and not is_ascii_delimiter(table, text[0])


@cython.cfunc
@cython.exceptval(check=False)
def _count_characters(dealer: Dealer, text: Text, size: Index) -> cython.void:
    """Tell the reader how far into its line the text ends."""
    reader: Reader = dealer.reader
    start: Index = max(0, size - SHORTEST_MOVE * reader.moves)
    while start and reader.table.kinds[text[start - 1]] != LINE_END:
        start -= 1
    reader.characters = size - start + (0 if start else reader.characters)


@cython.cfunc
@cython.exceptval(-1)
def _play_codes(dealer: Dealer, count: Index) -> cython.int:
    player: Player | None = _choose(dealer)
    dealer.next_end = dealer.ends
    if player is None:
        start: Index = 0
        while start < count:
            start = _replay(dealer, None, 0, start, count)
        return 0
    _deal(dealer, player, count)
    dealer.has_bare_ends = memchr(dealer.codes, LAST, count) != cython.NULL
    with cython.nogil:
        player.play(cython.address(dealer.deal))
    dealer.reader.records.reserve(count)
    dealer.dropped = 0
    lane: Index
    for lane in range(player.lanes):
        _record(dealer, player, lane)
    player.cost = player.least_cost + cython.cast(cython.double, dealer.dropped) / count
    return 0


@cython.cfunc
def _choose(dealer: Dealer) -> Player | None:
    """The player that was cheapest, if it beat the reader. The others get ever rarer trials."""
    if dealer.reader.tall is not None:
        return None
    best: Player | None = None
    cost: cython.double = 1
    player: Player
    for player in dealer.players:
        if player.cost < cost:
            best, cost = player, player.cost
    for player in dealer.players:
        if player.cost == cost:
            player.rest = player.rest_left = SHORTEST_REST
        elif player.rest_left:
            player.rest_left -= 1
        elif player.least_cost < cost:
            player.rest = player.rest_left = min(2 * player.rest + 1, LONGEST_REST)
            return player
    return best


@cython.cfunc
@cython.exceptval(check=False)
def _deal(dealer: Dealer, player: Player, count: Index) -> cython.void:
    """Cut the codes into equal runs, but let each finish its line if that ends soon."""
    runs: cython.pointer[Text] = dealer.deal.runs
    runs[0] = dealer.codes
    reach: Index = min(player.longest_line, count // player.lanes)
    steps: Index = 0
    lane: Index
    for lane in range(player.lanes):
        cut: Index = count * (lane + 1) // player.lanes
        limit: Index = min(cut + reach, count)
        end: Index = cut
        while end < limit and not dealer.codes[end] & LAST:
            end += 1
        runs[lane + 1] = dealer.codes + (end + 1 if end < limit else cut)
        steps = max(steps, runs[lane + 1] - runs[lane])
    dealer.deal.steps = steps
    memset(dealer.codes + count, 0, steps + LARGEST_VECTOR)  # all go on as long as the longest


@cython.cfunc
@cython.exceptval(-1)
def _record(dealer: Dealer, player: Player, lane: Index) -> cython.int:
    """Play out a lane's run: copy its results, and replay what it has none for."""
    start: Index = dealer.deal.runs[lane] - dealer.codes
    stop: Index = dealer.deal.runs[lane + 1] - dealer.codes
    while start < stop:
        if not dealer.reader.moves:  # or else the lane has missed this game's start
            if player.lane_size == 1:
                start = _copy_results(dealer, player, lane, start, stop, 1)
            else:
                start = _copy_results(dealer, player, lane, start, stop, 2)
        if start < stop:
            start = _replay(dealer, player, lane, start, stop)
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _copy_results(
    dealer: Dealer, player: Player, lane: Index, start: Index, stop: Index, size: Index
) -> Index:
    """Record lines up to one that is lost or unfinished, and return where that starts."""
    records: Records = dealer.reader.records
    height: cython.pointer[Index] = records.height + records.count
    cleared: cython.pointer[Index] = records.cleared + records.count
    moves: cython.pointer[Index] = records.moves + records.count
    codes: Text = dealer.codes
    ends: cython.p_int = dealer.next_end
    heights: Text = dealer.deal.heights
    totals: Text = dealer.deal.cleared
    vector: Index = player.lanes * size
    origin: Index = lane * size - (dealer.deal.runs[lane] - codes + 1) * vector
    count: Index = 0
    while ends[count] <= stop:
        result: Index = _number(heights + (origin + ends[count] * vector), size)
        if result == (1 << 8 * size) - 1:
            break
        height[count] = result
        if size == 2:
            cleared[count] = _number(totals + (origin + ends[count] * vector), 2)
        count += 1
    if count == 0:
        return start
    # The other columns have loops of their own, which the compiler turns into vector code.
    if size == 1:
        memset(cleared, 0, count * cython.sizeof(Index))
    line: Index
    moves[0] = ends[0] - start
    for line in range(1, count):
        moves[line] = cython.cast(cython.uint, ends[line] - ends[line - 1])
    if dealer.has_bare_ends:
        for line in range(count):
            moves[line] -= codes[ends[line] - 1] == LAST
    if dealer.needs_peak:
        peak: cython.pointer[Index] = records.peak + records.count
        if size == 1:  # These games cleared no row, so they ended at their peak.
            memcpy(peak, height, count * cython.sizeof(Index))
        else:
            for line in range(count):
                first: Index = origin + (start + 1) * vector
                peak[line] = _peak(heights + first, totals + first, moves[line], vector)
                start = ends[line]
    dealer.next_end += count
    records.count += count
    player.games_played += count
    return ends[count - 1]


@cython.cfunc
@cython.exceptval(check=False)
def _peak(heights: Text, totals: Text, moves: Index, vector: Index) -> Index:
    """Return a game's peak, from its height and its total of rows cleared after each move."""
    peak: Index = 0
    total_before: Index = 0
    step: Index
    for step in range(moves):
        height: Index = _number(heights + step * vector, 2)
        total: Index = _number(totals + step * vector, 2)
        just_cleared: Index = total - total_before
        peak = max(peak, height + just_cleared)
        total_before = total
    return peak


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _number(place: Text, size: Index) -> Index:
    return place[0] | place[1] << 8 if size == 2 else place[0]


@cython.cfunc
@cython.exceptval(-1)
def _replay(dealer: Dealer, player: Player | None, lane: Index, start: Index, stop: Index) -> Index:
    """Play codes in the reader's well up to the next line end or `stop`, and return which."""
    stop = min(stop, dealer.next_end[0])
    count: Index = stop - start - (dealer.codes[stop - 1] == LAST)
    leapt: Index = 0
    if player is not None and player.leaves_trail and count > WORTH_GUIDING:
        trail: Trail = Trail(dealer.deal.runs[lane], dealer.deal.marks + lane, player.lanes)
        step: Index = dealer.codes + start - trail.run
        leapt = play_guided(dealer.reader, cython.address(trail), step, step + count)
    else:
        dealer.reader.play_codes(dealer.codes + start, count)
    dealer.moves_leapt += leapt
    dealer.dropped += count - leapt
    if stop == dealer.next_end[0]:
        dealer.next_end += 1
        dealer.reader.end_game()
    return stop
