"""The `blackgram` command."""

import io
import os
import sys
from typing import Annotated, Any

import typer

from .commands import answers, audit, demo, etl, exploration, leaks, training
from .commands.output import print_error
from .commands.parsing import Group, ListingCommand, with_shared_flags, with_wildcards
from .commands.tuning import tune_interpreter
from .errors import BlackgramError

PANELS: dict[str, list[Any]] = {
    "Filter": [*demo.COMMANDS, *etl.COMMANDS],
    "Look": [*leaks.COMMANDS, *audit.COMMANDS],
    "Train": training.COMMANDS,
    "Answer": answers.COMMANDS,
    "Explore": exploration.COMMANDS,
}

app = typer.Typer(
    cls=Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
for panel, commands in PANELS.items():
    for command in commands:
        app.command(cls=ListingCommand, rich_help_panel=panel)(with_shared_flags(command))


def _print_version(asked: bool) -> None:
    if asked:
        from . import __version__

        print(f"blackgram {__version__}")
        raise typer.Exit


@app.callback()
def blackgram(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    """Find the phrases that give authors away, mask or remove them, and train on the rest.

    To see it work: blackgram demo
    """


def main(args: list[str] | None = None) -> None:
    tune_interpreter()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        given = sys.argv[1:] if args is None else args
        app(with_wildcards(given) if os.name == "nt" else given, prog_name="blackgram")
    except BlackgramError as error:
        print_error(str(error))
        sys.exit(2)
    except OSError as error:
        print_error(f"{error}\nCheck the path, its permissions and the disk's free space.")
        sys.exit(2)
