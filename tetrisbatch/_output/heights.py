"""The plain format: one height on each line, and `error` for a bad line."""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.tetrisbatch._engine.records import BAD, Records
from cython.cimports.tetrisbatch._engine.table import Index
from cython.cimports.tetrisbatch._output.digits import LONGEST_NUMBER, TextSink, put

from tetrisbatch._output.format import Format, PlayedLines


def heights_format() -> Format:
    return Format(HeightsSink, output_ratio=0.125, suffix=".txt")


@cython.cclass
class HeightsSink(TextSink):
    def add(self, lines: PlayedLines) -> None:
        records: Records = lines.records
        # These are locals, as the compiler must suppose that a store changes any field.
        heights: cython.pointer[Index] = records.height
        is_left_out: cython.p_char = lines.is_left_out
        digits: cython.p_const_uchar = self.digits
        cursor: cython.p_char = self.room(LONGEST_NUMBER * records.count)
        row: Index
        for row in range(records.count):
            if heights[row] == BAD:
                memcpy(cursor, b"error\n", 6)
                cursor += 6
            elif not is_left_out[row]:
                cursor = put(self, digits, cursor, heights[row])
        self.written(cursor)
