"""Finds a movement by its name, and carries a movement to another process.

The imports stand in the functions, as they would slow the start of every game without movements.
"""

from functools import cache, partial
from typing import NoReturn

from tetrisbatch._errors import InputError, describe, printable
from tetrisbatch._rules.movement import Function

GROUP = "tetrisbatch.movements"


def installed_names() -> set[str]:
    """Return the names of the movements that installed packages offer."""
    from importlib.metadata import entry_points

    return entry_points(group=GROUP).names


@cache
def find(name: str) -> Function:
    """Return the installed function of this name. Raises InputError unless there is just one."""
    from importlib.metadata import entry_points

    offers = {offer.value: offer for offer in entry_points(group=GROUP, name=name)}
    shown = f"'{printable(name, 40)}'"
    if not offers:
        names = printable(", ".join(sorted(installed_names()))) or "none: reinstall tetrisbatch"
        raise InputError(
            f"no installed package offers a movement {shown}: the names are {names} "
            "(a function of your own needs a movements file)"
        )
    if len(offers) > 1:
        rivals = printable(" and ".join(sorted(offers)))
        raise InputError(f"the name {shown} is given to both {rivals}: uninstall one")
    (offer,) = offers.values()
    try:
        function: Function = offer.load()
    except (Exception, SystemExit) as error:
        raise InputError(f"{shown} cannot be imported: {describe(error)}") from error
    if not callable(function):
        raise InputError(f"{shown} stands for {printable(offer.value)}, which is not a function")
    return function


def pack(letter: str, movement: str | Function) -> bytes:
    """Pickle a movement by itself, so that a worker that cannot load it lives to say so."""
    import pickle

    try:
        return pickle.dumps(movement)
    except Exception as error:
        raise TypeError(
            f"movement {letter} cannot be pickled, as workers need: "
            "define it with def, at the top level of a module"
        ) from error


def unpack(packed: bytes) -> str | Function:
    """Return the name or function, or if this process lacks it, a movement that says why."""
    import pickle

    try:
        movement: str | Function = pickle.loads(packed)
        if isinstance(movement, str):
            find(movement)
        return movement
    except Exception as error:
        return partial(_missing, describe(error))


def refers_to_main(packed: bytes) -> bool:
    """Say whether a pickle names the main module, which `multiprocessing` calls `__mp_main__`."""
    import pickletools

    arguments = (argument for _, argument, _ in pickletools.genops(packed))
    return any(argument in ("__main__", "__mp_main__") for argument in arguments)


def _missing(reason: str, *_: object) -> NoReturn:
    raise InputError(f"it must be in a module that every worker can import ({reason})")
