"""Calls and results travel whole, and bulk goes through shared memory."""

import os
from functools import partial

from tetrisbatch._system import create_memory_file
from tetrisbatch._workers.runners import packets
from tetrisbatch._workers.runners.packets import Slot, results_of, run_packed
from tetrisbatch._workers.runners.shared_buffers import SharedBuffers
from tetrisbatch._workers.runners.slot_file import SlotFile


def test_memoryviews_stay_out_of_the_packet_while_there_is_room():
    memory = create_memory_file()
    views = [memoryview(letter * 50_000) for letter in (b"a", b"b", b"c")]
    packet = Slot(SlotFile(memory), range(1 << 17)).pack(views)
    assert list(map(type, packet)) == [bytes, range, range, bytes]
    assert Slot(SlotFile(memory)).unpack(packet) == views
    os.close(memory)


def test_of_text_in_shared_buffers_only_the_place_travels():
    buffers = SharedBuffers(1, 100)
    (buffer := buffers.lend())[:6] = b"abcdef"
    packet = Slot(buffers=buffers).pack([buffer[2:5], memoryview(b"xyz")])
    assert packet[1:] == [slice(2, 5), b"xyz"]
    assert Slot(buffers=buffers).unpack(packet) == [b"cde", b"xyz"]
    assert Slot().pack(buffer[2:5])[1:] == [b"cde"]


def test_results_too_large_to_send_are_made_again_by_the_parent(monkeypatch):
    monkeypatch.setattr(packets, "MOST_SENT", 1000)
    call = partial(map, bytes, [400] * 5)
    reply = run_packed(Slot().pack(call), Slot())
    assert reply.results == [] and list(results_of(reply, Slot(), call)) == [bytes(400)] * 5
