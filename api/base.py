"""What every method of `Database` starts from."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, Unpack, cast, get_args

from ..etl.store.warehouse import Warehouse
from ..progress import in_full, silent
from ..settings import spellings
from ..settings.resources import Resources

Method = TypeVar("Method", bound=Callable[..., Any])


def with_settings(method: Method) -> Method:
    """Spells `**settings: Unpack[Group]` out for `help()` and notebooks, and refuses other keys."""
    signature = inspect.signature(method)
    *named, rest = signature.parameters.values()
    (group,) = get_args(rest.annotation)
    spelled = [
        inspect.Parameter(name, rest.KEYWORD_ONLY, default=setting.default, annotation=setting.hint)
        for name, setting in spellings(group).items()
    ]
    full = signature.replace(parameters=named + spelled)

    @functools.wraps(method)
    def checked(*args: Any, **keywords: Any) -> Any:
        if unknown := keywords.keys() - full.parameters.keys():
            raise TypeError(
                f"{method.__name__}() got an unexpected keyword argument {min(unknown)!r}"
            )
        return method(*args, **keywords)

    vars(checked)["__signature__"] = full
    return cast(Method, checked)


class Base:
    @with_settings
    def __init__(
        self,
        path: str | Path | None = None,
        *,
        progress: Callable[[str, int, int | None, str], object] = silent,
        **resources: Unpack[Resources],
    ) -> None:
        """`path` defaults to $BLACKGRAM_DB, and then to blackgram.duckdb."""
        self._warehouse = Warehouse.at(path, **resources)
        self._progress = silent if progress is silent else in_full(progress)
        self.path = self._warehouse.path

    def __repr__(self) -> str:
        return f"Database({str(self.path)!r})"


def flat(given: tuple[Any, ...]) -> list[Any]:
    """Sources and models may come one by one or as a list."""
    return [one for part in given for one in (part if type(part) is list else [part])]
