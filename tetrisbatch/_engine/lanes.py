# cython: cdivision=True
"""What the two lane players share.

Lines are independent, so a block's codes are cut into runs of whole lines, one for each lane of a
vector, and each step plays one move of every run, with no branch that depends on a game.
"""

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tetrisbatch._engine.lanes import VECTOR
from cython.cimports.tetrisbatch._engine.scanner import LAST
from cython.cimports.tetrisbatch._engine.table import Index, MovePointer

LONGEST_REST = cython.declare(cython.int, 512)  # blocks


class LanePlayer:
    def __init__(self, lanes: int, lost_from: int, most_lost: float) -> None:
        """A game that the player could not follow is *lost*: its height is `lost_from` or more.

        The player is worth using while at most the share `most_lost` of moves are in lost games.
        """
        self.lanes = lanes
        self.height_mask = (1 << 8 * VECTOR // lanes) - 1
        self.lost_from = lost_from
        self.most_lost = most_lost

    def deal(self, codes: cython.p_uchar, count: Index) -> cython.bint:
        """Give each lane its run. False if a few long lines would leave most lanes idle."""
        self.runs[0] = codes
        self.steps = 0
        cut: Index = 1
        lane: cython.int
        for lane in range(self.lanes):
            cut = max(cut, count * (lane + 1) // self.lanes)
            while not codes[cut - 1] & LAST:
                cut += 1
            self.runs[lane + 1] = codes + cut
            self.steps = max(self.steps, self.runs[lane + 1] - self.runs[lane])
        if self.steps * self.lanes > 2 * count:
            return False
        memset(codes + count, 0, self.steps + VECTOR)  # all lanes go on as long as the longest
        return True

    def judge(self, lost: Index, count: Index) -> cython.void:
        """After a wasted block, sit out the next ones: twice as many each time in a row."""
        wasted: cython.bint = lost > self.most_lost * count
        self.rest = self.rest_left = min(2 * self.rest + 1, LONGEST_REST) if wasted else 0

    def learn(self, piece: cython.int, move: MovePointer) -> cython.void:
        """Fill in the player's tables for one move of the piece with this number."""

    def play(self, heights: cython.p_uchar) -> cython.void:
        """Write a vector for each step, with every lane's height after that move."""
