# cython: boundscheck=False, wraparound=False
"""Finds the rows of a spreadsheet that `--id` would misread, by the quotes after their names.

To the engine a quote is one more separator. But in CSV, `g1,s1,"I0,I4"` has a cell `s1` that is
no move of the game, and `g1,"I0,` is half of a cell that has a line break in it.
"""

import cython
from cython.cimports.libc.string import memchr

from tetrisbatch._errors import InputError, Mistake


class QuoteCheck:
    """Call `read` with each block of what follows a line's name, and then `end_line`."""

    def read(self, text: cython.p_const_uchar, size: cython.Py_ssize_t) -> cython.void:
        self.has_read = True
        end: cython.p_const_uchar = text + size
        while True:
            quote = cython.cast(cython.p_const_uchar, memchr(text, ord('"'), end - text))
            self.count_words(text, (quote if quote else end) - text)
            if not quote:
                return
            self.is_in_quotes = not self.is_in_quotes
            self.words = 0
            self.is_in_word = False
            text = quote + 1

    def count_words(self, text: cython.p_const_uchar, size: cython.Py_ssize_t) -> cython.void:
        at: cython.Py_ssize_t
        for at in range(size):
            if self.words == 2:  # That makes it a list, so the rest need not be looked at.
                return
            was_in_word: cython.bint = self.is_in_word
            self.is_in_word = ord("0") <= text[at] <= ord("z") and text[at] != ord(";")
            if self.is_in_word and not was_in_word:
                self.words += 1
                if self.words == 1:
                    self.cells += 1
                elif self.is_in_quotes:
                    self.has_quoted_list = True

    def end_line(self) -> InputError | None:
        cause = None
        if self.is_in_quotes:
            cause = "a quote is not closed on this line: does a cell have a line break in it?"
        elif self.has_quoted_list and self.cells > 1:
            cause = "another cell stands beside the quoted list of moves, and would be played too"
        self.has_read = self.is_in_quotes = self.is_in_word = self.has_quoted_list = False
        self.words = self.cells = 0
        return InputError(cause, column=1, mistake=Mistake.TABLE_ROW) if cause else None
