"""A record's own character set. In Shift JIS, GBK and Big5, half a character can be ] or \\."""

import re

import webencodings

# A ] seems to end its value if a whole property follows, as in "];B[aa]", or the file ends.
_END = r"\][\s;()]*+(?:[A-Z][A-Za-z]*+\s*+\[[^\\\]]*+\]|\Z)"

NAME_THE_CHARSET = "name its character set in the first node, as in CA[Shift_JIS] or CA[GBK]"
# A \ between a character outside ASCII and such a ] may be the second half of that character.
DOUBTFUL_ESCAPE = re.compile(rf"\\(?<=[^\0-\x7f].){_END}")

# Reading as UTF-8 leaves each byte that is not UTF-8 as one of these characters.
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
# A record names its character set as in "CA[Shift_JIS]".
_LABEL = re.compile(r"CA\s*\[\s*([\w-]{1,30})\s*\]", re.ASCII)
_CODE_PAGES = {"cp932": "shift_jis", "cp936": "gbk", "cp950": "big5"}  # The web lacks these.
# A record whose CA[] could be read as ASCII gains nothing from being decoded anew in these.
_NO_HELP = ("utf-8", "utf-16be", "utf-16le", "replacement", "x-user-defined")
# Some programs cut a name short inside a character, and some escape a \ that is half of one.
# This matches the place between a byte outside ASCII and the "]" or "\\]" that ends its value.
_VALUE_END = re.compile(rb"(?<=[\x80-\xff])(?=(?:\\\\)?%b)" % _END.encode())


def is_undecoded(text: str) -> bool:
    """Say whether a text that was read as UTF-8 is in another character set."""
    if text.isascii():
        return "\x1b$" in text  # This is how ISO-2022-JP leaves ASCII.
    return _STRAY_BYTE.search(text) is not None


def in_own_charset(text: str) -> str:
    """Decode anew a text that may not be UTF-8, if all of its CA[] name one character set."""
    if not is_undecoded(text) and not DOUBTFUL_ESCAPE.search(text):
        return text
    labels = {label[1].lower() for label in _LABEL.finditer(text)}
    charsets = {webencodings.lookup(_CODE_PAGES.get(label, label)) for label in labels}
    charset = charsets.pop() if len(charsets) == 1 else None
    if charset is None or charset.name in _NO_HELP:
        return text
    saved = text.encode("utf-8", "surrogateescape")  # These are the file's own bytes again.
    decoded = _with_nul_at_value_ends(saved).decode(charset.codec_info.name, "replace")
    return decoded.replace("\0", "")


def _with_nul_at_value_ends(saved: bytes) -> bytearray:
    """Keep half a character from swallowing the ] after it. NUL is never a second half."""
    result = bytearray()
    start = 0
    for end in _VALUE_END.finditer(saved):  # `sub` would hold all the pieces at once.
        result += saved[start : end.start()] + b"\0"
        start = end.start()
    result += saved[start:]
    return result
