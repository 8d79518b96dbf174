from libc.stdint cimport uint64_t

cdef enum:
    LF = 10
    CR = 13
    MOST_RETURNS = 8  # So many CRs before an LF still belong to its line end.
    STRIDE = 64  # So many bytes are searched at once.

cdef extern from "_system.h":
    void start_guard()
    bint page_was_lost()
    void end_guard()

cdef extern from "strides.h":
    uint64_t matches_in_stride(const unsigned char* text, unsigned char byte) nogil
    int lowest_bit "__builtin_ctzll"(uint64_t bits) nogil
