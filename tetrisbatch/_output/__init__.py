"""Turns records into output, and writes it where it belongs.

A *record* is what the engine says of one line: its height, and its other figures. *Our* columns are
those that tetrisbatch makes, and the *kept* ones come from the input.

format                    what every format of output provides: start here
heights, totals, arrays   the formats of plain heights, of `stats`, and of Python's arrays
summary                   the report of `stats`, which adds up those totals
tables                    the list of the formats that write a table
csv, json_lines, parquet  those formats
arrow                     the table that Parquet is made from, and that Python's `table` returns
columns                   which columns a table has, and what ours hold
kept                      the columns that `--keep` copies from the input
buffers, cells, digits    how values are put into Arrow's arrays, CSV's cells, and text
gaps                      line numbers that are put into CSV afterwards
files                     standard output, or a file that appears whole or not at all
parts                     a folder of numbered parts
local_folder              where the parts go, on a disk
store_folder              the same, at a URL
terminal                  whether to use colour
"""
