"""The counts by which records are played agree with the search that `Goban.play` makes."""

import random

import pytest

from tetrisbatch.goban._flood import lay_stone, walk_shape
from tetrisbatch.goban._grid import BLACK, EMPTY, WHITE, Grid
from tetrisbatch.goban._shapes import Shapes


def play_by_search(cells, stride, cell, colour):
    captures, is_suicide = lay_stone(cells, stride, cell, colour)
    if is_suicide:
        for stone in walk_shape(cells, stride, cell, False):
            cells[stone] = EMPTY
    return sum(map(len, captures))


@pytest.mark.parametrize(("width", "height"), [(1, 1), (7, 1), (3, 3), (9, 6), (52, 52)])
def test_random_moves_among_set_up_stones(width, height):
    chance = random.Random(width)
    grid = Grid.empty(width, height)
    shapes, searched = Shapes(grid.cells, grid.stride), grid.cells.copy()
    for _ in range(30_000):
        cell = grid.cell(chance.randrange(width), chance.randrange(height))
        if chance.random() < 0.02:
            grid.cells[cell] = searched[cell] = chance.choice([BLACK, WHITE, EMPTY])
            shapes.forget()
        elif searched[cell] == EMPTY:
            colour = chance.choice([BLACK, WHITE])
            assert shapes.play(cell, colour) == play_by_search(searched, grid.stride, cell, colour)
            assert grid.cells == searched


def test_a_board_larger_than_sgf_allows_is_refused():
    grid = Grid.empty(53, 52)
    with pytest.raises(ValueError, match="larger"):
        Shapes(grid.cells, grid.stride)


@pytest.mark.parametrize("then", [";W[]", ";PL[B]", ";AE[da]", ";W[];B[]"])
def test_a_ko_does_not_outlast_the_next_node(read, then):
    goban = read(f"(;SZ[4:1]AW[aa][ca];B[ba]{then})")
    goban._colour = WHITE  # `pass_turn` would end the ko by itself.
    assert goban.play(0, 0) == [{(1, 0)}]
