"""How a setting is declared: once, as a key of a TypedDict, with a `Setting` beside its type.

A method takes such a group as `**settings: Unpack[Group]`, which editors and mypy can read. Its
flags, its checks and its stored columns come from the same declaration. None of this is heavy.
"""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from numbers import Real
from types import UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin

from ..errors import BlackgramError

LARGEST_COUNT = 2**31 - 1
# Of --help, in order. What most people need has no panel, and comes first.
PANELS = (
    "Cleaning",
    "The paper's rule",
    "Training",
    "Scoring",
    "Distorted arm",
    "Method",
    "Delta",
    "Reading",
    "What is left out",
    "Sentences and tokens",
    "Resources",
)
Group = TypeVar("Group", bound=Mapping[str, Any])
_RULES: list[tuple[Any, Callable[[Any], None]]] = []


@dataclass(frozen=True)
class Setting:
    help: str
    default: Any = None
    least: float | None = None
    most: float = LARGEST_COUNT
    metavar: str | None = None
    unset: str | None = None  # what the help shows in the place of the default
    choices: Sequence[str] = ()  # a Literal type gives its own
    word: str | None = None  # that may stand in the place of a number
    panel: str | None = None  # of --help
    envvar: str | None = None
    is_hidden: bool = False  # from --help
    formerly: str | None = None  # a released name: still a flag, a keyword and the stored column
    # `declared` reads these from the annotation, whose first type is the flag's.
    hint: Any = None
    kind: Any = str
    is_list: bool = False

    def checked(self, name: str, value: Any) -> Any:
        if self.is_list:
            return tuple(replace(self, is_list=False).checked(name, one) for one in several(value))
        if self.word and isinstance(value, str):
            if value.strip().lower() == self.word:
                return self.word
            try:
                value = self.kind(value)
            except ValueError:
                raise BlackgramError(
                    f"{flag_of(name)} {value} is not a number.\nGive one, or {self.word}."
                ) from None
        if self.kind is int and not (isinstance(value, Real) and float(value).is_integer()):
            raise BlackgramError(f"{name}={value!r} is not a whole number.\nGive an int.")
        if self.choices:
            check_choice(flag_of(name), value, self.choices)
        if self.least is not None:
            check_range(flag_of(name), value, self.least, self.most)
        return int(value) if self.kind is int else value


@cache
def declared(group: Any) -> dict[str, Setting]:
    settings = {}
    for name, annotation in group.__annotations__.items():
        hint, setting = get_args(annotation)
        kind = get_args(hint)[0] if get_origin(hint) in (Union, UnionType) else hint
        if get_origin(kind) is Literal:
            kind, setting = str, replace(setting, choices=get_args(kind))
        is_list = get_origin(kind) is Sequence
        settings[name] = replace(
            setting, hint=hint, kind=get_args(kind)[0] if is_list else kind, is_list=is_list
        )
    return settings


def spellings(group: Any) -> dict[str, Setting]:
    """The group's settings, and then the renamed ones under their former names."""
    settings = declared(group)
    return settings | {
        one.formerly: replace(one, is_hidden=True) for one in settings.values() if one.formerly
    }


def as_stored(group: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values by the names of their columns."""
    return {declared(group)[name].formerly or name: value for name, value in values.items()}


def resolved(group: Callable[..., Group], *layers: Mapping[str, Any]) -> Group:
    """Every setting of the group, checked: the first value that is not None, else its default."""
    values = {}
    for name, setting in declared(group).items():
        given = (layer.get(key) for layer in layers for key in (name, setting.formerly) if key)
        value = next((one for one in given if one is not None), setting.default)
        values[name] = None if value is None else setting.checked(name, value)
    for subject, check in _RULES:
        if declared(subject).keys() <= values.keys():
            check(values)
    return cast(Group, values)


def rule(subject: Any) -> Callable[[Callable[[Any], None]], None]:
    """A check that `resolved` makes of any group that has all of the subject's settings."""
    return lambda check: _RULES.append((subject, check))


def several(values: Any) -> tuple[Any, ...]:
    """A single value stands for a list of one."""
    return (values,) if isinstance(values, str | float | int) else tuple(values)


def as_arguments(key: str, value: object) -> list[str]:
    """A setting as the words of a command, before any quoting."""
    if isinstance(value, bool):
        return [flag_of(key if value else f"no_{key}")]
    return [flag_of(key), str(value)]


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def check_range(flag: str, value: float, low: float, high: float = LARGEST_COUNT) -> None:
    if not low <= value <= high:
        unbounded = high == LARGEST_COUNT and value < low
        wanted = f"of at least {low:,}" if unbounded else f"from {low:,} to {high:,}"
        raise BlackgramError(f"{flag} {value} is out of range.\nGive a number {wanted}.")


def check_choice(flag: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise BlackgramError(f"{flag} {value} is unknown.\nChoose from: {', '.join(choices)}.")


def check_name(flag: str, name: str) -> None:
    if not name.strip() or not name.isprintable():
        raise BlackgramError(f"{flag} {name!r} is not a name.\nGive some printable characters.")


def digest(*parts: Any) -> str:
    """A short name for some settings, by which finished work is recognised."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]
