"""`show --svg`."""

from xml.etree import ElementTree

import pytest

from tests.commands import ROOT, tetrisbatch
from tetrisbatch._tools.show.colours import web_colour
from tetrisbatch._tools.show.svg import CELL


def svg_of(*arguments):
    return ElementTree.fromstring(tetrisbatch("show", *arguments, "--svg", "-").stdout)


def drawing(panel):
    """Read a panel's squares back into letters."""
    letters = {web_colour(letter): letter for letter in "QZSTILJ"}
    well, *squares = panel.findall("{*}rect")
    rows = [["."] * 10 for _ in range(int(well.get("height")) // CELL)]
    for square in squares:
        x, y = (int(square.get(axis)) // CELL for axis in "xy")
        rows[y][x] = letters[square.get("fill")]
    return ["".join(row) for row in rows]


def test_it_is_the_same_picture():
    svg = svg_of("T1,Z3,I4")
    assert svg.findtext("{*}title") == "height 4, 0 rows cleared"
    assert drawing(svg.find("{*}g")) == [
        "....IIII..",
        "...ZZ.....",
        ".TTTZZ....",
        "..T.......",
    ]


def test_steps_mark_each_full_row():
    panels = svg_of("Q0,Q2,Q4,Q6,Q8", "--steps").findall("{*}g")
    assert [len(panel.findall("{*}path")) for panel in panels] == [0, 0, 0, 0, 2, 0]


def test_the_manual_has_todays_picture(tmp_path):
    game = "I0,I4,Q8,T1,Z3,L0,J6,S4,I5,Q8"
    done = tetrisbatch("show", game, "--steps", "--svg=steps.svg", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert (tmp_path / "steps.svg").read_text() == (ROOT / "docs/steps.svg").read_text()


@pytest.mark.parametrize("target", ["games", "rules", "link"])
def test_an_input_is_never_replaced(tmp_path, target):
    (tmp_path / "games").write_text("Q0\n")
    (tmp_path / "rules").write_text("width = 9\n")
    (tmp_path / "link").symlink_to("games")
    before = (tmp_path / target).read_text()
    done = tetrisbatch("show", "games", "--line=1", "--rules=rules", "--svg", target, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, f"{target}: the output would replace an input\n")
    assert (tmp_path / target).read_text() == before


def test_a_bad_game_writes_nothing(tmp_path):
    assert tetrisbatch("show", "Q9", "--svg", tmp_path / "game.svg").returncode == 1
    assert not list(tmp_path.iterdir())


def test_many_steps_share_their_rows():
    game = ",".join(["T1,Z3,I4,Q8"] * 26)
    svg = svg_of(game, "--steps")
    rows = {f"#{row.get('id')}": row for row in svg.find("{*}defs")}
    last = svg.findall("{*}g")[-1]
    for use in last.findall("{*}use"):
        last.extend(
            square.makeelement(square.tag, square.attrib | {"y": use.get("y")})
            for square in rows[use.get("href")]
        )
    assert len(rows) < 30 and drawing(last) == drawing(svg_of(game).find("{*}g"))
