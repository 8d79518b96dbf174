from tetrisbatch._engine.lanes.batch cimport Batch, Layout
from tetrisbatch._engine.table cimport Index, MovePointer, Text


cdef class Scanner:
    cdef bint scan(self, Text text, Index size, Batch batch) noexcept nogil


cdef class Kernel:
    cdef readonly Layout layout
    cdef bint writes_checkpoints
    # A cost is the time that a move takes, as a share of the time that it takes in the reader.
    # It is least if the kernel gives up on no game.
    cdef public double least_cost, recent_cost
    cdef Index pause, pause_left  # They count the blocks between its trials: see the dispatcher.

    cdef void learn(self, int number, MovePointer move) noexcept
    cdef void play(self, Batch batch) noexcept nogil
