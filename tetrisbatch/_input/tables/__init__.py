"""Reads the games in one column of a table, for `--moves`. Libraries do all the parsing.

    columns     which columns are wanted, and the error for one that is not there
    kinds       tells a table's kind by its content: start here
    csv_header  finds the header and the delimiter of CSV
    csv_rows    reads the rows under it; `odd_lines` finds those that may have line breaks
    json_lines  reads JSON lines
    parquet     reads Parquet
    cells       turns Python values into games, and `arrow` does so for a whole Arrow column
    signs       recognises a table that was given without `--moves`

Every reader gives the engine one line for each line of a text file, or each row of Parquet. A line
that starts no game, such as the second line of a cell, is blank and is listed as left out. So the
rest of the pipeline counts lines as it always does, and its numbers are true.
"""
