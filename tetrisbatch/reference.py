"""The whole game of simplified Tetris, written to be read. The fast engines are held equal to it.

    python3 tetrisbatch/reference.py < input.txt

Each line is a game, such as `I0,I4,Q8`. A move is a piece's letter and the column of its left-most
cell. For each game, this prints the height of what remains in the well.
"""

import re
import sys

STDIN, STDOUT = 0, 1
WIDTH = 10
DRAWINGS = {  # The top row comes first.
    "Q": ["##", "##"],
    "Z": ["##.", ".##"],
    "S": [".##", "##."],
    "T": ["###", ".#."],
    "I": ["####"],
    "L": ["#.", "#.", "##"],
    "J": [".#", ".#", "##"],
}

Piece = list[tuple[int, int]]  # A piece is its cells, each an (x, y) with y counted upwards.
Well = list[set[int]]  # A well is its rows from the floor up, each the set of its filled columns.


def height(game: str) -> int:
    """Play a game in an empty well, and return the number of rows that hold a cell."""
    well: Well = []
    for move in re.findall(r"[^, \t]+", game):
        drop(well, piece_of(move))
    return len(well)


def piece_of(move: str) -> Piece:
    """Return a move's piece, in its column and on the floor. Raise ValueError for a bad move."""
    letter, column = move[0].upper(), move[1:]
    if not (move.isascii() and letter in DRAWINGS and re.fullmatch("[0-9]", column)):
        raise ValueError(f"{move[:12]!r} is not a move: write a piece and a column, such as Q0")
    piece = []
    for y, row in enumerate(reversed(DRAWINGS[letter])):
        piece += [(x, y) for x, mark in enumerate(row, start=int(column)) if mark == "#"]
    if any(x >= WIDTH for x, _ in piece):
        raise ValueError(f"{move} sticks out of the well")
    return piece


def drop(well: Well, piece: Piece) -> None:
    """Let a piece fall from above everything until it rests, and remove the rows that it fills."""
    piece = [(x, y + len(well)) for x, y in piece]
    while can_fall(well, piece):
        piece = [(x, y - 1) for x, y in piece]

    for x, y in piece:
        while len(well) <= y:
            well.append(set())
        well[y].add(x)

    # Going from the top down, a removal moves no row that is still to be looked at.
    for y in sorted({y for _, y in piece}, reverse=True):
        if len(well[y]) == WIDTH:
            del well[y]


def can_fall(well: Well, piece: Piece) -> bool:
    """Say whether every cell of a piece has an empty place below it."""
    return all(is_empty(well, x, y - 1) for x, y in piece)


def is_empty(well: Well, x: int, y: int) -> bool:
    """Say whether a place is free. The well has a floor, but no ceiling."""
    if y < 0:
        return False
    return y >= len(well) or x not in well[y]


def main() -> None:
    """Print each line's height as soon as it is read, and stop at the first bad move."""
    # The encoding drops a byte-order mark, and a byte that is not text becomes a bad move.
    with (
        open(STDIN, encoding="utf-8-sig", errors="replace", newline="\n") as games,
        open(STDOUT, "w", newline="\n") as heights,
    ):
        for number, line in enumerate(games, start=1):
            try:
                print(height(line.rstrip("\r\n")), file=heights, flush=True)
            except ValueError as error:
                sys.exit(f"line {number}: {error}")


if __name__ == "__main__":
    try:
        main()
    except (BrokenPipeError, KeyboardInterrupt):
        sys.exit(1)
    except OSError as error:
        sys.exit(error.strerror)
