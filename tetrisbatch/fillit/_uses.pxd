from tetrisbatch.fillit._strip cimport Strip

cdef void count_uses(Strip strip, double* weights, double* uses) noexcept
