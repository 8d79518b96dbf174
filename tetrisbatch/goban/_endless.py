"""The rule in plain Python, for a board known only through its `get_status`."""

from collections import deque
from collections.abc import Callable

from tetrisbatch.goban._points import Status


def is_taken(get_status: Callable[[int, int], Status], x: int, y: int) -> bool:
    """Say whether (x, y) holds a stone whose shape has no freedom.

    The search asks about each point at most once and stops at the first freedom. It goes breadth
    first, so it finds one even in an endless shape; an endless shape with none has no answer.
    """
    colour = _checked(get_status(x, y))
    if colour in (Status.EMPTY, Status.OUT):
        return False
    asked = {(x, y)}
    stones = deque(asked)
    while stones:
        x, y = stones.popleft()
        for point in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
            if point in asked:
                continue
            asked.add(point)
            status = _checked(get_status(*point))
            if status is Status.EMPTY:
                return False
            if status is colour:
                stones.append(point)
    return True


def _checked(answer: object) -> Status:
    """Take a Status, or its namesake from the caller's own enum."""
    if isinstance(answer, Status):
        return answer
    name = getattr(answer, "name", "")
    if name not in Status.__members__:
        raise TypeError(f"get_status must return a Status, not {answer!r}")
    return Status[name]
