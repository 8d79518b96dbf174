"""What the dispatcher asks of the vector code, of which each back end has its own build."""

import cython
from cython.cimports.tetrisbatch._engine.lanes.batch import Batch
from cython.cimports.tetrisbatch._engine.table import Index, MovePointer, MoveTable, Text


class Scanner:
    """Turns text into the codes of its moves, which table.pxd describes."""

    def scan(self, text: Text, size: Index, batch: Batch) -> cython.bint:
        """Fill in the batch's codes and line ends. Return False if some word is not a legal move.

        The text starts with a word and ends with a delimiter. Two bytes before it, and 64 after
        it, must be readable.
        """
        return False


class Kernel:
    """Plays one move of every lane's slice in each step, with no branch that depends on a game.

    It may *give up* on a game, which the dispatcher then plays in another way.
    """

    @staticmethod
    def accepts(table: MoveTable) -> bool:
        """Say whether the kernel can play these moves."""
        return False

    def learn(self, number: cython.int, move: MovePointer) -> cython.void:
        """Fill in the kernel's tables for one move."""

    def play(self, batch: Batch) -> cython.void:
        """Write the batch's `heights`, and its `cleared` or `checkpoints` if the kernel has any."""
