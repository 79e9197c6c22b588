"""Two things that typer lacks: groups of flags, and several values after one flag."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

from typer.core import TyperCommand


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """A command's parameters that are dataclasses become a flag for each of their fields."""
    groups: dict[str, Any] = {}
    flags: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            flags += inspect.signature(parameter.annotation).parameters.values()
        else:
            flags.append(parameter)

    @functools.wraps(command)
    def flattened(**values: Any) -> None:
        grouped = {
            name: group(**{field.name: values.pop(field.name) for field in fields(group)})
            for name, group in groups.items()
        }
        command(**values, **grouped)

    flattened.__annotations__ = {flag.name: flag.annotation for flag in flags}
    flattened.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [flag.replace(kind=flag.KEYWORD_ONLY) for flag in flags]
    )
    return flattened


class ListingCommand(TyperCommand):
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
