cimport cython

from tetrisbatch._output.digits cimport TextSink

cdef struct Gap:
    Py_ssize_t offset  # The number belongs at this place in the text.
    Py_ssize_t line  # It counts from 0 at the first line of that text.


@cython.final
cdef class Gaps(TextSink):
    cdef Py_ssize_t lines  # So many have been played since the last `take`.
