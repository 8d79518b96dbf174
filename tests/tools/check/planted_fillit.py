"""A Fillit program with one fault, named by its first argument. `none` is correct."""

import sys


def read_piece(fault, block):
    rows = block.split("\n")
    cells = [(x, y) for y, row in enumerate(rows) for x, c in enumerate(row) if c == "#"]
    joints = sum(((x + 1, y) in cells) + ((x, y + 1) in cells) for x, y in cells)
    if [len(row) for row in rows] != [4] * 4 or set(block) - set("#.\n") or len(cells) != 4:
        raise ValueError
    if joints < (2 if fault == "accepts-dominoes" else 3):
        raise ValueError
    left, top = min(x for x, _ in cells), cells[0][1]
    return [(x - left, y - top) for x, y in cells]


def read_pieces(fault, text):
    pieces = [read_piece(fault, block) for block in text[:-1].split("\n\n")]
    if not text.endswith("\n") or len(pieces) > 26:
        raise ValueError
    return pieces


def pack(fault, pieces, side, grid):
    if len(grid) == 4 * len(pieces):
        return grid
    index = len(grid) // 4
    places = [(x, y) for y in range(side) for x in range(side)]
    if fault == "not-first" and len(pieces) < 26:
        places.sort()  # leftmost before highest
    for left, top in places:
        cells = {(left + x, top + y): chr(65 + index) for x, y in pieces[index]}
        free = all(max(cell) < side and cell not in grid for cell in cells)
        if free and (packed := pack(fault, pieces, side, grid | cells)):
            return packed
    return None


def answer(fault, text):
    try:
        pieces = read_pieces(fault, text)
    except ValueError:
        return ["error"]
    side = 4 if fault == "not-smallest" else 2
    while side * side < 4 * len(pieces) or not (grid := pack(fault, pieces, side, {})):
        side += 1
    return ["".join(grid.get((x, y), ".") for x in range(side)) for y in range(side)]


if __name__ == "__main__":
    fault, path = sys.argv[1:]
    try:
        with open(path) as file:
            lines = answer(fault, file.read())
    except () if fault == "crashes-on-no-file" else OSError:  # noqa: B030
        lines = ["error"]
    print(*lines, sep="\n")
    sys.exit(lines == ["error"])
