"""`tetrisbatch stats`."""

import json
import shlex

import pytest

from tests.commands import tetrisbatch
from tests.output.checks import ROUTES, assert_stats


@pytest.mark.parametrize("route", ROUTES)
def test_every_figure_on_every_route(logs, route):
    assert_stats(logs, *route)


def test_no_games():
    report = json.loads(tetrisbatch("stats", "--json", stdin="\n").stdout)
    assert (report["games"], report["blank_lines"], report["height"]["median"]) == (0, 1, None)
    assert tetrisbatch("stats").stdout.startswith("games 0, blank lines 0")


def test_tall_games_and_the_lower_median():
    report = json.loads(
        tetrisbatch("stats", "--json", "--top=0", stdin="Q0\n" + "Q0," * 999).stdout
    )
    assert report["histogram"] == [[2, 1], [1998, 1]] and report["tallest"] == []
    assert report["height"] == {"min": 2, "max": 1998, "mean": 1000, "median": 2}


def test_a_place_is_ready_for_show(logs):
    screen = tetrisbatch("stats", *logs.options, "--top=30", cwd=logs.folder).stdout.splitlines()
    assert max(map(len, screen)) <= 80 and "█" in screen[6]
    row = next(line for line in screen if "b, c.txt" in line)
    shown = tetrisbatch("show", *shlex.split(row[row.index("'b, c") :]), cwd=logs.folder)
    assert f"height {row.split()[0]}," in shown.stdout


def test_a_name_cannot_command_the_terminal():
    assert "\\x1b[2J" in tetrisbatch("stats", "--id", stdin="\x1b[2J,Q0").stdout


def test_a_bad_line_stops_it_unless_marked():
    done = tetrisbatch("stats", stdin="Q0\nQ9\n")
    assert (done.returncode, done.stdout) == (1, "") and done.stderr.startswith("<stdin>:2:1: Q9")


def test_movements_and_other_rules(tmp_path):
    (tmp_path / "rules").write_text('[movements]\ns = "slide"')
    (tmp_path / "in").write_text("a,Q0,I0,Q6s2\nb,Q0\n" * 500)
    options = ("--id", "--rules=rules", "--top=1", "-w2", "--chunk-size=1K")
    screen = tetrisbatch("stats", "in", *options, cwd=tmp_path).stdout
    assert "moves 2,000," in screen and screen.endswith("3  a   in --line 1 --id --rules rules\n")
