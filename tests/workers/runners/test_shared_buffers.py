"""A buffer is lent again only when nothing can see its text any more."""

from tetrisbatch._workers.runners.shared_buffers import SharedBuffers


def test_any_view_keeps_a_buffer_lent():
    buffers = SharedBuffers(1, 10)
    piece = buffers.lend()[3:5]
    assert buffers.place_of(piece) == slice(3, 5)

    other = buffers.lend()
    assert len(other) == 10 and buffers.place_of(other) is None

    del piece
    assert buffers.place_of(buffers.lend()) == slice(0, 10)


def test_a_view_outlives_the_buffers():
    view = SharedBuffers(2, 3).lend()
    view[:] = b"abc"
    assert view == b"abc"
