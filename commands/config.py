"""`--config`: a TOML file's values, checked against a command's flags, as their defaults."""

import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from ..errors import BlackgramError
from ..files import user_path

# For a flag's type: the TOML values that it takes, and what to call them.
KINDS: dict[Any, tuple[tuple[type, ...], str]] = {
    bool: ((bool,), "true or false"),
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
    str: ((str,), "text in quotes"),
    Path: ((str,), "text in quotes"),
    Any: ((str, dict), "a path in quotes or a list of tables"),  # only --overrides
}


def read_config(
    path: Path, command: str, hints: Mapping[str, Any], commands: Collection[str]
) -> dict[str, Any]:
    """The keys before any table, and over them those of the command's own table."""
    try:
        written = tomllib.loads(user_path(path).read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise BlackgramError(
            f"{path} is not TOML: {error}.\nSave it as UTF-8, with lines like: name = 'gentle'"
        ) from None
    tables = {name: written.pop(name) for name in list(written) if isinstance(written[name], dict)}
    if unknown := [name for name in tables if name not in commands]:
        cure = _nearest(unknown[0], commands) or "Name each table after a command, like [run]."
        raise BlackgramError(f"{path} has a table [{unknown[0]}], which is no command.\n{cure}")
    if tables and not written and command not in tables:
        raise BlackgramError(
            f"{path} has nothing for {command}: its tables are for {', '.join(tables)}.\n"
            f"Add a table [{command}], or leave out --config."
        )
    values = {}
    for key, value in [*written.items(), *tables.get(command, {}).items()]:
        if (name := key.replace("-", "_")) not in hints:
            cure = _nearest(name, hints) or (
                f"The keys are the flags of `blackgram {command} --help`. "
                "Put another command's in a table of its name."
            )
            raise BlackgramError(f"{path} sets {key}, which {command} does not have.\n{cure}")
        values[name] = _as_typed(path, key, value, hints[name])
    return values


def _as_typed(path: Path, key: str, value: Any, hint: Any) -> Any:
    """Checked, since a flag's parser would take true for 1. One value stands for a list of one."""
    parts = list(_parts(hint))
    is_list = any(get_origin(one) in (list, Sequence) for one in parts)
    takes_rows = Any in parts and isinstance(value, list)
    values = value if isinstance(value, list) and (is_list or takes_rows) else [value]
    choices = [word for one in parts if get_origin(one) is Literal for word in get_args(one)]
    kinds = [KINDS[one] for one in parts if one in KINDS]
    if not all(one in choices or any(type(one) in types for types, _ in kinds) for one in values):
        import tomli_w

        wanted = dict.fromkeys([*map('"{}"'.format, choices), *(name for _, name in kinds)])
        raise BlackgramError(
            f"{path} has {' '.join(tomli_w.dumps({key: value}).split())}.\n"
            f"Give {' or '.join(wanted)}{', or a list of such' * is_list}."
        )
    return [*map(str, values)] if is_list else value if takes_rows else str(value)


def _parts(hint: Any) -> Iterator[Any]:
    yield hint
    for one in get_args(hint):
        yield from _parts(one)


def _nearest(name: str, known: Collection[str]) -> str:
    return "".join(f"Did you mean {one}?" for one in get_close_matches(name, known, 1, 0.75))
