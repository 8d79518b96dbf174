"""Bulk arrives whole, in the part of the file that stays mapped and beyond it."""

import os

import pytest

from tests.commands import linux_only
from tetrisbatch._system import create_memory_file
from tetrisbatch._workers.runners.slot_file import (
    MAPPED_OF_A_SLOT,
    MAPPED_SLOTS,
    SLOT_SIZE,
    SlotFile,
)


@linux_only
@pytest.mark.parametrize(
    ("start", "stays_mapped"),
    [
        (0, True),
        (SLOT_SIZE + MAPPED_OF_A_SLOT - 3, True),
        (SLOT_SIZE + MAPPED_OF_A_SLOT - 2, False),
        (MAPPED_SLOTS * SLOT_SIZE, False),
    ],
)
def test_what_one_side_writes_the_other_sees(start, stays_mapped):
    memory, place = create_memory_file(), range(start, start + 3)
    assert SlotFile(memory).try_to_write(memoryview(b"abc"), place)
    reader = SlotFile(memory)
    first, second = reader.view(place), reader.view(place)
    assert first == b"abc" and (first.obj is second.obj) == stays_mapped
    os.close(memory)
