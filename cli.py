"""The `blackgram` command."""

import atexit
import gc
import io
import sys
from functools import cache
from typing import Annotated, Any

import typer

from .commands import answers, audit, demo, etl, exploration, leaks, training
from .commands.output import print_error
from .commands.parsing import Group, ListingCommand, with_setting_flags
from .errors import BlackgramError

PANELS: dict[str, list[Any]] = {
    "Filter": demo.COMMANDS + etl.COMMANDS,
    "Look": leaks.COMMANDS + audit.COMMANDS,
    "Train": training.COMMANDS,
    "Answer": answers.COMMANDS,
    "Explore": exploration.COMMANDS,
}

app = typer.Typer(
    cls=Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
for panel, commands in PANELS.items():
    for command in commands:
        app.command(cls=ListingCommand, rich_help_panel=panel)(with_setting_flags(command))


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
    """Find the n-grams that give authors away, remove their sentences, and train on the rest.

    To see it work: blackgram demo
    """


class _SpacyWithoutTorch:
    """spaCy's thinc imports torch wherever it is installed, at a cost of seconds and 200 MB."""

    def find_spec(self, name: str, *_: Any) -> None:
        asking = sys.modules.get("thinc.compat")
        if name == "torch" and asking is not None and not hasattr(asking, "has_torch"):
            raise ModuleNotFoundError("The tokenizer needs no torch.", name=name)


@cache
def _tune_interpreter() -> None:
    """Here and not on import, since a program that uses the library may want otherwise."""
    # The libraries' modules are a million objects that never become garbage.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.meta_path.insert(0, _SpacyWithoutTorch())


def main(args: list[str] | None = None) -> None:
    _tune_interpreter()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(args, prog_name="blackgram")
    except BlackgramError as error:
        print_error(str(error))
        sys.exit(2)
    except OSError as error:
        print_error(f"{error}\nCheck the path, its permissions and the disk's free space.")
        sys.exit(2)
