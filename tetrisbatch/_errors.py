"""The errors that users are told about, and how their own text is quoted in them."""

from enum import Enum, auto


class Mistake(Enum):
    """What is wrong with a bad line. Hints are chosen by this, and never by a message's words."""

    NOT_TEXT = auto()
    NOT_A_MOVE = auto()
    OUTSIDE_THE_WELL = auto()
    FAILED_MOVEMENT = auto()
    BAD_NAME = auto()
    TABLE_ROW = auto()  # The line makes sense only as a row of a table.
    NEEDS_ROTATION = auto()
    OTHER_SPELLING = auto()  # It is a move as another game spells it.
    BAD_FILE = auto()  # The input is damaged from here on, or cannot be read at all.
    NOT_A_LINE = auto()  # An item of a Python iterable is not one line of text.


class InputError(ValueError):
    """Bad input. It reads `source:line:column: cause`, less the parts that are None.

    The error of a bad line also tells the kind of its `mistake`.
    """

    # The defaults stand here, as the pickles of 1.0 and 1.1 lack these attributes.
    mistake: Mistake | None = None
    may_be_title = False  # This line, and all before it in its input, look like headings.

    def __init__(
        self,
        cause: str,
        source: str | None = None,
        line: int | None = None,
        column: int | None = None,
        *,
        mistake: Mistake | None = None,
    ) -> None:
        super().__init__(cause, source, line, column)
        self.cause = cause
        self.source = source
        self.line = line
        self.column = column
        self.mistake = mistake

    def at(
        self, source: str | None = None, line: int | None = None, column: int | None = None
    ) -> "InputError":
        """Return a copy at another place. The parts of the place that are not given are kept.

        The copy has no traceback. Nor has it `may_be_title`, which is true only of one place.
        """
        return InputError(
            self.cause,
            source or self.source,
            line or self.line,
            column or self.column,
            mistake=self.mistake,
        )

    def with_hint(self, hint: str) -> "InputError":
        """Return the same error, with advice in brackets after its cause."""
        cause = f"{self.cause} ({hint})"
        return InputError(cause, self.source, self.line, self.column, mistake=self.mistake)

    def __str__(self) -> str:
        parts = (self.source, self.line, self.column)
        place = ":".join(printable(str(part)) for part in parts if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class SettingError(InputError):
    """A wrong setting of the rules. `keys` lead to it, so that a rules file can point at it."""

    keys: tuple[str, ...] = ()

    @classmethod
    def of(cls, key: str, cause: str, *, table: str | None = None) -> "SettingError":
        """Make the error of a key such as `width`, or of `U` in the table `pieces`."""
        error = cls(cause)
        error.keys = (table, key) if table else (key,)
        return error


class OnlyInParentError(Exception):
    """A worker cannot do this task, so the parent does it instead. No user ever sees this."""


def named(error: OSError, name: str) -> OSError:
    """Return the same error, placed at the name by which the user knows the file."""
    return OSError(error.errno, error.strerror, name)


def describe(error: BaseException) -> str:
    """Put an error from a user's own code on one line."""
    text = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return printable(text.removesuffix(": "), 300)


def printable(text: str, limit: int | None = None) -> str:
    """Escape what a terminal would obey or hide, and cut the text after `limit` characters."""
    shown = text[:limit]
    if not shown.isprintable():
        shown = "".join(c if c.isprintable() else _escape(c) for c in shown)
    return shown if limit is None or len(text) <= limit else shown + "..."


def without_secrets(location: str) -> str:
    """Hide the user, password and query of a URL. A path is returned as it is.

    So `https://al:pw@host/a?key=1` becomes `https://***@host/a?***`. In a chain of URLs, such as
    `zip://a.txt::https://host/b.zip`, each link is treated so.
    """
    if "://" not in location:
        return location
    scheme, _, rest = location.partition("://")
    path, _, later_links = rest.partition("::")
    if _is_chain(path, later_links):
        return f"{scheme}://{path}::{without_secrets(later_links)}"
    address = rest.partition("?")[0].partition("#")[0]
    ending = rest.removeprefix(address)
    if "@" in ending:  # With a "?" in a password or an "@" in a query, either side may be secret.
        return f"{scheme}://***"
    place = address.rpartition("@")[2]
    shown_user = "***@" if "@" in address else ""
    shown_query = "?***" if "?" in ending else ""
    return f"{scheme}://{shown_user}{place}{shown_query}"


def _is_chain(before: str, after: str) -> bool:
    """Say whether the "::" between two texts joins links, and is no part of a password or query."""
    if "://" not in after or any(mark in before for mark in ":@?#"):
        return False
    next_schemes = after.partition("://")[0]  # It is `https`, or perhaps `simplecache::https`.
    return next_schemes.replace("::", "").isalnum()


def _escape(character: str) -> str:
    if "\udc80" <= character <= "\udcff":  # It stands for a byte that was not UTF-8.
        return f"\\x{ord(character) & 0xFF:02x}"
    return ascii(character)[1:-1]
