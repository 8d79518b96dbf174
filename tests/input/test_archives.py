"""An archive is read whole, or refused for its true cause."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from itertools import islice

import pytest

from tests.commands import tetrisbatch
from tests.input.compressions import COMPRESSIONS
from tetrisbatch import InputError, heights
from tetrisbatch._input.decoding import decode

TEXT = b"Q0,Q0\nI0,I4,Q8\n"


def decoded(saved, block_size=1 << 20):
    blocks = (saved[at : at + block_size] for at in range(0, len(saved), block_size))
    return b"".join(decode(blocks, "in"))


def gzip_member(text, flags, extra=b"BC\2\0\0\0"):
    header = b"\x1f\x8b\x08" + bytes([flags]) + bytes(6)
    header += (len(extra).to_bytes(2, "little") + extra) * bool(flags & 4)
    header += b"a name\0" * bool(flags & 8) + b"a comment\0" * bool(flags & 16)
    header += zlib.crc32(header).to_bytes(4, "little")[:2] * bool(flags & 2)
    return header + gzip.compress(text)[10:]


@pytest.mark.parametrize("flags", range(0, 32, 2))
def test_a_gzip_header_may_be_cut_anywhere(flags):
    saved = gzip_member(TEXT, flags, extra=b"XY\4\0abcd") * 3
    assert all(decoded(saved, size) == TEXT * 3 for size in range(1, 70))


def test_a_gzip_header_has_a_limit():
    assert decoded(gzip_member(TEXT, 4, extra=bytes(65535))) == TEXT
    with pytest.raises(InputError, match="header is longer than the limit"):
        decoded(gzip_member(b"", 8)[:10] + b"x" * 2_000_000)


def test_bgzf_must_end_in_its_marker():
    block, marker = gzip_member(TEXT, 4), gzip_member(b"", 4)
    assert decoded((block + marker) * 2) == TEXT * 2
    for cut in block, block + marker + block:
        with pytest.raises(InputError, match="lacks its end marker: the file is truncated"):
            decoded(cut)


@pytest.mark.parametrize("suffix", COMPRESSIONS)
@pytest.mark.parametrize("block_size", [1, 999])
def test_what_follows_an_archive(suffix, block_size):
    member = COMPRESSIONS[suffix].compress(TEXT)
    for nothing in b"\n", b"\r\n", b" \t\n\x1a", bytes(512):
        assert decoded((member + nothing) * 2, block_size) == TEXT * 2
    assert decoded(member + gzip.compress(TEXT), block_size) == TEXT * 2
    with pytest.raises(InputError, match=r"data is followed by other bytes: 'Q0\\n'"):
        decoded(member + b"\nQ0\n", block_size)


def test_a_window_has_a_limit_and_a_way_past_it():
    def xz(bits):
        saved = bytearray(lzma.compress(TEXT, preset=0))
        saved[16] = 2 * (bits - 12)  # the dictionary's size, in the first block's header
        saved[20:24] = zlib.crc32(saved[12:20]).to_bytes(4, "little")
        return bytes(saved)

    def zstd(bits):
        last_raw_block = (len(TEXT) << 3 | 1).to_bytes(3, "little")
        return b"\x28\xb5\x2f\xfd\0" + bytes([bits - 10 << 3]) + last_raw_block + TEXT

    for save, command in (xz, "xz -dc FILE"), (zstd, "zstd -dc --long=31 FILE"):
        assert decoded(save(28)) == TEXT
        with pytest.raises(InputError, match=f"limit of 256 MiB: pipe it in from `{command}`"):
            decoded(save(29))


def zipped():
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("games", TEXT)
    return saved.getvalue()


def tarred(form):
    return tarfile.TarInfo("games").tobuf(form) + bytes(1024)


@pytest.mark.parametrize(
    ("saved", "advice"),
    [
        (zipped(), "a zip archive: unpack it with `unzip FILE`"),
        (tarred(tarfile.GNU_FORMAT), "a tar archive"),
        (tarred(tarfile.PAX_FORMAT), "a tar archive"),
        (gzip.compress(tarred(tarfile.GNU_FORMAT)), "a tar archive"),
        (b"\x04\x22\x4d\x18\x64\x40\xa7", "lz4 -dc FILE"),
        (lzma.compress(TEXT, lzma.FORMAT_ALONE), "xz -dc FILE"),
        (gzip.compress(lzma.compress(TEXT)), "compressed twice: pipe it in from `gzip -dc FILE`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_archives_are_named(tmp_path, saved, advice):
    (path := tmp_path / "in").write_bytes(saved)
    with pytest.raises(InputError, match=advice):
        list(heights(path, skip_lines=1))
    with pytest.raises(InputError, match=advice):
        decoded(saved, 1)


@pytest.mark.parametrize("suffix", COMPRESSIONS)
@pytest.mark.parametrize("damage", ["cut", "cut in the trailer", "bad second member"])
def test_a_damaged_archive_is_never_a_short_answer(games, tmp_path, suffix, damage):
    member = COMPRESSIONS[suffix].compress(games.text)
    (path := tmp_path / "damaged").write_bytes(
        {
            "cut": member[: len(member) // 2],
            "cut in the trailer": member[:-1],
            "bad second member": member + member[:6] + b"\xff" * 20 + member[26:],
        }[damage]
    )
    with pytest.raises(InputError, match=r"damaged: the \w+ data (is corrupt|ends too soon)"):
        list(heights(path))


def test_small_members_reach_the_workers(tmp_path, workers):
    (path := tmp_path / "in").write_bytes(gzip.compress(b"I0,I4,Q8\n" * 100) * 3000)
    found = heights(path, workers=2, chunk_size=100_000)
    assert sum(islice(found, 200_000)) == 200_000 and workers()
    assert sum(found) == 100_000


def test_a_wrong_gzip_checksum_is_found(games, tmp_path):
    member = gzip.compress(games.text)
    (path := tmp_path / "damaged").write_bytes(member[:-8] + b"1234" + member[-4:])
    with pytest.raises(InputError, match="corrupt"):
        list(heights(path))


@pytest.mark.parametrize("suffix", COMPRESSIONS)
def test_compressed_output(games, tmp_path, suffix):
    assert tetrisbatch("run", games.path, "-o", path := tmp_path / f"out.{suffix}").returncode == 0
    assert COMPRESSIONS[suffix].decompress(path.read_bytes()).decode() == games.output


@pytest.mark.parametrize("name", ["BZhang", "BZh1", "LZIP", "PK", "Rar!"])
def test_a_name_is_not_taken_for_an_archive(name):
    assert tetrisbatch("run", "--id", stdin=f"{name},Q0\n").stdout == f"id,height\n{name},2\n"


@pytest.mark.parametrize("suffix", COMPRESSIONS)
def test_a_decoder_yields_between_any_two_reads(suffix):
    """Otherwise a read could wait while answers are held back."""
    events = []

    def reads():
        for byte in COMPRESSIONS[suffix].compress(TEXT.decode().encode("utf-16")) * 2:
            events.append("read")
            yield bytes([byte])

    events.extend("yield" for _ in decode(reads(), "in"))
    assert "read read" not in " ".join(events) and events.count("read") > 40
