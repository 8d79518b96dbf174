"""A point: what stands on it, and what Go players call it."""

import enum
import re

Point = tuple[int, int]  # x is the column and y the row, from the top left.

COLUMN_LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"  # Go boards have no column I.
# A name is a column's letter and a row's number, as in "D4" or "q16".
_NAME = re.compile(f"([{COLUMN_LETTERS}])([0-9]{{1,9}})", re.ASCII | re.IGNORECASE)


class Status(enum.Enum):
    """What stands on a point. OUT is off the board."""

    WHITE = 1
    BLACK = 2
    EMPTY = 3
    OUT = 4


def is_point_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None
