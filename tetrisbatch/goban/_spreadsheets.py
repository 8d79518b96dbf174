"""Refuses a board that a spreadsheet has saved, as it would be misread as a plain drawing.

A drawing takes a comma for an empty point, so "#,o" would gain a point. It ignores tabs, so an
empty field between two of them would be lost.
"""

from tetrisbatch._errors import InputError

# A row's layout has p for every point but the comma, and no spaces: "#, o,." becomes "p,p,p".
_TO_LAYOUT = bytes.maketrans(b"#XxoO.+", b"ppppppp")
_IGNORED = b" \r\x1a"


def refuse_spreadsheet(head: str, is_whole: bool) -> None:
    """Raise InputError if commas or tabs separate the points in the head of a drawing."""
    if "," not in head and "\t" not in head:
        return
    layout = head.encode("ascii", "replace").translate(_TO_LAYOUT, _IGNORED)
    rows = [row for row in layout.split(b"\n") if row]
    if is_whole and len(rows) == 1:  # One row is too little to tell by.
        return
    if not is_whole and len(rows) > 1:
        rows.pop()  # The last row may be cut.
    first_symbol = len(head) - len(head.lstrip("\n \r"))
    line = head.count("\n", 0, first_symbol) + 1

    if _is_table([row.replace(b"\t", b"") for row in rows], b","):
        cause = "commas separate these points, but a comma is an empty star point: remove them"
        raise InputError(cause, line=line)

    rows = [row.replace(b",", b"p") for row in rows if row.strip()]
    # Tabs do no harm if every row has its points in the same fields.
    if _is_table(rows, b"\t") and len(set(rows)) > 1:
        cause = "tabs separate these points, but some cells are empty: write . there"
        raise InputError(cause, line=line)


def _is_table(rows: list[bytes], separator: bytes) -> bool:
    """Say whether there are points, each alone in its field, and as many fields in every row."""
    layout = b"\n".join(rows)
    points_stand_apart = b"p" in layout and b"pp" not in layout and separator in layout
    return points_stand_apart and len({row.count(separator) for row in rows if row}) == 1
