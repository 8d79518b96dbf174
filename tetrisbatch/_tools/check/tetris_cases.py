"""The Tetris games that a program is tried on: clean lines only, as the rules spell them.

Each kind avoids what the others look for, as far as it can, so that its name points at the bug.
They stay small enough for a slow program.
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
SEEDED_BYTES = 8000
LONG_LINE_BYTES = 70_000  # Some line readers give up at 64 KiB.
TALL_STACKS = (12, 22, 102, 130, 260, 1040)  # These heights, like the next, are in rows.
DEEP_WELLS = (8, 40, 140, 1100)
ROWS_OVER_A_WELL = 4
TALLEST_PIECE = 3
MANY_LINES = ("random", "played")
REPEATED_BYTES = 30_000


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
        return (*MANY_LINES, "steady")  # The others grow with their size.
    return (*MANY_LINES, "tower", "steady", "floor", "lid", "seesaw")


def workload(name: str, size: int, seed: int, max_height: int | None) -> str:
    if max_height and name in MANY_LINES:  # `Board` is too slow for megabytes, so games repeat.
        games = _together(_seeded(name, seed, max_height, REPEATED_BYTES))
        games *= size // len(games) + 1
        return games[: games.index("\n", size - 1) + 1]
    return b"".join(generate(name, size, seed)).decode()


@lru_cache(maxsize=4096)
def opening(game: str, max_height: int | None) -> str:
    """Return the moves of a game before its stack passes `max_height`, even for a moment."""
    moves = game.split(",")
    if max_height and TALLEST_PIECE * len(moves) > max_height:
        board = Board()
        for played, (piece, column) in enumerate(map(tuple, moves)):
            cleared = board.drop(piece, int(column))
            if board.height + cleared > max_height:
                return ",".join(moves[:played])
    return game


def _without_tall_games(case: str, max_height: int | None) -> str:
    lines = case.splitlines(keepends=True)
    return "".join(line for line in lines if opening(line.strip(), max_height) == line.strip())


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
        "long line": _alone("I0,I4,Q8,I0,I4," * (LONG_LINE_BYTES // 15) + "Q0"),
        "random games": [_together(seeded)],
        "games that clear many rows": [_together(_clearing_games(seed, max_height))],
    }


def _alone(*games: str) -> list[str]:
    """Give each game a run, so that a well that is not reset spoils none of them."""
    return [f"{game}\n" for game in games]


def _together(games: list[str]) -> str:
    return "".join(_alone(*games))


def _up_to(heights: tuple[int, ...], limit: int | None) -> list[int]:
    """Cap the heights at the limit itself, as a well is often a row or two short of it."""
    return sorted({rows if limit is None else min(rows, limit) for rows in heights})


def _stack(rows: int) -> str:
    return ",".join(["Q0"] * (rows // 2) + ["I0"] * (rows % 2))


def _deep_wells(max_height: int | None) -> Iterator[str]:
    """Yield games whose last piece clears rows only if it falls to the very floor."""
    lid = "I6,I0,Q4,I6,I0,"  # This covers the well, and is cleared away again.
    for rows in _up_to(DEEP_WELLS, max_height and max_height - ROWS_OVER_A_WELL):
        if rows >= 2:
            yield FOUR_PILES + "Q0," * (rows // 2) + "Q8"
            yield FOUR_PILES + "Q0,Q4,Q6," * (rows // 2) + lid + "Q8"


def _seeded(kind: str, seed: int, max_height: int | None, size: int = SEEDED_BYTES) -> list[str]:
    games = b"".join(generate(kind, size, seed)).decode().split()
    openings = [opening(game, max_height) for game in games]
    return [game for game in openings if game]


def _clearing_games(seed: int, max_height: int | None) -> list[str]:
    """Return well-played games, and openings with a few slips, which leave holes beside clears."""
    chance = random.Random(seed)
    played = _seeded("played", seed, max_height)
    openings = [",".join(game.split(",")[:10]) for game in played]
    for _ in range(400):
        moves = chance.choice(played).split(",")[: chance.randint(6, 10)]
        for _ in range(chance.randint(1, 2)):
            moves.insert(chance.randint(len(moves) // 2, len(moves)), chance.choice(MOVES))
        openings.append(",".join(moves))
    return openings + played
