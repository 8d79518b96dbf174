"""Calls and results travel whole, and bulk goes through shared memory."""

import os
from functools import partial

from tetrisbatch._system import create_memory_file
from tetrisbatch._workers.runners import packets
from tetrisbatch._workers.runners.packets import Slot, results_of, run_packed


def test_memoryviews_stay_out_of_the_packet_while_there_is_room():
    memory = create_memory_file()
    views = [memoryview(letter * 50_000) for letter in (b"a", b"b", b"c")]
    packet = Slot(memory, range(1 << 17)).pack(views)
    assert list(map(type, packet)) == [bytes, range, range, bytes]
    assert Slot(memory).unpack(packet) == views
    os.close(memory)


def test_results_too_large_to_send_are_made_again_by_the_parent(monkeypatch):
    monkeypatch.setattr(packets, "MOST_SENT", 1000)
    call = partial(map, bytes, [400] * 5)
    reply = run_packed(Slot().pack(call), Slot())
    assert reply.results == [] and list(results_of(reply, Slot(), call)) == [bytes(400)] * 5
