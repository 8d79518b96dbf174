# cython: binding=False, infer_types=True, cdivision=True
"""All the ways to tile a band of rows, if there were any number of pieces of each kind.

A placement may stick out of the strip, and only its *part* inside counts. The tilings form a graph.
A node is a frontier, and an edge is a part that covers that frontier's first free cell. So a tiling
is a path from the root to FINISHED. Each edge is listed after all the edges that it leads to.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free as release
from cython.cimports.libc.stdlib import realloc
from cython.cimports.tetrisbatch.fillit._cells import (
    SPAN,
    WHOLE_COLUMN,
    Frontier,
    Window,
    advanced,
    first_cell,
    window_at,
)
from cython.cimports.tetrisbatch.fillit._memo import EntryPointer, Memo
from cython.cimports.tetrisbatch.fillit._question import Placement, Question
from cython.cimports.tetrisbatch.fillit._strip import (
    FINISHED,
    FIRST_NODE,
    PART_SHAPES,
    UNKNOWN,
    Edge,
    EdgePointer,
    Node,
    NodePointer,
    Part,
    PartPointer,
    StartPointer,
)

# These keep a strip under 30 MB.
MOST_NODES = 250_000
MOST_EDGES = cython.declare(cython.int, 1_000_000)
FIRST_ROOM = cython.declare(cython.int, 2048)
# The placements that miss the strip share this part, which is on no edge.
EMPTY_PART = cython.declare(cython.int, 0)


class Strip:
    def __init__(self, question: Question, rows: range) -> None:
        column: Window = sum(1 << y for y in rows) & WHOLE_COLUMN
        for x in range(4):
            self.rows |= column << SPAN * x
        for x in range(SPAN):
            self.free.columns[x] = question.free.columns[x] & column

        self._list_parts(question)

        self.most_nodes = MOST_NODES
        self._make_room()
        self.nodes[FINISHED] = Node(least_cost=0, ways_out=1, ways_in=0)
        self.nodes[UNKNOWN] = Node(least_cost=-INFINITY, ways_out=0, ways_in=0)
        self.node_count = FIRST_NODE
        self.node_numbers = Memo()
        self.root = self._node(Frontier(0, window_at(cython.address(self.free), 0)))

    def __dealloc__(self) -> None:
        release(self.part_of)
        release(self.parts)
        release(self.nodes)
        release(self.edges)

    def least_cost(self, frontier: Frontier) -> cython.double:
        """Return the cost of the cheapest tiling of what this frontier leaves of the strip."""
        frontier.window &= self.rows
        node: cython.int = self._node(frontier)
        return self.nodes[node].least_cost

    def set_costs(self, costs: cython.p_double) -> cython.void:
        """Give each placement its cost in this strip."""
        for n in range(self.part_count):
            self.parts[n].cost = INFINITY
        for n in range(self.placement_count):
            part: cython.int = self.part_of[n]
            self.parts[part].cost = min(self.parts[part].cost, costs[n])
        for n in range(FIRST_NODE, self.node_count):
            self.nodes[n].least_cost = INFINITY
        for n in range(self.edge_count):
            self._lower_cost(self.edges[n])

    def _list_parts(self, question: Question) -> cython.int:
        self.placement_count = question.placement_count
        room: cython.size_t = self.placement_count + 1
        parts = _resized(cython.NULL, room * cython.sizeof(Part))
        self.parts = cython.cast(PartPointer, parts)
        part_of = _resized(cython.NULL, room * cython.sizeof(cython.int))
        self.part_of = cython.cast(cython.p_int, part_of)
        self.part_count = EMPTY_PART + 1
        for n in range(self.placement_count):
            self.part_of[n] = self._part(question.placements[n])
        return 0

    def _part(self, placement: Placement) -> cython.int:
        """Return the number of this placement's part. Many share one, which saves edges."""
        inside: Frontier = Frontier(placement.x, placement.cells & self.rows)
        if not inside.window:
            return EMPTY_PART
        while not inside.window & WHOLE_COLUMN:
            inside = Frontier(inside.x + 1, inside.window >> SPAN)
        start: StartPointer = self.starts + first_cell(inside)
        for n in range(start.count):
            if self.parts[start.parts[n]].cells == inside.window:
                return start.parts[n]
        self.parts[self.part_count] = Part(inside.window, cost=0, weight=0, use=0)
        start.parts[start.count] = self.part_count
        start.count += 1
        self.part_count += 1
        return self.part_count - 1

    def _node(self, frontier: Frontier) -> cython.int:
        """Return this frontier's node, which is added if it is new."""
        frontier = advanced(frontier, cython.address(self.free))
        if not frontier.window:
            return FINISHED
        known: EntryPointer = self.node_numbers.find(frontier, 0)
        if known:
            return known.value
        if self.node_count >= self.most_nodes or self.edge_count >= MOST_EDGES:
            return UNKNOWN
        return self._add_node(frontier)

    def _add_node(self, frontier: Frontier) -> cython.int:
        """Add the nodes that this frontier leads to, and then its own node and edges."""
        start: StartPointer = self.starts + first_cell(frontier)
        fitting = cython.declare(cython.int[PART_SHAPES])
        count: cython.int = 0
        for n in range(start.count):
            # Each is written, and kept by being counted, as the CPU could not predict an `if`.
            fitting[count] = start.parts[n]
            count += self.parts[start.parts[n]].cells & ~frontier.window == 0
        targets = cython.declare(cython.int[PART_SHAPES])
        for n in range(count):
            after: Window = frontier.window ^ self.parts[fitting[n]].cells
            targets[n] = self._node(Frontier(frontier.x, after))

        self._make_room()
        node: cython.int = self.node_count
        self.node_count += 1
        self.node_numbers.add(frontier, 0, node)
        self.nodes[node].least_cost = INFINITY
        for n in range(count):
            edge: Edge = Edge(source=node, target=targets[n], part=fitting[n])
            self.edges[self.edge_count] = edge
            self.edge_count += 1
            self._lower_cost(edge)
        return node

    def _make_room(self) -> cython.int:
        """Make sure of room for one more node and its edges."""
        if self.node_count >= self.node_room:
            self.node_room = 2 * self.node_room + FIRST_ROOM
            nodes = _resized(self.nodes, self.node_room * cython.sizeof(Node))
            self.nodes = cython.cast(NodePointer, nodes)
        if self.edge_count + PART_SHAPES > self.edge_room:
            self.edge_room = 2 * self.edge_room + FIRST_ROOM
            edges = _resized(self.edges, self.edge_room * cython.sizeof(Edge))
            self.edges = cython.cast(EdgePointer, edges)
        return 0

    def _lower_cost(self, edge: Edge) -> cython.void:
        """Lower the source's least cost, if the way along this edge is cheaper."""
        cost: cython.double = self.parts[edge.part].cost + self.nodes[edge.target].least_cost
        self.nodes[edge.source].least_cost = min(self.nodes[edge.source].least_cost, cost)


@cython.cfunc
def _resized(memory: cython.p_void, size: cython.size_t) -> cython.p_void:
    resized: cython.p_void = realloc(memory, size)
    if not resized:
        raise MemoryError
    return resized
