"""The settings of attribution. Light enough for `--help`."""

from dataclasses import dataclass

from ..errors import BlackgramError
from .etl import check_range


@dataclass(frozen=True)
class AttributeSettings:
    ngrams: bool | None = None  # joined to a trained model, and not to a baseline
    open_set: bool = False
    stranger_prior: float = 0.5

    def __post_init__(self) -> None:
        check_range("--stranger-prior", self.stranger_prior, 0.001, 0.999)
        if not self.open_set and self.stranger_prior != AttributeSettings.stranger_prior:
            raise BlackgramError(
                '--stranger-prior is the chance of "none of them", which is not allowed yet.\n'
                "Add --open-set."
            )
