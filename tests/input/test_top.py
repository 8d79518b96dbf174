"""`--header` passes over titles, and never a game; `--skip-lines` says when it has."""

import gzip

import pytest

from tests.commands import tetrisbatch

ROUTES = [["in"], ["in", "-w2", "--chunk-size=3"], ["-"], ["gz"], ["gz", "empty", "-w2"]]


def on_every_route(tmp_path, text, *options):
    (tmp_path / "in").write_bytes(text := text.encode())
    (tmp_path / "gz").write_bytes(gzip.compress(text))
    (tmp_path / "empty").touch()
    return [tetrisbatch("run", *route, *options, stdin=text, cwd=tmp_path) for route in ROUTES]


@pytest.mark.parametrize(
    ("top", "options"),
    [
        ("", []),
        ("\ufeffmoves\r\n", []),
        ("Results for Q3 2026\n\n# log v2\n,,\n", []),
        ("sep=;\nid;moves\n", ["--id"]),
        ("Games,,\n,,\nid,moves\n", ["--id"]),
        ("Games of March,,\n", ["--id"]),
    ],
)
def test_headings_are_passed_over(tmp_path, top, options):
    game = "g,Q0\n" if options else "Q0\n"
    line = top.count("\n") + 1
    for done in on_every_route(tmp_path, top + game, "--header", "--columns=line,height", *options):
        assert (done.returncode, done.stdout, done.stderr) == (0, f"line,height\n{line},2\n", "")


@pytest.mark.parametrize(
    "game",
    [
        "Q9",
        "X0",
        "QO",
        "Q",
        "Q 0",
        "0Q",
        "Q0Q2",
        "oops,I4",
        "a b c Q0",
        "g1:Q0",
        "O0 O2 O4",
        "a,Q0 I4 end",
        "\0\0",
    ],
)
def test_a_mistyped_game_is_no_heading(game):
    done = tetrisbatch("run", "--header", stdin=f"title\n{game}\nQ0\n")
    assert (done.returncode, done.stdout) == (1, "") and done.stderr.startswith("<stdin>:2:")


def test_games_without_moves_are_no_headings():
    assert tetrisbatch("run", "--header", stdin="\nQ0\n").stdout == "0\n2\n"
    for text in "id,moves\nal b,\n", '"id","moves"\n"al b",""\n', "al b, \n":
        done = tetrisbatch("run", "--header", "--id", stdin=text + "bob,Q0\n")
        assert done.stdout == "id,height\nal b,0\nbob,2\n"


def test_no_row_after_the_names_of_the_columns_is_a_heading():
    done = tetrisbatch("run", "--header", "--id", stdin="id,moves\ncarol,N/A\n")
    assert done.returncode == 1 and done.stderr.startswith("<stdin>:2:7: N/A")


def test_a_heading_after_a_game_is_a_bad_line():
    done = tetrisbatch("run", "--header", stdin="Q0\nmoves\n")
    assert (done.returncode, done.stdout) == (1, "2\n")


def test_skip_lines_says_when_it_has_passed_over_games(tmp_path):
    for done in on_every_route(tmp_path, "title\nQ0\nI0\n", "--skip-lines=2"):
        assert (done.returncode, done.stdout) == (0, "1\n")
        assert "passed over games in 1 input, first at" in done.stderr and ":2: " in done.stderr
    assert tetrisbatch("run", "--skip-lines=1", stdin="title\nQ0\n").stderr == ""


@pytest.mark.parametrize(
    ("line", "options", "is_game"),
    [
        ("Q3 results", [], False),
        ("Results for Q1 Q2 Q3", [], False),
        ("Q3 results,,", ["--id"], False),
        ("Results,Q3 2026", ["--id"], False),
        ("Q3 I4", [], True),
        ("QO,I4,X9", [], True),
        ('"Smith, Al","Q0,I4"', ["--id"], True),
    ],
)
def test_skip_lines_tells_a_title_with_a_move_in_it_from_a_game(line, options, is_game):
    game = "g,Q0" if options else "Q0"
    done = tetrisbatch("run", "--skip-lines=1", *options, stdin=f"{line}\n{game}\n")
    assert done.returncode == 0 and done.stdout.endswith("2\n")
    assert "passed over games" in done.stderr if is_game else done.stderr == ""
