"""What `leaks` found: its figures, its verdict, and whether they pass a gate."""

from dataclasses import dataclass, field

import polars as pl

from ...errors import BlackgramError
from ...notices import Noticed
from .sample import TOO_SMALL

SLIGHT_LEAK, PLAIN_LEAK, TOLERATED_NAMES = 0.05, 0.25, 0.01
HELD_OUT = "That was measured on documents that the cleaner had not learned from."
FLATTERED = "The run learned from the documents that were tried, so new text will leak more."


def finding_of(excess: float, name_left: float) -> str:
    """`excess` is what ten phrases name beyond chance."""
    if excess <= SLIGHT_LEAK and name_left <= TOLERATED_NAMES:
        return "hardly leaks"
    return "gives its authors away" if excess > PLAIN_LEAK else "leaks a little"


@dataclass(frozen=True)
class Leaks(Noticed):
    corpus: str | None  # none if files were measured on their own
    versions: pl.DataFrame  # as in the view `leaks`
    phrases: pl.DataFrame  # as in the view `leak_phrases`
    judged: list[str]  # the versions that were asked about, or else the last
    gaps: dict[str, str] = field(default_factory=dict)  # why a version was not measured whole
    label: str = "author"

    @property
    def worst(self) -> float | None:
        """The highest share that ten phrases name in a judged version, if all were measured."""
        shares = self._judged["ten_phrases"]
        return None if shares.has_nulls() else max(shares)

    @property
    def _judged(self) -> pl.DataFrame:
        return self.versions.filter(pl.col("version").is_in(self.judged))

    def above(self, most: float) -> list[str]:
        """How the judged versions exceed a share. One that was not measured whole is an error."""
        found = []
        for version, leak, names in self._judged["version", "ten_phrases", "name_left"].rows():
            if leak is None or version in self.gaps:
                why = TOO_SMALL if leak is None else self.gaps[version]
                raise BlackgramError(f"{version} was not measured. {why}")
            if leak > most:
                found.append(f"Ten phrases name {leak:.1%} of {version}")
            elif names > most:
                found.append(f"The author's name or address is in {names:.1%} of {version}")
        return found

    @property
    def verdict(self) -> str:
        """A sentence about the last version, beside the raw text."""
        raw, last = (self.versions.row(index, named=True) for index in (0, -1))
        subject = {"raw": "The raw text", last["run"]: f"The run {last['run']}"}.get(
            last["version"], last["version"]
        )
        if (leak := last["ten_phrases"]) is None:
            is_emptied = raw["ten_phrases"] is not None
            return f"{subject} has too little text left to measure." if is_emptied else TOO_SMALL
        names = last["name_left"]
        finding = finding_of(leak - last["chance"], names)
        is_compared = raw["version"] == "raw" != last["version"] and raw["ten_phrases"] is not None
        is_compared = is_compared and last["tokens_kept"] is not None
        before = f" ({raw['ten_phrases']:.0%} in the raw text)" if is_compared else ""
        kept = f" It keeps {last['tokens_kept']:.0%} of the words." if is_compared else ""
        if last["classifier"] is not None:
            kept += (
                f" A classifier, which also sees topic and style, names {last['classifier']:.0%}."
            )
        return (
            f"{subject} {finding}: ten phrases of each {self.label} name {leak:.0%} of "
            f"{'held-out' if last['is_held_out'] else 'the'} documents{before}, and {names:.0%} "
            f"hold their {self.label}'s name or an address.{kept}"
            + f" {FLATTERED}"
            * (last["is_held_out"] is False)
        )
