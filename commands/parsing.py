"""What typer lacks: flags made from declared settings, and several values after one flag."""

import functools
import glob
from collections.abc import Callable
from copy import copy
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, is_typeddict

from typer import Context, Option
from typer.core import TyperCommand, TyperGroup

from ..settings import PANELS, Setting, spellings
from ..settings.etl import PRESETS
from .config import read_config
from .results import print_result_of


def with_shared_flags(command: Callable[..., object]) -> Callable[..., None]:
    """Adds `--config`, and `--format result` if the command returns one.

    A parameter that is a group of settings becomes their flags, and gets the given ones.
    """
    own = dict(signature(command).parameters)
    is_job = signature(command).return_annotation is not None
    prints_rows = "format" in own
    if is_job:
        own["format"] = _format_flag(prints_rows)
    groups = {
        name: spellings(one.annotation) for name, one in own.items() if is_typeddict(one.annotation)
    }
    flags = [one.replace(kind=one.KEYWORD_ONLY) for name, one in own.items() if name not in groups]
    hints = {flag.name: get_args(flag.annotation)[0] for flag in flags}
    settings = [named for group in groups.values() for named in group.items()]
    settings.sort(key=lambda named: (None, *PANELS).index(named[1].panel))
    hints |= {name: setting.hint for name, setting in settings}
    flags += [*(_flag(*named) for named in settings), _config_flag(hints)]

    @functools.wraps(command)
    def flattened(config: Path | None, **values: Any) -> None:
        for name, group in groups.items():
            values[name] = {key: one for key in group if (one := values.pop(key)) is not None}
        format = values.pop("format", "table")
        if prints_rows:  # as for JSON rows, nothing is cut to fit a screen
            values["format"] = "json" if format == "result" else format
        if format == "result" or (format == "json" and not prints_rows):
            print_result_of(lambda: command(**values))
        else:
            command(**values)

    flattened.__annotations__ = {flag.name: flag.annotation for flag in flags}
    vars(flattened)["__signature__"] = Signature(flags)
    return flattened


def _format_flag(prints_rows: bool) -> Parameter:
    kind: Any = Literal["table", "json", "result"]
    help = "table, or json for one object with all the figures."
    if prints_rows:
        kind = Literal["table", "csv", "json", "result"]
        help = "table, csv or json; or result, one JSON object with all the figures."
    return _keyword("format", kind, Option(metavar="NAME", help=help), "table")


def _config_flag(hints: dict[str, Any]) -> Parameter:
    def load(ctx: Context, path: Path | None) -> None:
        if path is not None:
            group: Any = ctx.find_root().command
            ctx.default_map = read_config(path, str(ctx.info_name), hints, group.commands)

    help = "Settings as TOML, which flags override."
    option = Option(metavar="FILE", help=help, callback=load, is_eager=True)
    return _keyword("config", Path | None, option)


def _keyword(name: str, kind: Any, option: Any, default: Any = None) -> Parameter:
    annotation = Annotated[kind, option]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def with_default(help: str, default: str | None) -> str:
    """As part of the text, since typer would give most defaults a line of their own."""
    return f"{help} [dim]\\[default: {default}][/]" if default else help


def _flag(name: str, setting: Setting) -> Parameter:
    """Left out, it is None, so that a preset or a corpus can supply it. Its default is shown."""
    kind, default = setting.kind, setting.default
    metavar = setting.metavar or ("0..1" if setting.most == 1 else "NAME" if kind is str else "N")
    if setting.is_list:
        kind, metavar, default = list[kind], f"{metavar}...", " ".join(default) or None  # type: ignore[valid-type]
    elif setting.word:
        kind, metavar = str, f"{metavar}|{setting.word}"
    elif setting.choices:
        kind, metavar = (
            Literal[tuple(setting.choices)],
            setting.metavar or "|".join(setting.choices),
        )
    is_switch = default is False and not any(name in preset for preset in PRESETS.values())
    shown = None if default is False or default is None else str(default)
    option = Option(
        metavar=metavar,
        help=with_default(setting.help, setting.unset or shown),
        envvar=setting.envvar,
        show_envvar=False,
        show_default=not is_switch,
        rich_help_panel=setting.panel,
        hidden=setting.is_hidden,
    )
    return _keyword(name, kind | None, option)


def _as_shown(parameter: Any) -> Any:
    shown = copy(parameter)
    if shown.param_type_name == "argument" or shown.is_flag:
        shown.display_type_rich = lambda ctx: None  # or `<bool>` would stand beside a switch
    if shown.default is False or not shown.show_default:
        shown.secondary_opts = []  # only a --config can have turned such a switch on
    if shown.secondary_opts:  # a column for these would leave the help a third of the line
        shown.opts, shown.secondary_opts = [f"--[no-]{shown.opts[0][2:]}"], []
    return shown


class _CompactHelp:
    def format_help(self: Any, ctx: Any, formatter: Any) -> None:
        shown = copy(self)
        shown.params, shown.add_help_option = [*map(_as_shown, self.get_params(ctx))], False
        super(_CompactHelp, shown).format_help(ctx, formatter)  # type: ignore[misc]


class Group(_CompactHelp, TyperGroup):
    pass


class ListingCommand(_CompactHelp, TyperCommand):
    """A flag whose metavar ends in `...` takes every word up to the next flag."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        listing = {
            flag
            for parameter in self.params
            if (parameter.metavar or "").endswith("...")
            for flag in parameter.opts
        }
        repeated: list[str] = []
        open_flag = None
        for word in args:
            if word.startswith("-"):
                open_flag = word if word in listing else None
            elif open_flag and repeated[-1] != open_flag:
                repeated.append(open_flag)
            repeated.append(word)
        return super().parse_args(ctx, repeated)


def with_wildcards(args: list[str]) -> list[str]:
    """Windows' shells leave * and ? to the program. Brackets may be part of a file's name."""

    given = []
    for arg in args:
        is_pattern = "*" in arg or "?" in arg
        found = glob.glob(arg.replace("[", "[[]")) if is_pattern else []  # noqa: PTH207 (any root)
        given += sorted(found) or [arg]
    return given
