"""What typer lacks: flags made from declared settings, and several values after one flag."""

import functools
from collections.abc import Callable
from copy import copy
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal, is_typeddict

from typer import Option
from typer.core import TyperCommand, TyperGroup

from ..settings import PANELS, Setting, flag_of, spellings
from ..settings.etl import PRESETS


def with_setting_flags(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter that is a group of settings becomes their flags, and gets the given ones."""
    own = dict(signature(command).parameters)
    groups = {
        name: spellings(one.annotation) for name, one in own.items() if is_typeddict(one.annotation)
    }
    flags = [one.replace(kind=one.KEYWORD_ONLY) for name, one in own.items() if name not in groups]
    settings = [named for group in groups.values() for named in group.items()]
    settings.sort(key=lambda named: (None, *PANELS).index(named[1].panel))
    flags += [_flag(*named) for named in settings]

    @functools.wraps(command)
    def flattened(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = {key: one for key in group if (one := values.pop(key)) is not None}
        command(**values)

    flattened.__annotations__ = {flag.name: flag.annotation for flag in flags}
    vars(flattened)["__signature__"] = Signature(flags)
    return flattened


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
    is_in_preset = any(name in preset for preset in PRESETS.values())
    is_switch = default is False and not is_in_preset  # which needs no --no- form
    shown = None if default is False or default is None else str(default)
    option = Option(
        *[flag_of(name)] * is_switch,
        metavar=metavar,
        help=with_default(setting.help, setting.unset or shown),
        envvar=setting.envvar,
        show_envvar=False,
        rich_help_panel=setting.panel,
        hidden=setting.is_hidden,
    )
    return Parameter(
        name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


def _as_shown(parameter: Any) -> Any:
    shown = copy(parameter)
    if shown.param_type_name == "argument" or shown.is_flag:
        shown.display_type_rich = lambda ctx: None  # or `<bool>` would stand beside a switch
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
