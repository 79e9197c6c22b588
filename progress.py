"""How long jobs tell their caller how far they are."""

from collections.abc import Callable
from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: int, total: int | None = None, note: str = "") -> None:
        """`done` of `total` units of `stage` are finished. A new stage ends the one before."""


def silent(stage: str, done: int, total: int | None = None, note: str = "") -> None:
    """The progress of a job that nobody watches."""


def in_full(progress: Callable[[str, int, int | None, str], object]) -> Progress:
    """For a user's function, which need not have defaults: it is always given all four."""

    def report(stage: str, done: int, total: int | None = None, note: str = "") -> None:
        progress(stage, done, total, note)

    return report
