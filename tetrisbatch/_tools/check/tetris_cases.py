"""The Tetris games that a program is tried on: clean lines only, as the rules spell them.

Each kind avoids what the others look for, as far as it can, so that its name points at the bug.
They stay small enough for a slow program.

What `generate` calls a kind, such as "played", is here a *style*. Each workload is one of those.
"""

import random
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from tetrisbatch._rules.board import Board
from tetrisbatch._rules.moves import spell
from tetrisbatch._rules.rules import Rules, legal_moves
from tetrisbatch._tools.generate import generate

MOVES = [spell(move) for move, _ in legal_moves(Rules())]
FOUR_PILES = "Q0,Q2,Q4,Q6,"  # These fill two rows, but for columns 8 and 9.
TWO_FULL_ROWS = "I0,I4,Q8,I0,I4,"
SEEDED_BYTES = 8000  # So many bytes are taken of each style of `generate`.
LONG_LINE_BYTES = 70_000  # Some line readers give up at 64 KiB.
TALL_STACKS = (12, 22, 102, 130, 260, 1040)  # Each height is just over a likely ceiling.
DEEP_WELLS = (8, 40, 140, 1100)  # These depths, too, are in rows.
ROWS_OVER_A_WELL = 4  # A deep well's game rises up to so many rows higher than that depth.
TALLEST_PIECE = 3  # So no move raises the stack by more rows than this.
MANY_LINES = ("random", "played")  # Every other workload is one long line.
REPEATED_BYTES = 30_000  # Under `max_height`, a workload repeats so many bytes of games.
SLIPPED_OPENINGS = 400  # `_clearing_games` makes so many openings with a random move or two.


def kinds(seed: int, max_height: int | None = None) -> dict[str, list[str]]:
    """Return the cases by kind, less games that would pass `max_height`, and kinds left empty."""
    allowed = {}
    for kind, cases in _kinds(seed, max_height).items():
        low_cases = [_without_tall_games(case, max_height) for case in cases]
        if any(low_cases):
            allowed[kind] = [case for case in low_cases if case]
    return allowed


def workloads(max_height: int | None) -> tuple[str, ...]:
    if max_height:
        return (*MANY_LINES, "steady")  # The other long games outgrow any height.
    return (*MANY_LINES, "tower", "steady", "floor", "lid", "seesaw")


def workload(name: str, size: int, seed: int, max_height: int | None) -> str:
    if max_height and name in MANY_LINES:  # `Board` is too slow for megabytes, so games repeat.
        games = _together(_seeded(name, seed, max_height, REPEATED_BYTES))
        games *= size // len(games) + 1
        last_line_end = games.index("\n", size - 1)
        return games[: last_line_end + 1]
    return b"".join(generate(name, size, seed)).decode()


def stays_within(game: str, max_height: int | None) -> bool:
    return _cut_short(game, max_height) == game


@lru_cache(maxsize=4096)
def _cut_short(game: str, max_height: int | None) -> str:
    """Return the moves of a game before its stack passes `max_height`, even for a moment."""
    moves = game.split(",")
    if max_height and TALLEST_PIECE * len(moves) > max_height:
        board = Board()
        for played, move in enumerate(moves):
            cleared = board.drop(move[0], int(move[1]))
            height_on_landing = board.height + cleared
            if height_on_landing > max_height:
                return ",".join(moves[:played])
    return game


def _without_tall_games(case: str, max_height: int | None) -> str:
    lines = case.splitlines(keepends=True)
    return "".join(line for line in lines if stays_within(line.strip(), max_height))


