"""The movement that is built in. Like any other, it is found through its entry point."""

from tetrisbatch._rules.board import Board
from tetrisbatch._rules.movement import Placement


def slide(board: Board, placement: Placement, goal: int) -> Placement:
    """Move sideways towards column `goal` for as long as the piece fits, then fall again."""
    piece, column, row, turns = placement
    step = 1 if goal > column else -1
    while column != goal and board.fits(piece, column + step, row, turns):
        column += step
    return Placement(piece, column, board.landing(piece, column, turns, start=row), turns)
