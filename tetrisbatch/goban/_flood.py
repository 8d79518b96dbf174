# cython: boundscheck=False, wraparound=False, cdivision=True
# mypy: disable-error-code="import-untyped, untyped-decorator, no-any-return"
"""The compiled loops. `cells` and `stride` are those of a Grid, whose border ends every search.

`board` is always `cells` as a C pointer. *Marks* are a second array of the same layout, which
`mark_taken` makes.

Every function keeps the GIL, so no other thread sees the _SEEN bits that a walk sets for a moment.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, product

import cython
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.libc.string import memset

_BLACK = cython.declare(cython.uchar, 2)  # These are Status values. Those up to BLACK are stones.
_EMPTY = cython.declare(cython.uchar, 3)
_SEEN = cython.declare(cython.uchar, 8)  # No Status has this bit.
_SPAN = cython.declare(cython.Py_ssize_t, 1 << 14)  # So many points of a row are listed at a time.


def walk_shape(
    cells: bytearray, stride: cython.Py_ssize_t, start: cython.uint, only_if_taken: cython.bint
) -> Sequence[int]:
    """List the cells of the shape at `start`. With `only_if_taken`, list none if it has a freedom.

    The search goes breadth first, and its queue becomes the result. The cost follows the stones
    seen, never the size of the board.
    """
    board: cython.p_uchar = cells
    colour: cython.uchar = board[start]
    if colour > _BLACK or (only_if_taken and _touches(board, stride, start, _EMPTY)):
        return ()
    room: cython.Py_ssize_t = 64
    memory = bytearray(room * cython.sizeof(cython.uint))
    queue: cython.p_uint = _as_cell_numbers(memory)
    found: cython.Py_ssize_t = 1
    done: cython.Py_ssize_t = 0
    side: cython.int
    queue[0] = start
    board[start] = colour | _SEEN
    try:
        while done < found:
            stone: cython.Py_ssize_t = queue[done]
            done += 1
            if only_if_taken and _touches(board, stride, stone, _EMPTY):
                return ()
            if found + 4 > room:  # Each of the four neighbours may join the queue.
                room += room // 2
                memory += bytes(room * cython.sizeof(cython.uint) - len(memory))
                queue = _as_cell_numbers(memory)
            for side in range(4):
                near: cython.Py_ssize_t = _neighbour(stone, stride, side)
                if board[near] == colour:
                    board[near] = colour | _SEEN
                    queue[found] = near
                    found += 1
    finally:
        for done in range(found):
            board[queue[done]] = colour
    return memoryview(memory).cast("I")[:found]


def lay_stone(
    cells: bytearray, stride: cython.Py_ssize_t, cell: cython.uint, colour: cython.uchar
) -> tuple[list[Sequence[int]], bool]:
    """Remove and return the shapes that the stone takes, and say whether its own is then taken."""
    board: cython.p_uchar = cells
    board[cell] = colour
    captures = []
    near: cython.Py_ssize_t
    for near in cell - stride, cell - 1, cell + 1, cell + stride:
        if board[near] > _BLACK or board[near] == colour:
            continue
        stones = walk_shape(cells, stride, near, True)
        if stones:
            captures.append(stones)
            for stone in stones:
                board[stone] = _EMPTY
    return captures, bool(walk_shape(cells, stride, cell, True))


def fill_rectangle(
    cells: bytearray,
    stride: cython.uint,
    corner: cython.uint,
    opposite: cython.uint,
    status: cython.uchar,
) -> None:
    """Give a status to a rectangle, whose two corners may be given in any order."""
    board: cython.p_uchar = cells
    left: cython.uint = min(corner % stride, opposite % stride)
    right: cython.uint = max(corner % stride, opposite % stride)
    row: cython.uint
    for row in range(min(corner, opposite) // stride, max(corner, opposite) // stride + 1):
        memset(board + row * stride + left, status, right - left + 1)


def mark_taken(cells: bytearray, stride: cython.Py_ssize_t) -> bytearray:
    """Return cells that hold the colour of each taken stone, and 0 everywhere else.

    First every stone with no empty point beside it is marked. Then marks are wiped wherever they
    join an unmarked stone of their colour, as that shape has a freedom. A mark is wiped at most
    once, so the time is linear for any shape.
    """
    size: cython.Py_ssize_t = len(cells)
    result = bytearray(size)
    board: cython.p_uchar = cells
    marks: cython.p_uchar = result
    cell: cython.Py_ssize_t
    colour: cython.uchar
    for cell in range(stride, size - stride):  # With no branch, compilers vectorise this loop.
        colour = board[cell]
        is_stone: cython.uchar = colour <= _BLACK
        is_enclosed: cython.uchar = not _touches(board, stride, cell, _EMPTY)
        marks[cell] = colour if is_stone & is_enclosed else 0

    stack = cython.cast(cython.p_uint, PyMem_Malloc(size * cython.sizeof(cython.uint)))
    if not stack:
        raise MemoryError
    for cell in range(stride, size - stride):
        if marks[cell] and _joins_unmarked_stone(board, marks, stride, cell):
            _wipe_marks(marks, stride, cell, stack)
    PyMem_Free(stack)
    return result


def marked_points(marks: bytearray, stride: cython.Py_ssize_t) -> Iterator[tuple[int, int]]:
    """Iterate over the (x, y) of each mark, in reading order."""
    return chain.from_iterable(_marked_spans(marks, stride))


def _marked_spans(
    marks: bytearray, stride: cython.Py_ssize_t
) -> Iterator[Iterator[tuple[int, int]]]:
    """Yield the marked points of each row, or of each span of a very long row.

    Making objects would take longer than the search. So rows share their x objects, and the
    pairs come from `product`, which fills its last tuple again unless the caller has kept it.
    """
    shared_xs: list[int] = list(range(min(stride, _SPAN)))
    row: cython.p_uchar = marks
    x: cython.Py_ssize_t
    height = len(marks) // stride - 2  # The first row and the last are the border.
    for y in range(height):
        row += stride
        for left in range(0, stride, _SPAN):
            xs = []
            for x in range(left, min(left + _SPAN, stride)):
                if row[x]:
                    xs.append(shared_xs[x] if x < _SPAN else x)
            if xs:
                yield product(xs, [y])


def marked_lines(
    marks: bytearray, stride: cython.Py_ssize_t, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
) -> bytes:
    """Write a line "x y" for each mark in `marks[start:stop]`."""
    marked: cython.p_uchar = marks
    stop = min(stop, len(marks))
    longest_line = f"{stride} {len(marks) // stride}\n"
    memory = bytearray((stop - start) * len(longest_line))
    text: cython.p_uchar = memory
    # Digits come out last first, so the whole text is written backwards from its end.
    at: cython.p_uchar = text + len(memory)
    cell: cython.uint
    for cell in reversed(range(start, stop)):
        if marked[cell]:
            row: cython.uint = cell // cython.cast(cython.uint, stride)
            at = _prepend(at, row - 1, ord("\n"))  # Row 0 is the border.
            at = _prepend(at, cell - row * stride, ord(" "))
    return text[at - text : len(memory)]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _neighbour(
    cell: cython.Py_ssize_t, stride: cython.Py_ssize_t, side: cython.int
) -> cython.Py_ssize_t:
    """Return the cell above, below, left or right, for sides 0 to 3. A tuple would be slow."""
    step: cython.Py_ssize_t = stride if side < 2 else 1
    return cell + step if side & 1 else cell - step


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _touches(
    board: cython.p_uchar, stride: cython.Py_ssize_t, cell: cython.Py_ssize_t, value: cython.uchar
) -> cython.uchar:
    """Return 1 if a neighbour holds `value`, or else 0. Unlike `or`, | makes no branch."""
    return (
        (board[cell - stride] == value)
        | (board[cell - 1] == value)
        | (board[cell + 1] == value)
        | (board[cell + stride] == value)
    )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _joins_unmarked_stone(
    board: cython.p_uchar, marks: cython.p_uchar, stride: cython.Py_ssize_t, cell: cython.Py_ssize_t
) -> cython.bint:
    found: cython.uchar = 0
    side: cython.int
    for side in range(4):
        near: cython.Py_ssize_t = _neighbour(cell, stride, side)
        found |= (board[near] == board[cell]) & (marks[near] == 0)
    return found


@cython.cfunc
@cython.exceptval(check=False)
def _wipe_marks(
    marks: cython.p_uchar, stride: cython.Py_ssize_t, start: cython.Py_ssize_t, stack: cython.p_uint
) -> cython.void:
    """Wipe the marks joined to `start`. A cell is wiped as it is pushed, so `stack` has room."""
    colour: cython.uchar = marks[start]
    marks[start] = 0
    stack[0] = start
    depth: cython.Py_ssize_t = 1
    while depth:
        depth -= 1
        stone: cython.Py_ssize_t = stack[depth]
        side: cython.int
        for side in range(4):
            near: cython.Py_ssize_t = _neighbour(stone, stride, side)
            if marks[near] == colour:
                marks[near] = 0
                stack[depth] = near
                depth += 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _prepend(at: cython.p_uchar, number: cython.uint, separator: cython.uchar) -> cython.p_uchar:
    """Write a number and its separator just before `at`, and return where they start."""
    at -= 1
    at[0] = separator
    while True:
        at -= 1
        at[0] = ord("0") + number % 10
        number //= 10
        if not number:
            return at


@cython.cfunc
def _as_cell_numbers(memory: bytearray) -> cython.p_uint:
    start: cython.p_uchar = memory
    return cython.cast(cython.p_uint, start)
