"""The answers of the plain parser and `Board`, which all fast code is held equal to."""

from tetrisbatch import Board, InputError, Rules
from tetrisbatch._rules.moves import parse_move, words


def parse_line(line, rules):
    """Yield a game of plain drops. Raises InputError, with the column, at the first bad one."""
    for column, word in words(line):
        try:
            yield parse_move(word, rules)
        except InputError as error:
            raise InputError(error.cause, column=column) from None


def plain_answers(text, rules=None):
    """Each line's height, or the (column, cause) of its first bad move."""
    rules = rules or Rules()
    answers = []
    lines = text.splitlines(keepends=True)
    if lines[-1:] == ["\ufeff".encode()]:  # all that an editor saves for an empty file
        lines.pop()
    for line in lines:
        board = Board(rules)
        try:
            for move in parse_line(line.rstrip(b"\r\n").decode("utf-8", "surrogateescape"), rules):
                board.drop(*move)
            answers.append(board.height)
        except InputError as error:
            answers.append((error.column, error.cause))
    return answers


def plain_output(text, rules=None):
    answers = plain_answers(text, rules)
    return "".join(f"{a if isinstance(a, int) else 'error'}\n" for a in answers)


def plain_record(line):
    """The (height, cleared, moves) of a line of text. Raises InputError for a bad one."""
    board, moves = Board(), list(parse_line(line, Rules()))
    for move in moves:
        board.drop(*move)
    return board.height, board.cleared, len(moves)


def plain_peak(line, rules=None):
    """Return a good line's peak. Before a move's rows cleared, the stack was so many higher."""
    board, peak = Board(rules), 0
    for _, word in words(line):
        cleared = board.play(word)
        peak = max(peak, board.height + cleared)
    return peak