def _kinds(seed: int, max_height: int | None) -> dict[str, list[str]]:
    seeded = _seeded("short", seed, max_height) + _seeded("random", seed, max_height)
    # A second piece, at every offset, feels out the first one's top and its own underside.
    pairs = [f"{low}3,{high}{x}" for low, high, x in product("QZSTILJ", "QZSTILJ", range(7))]
    return {
        "one piece": [*_alone("Q0"), _together(MOVES)],
        "piece shapes": [_together(pairs)],
        "overhangs": _alone("Q0,I0,Q2", "Q2,I0,Q0", "L0,I0,L2", "Q0,Q0,I0,I2", "J8,I6,Q6,Q6"),
        "one full row": _alone("I0,I4,Q8", "Q0,I2,I6", "I0,I4,L8,I0"),
        "several full rows": _alone(
            FOUR_PILES + "Q8,I0", "I0,I4,I0,I4,Q8,Q0", "L0,J2,L4,J6,I0,I4,Q8", "Q0,Q0,I2,I2,I6,I6"
        ),
        "rows above a clear": _alone(
            "I0,I4,Q0,I0,Q8,Q2",
            "Q0,I0,I0,I4,I4,Q8",
            "I0,Q0,I0,I4,Q8,I2",
            "Q0,I2,Q2,I2,I6,Q4",
            "I0,I4,T0,Q8,Q1",
            "I0,Q0,I0,I4,Q8,Q2,Q2",
        ),
        "empty well": _alone(FOUR_PILES + "Q8", "I0,I4,Q8,I0,I4"),
        "reset between lines": [_together(["Q0", "Q0", "I0,I4", "Q8", "I0"])],
        "no final newline": ["Q0"],
        "tall stack": _alone(*map(_stack, _up_to(TALL_STACKS, max_height))),
        "deep well": _alone(*_deep_wells(max_height)),
        "long line": _alone(TWO_FULL_ROWS * (LONG_LINE_BYTES // len(TWO_FULL_ROWS)) + "Q0"),
        "random games": [_together(seeded)],
        "games that clear many rows": [_together(_clearing_games(seed, max_height))],
    }


def _alone(*games: str) -> list[str]:
    """Give each game a run, so that a well that is not reset spoils none of them."""
    return [f"{game}\n" for game in games]


def _together(games: list[str]) -> str:
    """Return one case that holds all the games."""
    return "".join(_alone(*games))


def _up_to(heights: tuple[int, ...], limit: int | None) -> list[int]:
    """Lower the heights to the limit, which finds a program whose well is a row or two short."""
    return sorted({rows if limit is None else min(rows, limit) for rows in heights})


def _stack(rows: int) -> str:
    return ",".join(["Q0"] * (rows // 2) + ["I0"] * (rows % 2))


def _deep_wells(max_height: int | None) -> Iterator[str]:
    """Yield games whose last piece clears rows only if it falls to the very floor."""
    lid = "I6,I0,Q4,I6,I0,"  # This covers the well, and is cleared away again.
    deepest = None if max_height is None else max_height - ROWS_OVER_A_WELL
    for rows in _up_to(DEEP_WELLS, deepest):
        if rows >= 2:
            yield FOUR_PILES + "Q0," * (rows // 2) + "Q8"
            yield FOUR_PILES + "Q0,Q4,Q6," * (rows // 2) + lid + "Q8"


def _seeded(style: str, seed: int, max_height: int | None, size: int = SEEDED_BYTES) -> list[str]:
    """Return games from `generate`, each cut short before it passes `max_height`."""
    games = b"".join(generate(style, size, seed)).decode().split()
    low_games = [_cut_short(game, max_height) for game in games]
    return [game for game in low_games if game]


def _clearing_games(seed: int, max_height: int | None) -> list[str]:
    """Return well-played games, and their openings, which are their first few moves.

    Some openings have a slip or two, random moves that leave holes beside the rows that clear.
    """
    chance = random.Random(seed)
    played = _seeded("played", seed, max_height)
    openings = [",".join(game.split(",")[:10]) for game in played]
    for _ in range(SLIPPED_OPENINGS):
        moves = chance.choice(played).split(",")[: chance.randint(6, 10)]
        for _ in range(chance.randint(1, 2)):
            moves.insert(chance.randint(len(moves) // 2, len(moves)), chance.choice(MOVES))
        openings.append(",".join(moves))
    return openings + played
