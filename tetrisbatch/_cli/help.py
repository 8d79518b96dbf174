"""Lays out a command's `--help`: its options in groups, and then its examples."""

from typing import Any

from typer.core import TyperCommand

# `run` and `stats` have too many options for one list. Any that is not named here comes last.
GROUPS = {
    "Input": ("--id", "--moves", "--header", "--skip-lines", "--on-error"),
    "Output": (
        "--output",
        "--output-dir",
        "--format",
        "--columns",
        "--keep",
        "--skip-blank",
        "--top",
        "--json",
    ),
    "Rules": ("--rules", "--movements"),
    "Speed": ("--workers", "--chunk-size", "--scheduler"),
}
EXAMPLES = {
    "run": (
        "tetrisbatch run big.txt --workers 8 -o heights.txt",
        "tetrisbatch run logs/ --moves moves --keep id -o heights.parquet",
    ),
    "stats": ("tetrisbatch stats 'logs/**/*.gz' --id --header --top 5",),
    "generate": ("tetrisbatch generate --size 100M --kind played -o big.txt",),
    "show": ("tetrisbatch show I0,I4,Q8 --steps", "tetrisbatch show big.txt --line 7 --svg 7.svg"),
    "check": ("tetrisbatch check -- python3 solution.py",),
    "fillit": ("tetrisbatch fillit data/fillit/three.txt",),
    "goban": ("tetrisbatch goban board.txt 1 1", "tetrisbatch goban game.sgf --move 50 --draw"),
    "captures": ("tetrisbatch captures 'records/*.sgf' -o captures.csv",),
}


class Command(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            sections.setdefault(self._section_of(parameter), []).append(_row(parameter))
        for title in "Arguments", *GROUPS, "Options":
            if title in sections:
                with formatter.section(title):
                    formatter.write_dl(sections[title], col_max=22)
        with formatter.section("Examples"):
            for example in EXAMPLES[str(self.name)]:
                formatter.write(f"  {example}\n")

    def _section_of(self, parameter: Any) -> str:
        if parameter.param_type_name == "argument":
            return "Arguments"
        if self.name in ("run", "stats"):
            for title, options in GROUPS.items():
                if not set(options).isdisjoint(parameter.opts):
                    return title
        return "Options"


def _row(parameter: Any) -> tuple[str, str]:
    """Return a parameter's label and its help. Python's types and bounds are left out."""
    if parameter.param_type_name == "argument":
        return parameter.metavar, parameter.help or ""  # Some versions of click lose that help.
    label = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts])
    if parameter.is_flag:
        return label, parameter.help
    label += f" {parameter.metavar}"
    if parameter.default and parameter.show_default:
        return label, f"{parameter.help} The default is {parameter.default}."
    return label, parameter.help
