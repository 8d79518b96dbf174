"""Supplies the moves, odd bytes and rules that the engine's property tests draw from."""

from hypothesis import strategies as st

from tetrisbatch import Rules
from tetrisbatch._rules.moves import spell
from tetrisbatch._rules.rules import legal_moves

MOVES = [spell(move) for move, _ in legal_moves(Rules())]
FRAGMENTS = [
    *(b"Q0", b"i6", b"T7", b"Z8", b"J8", b"Q", b"r", b"R1", b"r0", b"r4", b"0", b"1", b"9", b"-"),
    *(b",", b",", b",", b";", b" ", b"\t", b'"', b"'", b"\n", b"\r", b"\r\n"),
    *(b"\xc2\xa0", b"\xa0", b"\xc2", b"\xe2\x80\xaf", b"\xef\xbb\xbf", b"\xef\xbb", b"\xc3\xa0"),
    *(b"\0", b"\x1a", b"\x1b[2J", b"\xff", b"@0", b"`0", b"[0", b"\xd10", b"Q:", b"x" * 70),
]


@st.composite
def drawings(draw, width, height):
    cells = {(draw(st.integers(0, width - 1)), draw(st.integers(0, height - 1)))}
    for _ in range(draw(st.integers(0, 20))):
        x, y = draw(st.sampled_from(sorted(cells)))
        dx, dy = draw(st.sampled_from([(0, 1), (1, 0), (0, -1), (-1, 0)]))
        if 0 <= x + dx < width and 0 <= y + dy < height:
            cells.add((x + dx, y + dy))
    return ["".join(".#"[(x, y) in cells] for x in range(width)) for y in range(height)]


@st.composite
def any_rules(draw):
    width = draw(st.sampled_from([1, 2, 3, 4, 5, 7, 10, 11, 17, 33, 63, 64]))
    shapes = st.one_of(drawings(min(width, 8), 8), drawings(min(width, 3), 3))
    pieces = draw(st.dictionaries(st.sampled_from("AbOpRQz"), shapes, min_size=1, max_size=4))
    return Rules(width=width, pieces=pieces, rotation=draw(st.booleans()), standard=False)
