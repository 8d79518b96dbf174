cimport cython

from tetrisbatch.fillit._cells cimport Frontier
from tetrisbatch.fillit._position cimport KINDS
from tetrisbatch.fillit._strip cimport Strip


@cython.final
cdef class Bound:
    cdef Strip upper, lower
    cdef double prices[KINDS]

    cdef double budget(self, int* counts) noexcept
    cpdef double least_cost(self, Frontier frontier) except? -1
