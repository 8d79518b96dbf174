"""The usual library of each compression, by its suffix."""

import bz2
import gzip
import lzma

from tetrisbatch._input.compression import _zstd

COMPRESSIONS = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": _zstd()}
