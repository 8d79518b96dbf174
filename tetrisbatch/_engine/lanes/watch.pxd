# The watch of twins/skyline.py, for every lane at once. Read that first: each line here is one of
# its `if`s, written with masks.

from tetrisbatch._engine.lanes cimport vectors as v
from tetrisbatch._engine.lanes.vectors cimport Bytes

cdef struct Watch:  # Every row has a hole, but for those in range(low, high) and from `fresh` up.
    Bytes low, high, fresh


cdef inline Watch note_holes(Watch watch, Bytes start, Bytes stop) noexcept nogil:
    """Note that each row in range(start, stop) now has a hole."""
    cdef Bytes trimmed = v.select(v.at_most(watch.high, stop), v.min(watch.high, start), watch.high)
    watch.high = v.select(v.at_most(start, watch.fresh), trimmed, start)
    watch.fresh = v.max(watch.fresh, stop)
    watch.low = v.max(watch.low, stop & v.at_most(start, watch.low))
    watch.low = v.max(watch.low, watch.fresh & v.at_most(watch.high, watch.low))
    return watch


cdef inline Bytes may_be_full(Watch watch, Bytes lowest_top) noexcept nogil:
    """Return the lanes in which a row that has no known hole lies below every column's top."""
    return ~v.at_most(lowest_top, watch.low)


cdef inline Watch restart(Watch watch, Bytes goes_on) noexcept nogil:
    """Start afresh in the lanes whose game does not go on."""
    watch.low &= goes_on
    watch.high &= goes_on
    watch.fresh &= goes_on
    return watch


cdef inline Watch sink(Watch watch, Bytes rows) noexcept nogil:
    """Forget the lowest rows, and count the others from 0."""
    watch.low = v.saturating_sub(watch.low, rows)
    watch.high = v.saturating_sub(watch.high, rows)
    watch.fresh = v.saturating_sub(watch.fresh, rows)
    return watch
