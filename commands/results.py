"""A job's result as one JSON object, in the place of all else that the job would print."""

import json
import os
from collections.abc import Callable
from contextlib import redirect_stdout

from ..results import plain
from .output import print_data


class FailedGate(SystemExit):
    """Exits with 1. The job did its work, so its result is still printed."""

    def __init__(self, result: object) -> None:
        super().__init__(1)
        self.result = result


def print_result_of(job: Callable[[], object]) -> None:
    try:
        with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):  # noqa: PTH123
            result = job()
    except FailedGate as failed:
        _print(failed.result)
        raise
    _print(result)


def _print(result: object) -> None:
    if result is not None:  # as in all but the first of torchrun's processes
        found = plain(result)
        found["notices"] = found.pop("notices", [])
        print_data(json.dumps(found, ensure_ascii=False) + "\n")
