"""The parent's further work on the routes of `_pipeline.py`, which only some runs need.

long_lines    joins the segments of a long line, as the workers play them
line_numbers  gets line numbers into the output, for a format that shows them
"""
