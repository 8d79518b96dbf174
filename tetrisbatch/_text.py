"""Text as editors and shells save it."""

import codecs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
END_OF_FILE_MARK = "\x1a"  # Ctrl-Z, which DOS tools append


def wide_encoding(head: bytes) -> str | None:
    """Name the UTF-16 or UTF-32 codec that a file's first four bytes call for, if any."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, ASCII in UTF-16 still shows as every other byte being zero.
    zeros = tuple(byte == 0 for byte in head[:4])
    if head[:4].isascii() and zeros in ((False, True) * 2, (True, False) * 2):
        return "utf-16-be" if zeros[0] else "utf-16-le"
    return None


def decode(saved: bytes) -> str:
    """Turn a whole file into text with plain newlines. Bad bytes stay, for a parser to place."""
    encoding = wide_encoding(saved)
    if encoding:
        text = saved.decode(encoding, "replace")
    else:
        text = saved.decode("utf-8-sig", "surrogateescape")
    return text.removesuffix(END_OF_FILE_MARK).replace("\r\n", "\n").replace("\r", "\n")
