"""Turns blocks of text into a record for each line. Start at engine.py, or at docs/engine.md.

    engine     takes the blocks, and returns `records`
    table      derives the moves, their spellings and their codes from the rules
    reader     plays any text by any rules, word by word, on a `flat` well
    tall       takes over a game that grows too tall or digs too deep, in `pages` that go to disk
    lanes      play many games at once, and leave what they cannot take to the reader

    spill      words the failure of a temporary file
    back_ends  chooses the build of the lanes that this CPU runs
    segment    plays a segment of one long line by itself, and joins segments
    movements  wraps the engine if the rules have movements, and plays the lines that have one

A module that imports `cython` is typed Python, which Cython compiles. Its .pxd file declares the C
fields and methods that other modules use, so read that first. A method that is declared there with
`except -1` returns 0 only because Cython keeps -1 to signal an exception.
"""

from tetrisbatch._engine.back_ends import engine_name
from tetrisbatch._engine.engine import BLOCK, Engine, borrowed
from tetrisbatch._engine.records import RECORD_COLUMNS, BadMove, Record, Records

__all__ = [
    "BLOCK",
    "RECORD_COLUMNS",
    "BadMove",
    "Engine",
    "Record",
    "Records",
    "borrowed",
    "engine_name",
]
