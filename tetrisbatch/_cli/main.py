"""The entry points of `tetrisbatch` and `tetris`.

Loading typer takes as long as playing 300 MB, so the commonest runs go without it.
"""

import sys
from collections.abc import Callable
from functools import partial

from tetrisbatch._cli import games
from tetrisbatch._cli.exits import run_and_exit
from tetrisbatch._cli.secrecy import hide_in_messages
from tetrisbatch._system import MOST_WORKERS

USAGE = "usage: tetris [FILE...]    (it takes the options of tetrisbatch run --help)"
_COMMON_OPTIONS = {
    "run": ("--workers", "--id", "--rules", "--output", "--columns", "--format"),
    "stats": ("--workers", "--id", "--rules", "--output", "--json"),
}
_LONG_NAMES = {"-w": "--workers", "-o": "--output"}
_SWITCHES = ("--id", "--json")


def tetrisbatch() -> None:
    run_and_exit(lambda: _dispatch(sys.argv[1:], notes_blanks=True))


def tetris() -> None:
    run_and_exit(_tetris)


def _tetris() -> int | None:
    if sys.argv[1:] in (["-h"], ["--help"]):
        print(USAGE)
        return 0
    # Some harnesses read both streams as heights, so the note on blank lines is for terminals.
    return _dispatch(["run", *sys.argv[1:]], notes_blanks=sys.stderr.isatty())


def _dispatch(arguments: list[str], notes_blanks: bool) -> int | None:
    """Run the command. `notes_blanks` allows a closing note on how many lines were blank."""
    hide_in_messages(arguments)
    try:
        command = _common_command(arguments, notes_blanks)
    except ValueError:  # typer reads the arguments afresh, and words any mistake in them.
        from tetrisbatch._cli.app import app

        command = partial(
            app, arguments, prog_name="tetrisbatch", obj={"notes_blanks": notes_blanks}
        )
    return command()


def _common_command(arguments: list[str], notes_blanks: bool) -> Callable[[], int | None]:
    """Return the command, ready to run. Raise ValueError if it is uncommon, or wrong.

    The errors of `int` and of `games.format_for` are ValueErrors too. No message is ever shown.
    """
    if not arguments or arguments[0] not in _COMMON_OPTIONS:
        raise ValueError("not a common command")
    name, *words = arguments
    files, given = _parse(words, _COMMON_OPTIONS[name])
    workers = int(given["--workers"]) if "--workers" in given else None
    if workers is not None and not 1 <= workers <= MOST_WORKERS:
        raise ValueError("too few or too many workers")
    options = games.RunOptions(
        files=files or ["-"],
        has_names="--id" in given,
        workers=workers,
        rules=games.RulesOptions(given.get("--rules")),
    )
    path = given.get("--output", "-")
    if name == "stats":
        return partial(games.stats, options, as_json="--json" in given, path=path)
    format = games.format_for(options, given.get("--format"), given.get("--columns"), path)
    return partial(games.run, options, format, path, notes_blanks)


def _parse(words: list[str], known: tuple[str, ...]) -> tuple[list[str], dict[str, str]]:
    """Return the files, and each option's value by its long name. A switch's value is empty."""
    files, given = [], {}
    while words:
        word = words.pop(0)
        if word == "-" or not word.startswith("-"):
            files.append(word)
            continue
        option, value = _split_option(word)
        if option not in known or (option in _SWITCHES and value is not None):
            raise ValueError(f"{word} is not a common option")
        if option in _SWITCHES:
            given[option] = ""
        elif value is not None:
            given[option] = value
        elif words:
            given[option] = words.pop(0)
        else:
            raise ValueError(f"{word} lacks its value")
    return files, given


def _split_option(word: str) -> tuple[str, str | None]:
    """Return the long name, and the value if it is in the same word, as in -w8 or --workers=8."""
    if word[:2] in _LONG_NAMES:
        return _LONG_NAMES[word[:2]], word[2:] or None
    option, equals, value = word.partition("=")
    return option, value if equals else None
