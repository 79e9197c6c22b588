"""What a job has to tell its user beside its result."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Notice:
    code: str  # its kind, which stays when the wording changes
    cause: str
    cure: str | None = None
    count: int | None = None  # of the rows, texts or authors that it is about

    def __str__(self) -> str:
        return self.cause if self.cure is None else f"{self.cause}\n{self.cure}"


def tally(code: str, what: str, count: int, cure: str | None = None) -> list[Notice]:
    """A notice of how often something happened, if it happened at all."""
    return [Notice(code, f"{what}: {count:,}.", cure, count)] if count else []


def as_warnings(notices: Iterable[Notice]) -> list[str]:
    return list(dict.fromkeys(map(str, notices)))


@dataclass(frozen=True)
class Noticed:
    """A job's result."""

    notices: list[Notice] = field(default_factory=list, kw_only=True)

    @property
    def warnings(self) -> list[str]:
        return as_warnings(self.notices)
