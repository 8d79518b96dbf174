"""`tetrisbatch goban`."""


def command() -> None:
    raise NotImplementedError
