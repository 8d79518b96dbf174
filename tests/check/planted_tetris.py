"""A Tetris program with one fault, named by its argument. `none` plays correctly."""

import sys

FAULT = sys.argv[1]
FULL = 0b11_1111_1111
PIECES = {  # rows from the bottom; bit 0 is the left-most column
    "Q": [3, 3],
    "Z": [6, 3],
    "S": [3, 6],
    "T": [2, 7],
    "I": [15],
    "L": [3, 1, 1],
    "J": [3, 2, 2],
}
if FAULT == "s-z-swapped":
    PIECES["S"], PIECES["Z"] = PIECES["Z"], PIECES["S"]
if FAULT == "upside-down":
    PIECES["T"].reverse()


def fits(rows, piece, level):
    for y, cells in enumerate(piece, level):  # noqa: SIM110  # twice as fast as all()
        if y < len(rows) and rows[y] & cells:
            return False
    return True


def landing(rows, piece):
    if FAULT == "slips-under":
        return next(y for y in range(len(rows) + 1) if fits(rows, piece, y))
    floor = max(0, len(rows) - 64) if FAULT == "forgets-deep-rows" else 0
    level = len(rows)
    while level > floor and fits(rows, piece, level - 1):
        level -= 1
    return level


def cleared(rows):
    if FAULT == "one-of-two-rows":
        rows.remove(FULL)
        return rows
    rows = [row for row in rows if row != FULL]
    if FAULT == "cells-fall":
        counts = [sum(row >> x & 1 for row in rows) for x in range(10)]
        rows = [sum(1 << x for x in range(10) if counts[x] > y) for y in range(max(counts))]
    return rows


def play(rows, line):
    for move in line.strip().split(","):
        piece = [cells << int(move[1]) for cells in PIECES[move[0]]]
        level = landing(rows, piece)
        rows += [0] * (level + len(piece) - len(rows))
        for y, cells in enumerate(piece, level):
            rows[y] |= cells
        if FULL in rows[level : level + len(piece)]:
            rows = cleared(rows)
        if FAULT == "ceiling":
            del rows[100:]
        if FAULT == "crashes-when-tall" and len(rows) > 20:
            raise IndexError("the well is full")
    return rows


rows = []
for line in sys.stdin:
    if FAULT == "loses-last-line" and not line.endswith("\n"):
        break
    if FAULT == "silent-on-long-line" and len(line) > 65536:
        break
    rows = play(rows if FAULT == "no-reset" else [], line)
    print(len(rows) or int(FAULT == "one-for-empty"))
