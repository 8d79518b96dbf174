"""The Fillit files that a program is tried on. Plain backtracking solves each at once."""

import random

from tetrisbatch._tools.check.program import Unreadable
from tetrisbatch.fillit._puzzles import SHAPES, framed, puzzle, random_puzzle

SQUARE = "##..\n##..\n....\n....\n"
BAR = "####\n....\n....\n....\n"
UPRIGHT_BAR = "#...\n#...\n#...\n#...\n"


def kinds(seed: int) -> dict[str, list[str] | list[Unreadable]]:
    chance = random.Random(seed)
    return {
        "one piece": [framed(shape) for shape in SHAPES],
        "place in the frame": [framed(shape, chance) for shape in SHAPES[::3]],
        "smallest square": [puzzle([SQUARE] * 4), puzzle([SQUARE] * 2), puzzle([BAR, UPRIGHT_BAR])],
        "first packing": [puzzle([BAR, SQUARE]), *(random_puzzle(3, chance) for _ in range(8))],
        "26 pieces": [puzzle([BAR] * 22 + [SQUARE] * 4)],
        "random puzzles": [random_puzzle(pieces, chance) for pieces in (2, 4, 5, 6, 7) * 3],
        # The files from here on are invalid, so the right answer is `error`.
        "wrong character": _one_piece_files("##.. ##.. .... ...x", "**.. **.. .... ...."),
        "wrong frame": _one_piece_files(
            "##. ##.. .... ....",
            "##... ##.. .... ....",
            "##.. ##.. ....",
            "##.. ##.. .... .... ....",
        ),
        "wrong number of cells": _one_piece_files(
            "###. .... .... ....", "###. ##.. .... ....", ".... .... .... ...."
        ),
        "cells not joined": _one_piece_files(
            "##.. .... ##.. ....",
            "##.. ..## .... ....",
            "###. .... .... #...",
            "..## ##.. .... ....",
        ),
        "bad piece after a good one": [puzzle([SQUARE, *_one_piece_files("#.#. #.#. .... ....")])],
        "wrong empty lines": [SQUARE + BAR, f"{SQUARE}\n\n{BAR}", f"\n{SQUARE}", f"{SQUARE}\n"],
        "no final newline": [SQUARE.removesuffix("\n")],
        "empty file": [""],
        "27 pieces": [puzzle([BAR] * 22 + [SQUARE] * 5)],
        "unreadable file": list(Unreadable),
    }


def _one_piece_files(*pieces: str) -> list[str]:
    """Return a file for each piece, whose rows are given with spaces between them."""
    return [piece.replace(" ", "\n") + "\n" for piece in pieces]
