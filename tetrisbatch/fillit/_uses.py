# cython: binding=False, infer_types=True, cdivision=True
"""Works out how often a random tiling of a strip uses each placement, to guide the prices.

It is the forward-backward algorithm. A path's weight is the product of its edges' weights, so the
paths through an edge weigh as much as the ways into it, times its own weight, times the ways out.
"""

import cython
from cython.cimports.tetrisbatch.fillit._strip import FIRST_NODE, Edge, PartPointer, Strip


def count_uses(strip: Strip, weights: cython.p_double, uses: cython.p_double) -> cython.void:
    """Fill `uses` with each placement's chance, if a tiling is as likely as it is heavy."""
    for n in range(strip.part_count):
        strip.parts[n].weight = 0
        strip.parts[n].use = 0
    for n in range(strip.placement_count):
        strip.parts[strip.part_of[n]].weight += weights[n]
    for n in range(FIRST_NODE, strip.node_count):
        strip.nodes[n].ways_out = 0
        strip.nodes[n].ways_in = 0

    _count_ways_out(strip)
    _count_ways_in(strip)

    # Placements that have the same part share its use by their weights.
    for n in range(strip.placement_count):
        part: PartPointer = strip.parts + strip.part_of[n]
        uses[n] = part.use * weights[n] / part.weight


@cython.cfunc
@cython.exceptval(check=False)
def _count_ways_out(strip: Strip) -> cython.void:
    """Give each node the total weight of its paths to FINISHED."""
    for n in range(strip.edge_count):
        edge: Edge = strip.edges[n]
        ways: cython.double = strip.parts[edge.part].weight * strip.nodes[edge.target].ways_out
        strip.nodes[edge.source].ways_out += ways


@cython.cfunc
@cython.exceptval(check=False)
def _count_ways_in(strip: Strip) -> cython.void:
    """Give each node the total weight of its paths from the root, and each part its use.

    Both are divided by the weight of all tilings, which makes a use a chance.
    """
    strip.nodes[strip.root].ways_in = 1 / strip.nodes[strip.root].ways_out
    for n in reversed(range(strip.edge_count)):
        edge: Edge = strip.edges[n]
        ways: cython.double = strip.nodes[edge.source].ways_in * strip.parts[edge.part].weight
        strip.nodes[edge.target].ways_in += ways
        strip.parts[edge.part].use += ways * strip.nodes[edge.target].ways_out
