# cython: cdivision=True
"""Plays a long game exactly, but skips ahead along a `skyline` lane wherever that must be right.

The lane's stack is not the game's: it has missed every clear, and may have begun in mid-line. But
a stack soon forgets its past. So the guide goes through three stages, again and again:

1. It plays in the well until the tops *agree* with a checkpoint of the lane, give or take a
   constant. From there on, pieces land alike in both until a row clears.
2. It plays on until all the rows of that moment lie below the lowest top. Those above were empty
   then, so the lane's watch listed them all, and it has since seen each of their cells land. They
   are the only rows that can still fill, so the watch holds for the true game.
3. It skips to the first stride in which the lane says that a row may fill. A *stride* is the
   16 moves from one checkpoint to the next.
"""

import cython
from cython.cimports.tetrisbatch._engine.lanes.batch import (
    CHECKPOINT_VECTORS,
    MAY_CLEAR,
    RISE,
    STRIDE,
    WIDTH,
    Batch,
)
from cython.cimports.tetrisbatch._engine.lanes.guide import Lane
from cython.cimports.tetrisbatch._engine.lanes.lazy_well import LazyWell
from cython.cimports.tetrisbatch._engine.reader import Reader
from cython.cimports.tetrisbatch._engine.table import LAST, Index, Text


def play_guided(reader: Reader, batch: Batch, index: Index, start: Index, moves: Index) -> Index:
    """Play a game's moves, which lane `index` had from `start` on. Return how many it skipped."""
    well: LazyWell = reader.flat
    lane: Lane = Lane(batch.slices[index], batch.checkpoints + index, batch.layout.lanes)
    step: Index = batch.codes + start - lane.codes
    stop: Index = step + moves
    last_stride: Index = (stop - 1) // STRIDE
    skipped: Index = 0

    # A lane that has played the game from its first move agrees with it from the floor up.
    agrees: cython.bint = reader.moves == 0 and not _may_clear(lane, step // STRIDE)
    agreed_at_height: Index = 0
    while step < stop:
        count: Index = min(stop - step, STRIDE - step % STRIDE)
        cleared_before: Index = well.cleared
        reader.play_codes(lane.codes + step, count)
        step += count
        stride: Index = step // STRIDE
        if stride + 2 > last_stride or reader.tall is not None:
            break

        if well.cleared > cleared_before or _may_clear(lane, stride):
            agrees = False
        lowest_top: Index = well.lowest_top()
        if not agrees:  # This is stage 1.
            agrees = _has_same_tops(well, lowest_top, lane, stride) and not _may_clear(lane, stride)
            agreed_at_height = well.height
        elif lowest_top >= agreed_at_height:  # Stage 2 is over, and stage 3 follows.
            goal: Index = _skip(well, lane, stride, last_stride)
            ends_quietly: cython.bint = (
                goal == last_stride and lane.codes[stop - 1] & LAST and not _may_clear(lane, goal)
            )
            if not ends_quietly:  # A game that ends with no further clear never needs its rows.
                well.fill_from(well.lowest_top())
            skipped += goal * STRIDE - step
            reader.moves += goal * STRIDE - step
            step = goal * STRIDE
            agrees = False
    reader.play_codes(lane.codes + step, stop - step)
    return skipped


@cython.cfunc
@cython.exceptval(-1)
def _skip(well: LazyWell, lane: Lane, stride: Index, last_stride: Index) -> Index:
    """Skip to the first stride that may clear, or as far as there is room. Return that stride."""
    # A move raises the stack by three rows at most, so this many strides fit under the ceiling.
    room: Index = (well.ceiling - well.height - 1) // (3 * STRIDE)
    goal: Index = stride
    while goal < min(last_stride, stride + room) and not _may_clear(lane, goal):
        goal += 1

    # Each hop goes half of the way, as the latest moves are the ones that will be filled in.
    lowest_top: Index = well.lowest_top()
    tops = cython.declare(Index[WIDTH])
    x: cython.int
    while stride < goal:
        hop: Index = (goal - stride + 1) // 2
        codes: Text = lane.codes + stride * STRIDE
        for _ in range(hop):
            lowest_top += _checkpoint(lane, stride, RISE)
            stride += 1
        for x in range(WIDTH):
            tops[x] = lowest_top + _checkpoint(lane, stride, x)
        well.skip(codes, hop * STRIDE, tops)
    return goal


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _has_same_tops(well: LazyWell, lowest_top: Index, lane: Lane, stride: Index) -> cython.bint:
    differences: Index = 0
    x: cython.int
    for x in range(WIDTH):
        differences |= well.tops[x] - lowest_top - _checkpoint(lane, stride, x)
    return differences == 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _may_clear(lane: Lane, stride: Index) -> cython.bint:
    return _checkpoint(lane, stride, RISE) == MAY_CLEAR


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _checkpoint(lane: Lane, stride: Index, figure: Index) -> Index:
    """Return a column's top, or the RISE, from the checkpoint before this stride."""
    return lane.checkpoints[(stride * CHECKPOINT_VECTORS + figure) * lane.vector_size]
