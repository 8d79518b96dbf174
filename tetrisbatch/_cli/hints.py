"""Advice that names an option, for the error of a bad line. Only the command line knows options."""

from tetrisbatch._errors import InputError, Mistake


def with_hints(error: InputError, has_names: bool, may_skip_lines: bool = False) -> InputError:
    hinted = error
    if error.may_be_title and may_skip_lines:
        hinted = hinted.with_hint(
            f"if this line is a title or header, use --skip-lines {error.line}"
        )
    is_first_word = error.column in (1, 2)  # It is at 2 if it stands in quotes.
    if error.mistake is Mistake.NOT_A_MOVE and is_first_word and not has_names:
        hint = "if each line starts with a name and then a tab, comma or semicolon, use --id"
        hinted = hinted.with_hint(hint)
    return hinted
