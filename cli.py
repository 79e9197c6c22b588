"""The `blackgram` command."""

import atexit
import gc
import io
import sys
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from typing import Annotated, Any

import typer

from .commands.output import print_error
from .commands.parsing import Group, ListingCommand, with_setting_flags
from .errors import BlackgramError

# The modules in commands/ that fill each panel of --help.
PANELS = {
    "Filter": ["demo", "etl"],
    "Look": ["leaks", "audit"],
    "Train": ["training"],
    "Answer": ["answers"],
    "Explore": ["exploration"],
}


@cache
def _app(only: str | None = None) -> typer.Typer:
    """With every command, or with `only` that one: building all takes longer than a lookup."""
    made = typer.Typer(
        cls=Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    made.callback()(blackgram)
    modules = [(panel, module) for panel, listed in PANELS.items() for module in listed]
    if only is not None:
        modules.sort(key=lambda one: one[1] != "audit")  # the lookups first
    for panel, module in modules:
        for command in import_module(f"{__package__}.commands.{module}").COMMANDS:
            if only in (None, command.__name__.replace("_", "-")):
                made.command(cls=ListingCommand, rich_help_panel=panel)(with_setting_flags(command))
                if only is not None:
                    return made
    return made if only is None else _app()


def __getattr__(name: str) -> typer.Typer:
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _app()


def _print_version(asked: bool) -> None:
    if asked:
        from . import __version__

        print(f"blackgram {__version__}")
        raise typer.Exit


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
    # Through this module spaCy imports its own command line, which is a third of its import.
    stand_in: Any = SimpleNamespace(info=None)
    sys.modules.setdefault("spacy.cli.info", stand_in)


def main(args: list[str] | None = None) -> None:
    _tune_interpreter()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        words = sys.argv[1:] if args is None else args
        _app(*words[:1])(args, prog_name="blackgram")
    except BlackgramError as error:
        print_error(str(error))
        sys.exit(2)
    except OSError as error:
        print_error(f"{error}\nCheck the path, its permissions and the disk's free space.")
        sys.exit(2)
