cimport cython

from tetrisbatch.fillit._cells cimport CELLS, Cells, Frontier, Window
from tetrisbatch.fillit._memo cimport Memo
from tetrisbatch.fillit._question cimport Placement, Question

cdef enum:
    PART_SHAPES = 28  # There are so many shapes of one to four cells.

cdef enum:  # Every strip starts with these two nodes.
    FINISHED  # No cell is free.
    UNKNOWN  # This is any frontier that found no room. It costs -INFINITY, to prune nothing.
    FIRST_NODE

ctypedef struct Part:
    Window cells  # The window starts at the part's own first column.
    double cost  # This is the lowest cost of the placements that have this part.
    double weight, use  # These are for _uses.py.

ctypedef struct Start:  # These are the parts that begin on one cell.
    int count
    short parts[PART_SHAPES]

ctypedef struct Edge:
    int source, target  # These are nodes.
    int part

ctypedef struct Node:
    double least_cost
    double ways_out, ways_in  # These are for _uses.py.

ctypedef Part* PartPointer
ctypedef Start* StartPointer
ctypedef Edge* EdgePointer
ctypedef Node* NodePointer


@cython.final
cdef class Strip:
    cdef Window rows  # This window has all the cells in the strip's rows.
    cdef Cells free
    cdef int placement_count
    cdef int* part_of  # This has each placement's part.
    cdef Part* parts
    cdef int part_count
    cdef Start starts[CELLS]
    cdef Memo node_numbers
    cdef Node* nodes
    cdef Edge* edges
    cdef readonly int node_count
    cdef int node_room, most_nodes, edge_count, edge_room, root

    cdef double least_cost(self, Frontier frontier) except? -1
    cdef void set_costs(self, double* costs) noexcept
    cdef int _list_parts(self, Question question) except -1
    cdef int _part(self, Placement placement) noexcept
    cdef int _node(self, Frontier frontier) except -1
    cdef int _add_node(self, Frontier frontier) except -1
    cdef int _make_room(self) except -1
    cdef void _lower_cost(self, Edge edge) noexcept
