from tetrisbatch._engine.lanes.batch cimport Batch
from tetrisbatch._engine.reader cimport Reader
from tetrisbatch._engine.table cimport Index


cdef Index play_guided(Reader reader, Batch batch, Index index, Index start, Index moves) except -1
