"""Turns records into output, and writes it where it belongs.

format                          what every format of output provides: start here
heights, table, totals, arrays  the formats: plain heights, CSV, `stats`, and Python's arrays
files                           standard output, or a file that appears whole or not at all
parts                           a folder of numbered parts
"""
