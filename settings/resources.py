"""What a job may use. None of it changes a result."""

import os
import re
from functools import partial
from pathlib import Path
from typing import Annotated, TypedDict

from ..errors import BlackgramError
from . import Setting, rule

DEFAULT_DATABASE = "blackgram.duckdb"
LEAST_MEMORY = 256 * 10**6
_resource = partial(Setting, panel="Resources")


class LocalResources(TypedDict, total=False):
    threads: Annotated[int | None, _resource("Cores to use.", None, 1, 4096, unset="all")]
    memory_limit: Annotated[
        str | None,
        _resource("Spill to disk beyond this, such as 4GB.", metavar="SIZE", unset="1GB a thread"),
    ]


class Resources(LocalResources, total=False):
    scheduler: Annotated[
        str | None, _resource("Run the tasks on this Dask scheduler.", metavar="ADDRESS")
    ]
    work_dir: Annotated[
        Path | str | None,
        _resource("For the tasks' files.", metavar="DIR", unset="beside --db"),
    ]


@rule(LocalResources)
def _enough_memory(resources: LocalResources) -> None:
    if memory_bytes(resources) < LEAST_MEMORY:
        raise BlackgramError(
            f"--memory-limit {resources['memory_limit']} is too little.\nGive at least 256MB."
        )


def n_threads(resources: LocalResources) -> int:
    if hasattr(os, "sched_getaffinity"):  # a batch job may own only some of the node's cores
        return resources["threads"] or len(os.sched_getaffinity(0))
    return resources["threads"] or os.cpu_count() or 1


def memory_bytes(resources: LocalResources) -> int:
    if (limit := resources["memory_limit"]) is None:
        return max(2, n_threads(resources)) * 10**9
    size = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) *([MGT])(I?)B?", limit.strip().upper())
    if size is None:
        raise BlackgramError(f"--memory-limit {limit} is not a size.\nWrite it like 4GB or 500MB.")
    number, prefix, binary = size.groups()
    return int(float(number) * (1024 if binary else 1000) ** (2 + "MGT".index(prefix)))
