"""Refutes by counting: with the cells coloured, the pieces may need too many of one colour.

Wherever it lies, an S covers one cell whose x and y are both odd. An 11 x 11 square has 25 such
cells, so it cannot hold 26 of those pieces, which a search would take seconds to find.
"""

from tetrisbatch.fillit._reader import Shape

# A cell's colour is its (x, y) modulo one of these.
PERIODS = ((2, 2), (2, 1), (1, 2), (4, 1), (1, 4))


def colour_runs_out(free: list[tuple[int, int]], counts: dict[Shape, int]) -> bool:
    # Moving a piece only trades its colours, so it needs its rarest count of every one of them.
    return any(
        sum(count * _rarest(shape, *period) for shape, count in counts.items())
        > _rarest(free, *period)
        for period in PERIODS
    )


def _rarest(cells: Shape | list[tuple[int, int]], across: int, down: int) -> int:
    """Return how many of the cells have the colour that fewest of them have."""
    colours = [0] * (across * down)
    for x, y in cells:
        colours[x % across * down + y % down] += 1
    return min(colours)
