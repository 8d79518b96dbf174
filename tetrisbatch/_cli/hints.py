"""Advice that names an option, for the error of a bad line. Only the command line knows options."""

from tetrisbatch._errors import InputError, Mistake


def with_hint(error: InputError, has_names: bool, header: bool = False) -> InputError:
    """Add a hint at the likeliest cause, if an option would mend that.

    `has_names` and `header` say whether --id and --header are given already.
    """
    is_first_word = error.column in (1, 2)  # It is at 2 if it stands in quotes.
    if error.mistake is Mistake.TABLE_ROW:
        hint = "if this is a table, name the column of its games with --moves"
    elif error.may_be_title and not header:
        hint = "if this line is a title or heading, use --header"
    elif error.mistake is Mistake.NEEDS_ROTATION:
        hint = "turns need --rules, with a file that says rotation = true"
    elif error.mistake is Mistake.NOT_A_MOVE and is_first_word and not has_names:
        hint = "if each line starts with a name, use --id; for a table, use --moves"
    else:
        return error
    return error.with_hint(hint)
