from tetrisbatch._engine.lanes.batch cimport Batch
from tetrisbatch._engine.reader cimport Reader
from tetrisbatch._engine.table cimport Index, Text

cdef struct Lane:
    Text codes
    Text checkpoints  # A lane has one byte of each vector, so its figures lie `vector_size` apart.
    Index vector_size


cdef Index play_guided(Reader reader, Batch batch, Index index, Index start, Index moves) except -1
