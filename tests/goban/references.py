"""Boards as numpy arrays of characters, and their taken stones by scipy, for tests and timing."""

import numpy as np
from scipy import ndimage


def as_array(rows):
    return np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)


def as_rows(board):
    return [row.tobytes().decode() for row in board]


def beside(mask):
    """Shifted slices do this several times faster than `ndimage.binary_dilation`."""
    near = np.zeros_like(mask)
    near[1:] |= mask[:-1]
    near[:-1] |= mask[1:]
    near[:, 1:] |= mask[:, :-1]
    near[:, :-1] |= mask[:, 1:]
    return near


def scipy_taken(board):
    """A mask of the stones whose label is found beside no empty point."""
    by_a_freedom = beside(board == ord("."))
    taken = np.zeros(board.shape, bool)
    for colour in b"#o":
        labels, count = ndimage.label(board == colour)
        is_taken = np.ones(count + 1, bool)
        is_taken[0] = False
        is_taken[labels[by_a_freedom]] = False
        taken |= is_taken[labels]
    return taken


def spiral(side):
    """One black shape that winds to the centre, with one white shape between its turns."""
    board = np.full((side, side), ord("o"), np.uint8)
    for low in range(0, (side + 1) // 2, 2):
        high = side - 1 - low
        board[low, max(low - 1, 0) : high + 1] = ord("#")
        board[low : high + 1, high] = ord("#")
        board[high, low : high + 1] = ord("#")
        board[low + 2 : high + 1, low] = ord("#")
    return board
