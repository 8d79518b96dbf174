"""Reads the games in one column of a table, for `--moves`. Libraries do all the parsing.

    kinds       tells a table's kind by its content, and starts its reader: start here
    columns     names the wanted columns, and words the error for one that is not there
    csv_header  finds the header and the delimiter of CSV
    csv_rows    reads the rows under it; `odd_lines` finds those that may have line breaks
    json_lines  reads JSON lines
    parquet     reads Parquet
    cells       turns Python values into games, and `arrow` does so for a whole Arrow column
    signs       recognises a table by its first lines, also one that was given without `--moves`

Every reader gives the engine one line for each line of a text file, or each row of Parquet. A line
that starts no game, such as the second line of a cell, is blank and is listed as *left out*. So the
rest of the pipeline counts lines as it always does, and its numbers are true.

A *title* is any line above the header of CSV. The *kept* columns are those of `--keep`, which go
to the output beside the heights.
"""
