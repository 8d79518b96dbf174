"""A Tetris program with one fault, named by its argument. `none` plays correctly."""

import sys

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
WRONG_PIECES = {"s-z-swapped": {"S": PIECES["Z"], "Z": PIECES["S"]}, "upside-down": {"T": [7, 2]}}


def fits(rows, piece, level):
    for y, cells in enumerate(piece, level):  # noqa: SIM110  # twice as fast as all()
        if y < len(rows) and rows[y] & cells:
            return False
    return True


def landing(fault, rows, piece):
    if fault == "slips-under":
        return next(y for y in range(len(rows) + 1) if fits(rows, piece, y))
    floor = max(0, len(rows) - 64) if fault == "forgets-deep-rows" else 0
    level = len(rows)
    while level > floor and fits(rows, piece, level - 1):
        level -= 1
    return level


def cleared(fault, rows):
    if fault == "one-of-two-rows":
        rows.remove(FULL)
        return rows
    rows = [row for row in rows if row != FULL]
    if fault == "cells-fall":
        counts = [sum(row >> x & 1 for row in rows) for x in range(10)]
        rows = [sum(1 << x for x in range(10) if counts[x] > y) for y in range(max(counts))]
    return rows


def play(fault, rows, line):
    pieces = PIECES | WRONG_PIECES.get(fault, {})
    for move in line.strip().split(","):
        piece = [cells << int(move[1]) for cells in pieces[move[0]]]
        level = landing(fault, rows, piece)
        rows += [0] * (level + len(piece) - len(rows))
        for y, cells in enumerate(piece, level):
            rows[y] |= cells
        if FULL in rows[level : level + len(piece)]:
            rows = cleared(fault, rows)
        if fault == "ceiling":
            del rows[100:]
        if fault == "crashes-when-tall" and len(rows) > 20:
            sys.exit("the well is full")
    return rows


def answer(fault, text):
    rows = []
    for line in text.splitlines(keepends=True):
        if fault == "loses-last-line" and not line.endswith("\n"):
            break
        rows = play(fault, rows if fault == "no-reset" else [], line)
        yield len(rows) or int(fault == "one-for-empty")


if __name__ == "__main__":
    for height in answer(sys.argv[1], sys.stdin.read()):
        print(height)
