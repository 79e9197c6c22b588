"""What a job has to tell its user beside its result."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from .results import Result


@dataclass(frozen=True)
class Notice:
    code: str  # its kind, which stays when the wording changes
    cause: str
    cure: str | None = None
    count: int | None = None  # of the rows, texts or authors that it is about

    def __str__(self) -> str:
        return self.cause if self.cure is None else f"{self.cause}\n{self.cure}"


class Notices(list[Notice]):
    def add(self, code: str, cause: str, cure: str | None = None, count: int | None = None) -> None:
        if (notice := Notice(code, cause, cure, count)) not in self:
            self.append(notice)

    def tally(self, code: str, what: str, count: int, cure: str | None = None) -> None:
        """How often something has happened so far, if at all."""
        for earlier in [one for one in self if one.cause.startswith(f"{what}: ")]:
            self.remove(earlier)
            count += earlier.count or 0
        if count:
            self.add(code, f"{what}: {count:,}.", cure, count)

    def merge(self, others: Iterable[Notice]) -> None:
        """Of another part of the job. Tallies add up, and of each other kind the first stays."""
        for one in others:
            if (what := one.cause.removesuffix(f": {one.count or 0:,}.")) != one.cause:
                self.tally(one.code, what, one.count or 0, one.cure)
            elif all(one.code != earlier.code for earlier in self):
                self.append(one)


@dataclass(frozen=True)
class Noticed(Result):
    """A job's result."""

    notices: list[Notice] = field(default_factory=list, kw_only=True)

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(map(str, self.notices)))
