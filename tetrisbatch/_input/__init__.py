"""Opens inputs, and turns them from their saved form into plain text.

    locations ─► a source ─► decoding ─► plain text, in which every line ends in LF
                 local_file    compression, line_ends
                 local_stream
                 file_objects
                 remote/

A *source* is an open input. It is a *file* if it can be read at any offset, and otherwise a
*stream*. Its bytes come in *blocks*, which may break off anywhere.

sources                    what every source provides: start here
folders, locations         from what the user typed to a list of inputs, and from each to a source
local_file, local_stream   the sources on this machine
file_objects, items        a Python program's open file, and its list of games
decoding                   the steps from stored bytes to plain text
compression, line_ends     two of those steps
top                        `--skip-lines` and `--header`
names, quotes, name_check  `--id`: taking the name off each line, and refusing what it would misread
tables/                    `--moves`: games in a column of a table
lines                      the form in which games reach the engine
reading                    an input from front to back, for the commands that need no splitter
"""
