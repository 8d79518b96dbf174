"""Cuts a run's inputs into chunks, and hands them out as tasks, in order.

splitter  chooses how each input is cut, and where its tasks can be played: start here
chunks    the kinds of chunk, each of which knows how to read itself
files     cuts a plain file at line ends, and a long line into segments
streams   cuts a stream as it arrives
tables    cuts a table between its rows
tasks     lets small files share a task
sizing    says how large a chunk should be
"""
