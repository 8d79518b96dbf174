"""`Board`, in this process: the manual's bot, and the cost of a move as the stack grows."""

import random
import statistics
import time

from tests.bench.measure import header, row
from tests.manual import manual_bot
from tetrisbatch import Board
from tetrisbatch._tools.generate import generate

PIECES = 3000
SIZES = (3_000, 30_000, 300_000)  # bytes of one game, at three a move


def report(bench):
    def seconds(work):
        taken = []
        for _ in range(bench.options.runs):
            start = time.process_time()
            result = work()
            taken.append(time.process_time() - start)
        return statistics.median(taken), result

    bot, pieces = manual_bot(), random.Random(1).choices("QZSTILJ", k=PIECES)
    taken, board = seconds(lambda: bot(pieces))
    header("The manual's bot", "Pieces a second", "Rows cleared", "Height")
    row(f"{PIECES:,} pieces", f"{PIECES / taken:,.0f}", f"{board.cleared:,}", board.height)
    print()
    header("µs a move of `play`", *(f"{size // 3:,} moves" for size in SIZES))
    for kind in "tower", "floor", "seesaw":
        games = [b"".join(generate(kind, size, 1)).decode() for size in SIZES]
        costs = [seconds(lambda g=g: Board().play(g))[0] / (g.count(",") + 1) for g in games]
        row(kind, *(f"{cost * 1e6:.1f}" for cost in costs))
