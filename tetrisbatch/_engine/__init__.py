"""Bytes in, records out. docs/engine.md explains the tiers.

    engine    takes blocks that may break off at any byte, and fills `records`
    lanes     many games at once, in the lanes of a vector
      │ hand over what they cannot take
    reader    any input and any rules, word by word, on a `flat` well
      │ hands over a game that grows too tall, or digs too deep
    tall      rows that never move, in `pages` that spill to disk

`stretch` plays part of one long game by itself.

Rules with movements get the engine wrapped in `movements`, which plays on `Board` the lines that
have one. The other modules are typed Python that Cython compiles. A .pxd file declares the C fields
and methods that other modules use. `table` derives the moves and their spellings from the rules.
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
