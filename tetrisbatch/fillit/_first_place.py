"""Finds the first place, in reading order, on which a piece leaves room for the rest.

A *witness* is any packing of the remaining pieces. A place that it uses needs no search.
It may also list pieces that have since been put down.
A *scout* is a piece that may lie only on some places, so that one search tries them all.
"""

from itertools import takewhile

from tetrisbatch.fillit._judge import Judge, Packing, Place
from tetrisbatch.fillit._position import Position

# Once so many of a piece's places have needed a proof, the others are asked about all at once.
SEPARATE_PROOFS = 2


def first_place(
    judge: Judge, position: Position, kind: int, witness: Packing
) -> tuple[Place, Packing]:
    """Return the place and a new witness. The places before it are refuted in `position`."""
    proofs = 0
    places = position.places(kind)
    for place in places:
        if (kind, place) in witness:
            return place, witness
        if proofs == SEPARATE_PROOFS:
            untried = [place, *places]  # The iterator has only those after `place` left.
            return _first_by_scouts(judge, position, kind, witness, untried)
        after = position.with_piece(kind, place)
        fits = judge.glance(after)
        if fits is None:
            fits = judge.prove(after)
            proofs += 1
        if fits:
            return place, judge.packing
        position.refute(kind, place)
    raise AssertionError("the witness has a place for this piece")


def _first_by_scouts(
    judge: Judge, position: Position, kind: int, witness: Packing, places: list[Place]
) -> tuple[Place, Packing]:
    """Ask whether any place before the witness's will do, until the answer is no."""
    earlier = _before_witness(places, kind, witness)
    while earlier and judge.prove(position.with_scout(kind, earlier)):
        witness = judge.packing
        earlier = _before_witness(places, kind, witness)
    for place in earlier:
        position.refute(kind, place)
    return places[len(earlier)], witness


def _before_witness(places: list[Place], kind: int, witness: Packing) -> list[Place]:
    """Return the places before the first on which the witness has a piece of this kind."""
    return list(takewhile(lambda place: (kind, place) not in witness, places))
