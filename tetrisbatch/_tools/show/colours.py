"""Each piece's colour, from the 6 x 6 x 6 cube that terminals know, so that an SVG matches."""

from tetrisbatch._tools.show.picture import ANY_PIECE

# The digits are levels of red, green and blue. The standard seven have their customary colours.
_LEVELS = {
    "Q": "540", "Z": "511", "S": "141", "T": "425", "I": "045", "L": "530", "J": "135",
    "A": "533", "B": "335", "C": "354", "D": "431", "E": "240", "F": "524", "G": "032",
    "H": "553", "K": "314", "M": "123", "N": "450", "O": "520", "P": "535", "R": "412",
    "U": "043", "V": "345", "W": "542", "X": "504", "Y": "330", ANY_PIECE: "333",
}  # fmt: skip
_BRIGHTNESS = (0, 95, 135, 175, 215, 255)  # This is what each level stands for, out of 255.
_CUBE_START = 16  # Terminals number the cube's colours after their 16 basic ones.


def terminal_colour(cell: str) -> int:
    return _CUBE_START + int(_LEVELS[cell], base=6)


def web_colour(cell: str) -> str:
    return "#" + bytes(_BRIGHTNESS[int(level)] for level in _LEVELS[cell]).hex()
