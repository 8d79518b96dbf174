"""Opens inputs, and turns them from their saved form into plain text.

    locations ─► a source ─► decoding ─► plain text, in which every line ends in LF
                 local_file    compression, encodings, line_ends
                 local_stream
                 file_objects
                 remote/

A *source* is an open input. It is a *file* if it can be read at any offset, and otherwise a
*stream*. Its bytes come in *blocks*, which may break off anywhere. `names` takes the names off
the lines for `--id`, and `reading` serves the commands that need no splitter.
"""
