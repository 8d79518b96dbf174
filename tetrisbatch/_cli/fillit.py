"""`tetrisbatch fillit`."""


def command() -> None:
    raise NotImplementedError
