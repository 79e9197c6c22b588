"""What typer lacks: flags made from declared settings, and several values after one flag."""

import functools
import os
import re
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal, is_typeddict

from typer import Option
from typer.core import TyperCommand, TyperGroup

from ..settings import Setting, declared, flag_of
from ..settings.etl import PRESETS


def with_setting_flags(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter that is a group of settings becomes their flags, and gets the given ones."""
    own = dict(signature(command).parameters)
    groups = {
        name: declared(one.annotation) for name, one in own.items() if is_typeddict(one.annotation)
    }
    flags = [one.replace(kind=one.KEYWORD_ONLY) for name, one in own.items() if name not in groups]
    flags += [_flag(*named) for group in groups.values() for named in group.items()]

    @functools.wraps(command)
    def flattened(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = {key: one for key in group if (one := values.pop(key)) is not None}
        command(**values)

    flattened.__annotations__ = {flag.name: flag.annotation for flag in flags}
    vars(flattened)["__signature__"] = Signature(flags)
    return flattened


def _flag(name: str, setting: Setting) -> Parameter:
    """Left out, it is None, so that a preset or a corpus can supply it. Its default is shown."""
    kind, default = setting.kind, setting.default
    metavar = setting.metavar or ("0..1" if setting.most == 1 else "NAME" if kind is str else "N")
    if setting.is_list:
        kind, metavar, default = list[kind], f"{metavar}...", " ".join(default) or None  # type: ignore[valid-type]
    elif setting.word:
        kind, metavar = str, f"{metavar}|{setting.word}"
    elif setting.choices:
        kind, metavar = Literal[tuple(setting.choices)], "|".join(setting.choices)
    is_in_preset = any(name in preset for preset in PRESETS.values())
    is_switch = default is False and not is_in_preset  # which needs no --no- form
    option = Option(
        *[flag_of(name)] * is_switch,
        metavar=metavar,
        help=setting.help,
        envvar=setting.envvar,
        show_default=setting.unset
        or (default is not None and default is not False and str(default)),
        rich_help_panel=setting.panel,
    )
    return Parameter(
        name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


def _processed(parameter: Any, ctx: Any, value: Any) -> Any:
    """typer validates with pydantic, which takes longer to import than a lookup does to run.

    So the values that are plainly right pass here, and typer judges the rest.
    """
    kind = parameter.type_descriptor.annotation
    if value is None and not parameter.required:
        if parameter.callback is not None:  # --help
            return parameter.callback(ctx, parameter, None)
        return () if parameter.multiple or parameter.nargs == -1 else None
    if kind is int and re.fullmatch("[0-9]{1,9}", str(value)):
        return int(value)
    if isinstance(value, str) and value.isprintable():
        if kind is str or value in (parameter.type_descriptor.choices or ()):
            return value
        if kind is Path and os.access(value, os.R_OK):
            return Path(value)
    return type(parameter).process_value(parameter, ctx, value)


class _WithoutPythonTypes:
    def get_params(self, ctx: Any) -> list[Any]:
        """typer's help would show `<bool>` beside a switch, and `<list[str]>` beside a SOURCE."""
        parameters = super().get_params(ctx)  # type: ignore[misc]
        for one in parameters:
            one.process_value = functools.partial(_processed, one)
            if one.param_type_name == "argument" or one.is_flag:
                one.display_type_rich = lambda ctx: None
        return parameters


class Group(_WithoutPythonTypes, TyperGroup):
    pass


class ListingCommand(_WithoutPythonTypes, TyperCommand):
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
