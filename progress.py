"""How long jobs tell their caller how far they are."""

from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: int, total: int | None = None, note: str = "") -> None:
        """`done` of `total` units of `stage` are finished. A new stage ends the one before."""


def silent(stage: str, done: int, total: int | None = None, note: str = "") -> None:
    """The progress of a job that nobody watches."""


def in_full(progress: Callable[[str, int, int | None, str], object]) -> Progress:
    """For a user's function, which need not have defaults, nor take the note."""
    try:
        signature(progress).bind("", 0, None, "")
    except TypeError:
        return partial(_report, progress, 3)
    except ValueError:  # some built-ins have no signature
        pass
    return partial(_report, progress, 4)


def _report(
    progress: Callable[..., object],
    n_values: int,
    stage: str,
    done: int,
    total: int | None = None,
    note: str = "",
) -> None:
    progress(*(stage, done, total, note)[:n_values])
