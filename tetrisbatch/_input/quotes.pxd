cimport cython


@cython.final
cdef class QuoteCheck:
    cdef bint has_read, is_in_quotes, is_in_word, has_quoted_list
    cdef int words  # It counts those since the last quote, up to 2.
    cdef Py_ssize_t cells  # It counts the stretches between quotes that hold a word.

    cdef void read(self, const unsigned char* text, Py_ssize_t size) noexcept
    cdef void count_words(self, const unsigned char* text, Py_ssize_t size) noexcept
    cdef object end_line(self)
